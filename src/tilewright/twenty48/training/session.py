"""Begins or resumes the training of a network in a file."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from tilewright.core.errors import require_int, require_number
from tilewright.core.machine import MAX_JOBS
from tilewright.core.training import (
    USUAL_CHECKPOINT_SECONDS,
    Session,
    holding_checkpoint,
    holding_pack,
)
from tilewright.twenty48.network.chance_file import is_earlier_chance_pack
from tilewright.twenty48.network.weights_file import is_earlier_pack
from tilewright.twenty48.training.chance_trainer import (
    ChanceTrainer,
    load_chance_learner,
    new_chance_learner,
)
from tilewright.twenty48.training.learner import load_learner, new_learner
from tilewright.twenty48.training.recipe import Recipe
from tilewright.twenty48.training.self_play import SelfPlay
from tilewright.twenty48.training.trainer import Trainer

_MOST_GAMES = 10**12

# A test of whether a file is an earlier pack of this training, and the slow work of beginning it.
_Plan = tuple[Callable[[Path], bool], Callable[[], SelfPlay]]


def _points_plan(recipe: Recipe, resumed: Path | None, jobs: int, games: int | None) -> _Plan:
    header = recipe.resumed_header(resumed) if resumed else recipe.new_header()

    def begin() -> SelfPlay:
        return Trainer(
            load_learner(resumed, header) if resumed else new_learner(header), jobs, games
        )

    return lambda old: is_earlier_pack(old, header), begin


def _chance_plan(recipe: Recipe, resumed: Path | None, jobs: int, games: int | None) -> _Plan:
    header = recipe.chance_header(resumed)

    def begin() -> SelfPlay:
        learner = load_chance_learner(resumed, header) if resumed else new_chance_learner(header)
        return ChanceTrainer(learner, jobs, games)

    return lambda old: is_earlier_chance_pack(old, header), begin


@contextlib.contextmanager
def open_session(
    path: Path,
    recipe: Recipe,
    *,
    resume: bool = False,
    games: int | None = None,
    jobs: int = 1,
    checkpoint_seconds: float = USUAL_CHECKPOINT_SECONDS,
    pack: Path | None = None,
) -> Iterator[Session[SelfPlay]]:
    """Holds `path` for `games` more games, or for any number.

    If the block ends with no error, a packed copy is written to `pack`.
    """
    if games is not None:
        require_int("games", games, 1, _MOST_GAMES)
    require_int("jobs", jobs, 1, MAX_JOBS)
    require_number("checkpoint", checkpoint_seconds, 0.1, 10**6)
    resumed = path if resume else None
    with holding_checkpoint(path, resume=resume):
        plan = _chance_plan if recipe.learns_chance(resumed) else _points_plan
        is_earlier_copy, begin = plan(recipe, resumed, jobs, games)
        with holding_pack(pack, path, is_earlier_copy):
            trainer = begin()
            yield Session(trainer, path, checkpoint_seconds)
            if pack is not None:
                trainer.pack(pack)

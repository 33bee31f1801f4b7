"""Begins or resumes the training of a network in a file."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from tilewright.core.errors import require_int, require_number
from tilewright.core.machine import MAX_JOBS
from tilewright.core.training import (
    USUAL_CHECKPOINT_SECONDS,
    Session,
    holding_checkpoint,
    holding_pack,
)
from tilewright.twenty48.network.weights_file import is_earlier_pack
from tilewright.twenty48.training.learner import load_learner, new_learner
from tilewright.twenty48.training.packing import write_packed
from tilewright.twenty48.training.recipe import Recipe
from tilewright.twenty48.training.trainer import Trainer

_MOST_GAMES = 10**12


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
) -> Iterator[Session[Trainer]]:
    """Holds `path` for `games` more games, or for any number.

    If the block ends with no error, a packed copy is written to `pack`.
    """
    if games is not None:
        require_int("games", games, 1, _MOST_GAMES)
    require_int("jobs", jobs, 1, MAX_JOBS)
    require_number("checkpoint", checkpoint_seconds, 0.1, 10**6)
    with holding_checkpoint(path, resume=resume):
        header = recipe.resumed_header(path) if resume else recipe.new_header()
        with holding_pack(pack, path, lambda old: is_earlier_pack(old, header)):
            learner = load_learner(path, header) if resume else new_learner(header)
            trainer = Trainer(learner, jobs, games)
            yield Session(trainer, path, checkpoint_seconds)
            if pack is not None:
                write_packed(pack, trainer.snapshot())

"""Trains a network in a file: begins or resumes it, saves checkpoints, and packs the result."""

import contextlib
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tilewright.core.checkpoints import (
    USUAL_CHECKPOINT_SECONDS,
    holding_checkpoint,
    require_pack_replaceable,
)
from tilewright.core.errors import require_int, require_number
from tilewright.core.machine import MAX_JOBS
from tilewright.core.outputs import Costly, check_outputs, sole_writer
from tilewright.core.processes import ignoring_interrupts
from tilewright.twenty48.learning.learner import Learner, load_learner, new_learner
from tilewright.twenty48.learning.packing import write_packed
from tilewright.twenty48.learning.recipe import Recipe
from tilewright.twenty48.learning.trainer import Trainer
from tilewright.twenty48.learning.weights_file import Header, is_packed, read_header

_MOST_GAMES = 10**12


class Observer:
    """Is told how training goes. This one does nothing with it."""

    interval: float = math.inf
    """The most seconds between calls of `update`."""

    def update(self, seconds: float) -> None:
        """`seconds` count from the start of `train`."""

    def saved(self, learner: Learner) -> None:
        """After each checkpoint."""

    def finish(self, seconds: float) -> None:
        """After the last checkpoint, even if Ctrl-C brought it on."""


@dataclass(frozen=True)
class Session:
    trainer: Trainer
    path: Path
    checkpoint_seconds: float

    def _save(self, observer: Observer) -> None:
        learner = self.trainer.snapshot()
        learner.save(self.path)
        observer.saved(learner)

    def train(self, seconds: float = math.inf, observer: Observer | None = None) -> None:
        """Until the games are played or the time is up. However it ends, the network is saved."""
        observer = observer or Observer()
        start = saved = now = time.perf_counter()
        try:
            while not self.trainer.is_finished and now < start + seconds:
                if now >= saved + self.checkpoint_seconds:
                    self._save(observer)
                    saved = now = time.perf_counter()
                next_stop = min(start + seconds, saved + self.checkpoint_seconds)
                self.trainer.run(min(observer.interval, next_stop - now))
                now = time.perf_counter()
                observer.update(now - start)
        finally:
            took = time.perf_counter() - start
            with ignoring_interrupts():
                self._save(observer)
            observer.finish(took)


def _is_earlier_copy(pack: Path, header: Header) -> bool:
    if not is_packed(pack):
        return False
    old = read_header(pack)
    return (
        (old.network.tuples, old.rules) == (header.network.tuples, header.rules)
        and old.training.seed == header.training.seed
        and old.training.moves <= header.training.moves
    )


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
) -> Iterator[Session]:
    """Holds `path` for `games` more games, or for any number.

    If the block ends with no error, a packed copy is written to `pack`.
    """
    if games is not None:
        require_int("games", games, 1, _MOST_GAMES)
    require_int("jobs", jobs, 1, MAX_JOBS)
    require_number("checkpoint", checkpoint_seconds, 0.1, 10**6)
    with holding_checkpoint(path, resume=resume), contextlib.ExitStack() as held:
        header = recipe.resumed_header(path) if resume else recipe.new_header()
        if pack is not None:
            require_pack_replaceable(pack, lambda old: _is_earlier_copy(old, header))
            check_outputs(path, pack, may_replace=Costly.NETWORK)
            held.enter_context(sole_writer(pack))
        learner = load_learner(path, header) if resume else new_learner(header)
        trainer = Trainer(learner, jobs, games)
        yield Session(trainer, path, checkpoint_seconds)
        if pack is not None:
            write_packed(pack, trainer.snapshot())

"""A session of training for either game: its checkpoints, its resuming and its progress."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from tilewright.core.errors import InputError
from tilewright.core.files import check_writable
from tilewright.core.outputs import Costly, check_outputs, sole_writer
from tilewright.core.processes import ignoring_interrupts

USUAL_CHECKPOINT_SECONDS = 60


class Trainer(Protocol):
    """A game's own part of a session: the learning, and the file that keeps it."""

    is_finished: bool

    def run(self, seconds: float) -> None:
        """Learns for about so long, or for one step if its steps cannot be cut short."""

    def save(self, path: Path) -> None:
        """Writes all that is needed to resume."""


TrainerT = TypeVar("TrainerT", bound=Trainer)


class Observer:
    """A front end's view of how training goes. This one does nothing with it."""

    interval: float = math.inf
    """The seconds that a trainer may run between two calls of `update`."""

    def update(self, seconds: float) -> None:
        """Is called after each run of the trainer, with the seconds since the start."""

    def saved(self) -> None:
        """Is called after each checkpoint."""

    def finish(self, seconds: float) -> None:
        """Is called after the last checkpoint, even if Ctrl-C brought it on."""


@dataclass(frozen=True)
class Session(Generic[TrainerT]):
    """A trainer, and the file that it saves to at intervals."""

    trainer: TrainerT
    path: Path
    checkpoint_seconds: float = 0

    def _save(self, observer: Observer) -> None:
        self.trainer.save(self.path)
        observer.saved()

    def train(
        self, seconds: float = math.inf, observer: Observer | None = None, steps: float = math.inf
    ) -> None:
        """Runs until the work, the time or the trainer's steps end. However it ends, it saves."""
        observer, is_over = observer or Observer(), False
        start = saved = now = time.perf_counter()
        try:
            while not is_over:
                next_stop = min(start + seconds, saved + self.checkpoint_seconds)
                self.trainer.run(min(observer.interval, next_stop - now))
                now, steps = time.perf_counter(), steps - 1
                is_over = self.trainer.is_finished or steps <= 0 or now >= start + seconds
                if not is_over and now >= saved + self.checkpoint_seconds:
                    self._save(observer)
                    saved = now = time.perf_counter()
                observer.update(now - start)
        finally:
            took = time.perf_counter() - start
            with ignoring_interrupts():
                self._save(observer)
            observer.finish(took)


@contextlib.contextmanager
def holding_checkpoint(path: Path, *, resume: bool) -> Iterator[None]:
    """Keeps other runs from writing `path`, which may exist only if this run resumes it."""
    check_writable(path)
    with sole_writer(path):
        if path.exists() and not resume:
            raise InputError(
                f"{path} exists: add --resume to go on with it, or choose another --out"
            )
        yield


@contextlib.contextmanager
def holding_pack(
    pack: Path | None, checkpoint: Path, is_earlier_copy: Callable[[Path], bool]
) -> Iterator[None]:
    """Reserves the file for a packed copy, if one is wanted, before the work begins."""
    with contextlib.ExitStack() as held:
        if pack is not None:
            check_outputs(checkpoint, pack, may_replace=Costly.NETWORK)
            # A packed network may be all that is left of another training.
            if pack.is_file() and not is_earlier_copy(pack):
                raise InputError(
                    f"{pack} exists, and --pack replaces only a packed network "
                    "of this same training"
                )
            held.enter_context(sole_writer(pack))
        yield


def require_same_seed(path: Path, stored: int, seed: int | None) -> None:
    if seed not in (None, stored):
        raise InputError(f"{path} was trained with seed {stored}, not {seed}")

"""Trains weights for Blocks in a file: begins or resumes it, and saves every generation."""

import contextlib
import math
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tilewright.blocks.rules import Rules
from tilewright.core.checkpoints import holding_checkpoint, new_seed, require_same_seed
from tilewright.core.errors import InputError, require_int
from tilewright.tuning import USUAL_GAMES
from tilewright.tuning.blocks import Report, Training, load_training, save_training, train

_MOST_GAMES = 100_000


@dataclass
class Session:
    training: Training
    path: Path

    def train(
        self, *, generations: float = math.inf, seconds: float = math.inf, jobs: int = 1
    ) -> Generator[Report, None, None]:
        """Yields each generation once it is saved. Time is up only between generations."""
        start = time.perf_counter()
        with contextlib.closing(train(self.training, jobs)) as reports:
            for count, report in enumerate(reports, 1):
                save_training(report.training, self.path)
                self.training = report.training
                yield report
                if count >= generations or time.perf_counter() - start >= seconds:
                    return


@contextlib.contextmanager
def open_session(
    path: Path,
    *,
    resume: bool = False,
    size: tuple[int, int] | None = None,
    games: int | None = None,
    seed: int | None = None,
) -> Iterator[Session]:
    """Holds `path`. What is left as None is the usual, or on resuming what the file says."""
    if path.suffix.lower() != ".json":
        raise InputError(f"to serve as a --player, the file must end in .json, not {path}")
    with holding_checkpoint(path, resume=resume):
        if resume:
            training = load_training(path)
            require_same_seed(path, training.seed, seed)
        else:
            rules = Rules.named("research")
            training = Training((rules.width, rules.height), new_seed(seed), USUAL_GAMES)
        if size is not None:
            rules = Rules.named("research", width=size[0], height=size[1])
            training = replace(training, size=(rules.width, rules.height))
        if games is not None:
            training = replace(training, games=require_int("games", games, 1, _MOST_GAMES))
        yield Session(training, path)

"""Trains a player of Blocks in a file: begins or resumes it, and saves every generation."""

import contextlib
import math
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from tilewright.blocks.players import is_network
from tilewright.blocks.rules import Rules
from tilewright.core.checkpoints import (
    holding_checkpoint,
    new_seed,
    require_pack_replaceable,
    require_same_seed,
)
from tilewright.core.errors import InputError, require_int
from tilewright.core.outputs import Costly, check_outputs
from tilewright.tuning import USUAL_GAMES, blocks, bot

TrainingT = TypeVar("TrainingT", blocks.Training, bot.Training)
ReportT = TypeVar("ReportT", blocks.Report, bot.Report)

_MOST_GAMES = 100_000


@dataclass
class Session(Generic[TrainingT, ReportT]):
    training: TrainingT
    path: Path
    trainer: Callable[[TrainingT, int], Generator[ReportT, None, None]]
    save: Callable[[TrainingT, Path], None]

    def train(
        self, *, generations: float = math.inf, seconds: float = math.inf, jobs: int = 1
    ) -> Generator[ReportT, None, None]:
        """Yields each generation once it is saved. Time is up only between generations."""
        start = time.perf_counter()
        with contextlib.closing(self.trainer(self.training, jobs)) as reports:
            for count, report in enumerate(reports, 1):
                training: Any = report.training
                self.save(training, self.path)
                self.training = training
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
) -> Iterator[Session[blocks.Training, blocks.Report]]:
    """Holds `path`. What is left as None is the usual, or on resuming what the file says."""
    if path.suffix.lower() != ".json":
        raise InputError(f"to serve as a --player, the file must end in .json, not {path}")
    with holding_checkpoint(path, resume=resume):
        if resume:
            training = blocks.load_training(path)
            require_same_seed(path, training.seed, seed)
        else:
            rules = Rules.named("research")
            training = blocks.Training((rules.width, rules.height), new_seed(seed), USUAL_GAMES)
        if size is not None:
            rules = Rules.named("research", width=size[0], height=size[1])
            training = replace(training, size=(rules.width, rules.height))
        if games is not None:
            training = replace(training, games=require_int("games", games, 1, _MOST_GAMES))
        yield Session(training, path, blocks.train, blocks.save_training)


def _require_network_name(path: Path) -> None:
    if not is_network(str(path)):
        raise InputError(f"to serve as a --player, the file must end in .safetensors, not {path}")


@contextlib.contextmanager
def open_bot_session(
    path: Path,
    *,
    resume: bool = False,
    beam: int | None = None,
    alpha: float | None = None,
    seed: int | None = None,
    pack: Path | None = None,
) -> Iterator[Session[bot.Training, bot.Report]]:
    """The same for the bot's network. If the block ends with no error, `pack` gets a small copy."""
    _require_network_name(path)
    if pack is not None:
        _require_network_name(pack)
        check_outputs(path, pack, may_replace=Costly.NETWORK)
    with holding_checkpoint(path, resume=resume):
        training = bot.load_training(path) if resume else bot.new_training(new_seed(seed))
        require_same_seed(path, training.seed, seed)
        if pack is not None:
            require_pack_replaceable(pack, lambda old: bot.is_earlier_pack(old, training))
        training = training if beam is None else replace(training, beam=beam)
        training = training if alpha is None else replace(training, alpha=alpha)
        yield (session := Session(training, path, bot.train, bot.save_training))
        if pack is not None:
            bot.pack_network(session.training, pack)

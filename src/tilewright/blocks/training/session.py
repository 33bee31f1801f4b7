"""Begins or resumes the training of a player of Blocks in a file."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from tilewright.blocks.bot import Aim
from tilewright.blocks.players import is_network
from tilewright.blocks.rules import Rules, is_guideline, is_research, preset_of
from tilewright.blocks.training import bot, linear
from tilewright.core.errors import InputError, require_int
from tilewright.core.generator import seed_or_random
from tilewright.core.training import Session, holding_checkpoint, holding_pack, require_same_seed

TrainingT = TypeVar("TrainingT")
ReportT = TypeVar("ReportT")

_MOST_GAMES = 100_000


@dataclass
class GenerationTrainer(Generic[TrainingT, ReportT]):
    """A trainer whose step is a whole generation, however long that takes."""

    training: TrainingT
    generations: Iterator[tuple[TrainingT, ReportT]]
    write: Callable[[TrainingT, Path], None]
    report: ReportT | None = None
    """How the latest generation went, once there has been one."""
    is_finished: bool = False

    def run(self, seconds: float) -> None:
        self.training, self.report = next(self.generations)

    def save(self, path: Path) -> None:
        if self.report is not None:
            self.write(self.training, path)


def is_for_the_bot(rules_name: str | None, resumed: Path | None) -> bool:
    """Tells which player is to be trained: by the rules, or else by the file that is resumed."""
    if rules_name is None:
        return is_network(str(resumed))
    if not is_guideline(rules := Rules.named(rules_name)) and not is_research(rules):
        raise InputError("--rules must be research for weights, or versus or tetrio for the bot")
    return is_guideline(rules)


@contextlib.contextmanager
def open_linear_session(
    path: Path,
    *,
    resume: bool = False,
    jobs: int = 1,
    size: tuple[int, int] | None = None,
    games: int | None = None,
    seed: int | None = None,
) -> Iterator[Session[GenerationTrainer[linear.Training, linear.Report]]]:
    """Holds the weights in `path`. None is the usual, or on resuming what the file says."""
    if path.suffix.lower() != ".json":
        raise InputError(f"to serve as a --player, the file must end in .json, not {path}")
    with holding_checkpoint(path, resume=resume):
        training = linear.load_training(path) if resume else linear.Training(seed_or_random(seed))
        require_same_seed(path, training.seed, seed)
        if size is not None:
            rules = Rules.named("research", width=size[0], height=size[1])
            training = replace(training, size=(rules.width, rules.height))
        if games is not None:
            training = replace(training, games=require_int("games", games, 1, _MOST_GAMES))
        with contextlib.closing(linear.train(training, jobs)) as steps:
            yield Session(GenerationTrainer(training, steps, linear.save_training), path)


@contextlib.contextmanager
def open_bot_session(
    path: Path,
    *,
    resume: bool = False,
    jobs: int = 1,
    beam: int | None = None,
    alpha: float | None = None,
    seed: int | None = None,
    pack: Path | None = None,
    rules: Rules | None = None,
    stacks: bool = False,
) -> Iterator[Session[GenerationTrainer[bot.Training, bot.Report]]]:
    """Holds the bot's network in `path`. If the block ends with no error, it writes `pack`."""
    for each in filter(None, (path, pack)):
        if not is_network(str(each)):
            raise InputError(
                f"to serve as a --player, the file must end in .safetensors, not {each}"
            )
    with holding_checkpoint(path, resume=resume):
        aim = Aim.STACKING if stacks else Aim.ATTACK
        if resume:
            training = bot.load_training(path)
        else:
            training = bot.new_training(seed_or_random(seed), rules, aim)
        if rules not in (None, training.rules) or (stacks and training.aim is not aim):
            raise InputError(
                f"{path} is a training for {training.aim} under {preset_of(training.rules)}"
            )
        require_same_seed(path, training.seed, seed)
        training = training if beam is None else replace(training, beam=beam)
        training = training if alpha is None else replace(training, alpha=alpha)
        with (
            holding_pack(pack, path, lambda old: bot.is_earlier_pack(old, training)),
            contextlib.closing(bot.train(training, jobs)) as steps,
        ):
            trainer = GenerationTrainer(training, steps, bot.save_training)
            yield Session(trainer, path)
            if pack is not None:
                bot.write_packed(trainer.training, pack)

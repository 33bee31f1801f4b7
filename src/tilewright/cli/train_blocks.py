"""`tilewright train blocks`."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tilewright.app.games.blocks import rules_from
from tilewright.app.games.options import RuleOptions
from tilewright.app.views.training import bot_generation_view, linear_generation_view
from tilewright.cli import output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.train_options import TrainOptions
from tilewright.core.command_lines import line_of
from tilewright.core.errors import InputError, require_int
from tilewright.core.training import Observer, Session

USUAL_OUT, USUAL_BOT_OUT = Path("blocks-weights.json"), Path("blocks-bot.safetensors")
USUAL_GENERATIONS = 50

_LINEAR_ROW = "{generation:10,}  {lines:>12}  {games:5,}  {seconds:7.1f}"
_BOT_ROW = "{generation:10,}  {attack_per_piece:14.3f}  {losses:6,}  {error:5.2f}  {seconds:7.1f}"


def _linear_row(fields: dict[str, object]) -> str:
    lines = fields["mean_lines"]
    return _LINEAR_ROW.format(**fields, lines="no loss" if lines is None else f"{lines:,.0f}")


def _refuse(given: dict[str, object], reason: str) -> None:
    for name, value in given.items():
        if value is not None:
            flag = "lambda" if name == "trace_decay" else name.replace("_", "-")
            raise InputError(f"--{flag} is for {reason}")


def _run(
    session: Session[Any],
    asked: TrainOptions,
    heading: str,
    row: Callable[[dict[str, object]], str],
    view: Callable[[Any, Any], dict[str, object]],
    trial: str,
) -> None:
    """Prints each generation, and at the end `trial`, a command to try the file with."""
    trainer, generations = session.trainer, USUAL_GENERATIONS if asked.seconds is None else math.inf
    if asked.generations is not None:
        generations = require_int("generations", asked.generations, 1, 10**9)

    class Reporter(Observer):
        def update(self, seconds: float) -> None:
            fields = view(trainer.training, trainer.report)
            if asked.as_json:
                output.write_json(stream, fields)
            else:
                print(row(fields), file=stream, flush=True)

        def finish(self, seconds: float) -> None:
            if trainer.report is not None:
                output.note(f"Saved. Try: tilewright {trial.format(line_of(session.path))}")

    with output.results() as stream:
        if not asked.as_json:
            print(heading, file=stream, flush=True)
        session.train(math.inf if asked.seconds is None else asked.seconds, Reporter(), generations)


def _train_linear(asked: TrainOptions) -> None:
    from tilewright.blocks.training.session import open_linear_session

    of_the_bot = {"alpha": asked.recipe.alpha, "pack": asked.pack, "beam": asked.beam}
    _refuse(dict(of_the_bot), "training 2048 or the bot, not weights for blocks")
    rules = rules_from(RuleOptions("research", asked.size))
    with open_linear_session(
        asked.out or USUAL_OUT,
        resume=asked.resume,
        jobs=asked.jobs,
        size=None if asked.size is None else (rules.width, rules.height),
        games=asked.games,
        seed=asked.recipe.seed,
    ) as session:
        training = session.trainer.training
        heading = "Training on {}x{}, seed {}\n".format(*training.size, training.seed)
        heading += "generation  lines a game  games  seconds"
        trial = "bench blocks --player {} --player tuned"
        _run(session, asked, heading, _linear_row, linear_generation_view, trial)


def _train_bot(asked: TrainOptions) -> None:
    from tilewright.blocks.training.session import open_bot_session

    _refuse({"size": asked.size, "games": asked.games}, "training weights, not the bot")
    with open_bot_session(
        asked.out or USUAL_BOT_OUT,
        resume=asked.resume,
        jobs=asked.jobs,
        beam=asked.beam,
        alpha=asked.recipe.alpha,
        seed=asked.recipe.seed,
        pack=asked.pack,
    ) as session:
        training = session.trainer.training
        heading = f"Training the bot with a beam of {training.beam}, seed {training.seed}\n"
        heading += "generation  attack a piece  losses  error  seconds"
        trial = "versus --player {}"
        _run(session, asked, heading, _BOT_ROW.format_map, bot_generation_view, trial)


@abandoned_on_interrupt()
def train_blocks(asked: TrainOptions) -> None:
    """Trains weights or the bot. Each generation is saved as it ends, so Ctrl-C need not wait."""
    from tilewright.blocks.training.session import is_for_the_bot

    of_2048 = vars(asked.recipe) | {"checkpoint": asked.checkpoint, "plot": asked.plot}
    _refuse(of_2048 | dict.fromkeys(("seed", "rules", "alpha")), "training 2048, not blocks")
    if is_for_the_bot(asked.recipe.rules, asked.out if asked.resume else None):
        _train_bot(asked)
    else:
        _train_linear(asked)

"""`tilewright train blocks`."""

import math
from collections.abc import Callable
from typing import Any

from tilewright.app.games.blocks import Blocks
from tilewright.app.options import Options
from tilewright.app.views.training import bot_generation_view, linear_generation_view
from tilewright.blocks.rules import Rules
from tilewright.blocks.training import USUAL_GENERATIONS
from tilewright.blocks.training.session import is_for_the_bot, open_bot_session, open_linear_session
from tilewright.cli import output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.train import BOT_FILE, ONLY_FOR_2048, WEIGHTS_FILE, TrainOptions
from tilewright.core.command_lines import line_of
from tilewright.core.errors import require_int
from tilewright.core.training import Observer, Session

_LINEAR_ROW = "{generation:10,}  {lines:>12}  {games:5,}  {seconds:7.1f}"
_BOT_ROW = "{generation:10,}  {attack_per_piece:14.3f}  {losses:6,}  {error:5.2f}  {seconds:7.1f}"


def _linear_row(fields: dict[str, object]) -> str:
    lines = fields["mean_lines"]
    return _LINEAR_ROW.format(**fields, lines="no loss" if lines is None else f"{lines:,.0f}")


def _run(
    session: Session[Any],
    options: TrainOptions,
    heading: str,
    row: Callable[[dict[str, object]], str],
    view: Callable[[Any, Any], dict[str, object]],
    trial: str,
) -> None:
    """Prints each generation, and at the end `trial`, a command to try the file with."""
    trainer, minutes = session.trainer, options.minutes
    generations = USUAL_GENERATIONS if minutes is None else math.inf
    if options.generations is not None:
        generations = require_int("generations", options.generations, 1, 10**9)

    class Reporter(Observer):
        def update(self, seconds: float) -> None:
            fields = view(trainer.training, trainer.report)
            output.report(options.as_json, fields, row(fields))

        def finish(self, seconds: float) -> None:
            if trainer.report is not None:
                output.note(f"Saved. Try: tilewright {trial.format(line_of(session.path))}")

    if not options.as_json:
        output.show(heading)
    session.train(math.inf if minutes is None else 60 * minutes, Reporter(), generations)


def _train_linear(options: TrainOptions) -> None:
    options.refuse("alpha pack beam stacking", "training 2048 or the bot, not weights for blocks")
    rules = Blocks.rules_from(Options(rules="research", size=options.size))
    with open_linear_session(
        options.out or WEIGHTS_FILE,
        resume=options.resume,
        jobs=options.cores,
        size=None if options.size is None else (rules.width, rules.height),
        games=options.games,
        seed=options.seed,
    ) as session:
        training = session.trainer.training
        heading = "Training on {}x{}, seed {}\n".format(*training.size, training.seed)
        heading += "generation  lines a game  games  seconds"
        trial = "bench blocks --player {} --player tuned"
        _run(session, options, heading, _linear_row, linear_generation_view, trial)


def _rules_for_the_bot(name: str | None) -> Rules | None:
    """Its games have no levels, whichever rules are named."""
    return None if name is None else Rules.named(name, lines_a_level=0)


def _train_bot(options: TrainOptions) -> None:
    options.refuse("size games", "training weights, not the bot")
    with open_bot_session(
        options.out or BOT_FILE,
        resume=options.resume,
        jobs=options.cores,
        beam=options.beam,
        alpha=options.alpha,
        seed=options.seed,
        pack=options.pack,
        rules=_rules_for_the_bot(options.rules),
        stacks=bool(options.stacking),
    ) as session:
        training = session.trainer.training
        heading = f"Training the bot with a beam of {training.beam}, seed {training.seed}\n"
        heading += "generation  attack a piece  losses  error  seconds"
        trial = "versus --player {}"
        _run(session, options, heading, _BOT_ROW.format_map, bot_generation_view, trial)


@abandoned_on_interrupt()
def train_blocks(options: TrainOptions) -> None:
    """Trains weights or the bot. Each generation is saved as it ends, so Ctrl-C need not wait."""
    options.refuse(ONLY_FOR_2048, "training 2048, not blocks")
    if is_for_the_bot(options.rules, options.out if options.resume else None):
        _train_bot(options)
    else:
        _train_linear(options)

"""`tilewright train blocks`."""

import contextlib
import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tilewright.app.games.blocks import rules_from
from tilewright.app.games.options import RuleOptions
from tilewright.blocks.players import is_network
from tilewright.blocks.rules import Rules, is_guideline, is_research
from tilewright.cli import output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.train_options import TrainOptions
from tilewright.core.command_lines import line_of
from tilewright.core.errors import InputError, require_int

if TYPE_CHECKING:
    from tilewright.tuning import blocks, bot
    from tilewright.tuning.session import Session

USUAL_OUT, USUAL_BOT_OUT = Path("blocks-weights.json"), Path("blocks-bot.safetensors")
USUAL_GENERATIONS = 50

Progress = tuple[dict[str, object], str]
"""A generation, as JSON and as a line of text."""


def _progress_of_weights(report: "blocks.Report") -> Progress:
    training, mean_lines, games, seconds = report
    result = {"generation": training.generation, "mean_lines": mean_lines, "games": games}
    lines = "no loss" if mean_lines is None else f"{mean_lines:,.0f}"
    return (
        {**result, "pieces": training.pieces, "seconds": round(seconds, 3)},
        f"{training.generation:10,}  {lines:>12}  {games:5,}  {seconds:7.1f}",
    )


def _progress_of_bot(report: "bot.Report") -> Progress:
    training, attack, losses, error, seconds = report
    result = {"generation": training.generation, "attack_per_piece": attack, "losses": losses}
    return (
        {**result, "error": error, "samples": training.samples, "seconds": round(seconds, 3)},
        f"{training.generation:10,}  {attack:14.3f}  {losses:6,}  {error:5.2f}  {seconds:7.1f}",
    )


def _refuse(given: dict[str, object], reason: str) -> None:
    for name, value in given.items():
        if value is not None:
            flag = "lambda" if name == "trace_decay" else name.replace("_", "-")
            raise InputError(f"--{flag} is for {reason}")


def _run(
    session: "Session[Any, Any]",
    asked: TrainOptions,
    heading: str,
    progress: Callable[[Any], Progress],
    trial: str,
) -> None:
    """`trial` is a command, to which the file is added as a player."""
    before, generations = session.training, asked.generations
    if generations is not None:
        require_int("generations", generations, 1, 10**9)
    reports = session.train(
        generations=generations or (USUAL_GENERATIONS if asked.seconds is None else math.inf),
        seconds=math.inf if asked.seconds is None else asked.seconds,
        jobs=asked.jobs,
    )
    with output.results() as stream, contextlib.closing(reports):
        if not asked.as_json:
            print(heading, file=stream, flush=True)
        try:
            for result, line in map(progress, reports):
                if asked.as_json:
                    output.write_json(stream, result)
                else:
                    print(line, file=stream, flush=True)
        finally:
            if session.training is not before:
                output.note(f"Saved. Try: tilewright {trial.format(line_of(session.path))}")


def _train_weights(asked: TrainOptions) -> None:
    from tilewright.tuning.session import open_session

    of_the_bot = {"alpha": asked.recipe.alpha, "pack": asked.pack, "beam": asked.beam}
    _refuse(dict(of_the_bot), "training 2048 or the bot, not weights for blocks")
    out, rules = asked.out or USUAL_OUT, rules_from(RuleOptions("research", asked.size))
    size = None if asked.size is None else (rules.width, rules.height)
    with open_session(
        out, resume=asked.resume, size=size, games=asked.games, seed=asked.seed
    ) as session:
        title = "Training on {}x{}, seed {}".format(*session.training.size, session.training.seed)
        heading = f"{title}\ngeneration  lines a game  games  seconds"
        _run(
            session, asked, heading, _progress_of_weights, "bench blocks --player {} --player tuned"
        )


def _train_bot(asked: TrainOptions) -> None:
    from tilewright.tuning.session import open_bot_session

    _refuse({"size": asked.size, "games": asked.games}, "training weights, not the bot")
    out, alpha = asked.out or USUAL_BOT_OUT, asked.recipe.alpha
    with open_bot_session(
        out, resume=asked.resume, beam=asked.beam, alpha=alpha, seed=asked.seed, pack=asked.pack
    ) as session:
        title = (
            f"Training the bot with a beam of {session.training.beam}, seed {session.training.seed}"
        )
        heading = f"{title}\ngeneration  attack a piece  losses  error  seconds"
        _run(session, asked, heading, _progress_of_bot, "versus --player {}")


@abandoned_on_interrupt()
def train_blocks(asked: TrainOptions) -> None:
    """Each generation is saved as it ends, so Ctrl-C finds nothing to save."""
    of_2048 = vars(asked.recipe) | {"checkpoint": asked.checkpoint, "plot": asked.plot}
    _refuse(of_2048 | {"rules": None, "alpha": None}, "training 2048, not blocks")
    usual = "versus" if asked.resume and is_network(str(asked.out)) else "research"
    rules = Rules.named(usual if asked.recipe.rules is None else asked.recipe.rules)
    if is_guideline(rules):
        _train_bot(asked)
    elif is_research(rules):
        _train_weights(asked)
    else:
        raise InputError("--rules must be research for weights, or versus for the bot")

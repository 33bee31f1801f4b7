"""`tilewright train blocks`."""

import contextlib
import math
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from tilewright.cli import options, output
from tilewright.cli.train_options import TrainOptions
from tilewright.core.errors import InputError, require_int

if TYPE_CHECKING:
    from tilewright.tuning.blocks import Report

USUAL_OUT = Path("blocks-weights.json")
USUAL_GENERATIONS = 50

_HEADING = "generation  lines a game  games  seconds"


def _show(report: "Report", stream: TextIO, as_json: bool) -> None:
    training, mean_lines, games, seconds = report
    if as_json:
        result = {"generation": training.generation, "mean_lines": mean_lines, "games": games}
        output.write_json(
            stream, result | {"pieces": training.pieces, "seconds": round(seconds, 3)}
        )
    else:
        lines = "no loss" if mean_lines is None else f"{mean_lines:,.0f}"
        line = f"{training.generation:10,}  {lines:>12}  {games:5,}  {seconds:7.1f}"
        print(line, file=stream, flush=True)


def _refuse_options_of_2048(asked: TrainOptions) -> None:
    outputs = {"checkpoint": asked.checkpoint, "plot": asked.plot, "pack": asked.pack}
    for name, value in (vars(asked.recipe) | outputs).items():
        if value is not None:
            flag = "lambda" if name == "trace_decay" else name.replace("_", "-")
            raise InputError(f"--{flag} is for training 2048, not blocks")


def train_blocks(asked: TrainOptions) -> None:
    from tilewright.tuning.session import open_session

    _refuse_options_of_2048(asked)
    seed, size, generations = asked.seed, asked.size, asked.generations
    out, rules = asked.out or USUAL_OUT, options.blocks_rules_from("research", size, None)
    field = None if size is None else (rules.width, rules.height)
    if generations is not None:
        require_int("generations", generations, 1, 10**9)
    with (
        open_session(out, resume=asked.resume, size=field, games=asked.games, seed=seed) as session,
        output.results() as stream,
    ):
        before = session.training
        if not asked.as_json:
            title = "Training on {}x{}, seed {}".format(*before.size, before.seed)
            print(title, _HEADING, sep="\n", file=stream, flush=True)
        reports = session.train(
            generations=generations or (USUAL_GENERATIONS if asked.seconds is None else math.inf),
            seconds=math.inf if asked.seconds is None else asked.seconds,
            jobs=asked.jobs,
        )
        try:
            with contextlib.closing(reports):
                for report in reports:
                    _show(report, stream, asked.as_json)
        finally:
            if session.training is not before:
                path = shlex.quote(str(out))
                output.note(f"Saved. Try: tilewright bench blocks --player {path} --player tuned")

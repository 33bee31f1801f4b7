"""`tilewright train blocks`."""

import contextlib
import math
import shlex
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.cli import options, output
from tilewright.cli.training_run import Run
from tilewright.core.errors import InputError, require_int

if TYPE_CHECKING:
    from tilewright.tuning.blocks import Training

USUAL_GAMES, _MOST_GAMES = 30, 100_000
USUAL_GENERATIONS = 50


def _starting_point(run: Run, out: Path, size: str | None) -> "Training":
    from tilewright.tuning.blocks import Training, load_training

    rules, games = options.blocks_rules_from("research", size, None), run.games
    if run.resume:
        training = load_training(out)
        run.require_same_seed(out, training.seed)
    else:
        training = Training((rules.width, rules.height), run.new_seed(), USUAL_GAMES)
    return replace(
        training,
        size=training.size if size is None else (rules.width, rules.height),
        games=training.games if games is None else require_int("games", games, 1, _MOST_GAMES),
    )


def train_blocks(run: Run, size: str | None, generations: int | None) -> None:
    out, as_json = run.out or Path("blocks-weights.json"), run.as_json
    if generations is not None:
        require_int("generations", generations, 1, 10**9)
    wanted = generations or (USUAL_GENERATIONS if run.seconds is None else math.inf)
    seconds = math.inf if run.seconds is None else run.seconds
    if out.suffix.lower() != ".json":
        raise InputError(f"to serve as a --player, the file must end in .json, not {out}")
    run.check_out(out)
    training, workers = _starting_point(run, out, size), run.jobs

    from tilewright.tuning import blocks

    done = 0
    with output.results() as stream, contextlib.closing(blocks.train(training, workers)) as reports:
        if not as_json:
            title = "Training on {}x{}, seed {}".format(*training.size, training.seed)
            print(
                title, "generation  lines a game  games  seconds", sep="\n", file=stream, flush=True
            )
        start = time.perf_counter()
        try:
            for training, mean_lines, played, took in reports:
                blocks.save_training(training, out)
                done += 1
                if as_json:
                    result = {"generation": training.generation, "mean_lines": mean_lines}
                    result |= {
                        "games": played,
                        "pieces": training.pieces,
                        "seconds": round(took, 3),
                    }
                    output.write_json(stream, result)
                else:
                    lines = "no loss" if mean_lines is None else f"{mean_lines:,.0f}"
                    line = f"{training.generation:10,}  {lines:>12}  {played:5,}  {took:7.1f}"
                    print(line, file=stream, flush=True)
                if done >= wanted or time.perf_counter() - start >= seconds:
                    break
        finally:
            if done:
                path = shlex.quote(str(out))
                output.note(f"Saved. Try: tilewright bench blocks --player {path} --player tuned")

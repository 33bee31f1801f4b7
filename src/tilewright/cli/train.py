"""`tilewright train`."""

import contextlib
import math
import shlex
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tilewright.cli import options, output
from tilewright.core.errors import InputError, require_int, require_number
from tilewright.core.files import check_writable
from tilewright.core.generator import random_seed, require_seed

if TYPE_CHECKING:
    from tilewright.tuning.blocks import Training

_USUAL_GAMES, _MOST_GAMES = 30, 100_000
_USUAL_GENERATIONS = 50
_MOST_MINUTES = 1_000_000


def _starting_point(
    out: Path, resume: bool, size: str | None, seed: int | None, games: int | None
) -> "Training":
    from tilewright.tuning.blocks import Training, load_training

    rules = options.blocks_rules_from("research", size, None)
    if resume:
        training = load_training(out)
        if seed not in (None, training.seed):
            raise InputError(f"{out} was trained with seed {training.seed}, not {seed}")
    elif out.exists():
        raise InputError(f"{out} exists: add --resume to go on with it, or choose another --out")
    else:
        seed = random_seed() if seed is None else require_seed(seed)
        training = Training((rules.width, rules.height), seed, _USUAL_GAMES)
    return replace(
        training,
        size=training.size if size is None else (rules.width, rules.height),
        games=training.games if games is None else require_int("games", games, 1, _MOST_GAMES),
    )


def train(
    game_name: options.GameName = "2048",
    out: Annotated[
        Path, options.option("--out", "FILE", "The weights, saved after every generation.")
    ] = Path("blocks-weights.json"),
    resume: Annotated[bool, typer.Option("--resume", help="Go on from that file.")] = False,
    generations: Annotated[
        int | None,
        options.option("--generations", "N", f"How many more.  [default: {_USUAL_GENERATIONS}]"),
    ] = None,
    minutes: Annotated[
        float | None, options.option("--minutes", "M", "Start no generation after this long.")
    ] = None,
    games: Annotated[
        int | None,
        options.option("--games", "N", f"For each candidate, about.  [default: {_USUAL_GAMES}]"),
    ] = None,
    size: Annotated[str | None, options.option("--size", "WxH", "[default: 10x10]")] = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Learn weights for a player of Blocks, by the cross-entropy method."""
    if options.game_from(game_name) != "blocks":
        raise InputError("only Blocks has a trainer: tilewright train blocks")
    if generations is not None:
        require_int("generations", generations, 1, 10**9)
    wanted = generations or (_USUAL_GENERATIONS if minutes is None else math.inf)
    seconds = (
        math.inf if minutes is None else 60 * require_number("minutes", minutes, 0, _MOST_MINUTES)
    )
    if out.suffix.lower() != ".json":
        raise InputError(f"to serve as a --player, the file must end in .json, not {out}")
    check_writable(out)
    training, workers = _starting_point(out, resume, size, seed, games), options.jobs_from(jobs)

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

"""`tilewright train`."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated

import typer

from tilewright.app.games import game_named
from tilewright.blocks.training import USUAL_GAMES
from tilewright.cli import options, train_2048, train_blocks
from tilewright.cli.games import part_of
from tilewright.cli.options import option
from tilewright.cli.train_options import TrainOptions
from tilewright.core.errors import require_number
from tilewright.core.machine import require_jobs
from tilewright.core.training import USUAL_CHECKPOINT_SECONDS
from tilewright.twenty48.network.shape import NAMED, USUAL_NETWORK

_MOST_MINUTES = 1_000_000


def train(
    context: typer.Context,
    game_name: options.GameName = "2048",
    out: Annotated[
        Path | None,
        option(
            "--out",
            "FILE",
            f"The weights, saved as they grow.  [default: {train_2048.USUAL_OUT} "
            f"or {train_blocks.USUAL_OUT}]",
        ),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from that file.")] = False,
    minutes: Annotated[
        float | None,
        option("--minutes", "M", f"How long.  [default: for 2048 {train_2048.USUAL_MINUTES}]"),
    ] = None,
    games: Annotated[
        int | None,
        option(
            "--games",
            "N",
            "For 2048: how many more. For blocks: about how many for each candidate "
            f"({USUAL_GAMES}).",
        ),
    ] = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
    size: Annotated[str | None, option("--size", "WxH", "For blocks.  [default: 10x10]")] = None,
    generations: Annotated[
        int | None,
        option(
            "--generations",
            "N",
            f"For blocks: how many more.  [default: {train_blocks.USUAL_GENERATIONS}]",
        ),
    ] = None,
    beam: Annotated[
        int | None, option("--beam", "N", "For the bot of blocks: how widely it searches.")
    ] = None,
    network: Annotated[
        str | None,
        option(
            "--network",
            "TUPLES",
            f"From here on, mostly for 2048. {', '.join(NAMED)}, or tuples of the cells 0 to f, "
            f"as in 0123,4567.  [default: {USUAL_NETWORK}]",
        ),
    ] = None,
    stages: Annotated[
        str | None,
        option("--stages", "TILES", "Where new tables take over, as in 16384,16384+8192."),
    ] = None,
    alpha: Annotated[
        float | None,
        option(
            "--alpha", "RATE", "The learning rate.  [default for 2048: 1, or 0.1 without coherence]"
        ),
    ] = None,
    trace_decay: Annotated[
        float | None, option("--lambda", "DECAY", "0 to 0.9.  [default: 0.5]")
    ] = None,
    coherence: Annotated[
        bool | None,
        typer.Option("--coherence/--no-coherence", help="A rate for each weight.  [default: on]"),
    ] = None,
    restarts: Annotated[
        bool | None,
        typer.Option("--restarts/--no-restarts", help="Replay the late game.  [default: on]"),
    ] = None,
    corner: Annotated[
        bool | None,
        typer.Option("--corner/--no-corner", help="Keep the largest tile in one.  [default: on]"),
    ] = None,
    survival: Annotated[
        int | None,
        option("--survival", "MOVES", "Learn to last so many moves more, and not to score."),
    ] = None,
    tables: Annotated[
        bool | None,
        typer.Option("--tables/--no-tables", help="Follow the shipped endgames.  [default: off]"),
    ] = None,
    block: Annotated[
        bool | None,
        typer.Option("--block/--no-block", help="Keep large tiles in one.  [default: off]"),
    ] = None,
    late_starts: Annotated[
        int | None,
        option("--late-starts", "N", "Lives from dealt formations after each game.  [default: 0]"),
    ] = None,
    optimism: Annotated[
        int | None, option("--optimism", "POINTS", "What an unseen board is worth.  [default: 0]")
    ] = None,
    rules: Annotated[
        str | None, option("--rules", "NAME", "classic or lab. For blocks, versus trains the bot.")
    ] = None,
    spawn: options.SpawnName = None,
    stop_at: options.StopAt = None,
    checkpoint: Annotated[
        float | None,
        option(
            "--checkpoint", "SECONDS", f"Save this often.  [default: {USUAL_CHECKPOINT_SECONDS}]"
        ),
    ] = None,
    plot: Annotated[
        Path | None, option("--plot", "FILE", "Draw the learning curve as PNG, SVG or PDF.")
    ] = None,
    pack: Annotated[
        Path | None, option("--pack", "FILE", "At the end, write a copy for play, under 25 MB.")
    ] = None,
) -> None:
    """Learn a player: an n-tuple network for 2048, or weights or the bot for Blocks."""
    from tilewright.twenty48.training.recipe import Recipe

    game = game_named(game_name)
    if minutes is not None:
        require_number("minutes", minutes, 0, _MOST_MINUTES)
    recipe = Recipe(**{field.name: context.params[field.name] for field in fields(Recipe)})
    asked = TrainOptions(
        out=out,
        resume=resume,
        seconds=None if minutes is None else 60 * minutes,
        games=games,
        jobs=require_jobs(jobs),
        as_json=as_json,
        size=size,
        generations=generations,
        beam=beam,
        recipe=recipe,
        checkpoint=checkpoint,
        plot=plot,
        pack=pack,
    )
    part_of(game, "trainer")(asked)

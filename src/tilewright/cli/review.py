"""`tilewright review`."""

import itertools
import time
from pathlib import Path
from typing import Annotated

import typer

from tilewright.app import inputs
from tilewright.app.games import game_with, last_game
from tilewright.app.games.options import PlayerOptions, goal_from
from tilewright.cli import options, output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.core.errors import InputError, require_int
from tilewright.core.limit import limit_in_ms
from tilewright.core.machine import require_jobs
from tilewright.core.outputs import check_outputs
from tilewright.render.plot import check_plot_path
from tilewright.twenty48.transcript import MOST_MOVES


def announce_last_game() -> str:
    """Names the game that is taken when no file is given, and returns its path."""
    output.note(f"The last game is {(path := last_game())}.")
    return str(path)


@abandoned_on_interrupt()
def review(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="Records or 2048verse replays, or - for standard input.  [default: the last game]",
        ),
    ] = None,
    top: Annotated[int, options.option("--top", "N", "How many mistakes to show.")] = 5,
    plot: Annotated[
        Path | None, options.option("--plot", "FILE", "Draw the game's course as PNG, SVG or PDF.")
    ] = None,
    goal: options.Goal = None,
    keep: Annotated[
        bool, typer.Option("--keep/--no-keep", help="Put the worst mistakes in your notebook.")
    ] = True,
    player: options.PlayerText = "auto",
    weights: options.WeightsPath = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Find the mistakes in a game: in 2048 where it was lost, and in Blocks its finesse faults."""
    from tilewright.cli.terminal import progress_bar

    require_int("top", top, 0, MOST_MOVES)
    limit = limit_in_ms(depth, nodes, time_ms)
    ai = PlayerOptions(player, weights, limit, require_jobs(jobs), goal_from(goal))
    words = files or [announce_last_game()]
    if plot is not None:
        check_plot_path(plot)
        check_outputs(plot, inputs=[weights, *map(inputs.file_behind, words)])
    reviewed = failed = 0
    with output.results() as stream:
        for played in itertools.chain.from_iterable(map(inputs.games_in, words)):
            if isinstance(played, InputError):
                output.error(played)
                failed += 1
                continue
            if plot is not None and reviewed:
                raise InputError("--plot draws one game, and this is a second")
            game = game_with(played.rules)
            game.check_weights(weights, [player], played.rules)
            if reviewed and not as_json:
                print(file=stream)
            reviewed += 1
            with progress_bar("reviewing", 1) as show:
                start = time.perf_counter()
                found = game.review(played, ai, show)
            if as_json:
                seconds = time.perf_counter() - start
                output.write_json(stream, game.views.review_fields(found, seconds))
            else:
                print(game.texts.review_text(found, top), file=stream, flush=True)
            if keep and game.keep_findings:
                game.keep_findings(found, tell=None if as_json else output.note, warn=output.note)
            if plot is not None:
                game.plot_review(plot, game.texts.review_title(found), found)
    if failed:
        raise typer.Exit(output.BAD_INPUT)

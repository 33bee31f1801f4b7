"""`tilewright replay`."""

import functools
from pathlib import Path
from typing import Annotated, Any

import typer

from tilewright.app import inputs
from tilewright.app.games import game_with
from tilewright.app.games.descriptor import AnyDescriptor
from tilewright.app.games.options import goal_from
from tilewright.app.play.launch import Launch
from tilewright.cli import options, output
from tilewright.cli.games import part_of
from tilewright.cli.play import open_game
from tilewright.cli.review import announce_last_game
from tilewright.core.errors import InputError, NoDisplayError, require_int
from tilewright.core.limit import limit_in_ms
from tilewright.core.machine import require_jobs
from tilewright.core.outputs import check_outputs


def _show(game: AnyDescriptor, course: Any, launch: Launch[Any, Any], step: int) -> Any:
    """Shows the replay, and returns the game that the user chose to play on from, if any."""
    from tilewright.ui.page import desktop

    replay = part_of(game, "replay")(course, launch.ai, desktop(output.note))
    replay.step = step
    try:
        with part_of(game, "replay_page")(replay).in_own_window() as (_, frames):
            for _frame in frames:
                pass
    except NoDisplayError as error:
        raise NoDisplayError(f"{error}; --gif FILE and tilewright review need none") from error
    return replay.result


def replay(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]",
            help="A record of either game, or a 2048verse replay.  [default: the last game]",
        ),
    ] = None,
    gif: Annotated[
        Path | None, options.option("--gif", "FILE", "Write an animated GIF, and open no window.")
    ] = None,
    fumen: Annotated[
        bool,
        typer.Option("--fumen", help="For Blocks: print the game as a fumen, and open no window."),
    ] = False,
    start: Annotated[int, options.option("--start", "N", "The first move or piece.")] = 1,
    end: Annotated[
        int | None, options.option("--end", "N", "For --gif and --fumen: the last one.")
    ] = None,
    number: Annotated[
        int | None, options.option("--game", "N", "Which one, of a match or of several replays.")
    ] = None,
    goal: options.Goal = None,
    weights: options.WeightsPath = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    jobs: options.Jobs = None,
) -> None:
    """Step through a game in a window, with its mistakes, and take over from any point."""
    goal = goal_from(goal)
    limit, cores = limit_in_ms(depth, nodes, time_ms), require_jobs(jobs)
    if gif is None and not fumen and end is not None:
        raise InputError("--end is for --gif and --fumen")
    if gif is not None and gif.suffix.lower() != ".gif":
        raise InputError(f"a GIF's file name must end in .gif, not {gif.name!r}")
    word = file or announce_last_game()
    check_outputs(gif, inputs=[weights, inputs.file_behind(word)])
    played = inputs.one_game(word, number)
    game = game_with(played.rules)
    game.check_weights(weights, ["auto"], played.rules)
    course = game.course(played)
    first = require_int("start", start, 1, max(1, len(course))) - 1
    last = len(course) if end is None else require_int("end", end, start, len(course))
    if fumen:
        print(game.fumen(course, first, last))
    if gif is not None:
        from tilewright.render.gif import write_gif

        write_gif(gif, part_of(game, "reel")(course), first, last)
        output.note(f"Saved {gif}.")
    if fumen or gif is not None:
        return
    launch = functools.partial(Launch, weights=weights, limit=limit, jobs=cores, goal=goal)
    if (taken := _show(game, course, launch(), first)) is not None:
        open_game(game, launch(game=taken))

"""`tilewright replay`."""

from pathlib import Path
from typing import Any

from tilewright.app import inputs
from tilewright.app.games import game_with
from tilewright.app.games.descriptor import AnyDescriptor
from tilewright.app.options import SEARCH, Options, level_option, option
from tilewright.blocks.fumen import fumen_of_game
from tilewright.cli import output
from tilewright.cli.games import part_of
from tilewright.cli.parsing import takes
from tilewright.cli.play import launch_from, open_game
from tilewright.cli.review import announce_last_game, game_option, round_option
from tilewright.core.errors import InputError, NoDisplayError, require_int
from tilewright.core.outputs import check_outputs


def _show(game: AnyDescriptor, course: Any, step: int) -> None:
    """Shows the replay, and then the game that the user chose to play on from, if any."""
    from tilewright.ui.page import desktop

    launch = launch_from(game)
    replay = part_of(game, "replay")(course, launch.ai, desktop(output.note))
    replay.step = step
    try:
        with part_of(game, "replay_page")(replay).in_own_window() as (_, frames):
            for _frame in frames:
                pass
    except NoDisplayError as error:
        raise NoDisplayError(f"{error}; --gif FILE and tilewright review need none") from error
    if replay.result is not None:
        open_game(game, launch_from(game, game=replay.result))


@takes(f"fumen goal table weights {SEARCH}", level=level_option())
def replay(
    options: Options,
    file: str | None = option(
        "FILE", "FILE is a record, a replay or a log. The default is the last game you played."
    ),
    round_number: int | None = round_option(),
    number: int | None = game_option(),
    start: int = option("--start N", "Start at this move or piece.", 1),
    end: int | None = option("--end N", "End the GIF or the fumen at this move or piece."),
    gif: Path | None = option("--gif FILE", "Save the game as an animated GIF, with no window."),
) -> None:
    """Step through a game and its mistakes in a window.

    You can take over and play on from any point.
    """
    opens_window = gif is None and not options.fumen
    if opens_window and end is not None:
        raise InputError("--end is for --gif and --fumen")
    if gif is not None and gif.suffix.lower() != ".gif":
        raise InputError(f"a GIF's file name must end in .gif, not {gif.name!r}")
    word = file or announce_last_game()
    check_outputs(gif, inputs=[options.weights, inputs.file_behind(word)])
    played = inputs.one_game(word, round_number, number)
    game = game_with(played.rules, options)
    course = game.course(played)
    first = require_int("start", start, 1, max(1, len(course))) - 1
    last = len(course) if end is None else require_int("end", end, start, len(course))
    if options.fumen:
        output.show(fumen_of_game(course, first, last))
    if gif is not None:
        from tilewright.render.gif import write_gif

        write_gif(gif, part_of(game, "reel")(course), first, last)
        output.note(f"Saved {gif}.")
    if opens_window:
        _show(game, course, first)

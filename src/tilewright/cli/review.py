"""`tilewright review`."""

import time
from typing import Any

import typer

from tilewright.app import inputs
from tilewright.app.games import game_with, last_game
from tilewright.app.options import SEARCH, Options, level_option, option
from tilewright.app.views.blocks import match_fields
from tilewright.blocks.tetrio.summary import MatchSummary
from tilewright.cli import output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.parsing import takes
from tilewright.core.errors import InputError, require_int
from tilewright.core.outputs import check_outputs
from tilewright.render.blocks_match import match_text
from tilewright.render.plot import check_plot_path
from tilewright.twenty48.transcript import MOST_MOVES


def announce_last_game() -> str:
    """Names the game that is taken when no file is given, and returns its path."""
    output.note(f"The last game is {(path := last_game())}.")
    return str(path)


def round_option() -> Any:
    return option("--round N", "Take round N of a match of TETR.IO.")


def game_option() -> Any:
    return option("--game N", "Take side N of a match or a round, or game N of several replays.")


@abandoned_on_interrupt()
@takes(f"plot goal table player weights {SEARCH} as_json", level=level_option())
def review(
    options: Options,
    files: list[str] | None = option(
        "FILE",
        "Each FILE holds a record, replays or a log of boards, and - is standard input. "
        "The default is the last game you played.",
    ),
    round_number: int | None = round_option(),
    number: int | None = game_option(),
    top: int = option("--top N", "Show this many of the worst mistakes.", 5),
    keep: bool = option("--keep/--no-keep", "In 2048, put the worst in your notebook.", True),
) -> None:
    """Find the mistakes in a game.

    It names your costliest habits, and in Blocks where fewer keys would have done. A match of
    TETR.IO is summed up, unless you choose a round or a side.
    """
    require_int("top", top, 0, MOST_MOVES)
    words, plot = files or [announce_last_game()], options.plot
    if plot is not None:
        check_plot_path(plot)
        check_outputs(plot, inputs=[options.weights, *map(inputs.file_behind, words)])
    reviewed = failed = 0
    for played in (each for word in words for each in inputs.games_in(word, round_number, number)):
        if isinstance(played, MatchSummary):
            if plot is not None:
                raise InputError("--plot draws one game: choose it with --round N and --game N")
            output.report(options.as_json, match_fields(played), match_text(played))
            for error in played.errors:
                output.error(error)
            failed += len(played.errors)
            continue
        if isinstance(played, InputError):
            output.error(played)
            failed += 1
            continue
        if plot is not None and reviewed:
            raise InputError("--plot draws one game, and this is a second")
        game = game_with(played.rules, options)
        with output.progress_bar("reviewing", 1) as show:
            start = time.perf_counter()
            found = game.review(played, show)
        if options.as_json:
            output.show_json(game.views.review_fields(found, time.perf_counter() - start))
        else:
            output.show(("\n" if reviewed else "") + game.texts.review_text(found, top))
        reviewed += 1
        if keep:
            game.keep_findings(found, None if options.as_json else output.note, output.note)
        if plot is not None:
            game.plot_review(plot, found)
    if failed:
        raise typer.Exit(output.BAD_INPUT)

"""`tilewright hint`, and its dialogue for `--follow`."""

import contextlib
import functools
import importlib
import io
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

import typer

from tilewright.app import following, inputs
from tilewright.app.games import game_to_hint
from tilewright.app.games.twenty48 import Twenty48
from tilewright.app.options import SEARCH, Options, level_option, option
from tilewright.app.views.twenty48 import advice_fields
from tilewright.cli import output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.parsing import takes
from tilewright.core.errors import InputError, TilewrightError
from tilewright.core.text import read_lines
from tilewright.render.twenty48_text import following_text
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.following import Follower, is_whole_board
from tilewright.twenty48.followed_games import write_followed_games
from tilewright.twenty48.notation import BoardFormat, read_boards
from tilewright.twenty48.transcript import Transcript

_HELP = """\
  b3           you made the move shown, and a 2 appeared at b3
  b3 4         the same, with a 4
  left b3      you moved left instead (or l, r, u, d); the move alone shows its board first
  b3=16        correct a cell of the present board; 0 empties it
  back         take back a step
  a board      on one line: go on from there
  help, quit"""
_MOST_LINES = 200
_QUIT = ("q", "quit", "exit")


def _lines(prompt: Callable[[], str]) -> Iterator[str]:
    if sys.stdin is None:
        return
    if not sys.stdin.isatty():
        yield from read_lines(cast(io.BufferedReader, sys.stdin.buffer))
        return
    with contextlib.suppress(ImportError):
        # Importing it gives `input` a history and the arrow keys.
        importlib.import_module("readline")
    with contextlib.suppress(EOFError):
        while True:
            yield input(prompt())


def _typed_board(lines: Iterator[str], board_format: BoardFormat) -> Board:
    rows: list[str] = []
    for line in lines:
        if line.strip().lower() in _QUIT:
            raise typer.Exit
        rows += [line] if rows or line.strip() else []
        if rows and (len(rows) > _MOST_LINES or is_whole_board(rows, board_format)):
            found, rows = next(read_boards(rows, board_format), None), []
            if isinstance(found, Board):
                return found
            error = found or InputError(f"a board looks like {inputs.EXAMPLE}")
            if not sys.stdin.isatty():
                raise error
            output.error(error)
    raise InputError(inputs.NO_BOARD)


def _follow_game(words: list[str], options: Options, earlier: list[Transcript]) -> None:
    game = Twenty48(options)
    board_format = game.board_format(output.note_once)
    advice_on = functools.lru_cache(game.adviser(output.note_once))
    prompt, is_typed = "board> ", sys.stdin is not None and sys.stdin.isatty()
    lines = _lines(lambda: prompt)
    if words in ([], [inputs.STANDARD_INPUT]):
        if board_format.columns is not None:
            raise InputError("with --follow, --columns needs the board as an argument or a file")
        if is_typed:
            output.note(f"Type the board, a row a line or as in {inputs.EXAMPLE}.")
        board = _typed_board(lines, board_format)
    else:
        board = following.first_board(words, board_format)
    follower = Follower(board, game.rules, board_format, earlier)
    prompt, failed = "new tile> ", False

    def save_and_show() -> None:
        # The advice can take seconds, and Ctrl-C in that time must not lose the step.
        if options.out is not None:
            write_followed_games(follower.games(), options.out)
        advice = advice_on(follower.board)
        if options.as_json:
            output.show_json(advice_fields(advice))
        else:
            output.show(following_text(advice, follower.named_move))

    if is_typed:
        print(f"After each move, say where the new tile is:\n{_HELP}", file=sys.stderr)
    save_and_show()
    for number, line in enumerate(lines, 1):
        if (word := line.strip().lower()) in _QUIT:
            break
        if word in ("help", "h", "?"):
            print(_HELP, file=sys.stderr, flush=True)
        elif word:
            try:
                follower.take(line, advice_on(follower.board).best)
            except TilewrightError as error:
                output.error(error if is_typed else InputError(f"step {number}: {error}"))
                failed = True
            else:
                save_and_show()
    if failed and not is_typed:
        raise typer.Exit(output.BAD_INPUT)


@abandoned_on_interrupt()
@takes(
    "rules follow goal table nibbles exponents columns spawn stop_at "
    f"queue hold page combo back_to_back garbage mode player weights {SEARCH} as_json",
    level=level_option(),
    size=option("--size WxH", "Give the board's size, where the text does not show it."),
    seed=option("--seed N", "Seed the AI, if it is one that samples at random.", 0),
    out=option(
        "--out FILE", "With --follow, save the game in this file, or add it to those there."
    ),
)
def hint(
    options: Options,
    words: list[str] | None = option(
        "POSITION",
        f"In 2048, POSITION is rows such as {inputs.EXAMPLE}, a list, or 16 digits. In Blocks "
        "it is a fumen, or the word blocks and then typed rows. It may also be a file of "
        "positions, the record of a game, or - for standard input.",
    ),
) -> None:
    """Show the best move in a position.

    In 2048 it gives each move's chance of a goal tile, and in Blocks a plan for the next pieces.
    """
    words = words or []
    game, gap, has_failed = game_to_hint(words, options), "", False
    if options.follow:
        files = map(inputs.file_behind, [*words, inputs.STANDARD_INPUT])
        sources = [*files, options.weights, *map(Path, options.table or ())]
        with following.claimed(options.out, sources) as earlier:
            _follow_game(words, options, earlier)
        return
    if options.out is not None:
        raise InputError("--out saves a game that is followed, so it needs --follow")
    for advice in game.hints(words, output.note_once):
        if isinstance(advice, InputError):
            output.error(advice)
            has_failed = True
        elif options.as_json:
            output.show_json(game.views.advice_fields(advice))
        else:
            output.show(gap + game.texts.advice_text(advice))
            gap = "\n"
    if has_failed:
        raise typer.Exit(output.BAD_INPUT)

"""Boards and games, from the command line, a file or standard input."""

import contextlib
import functools
import io
import os.path
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, cast

from tilewright import formats
from tilewright.cli import options, output
from tilewright.core.errors import InputError, quoted
from tilewright.core.files import explaining_os_errors
from tilewright.core.storage import GameFiles
from tilewright.twenty48.board import Board
from tilewright.twenty48.notation import BoardFormat
from tilewright.twenty48.notation.codes import is_code
from tilewright.twenty48.notation.replays import is_replay

EXAMPLE = '"2 2 0 0 / 4 0 0 0 / 16 2 2 0 / 2 8 16 2"'
NO_BOARD = f"no board was found; a board looks like {EXAMPLE}"
STANDARD_INPUT = "-"

_NIBBLE_ORDERS = ("low", "high")
_LIKE_A_PATH = re.compile(r"\.[A-Za-z]\w*$|^[^,;|\[\s]*[A-Za-z]{2}[^,;|\[\s]*$")
_REPLAY_SUFFIXES = (".txt", ".json", ".vrs")


def _is_path(word: str) -> bool:
    # Unlike `Path.exists`, this answers no for a board that is too long to be a file's name.
    if os.path.exists(word):  # noqa: PTH110
        return True
    is_pasted_replay = is_replay(word) and not word.lower().endswith(_REPLAY_SUFFIXES)
    return bool(_LIKE_A_PATH.search(word)) and not is_code(word) and not is_pasted_replay


def file_behind(word: str) -> Path | None:
    """The file that an argument is read from, which no output may replace."""
    if word == STANDARD_INPUT:
        return Path("/dev/stdin")
    return Path(word) if _is_path(word) else None


@contextlib.contextmanager
def opened(word: str) -> Iterator[tuple[io.BufferedReader, str]]:
    """With the name that messages give it."""
    if word == STANDARD_INPUT:
        if sys.stdin is None:
            raise InputError("there is no standard input to read")
        yield cast(io.BufferedReader, sys.stdin.buffer), "standard input"
    elif _is_path(word):
        with explaining_os_errors(Path(word), "read"), Path(word).open("rb") as file:
            yield file, word
    else:
        yield io.BufferedReader(io.BytesIO(os.fsencode(word))), "the text"


def games_in(word: str) -> Iterator[formats.AnyGame | InputError]:
    """In the place of a game that cannot be read comes the error that says why."""
    try:
        with opened(word) as (stream, name):
            yield from formats.games_in(stream, name)
    except InputError as error:
        yield error


def last_game(stores: Sequence[GameFiles[Any]]) -> str:
    """The path of the game that was last played in a window."""
    dated = [found for store in stores if (found := store.last_played())]
    if not dated:
        raise InputError("no game has been played in the window yet, so name a file")
    path = max(dated)[1]
    output.note(f"The last game is {path}.")
    return str(path)


def refuse_options(words: list[str]) -> None:
    for word in words:
        if re.match("--?[A-Za-z]", word):
            raise InputError(f"there is no option {quoted(word)}; see --help")


def _source(words: list[str]) -> str:
    refuse_options(words)
    if not words and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError(f"give a board or a file of boards, as in: tilewright hint {EXAMPLE}")
    if len(words) <= 1:
        return words[0] if words else STANDARD_INPUT
    if all(map(_is_path, words)):
        raise InputError("give one file of boards at a time, or join them on standard input")
    is_row_each = all(re.search(r"\S[\s,]+\S", word) for word in words)
    return ("\n" if is_row_each else " ").join(words)


@functools.cache
def _note_bitboard() -> None:
    output.note(
        "The bitboard's lowest digit was taken as the top left. For the highest: --nibbles high."
    )


def board_format_from(
    size: str | None, nibbles: str | None, *, exponents: bool = False, columns: str | None = None
) -> BoardFormat:
    """From the options of the same names."""
    order = None if nibbles is None else nibbles.strip().lower()
    if order not in (None, *_NIBBLE_ORDERS):
        raise InputError(f"nibbles must be low or high, not {quoted(nibbles)}")
    return BoardFormat(
        size=options.size_from(size) if size else None,
        exponents=exponents,
        columns=columns,
        is_top_left_high=None if order is None else order == "high",
        on_bitboard=_note_bitboard,
    )


def boards_in(words: list[str], board_format: BoardFormat) -> Iterator[Board | InputError]:
    """Of a whole game, that is its last board."""
    with opened(_source(words)) as (stream, name):
        yield from formats.boards_in(stream, name, board_format)


def one_board(words: list[str], board_format: BoardFormat) -> Board:
    found = boards_in(words, board_format)
    first, second = next(found, None), next(found, None)
    if isinstance(first, InputError):
        raise first
    if first is None:
        raise InputError(NO_BOARD)
    if second is not None:
        raise InputError("more than one board was found, and one is needed")
    return first

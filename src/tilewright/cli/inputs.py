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

from tilewright import blocks
from tilewright.blocks import record as blocks_record
from tilewright.cli import output
from tilewright.core.errors import InputError, quoted
from tilewright.core.files import explaining_os_errors, parse_document, prefixing_errors
from tilewright.core.storage import GameFiles
from tilewright.core.text import LOOK_AHEAD, decode, read_lines, with_first_line_at_hand
from tilewright.twenty48 import record
from tilewright.twenty48.board import Board
from tilewright.twenty48.notation import Size, read_boards
from tilewright.twenty48.notation.codes import is_code
from tilewright.twenty48.notation.replays import holds_replay, is_replay, read_replays
from tilewright.twenty48.transcript import Transcript

EXAMPLE = '"2 2 0 0 / 4 0 0 0 / 16 2 2 0 / 2 8 16 2"'
NO_BOARD = f"no board was found; a board looks like {EXAMPLE}"
STANDARD_INPUT = "-"

_RECORD = re.compile(r'\s*\{.*"format"\s*:\s*"tilewright-(2048|blocks)-game"', re.DOTALL)
_NIBBLE_ORDERS = ("low", "high")

AnyGame = Transcript | blocks.Game


def _is_path(word: str) -> bool:
    # Unlike `Path.exists`, this answers no for a board that is too long to be a file's name.
    if os.path.exists(word):  # noqa: PTH110
        return True
    looks_so = re.search(r"\.[A-Za-z]\w*$|^[^,;|\[\s]*[A-Za-z]{2}[^,;|\[\s]*$", word)
    return bool(looks_so) and not is_code(word) and not (is_replay(word) and not _has_suffix(word))


def _has_suffix(word: str) -> bool:
    return word.lower().endswith((".txt", ".json"))


@contextlib.contextmanager
def _opened(word: str) -> Iterator[io.BufferedReader]:
    if word == STANDARD_INPUT:
        if sys.stdin is None:
            raise InputError("there is no standard input to read")
        yield with_first_line_at_hand(cast(io.BufferedReader, sys.stdin.buffer))
    elif _is_path(word):
        with explaining_os_errors(Path(word), "read"), Path(word).open("rb") as file:
            yield with_first_line_at_hand(file)
    else:
        yield io.BufferedReader(io.BytesIO(os.fsencode(word)))


def _name_of(word: str) -> str:
    return "standard input" if word == STANDARD_INPUT else word if _is_path(word) else "the text"


def _start_of(stream: io.BufferedReader) -> str:
    return decode(stream.peek(LOOK_AHEAD)[:LOOK_AHEAD])


def _games_in(stream: io.BufferedReader, name: str) -> Iterator[AnyGame | InputError]:
    start = _start_of(stream)
    if not holds_replay(start) and not start.lstrip().startswith("{"):
        raise InputError(f"{name} is not a Tilewright record or a 2048verse replay")
    if len(content := stream.read(record.MAX_BYTES + 1)) > record.MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {record.MAX_BYTES >> 20} MB")
    text = decode(content)
    if holds_replay(start):
        for game in read_replays(text):
            yield InputError(f"{name}: {game}") if isinstance(game, InputError) else game
        return
    kind = blocks_record if f'"{blocks_record.FORMAT}"' in text else record
    document = parse_document(text, name, kind.FORMAT, kind.VERSION)
    with prefixing_errors(name):
        found = kind.from_document(document)
    yield found if isinstance(found, blocks.Game) else Transcript.of(found)


def games_in(word: str) -> Iterator[AnyGame | InputError]:
    """In the place of a game that cannot be read comes the error that says why."""
    try:
        with _opened(word) as stream:
            yield from _games_in(stream, _name_of(word))
    except InputError as error:
        yield error


def last_game(shelves: Sequence[GameFiles[Any]]) -> str:
    """The path of the game that was last played in a window."""
    dated = [found for shelf in shelves if (found := shelf.last_played())]
    if not dated:
        raise InputError("no game has been played in the window yet, so name a file")
    path = max(dated)[1]
    output.note(f"The last game is {path}.")
    return str(path)


def _source(words: list[str]) -> str:
    for word in words:
        if re.match("--?[A-Za-z]", word):
            raise InputError(f"there is no option {quoted(word)}; see --help")
    if not words and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError(f"give a board or a file of boards, as in: tilewright hint {EXAMPLE}")
    if len(words) <= 1:
        return words[0] if words else STANDARD_INPUT
    if all(map(_is_path, words)):
        raise InputError("give one file of boards at a time, or join them on standard input")
    is_row_each = all(re.search(r"\S[\s,]+\S", word) for word in words)
    return ("\n" if is_row_each else " ").join(words)


def is_top_left_high(order: str | None) -> bool | None:
    """From --nibbles. None is low, and says so."""
    if order is not None and order.strip().lower() not in _NIBBLE_ORDERS:
        raise InputError(f"nibbles must be low or high, not {quoted(order)}")
    return None if order is None else order.strip().lower() == "high"


def boards_in(
    words: list[str], size: Size | None, nibbles: str | None
) -> Iterator[Board | InputError]:
    """Of a whole game, that is its last board."""
    word, is_high = _source(words), is_top_left_high(nibbles)
    with _opened(word) as stream:
        start = _start_of(stream)
        if not holds_replay(start) and not _RECORD.match(start):
            yield from read_boards(read_lines(stream), size, is_high, note_bitboard)
            return
        for game in _games_in(stream, _name_of(word)):
            if isinstance(game, blocks.Game):
                raise InputError(f"{_name_of(word)} is a game of Blocks, not of 2048")
            yield game if isinstance(game, InputError) else game.last.board


@functools.cache
def note_bitboard() -> None:
    output.note(
        "The bitboard's lowest digit was taken as the top left. For the highest: --nibbles high."
    )


def one_board(words: list[str], size: Size | None, nibbles: str | None) -> Board:
    found = boards_in(words, size, nibbles)
    first, second = next(found, None), next(found, None)
    if isinstance(first, InputError):
        raise first
    if first is None:
        raise InputError(NO_BOARD)
    if second is not None:
        raise InputError("more than one board was found, and one is needed")
    return first

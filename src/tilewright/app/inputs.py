"""Reads positions and games from arguments. Each is a file's name, the text itself, or `-`."""

import contextlib
import io
import itertools
import os.path
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from tilewright import formats
from tilewright.blocks.fumen.pasted import holds_fumen
from tilewright.blocks.game import Game
from tilewright.blocks.tetrio.summary import MatchSummary, summary_of
from tilewright.core.errors import InputError, quoted, require_int
from tilewright.core.text import with_peekable_line
from tilewright.twenty48.board import Board
from tilewright.twenty48.notation import BoardFormat
from tilewright.twenty48.notation.codes import is_code
from tilewright.twenty48.notation.replays import is_replay

EXAMPLE = '"2 2 0 0 / 4 0 0 0 / 16 2 2 0 / 2 8 16 2"'
NO_BOARD = f"no board was found; a board looks like {EXAMPLE}"
STANDARD_INPUT = "-"

_LIKE_A_BLOCKS_FILE = re.compile(r".*[^\W_]\.(txt|json|fumen)", re.IGNORECASE)
_LIKE_A_PATH = re.compile(r"\.[A-Za-z]\w*$|^[^,;|\[\s]*[A-Za-z]{2}[^,;|\[\s]*$")
_REPLAY_SUFFIXES = (".txt", ".json", ".vrs")


def is_piped() -> bool:
    """Tells whether standard input is a file or a pipe, and not a person."""
    return sys.stdin is not None and not sys.stdin.isatty()


def _is_path(word: str) -> bool:
    # Unlike `Path.exists`, this answers no for a board that is too long to be a file's name.
    if os.path.exists(word):  # noqa: PTH110
        return True
    is_pasted_replay = is_replay(word) and not word.lower().endswith(_REPLAY_SUFFIXES)
    return bool(_LIKE_A_PATH.search(word)) and not is_code(word) and not is_pasted_replay


def file_behind(word: str) -> Path | None:
    """Returns the file that an argument is read from, which no output may replace."""
    if word == STANDARD_INPUT:
        return Path("/dev/stdin")
    return Path(word) if _is_path(word) else None


@contextlib.contextmanager
def _opened(word: str) -> Iterator[tuple[io.BufferedReader, str]]:
    """Opens an argument, and gives the name that messages call it by."""
    if word == STANDARD_INPUT:
        if sys.stdin is None:
            raise InputError("there is no standard input to read")
        yield cast(io.BufferedReader, sys.stdin.buffer), "standard input"
    elif _is_path(word):
        with formats.opened(word) as file_and_name:
            yield file_and_name
    else:
        yield io.BufferedReader(io.BytesIO(os.fsencode(word))), "the text"


def games_in(
    word: str, round_number: int | None = None, number: int | None = None
) -> Iterator[formats.AnyGame | MatchSummary | InputError]:
    """Yields the games, with an error in the place of one that cannot be read.

    The numbers count from 1, and choose among them. With neither, a match of rounds is summed up.
    """
    try:
        with _opened(word) as (opened, name):
            stream = with_peekable_line(opened)
            if not (replay := formats.tetrio_replay_in(stream, name)):
                if round_number is not None:
                    raise InputError(f"--round is for a match of TETR.IO, and {name} is none")
                yield from _numbered(formats.games_in(stream, name), number)
            elif replay.is_match and round_number is None and number is None:
                yield summary_of(replay)
            else:
                yield from formats.games_of_replay(
                    replay, name, replay.places(round_number, number)
                )
    except InputError as error:
        yield error


def _numbered(games: formats.Games, number: int | None) -> formats.Games:
    if number is None:
        return games
    skipped = require_int("game", number, 1, 10**9) - 1
    return iter(
        [next(itertools.islice(games, skipped, None), InputError(f"there is no game {number}"))]
    )


def one_game(word: str, round_number: int | None, number: int | None) -> formats.AnyGame:
    """Reads the game that the numbers choose, or else the only one."""
    games = games_in(word, round_number, number)
    if isinstance(game := next(games, InputError("no game was found")), InputError):
        raise game
    if isinstance(game, MatchSummary):
        raise InputError(
            "replay shows one side of one round: choose with --round N and --game N. "
            "tilewright review lists them"
        )
    if next(games, None) is not None:
        option = "--game" if number is None else "--round"
        raise InputError(
            f"more than one game was found, and replay shows one: choose with {option} N"
        )
    return game


def _refuse_options(words: list[str]) -> None:
    for word in words:
        if re.match("--?[A-Za-z]", word):
            raise InputError(f"there is no option {quoted(word)}; see --help")


def _source(words: list[str]) -> str:
    """Joins the words that a shell has split a board into."""
    _refuse_options(words)
    if not words and not is_piped():
        raise InputError(f"give a board or a file of boards, as in: tilewright hint {EXAMPLE}")
    if len(words) <= 1:
        return words[0] if words else STANDARD_INPUT
    if all(map(_is_path, words)):
        raise InputError("give one file of boards at a time, or join them on standard input")
    is_row_each = all(re.search(r"\S[\s,]+\S", word) for word in words)
    return ("\n" if is_row_each else " ").join(words)


def boards_in(words: list[str], board_format: BoardFormat) -> Iterator[Board | InputError]:
    """Yields the boards of 2048, with an error in the place of one that cannot be read."""
    with _opened(_source(words)) as (stream, name):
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


def holds_blocks(words: list[str]) -> bool:
    """Tells whether they are, or name, a fumen or a record of Blocks. A pipe loses nothing."""
    is_file = len(words) == 1 and os.path.isfile(words[0])  # noqa: PTH113
    if is_file or (words in ([], [STANDARD_INPUT]) and is_piped()):
        with _opened(words[0] if words else STANDARD_INPUT) as (stream, _):
            return formats.holds_blocks(stream)
    return any(map(holds_fumen, words))


def blocks_in(words: list[str], width: int) -> Game | str:
    """Reads a record of Blocks, or else the text of a position with rows of that width."""
    _refuse_options([word for word in words if len(word) != width])
    word = words[0] if len(words) == 1 else ""
    if not (word == STANDARD_INPUT or os.path.exists(word) or _LIKE_A_BLOCKS_FILE.fullmatch(word)):  # noqa: PTH110
        return "\n".join(words)
    with _opened(word) as (stream, name):
        found = formats.blocks_in(stream, name)
    # A script may give only a queue, and nothing on standard input.
    if isinstance(found, str) and not found.strip() and word != STANDARD_INPUT:
        raise InputError(f"{name} holds no position")
    return found

"""Tells what a file or a text holds by its content, and reads it: a position, or games."""

import contextlib
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar, cast

from tilewright import blocks
from tilewright.blocks import jstris, match, tetrio
from tilewright.blocks import record as blocks_record
from tilewright.blocks.coach.setup import Overrides, Setup, setup_of
from tilewright.blocks.fumen.pasted import holds_fumen
from tilewright.blocks.notation import read_diagram
from tilewright.core.errors import InputError, quoted, require_bool, require_int
from tilewright.core.files import explaining_os_errors, prefixing_errors, require_size
from tilewright.core.reviews import require_type
from tilewright.core.text import (
    decode,
    lines_of,
    peek_bytes,
    peek_text,
    read_lines,
    with_peekable_line,
)
from tilewright.twenty48 import followed_games, notation, record
from tilewright.twenty48.board import Board
from tilewright.twenty48.notation import BoardFormat, Size
from tilewright.twenty48.notation.board_logs import read_log
from tilewright.twenty48.notation.packed_states import holds_packed_states, read_packed_states
from tilewright.twenty48.notation.replays import holds_replay, read_replays
from tilewright.twenty48.notation.shared_games import holds_shared_game, read_shared_game
from tilewright.twenty48.rules import MAX_SIDE, MIN_SIDE
from tilewright.twenty48.transcript import Transcript

__all__ = ["read_boards", "read_games", "read_position"]

AnyGame = Transcript | blocks.Game
Games = Iterator[AnyGame | InputError]
File = str | os.PathLike[str] | io.BufferedIOBase
T = TypeVar("T")

_RECORD = re.compile(
    r'\s*\{.*"format"\s*:\s*"tilewright-(2048-game|2048-followed|blocks-game|blocks-match)"',
    re.DOTALL,
)
_PIECE_BYTES = 1 << 20
# The longest record has a list of three numbers for each move, and a few other fields.
_MOST_LISTS = record.MAX_MOVES + 1000
_MOST_VALUES = 3 * _MOST_LISTS


def _content_of(stream: io.BufferedReader, name: str) -> bytes:
    """Reads it all, in pieces, because one `read` would reserve the whole limit."""
    content = io.BytesIO()
    while piece := stream.read(_PIECE_BYTES):
        content.write(piece)
        require_size(name, content.tell(), record.FORMAT.most_bytes)
    return content.getvalue()


def _text_of(stream: io.BufferedReader, name: str) -> str:
    return decode(_content_of(stream, name))


def _text_within(stream: io.BufferedReader, name: str, most_bytes: int) -> str:
    require_size(name, len(content := stream.read(most_bytes + 1)), most_bytes)
    return decode(content)


def _recorded_games(text: str, name: str) -> Sequence[AnyGame]:
    named = (
        each for each in (match, blocks_record, followed_games) if f'"{each.FORMAT.name}"' in text
    )
    kind = next(named, record)
    require_size(name, len(text), kind.FORMAT.most_bytes)
    # Parsing takes 25 times the memory of a text such as [[],[],[]], so count its items first.
    if text.count("[") + text.count("{") > _MOST_LISTS or text.count(",") > _MOST_VALUES:
        raise InputError(f"{name} holds more than the limit of {record.MAX_MOVES:,} moves")
    document = kind.FORMAT.parse(text, name)
    with prefixing_errors(name):
        game = kind.from_document(document)
    if isinstance(game, list):
        return game
    if isinstance(game, match.Match):
        return game.games
    return [game if isinstance(game, blocks.Game) else Transcript.of(game)]


def _naming_file(games: Iterable[AnyGame | InputError], name: str) -> Games:
    with prefixing_errors(name):
        for game in games:
            yield InputError(f"{name}: {game}") if isinstance(game, InputError) else game


def tetrio_replay_in(stream: io.BufferedReader, name: str) -> tetrio.Replay | None:
    """Reads a replay of TETR.IO's. From any other stream it takes nothing."""
    if _RECORD.match(start := peek_text(stream)) or not tetrio.holds_replay(start):
        return None
    text = _text_within(stream, name, tetrio.MOST_BYTES)
    with prefixing_errors(name):
        return tetrio.read_replay(text)


def _jstris_game_in(stream: io.BufferedReader, name: str) -> blocks.Game | None:
    if not jstris.holds_replay(peek_text(stream)):
        return None
    text = _text_within(stream, name, jstris.MOST_BYTES)
    with prefixing_errors(name):
        return jstris.read_replay(text)


def games_of_replay(replay: tetrio.Replay, name: str, places: Iterable[tuple[int, int]]) -> Games:
    """Plays back those rounds and sides, each only when it is asked for."""
    for place in places:
        try:
            yield replay.game(*place)
        except InputError as error:
            yield InputError(f"{name}: {error}")


def _games_by_signature(stream: io.BufferedReader, name: str) -> Games | None:
    """Reads a format that is known by its start. From any other stream it takes nothing."""
    if holds_packed_states(peek_bytes(stream)):
        return _naming_file(map(read_packed_states, [_content_of(stream, name)]), name)
    if holds_replay(start := peek_text(stream)):
        return _naming_file(read_replays(_text_of(stream, name)), name)
    if _RECORD.match(start):
        return iter(_recorded_games(_text_of(stream, name), name))
    if replay := tetrio_replay_in(stream, name):
        return games_of_replay(replay, name, replay.places())
    if game := _jstris_game_in(stream, name):
        return iter([game])
    if holds_shared_game(start):
        return _naming_file(map(read_shared_game, [_text_of(stream, name)]), name)
    return None


def _logged_games(content: bytes, name: str) -> Games | None:
    with prefixing_errors(name):
        games = read_log(content)
    return _naming_file(games, name) if games else None


def games_in(stream: io.BufferedReader, name: str) -> Games:
    """Reads the games in a file opened with "rb", which messages call `name`.

    A file that cannot be read raises InputError. One bad replay gives its error in its place.
    """
    start = peek_text(stream := with_peekable_line(stream))
    if games := _games_by_signature(stream, name):
        yield from games
        return
    if games := _logged_games(content := _content_of(stream, name), name):
        yield from games
    elif start.lstrip().startswith("{"):
        yield from _recorded_games(decode(content), name)
    else:
        raise InputError(
            f"{name} is not a Tilewright record, a replay, or boards that each follow from the last"
        )


def holds_blocks(stream: io.BufferedReader) -> bool:
    """Whether it begins with a fumen or a record of Blocks. Nothing is taken from it."""
    kind = _RECORD.match(start := peek_text(stream))
    foreign = holds_fumen, tetrio.holds_replay, jstris.holds_replay
    return kind[1] == "blocks-game" if kind else any(holds(start) for holds in foreign)


def blocks_in(stream: io.BufferedReader, name: str) -> blocks.Game | str:
    """Reads the game in a record, or else the text of a position."""
    if tetrio_replay_in(stream := with_peekable_line(stream), name):
        raise InputError(f"{name} is a replay, and not a position: give it to review or replay")
    if raced := _jstris_game_in(stream, name):
        return raced
    if not _RECORD.match(peek_text(stream)):
        return _text_within(stream, name, _PIECE_BYTES)
    game, *others = _recorded_games(_text_of(stream, name), name)
    if others or not isinstance(game, blocks.Game):
        raise InputError(f"{name} is not the record of one game of Blocks")
    return game


def first_game_or_board_in(
    stream: io.BufferedReader, name: str, tell: Callable[[str], None]
) -> AnyGame | Board | InputError | None:
    """Reads what a window opens. Boards that follow from each other are a game."""
    if games := _games_by_signature(stream := with_peekable_line(stream), name):
        return next(games, None)
    if games := _logged_games(content := _content_of(stream, name), name):
        return next(games, None)
    lines = lines_of(content)
    return next(notation.read_boards(lines, BoardFormat(on_masked_tiles=tell)), None)


def boards_in(
    stream: io.BufferedReader, name: str, board_format: BoardFormat | None = None
) -> Iterator[Board | InputError]:
    """Reads boards of 2048, with an error in the place of a bad one. A game gives its last."""
    games = _games_by_signature(stream := with_peekable_line(stream), name)
    for found in games or notation.read_boards(read_lines(stream), board_format):
        if isinstance(found, blocks.Game):
            raise InputError(f"{name} is a game of Blocks, not of 2048")
        yield found.last.board if isinstance(found, Transcript) else found


def is_top_left_high(nibbles: str | None) -> bool | None:
    """Reads which end of a bitboard is the top left, as `BoardFormat` takes it."""
    order = None if nibbles is None else str(nibbles).strip().lower()
    if order not in (None, "low", "high"):
        raise InputError(f"nibbles must be low or high, not {quoted(nibbles)}")
    return None if order is None else order == "high"


@contextlib.contextmanager
def opened(file: File | None, text: str | None = None) -> Iterator[tuple[io.BufferedReader, str]]:
    """Opens a file or a text as a stream, and gives the name that messages call it by."""
    if (file is None) == (text is None):
        raise InputError("give either a file or text=")
    if file is None:
        require_type("text", text, (str,), "a string")
        yield io.BufferedReader(io.BytesIO(str(text).encode(errors="replace"))), "the text"
    elif isinstance(file, str | os.PathLike):
        with explaining_os_errors(Path(file), "read"), Path(file).open("rb") as stream:
            yield stream, os.fspath(file)
    else:
        require_type("file", file, (io.BufferedIOBase,), 'a path, or a file opened with "rb"')
        yield cast(io.BufferedReader, file), str(getattr(file, "name", "the file"))


def _without_errors(
    found: Iterator[T | InputError], on_error: Callable[[InputError], None] | None
) -> Iterator[T]:
    for each in found:
        if not isinstance(each, InputError):
            yield each
        elif on_error is None:
            raise each
        else:
            on_error(each)


def read_games(
    file: File | None = None,
    *,
    text: str | None = None,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[AnyGame]:
    """Yields the games in a record of either game, a match, replays, or a log of boards.

    A match of TETR.IO gives each side of each round.

    A bad replay raises InputError, or is handed to `on_error` so that the rest are still read.
    """
    with opened(file, text) as (stream, name):
        yield from _without_errors(games_in(stream, name), on_error)


def read_boards(
    file: File | None = None,
    *,
    text: str | None = None,
    size: tuple[int, int] | None = None,
    exponents: bool = False,
    columns: str | None = None,
    nibbles: str = "low",
    on_error: Callable[[InputError], None] | None = None,
    on_note: Callable[[str], None] | None = None,
) -> Iterator[Board]:
    """Yields the boards of 2048, in any form that `tilewright hint` reads. A game gives its last.

    A bad board raises InputError, or is handed to `on_error` so that the rest are still read.
    `on_note` is told how a code was read in which `f` is any large tile.
    """
    if size is not None and not (isinstance(size, tuple | list) and len(size) == 2):
        raise InputError(f"size must be a width and a height, not {quoted(size)}")
    require_type("columns", columns, (str, type(None)), 'a string such as "2-17"')
    board_format = BoardFormat(
        size=size and Size(*(require_int("size", side, MIN_SIDE, MAX_SIDE) for side in size)),
        exponents=require_bool("exponents", exponents),
        columns=columns,
        is_top_left_high=is_top_left_high(nibbles),
        on_masked_tiles=on_note or (lambda _: None),
    )
    with opened(file, text) as (stream, name):
        yield from _without_errors(boards_in(stream, name, board_format), on_error)


def read_position(
    file: File | None = None,
    *,
    text: str | None = None,
    rules: blocks.Rules | None = None,
    page: int | None = None,
    queue: str | None = None,
    hold: str | None = None,
    combo: int | None = None,
    back_to_back: bool | None = None,
    garbage: int | None = None,
) -> Setup:
    """Reads a position of Blocks: a page of a fumen, typed rows, or the end of a record.

    `rules`, and the options from `queue` on, take the place of what the position says.
    """
    require_type("rules", rules, (blocks.Rules, type(None)), "Rules of Blocks")
    with opened(file, text) as (stream, name):
        found = blocks_in(stream, name)
    width = (rules or blocks.Rules()).width
    position = read_diagram(found, width, page) if isinstance(found, str) else found
    return setup_of(position, rules, Overrides(queue, hold, combo, back_to_back, garbage))

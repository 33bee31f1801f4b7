"""Tells what a file holds by its content, and reads it: boards, replays, or a game's record."""

import io
import re
from collections.abc import Iterator, Sequence

from tilewright import blocks
from tilewright.blocks import match
from tilewright.blocks import record as blocks_record
from tilewright.blocks.fumen.pasted import holds_fumen
from tilewright.core.errors import InputError
from tilewright.core.files import parse_document, prefixing_errors
from tilewright.core.text import decode, peek_text, read_lines, with_first_line_at_hand
from tilewright.twenty48 import record
from tilewright.twenty48.board import Board
from tilewright.twenty48.notation import BoardFormat, read_boards
from tilewright.twenty48.notation.replays import holds_replay, read_replays
from tilewright.twenty48.transcript import Transcript

AnyGame = Transcript | blocks.Game

_RECORD = re.compile(
    r'\s*\{.*"format"\s*:\s*"tilewright-(2048-game|blocks-game|blocks-match)"', re.DOTALL
)
_PIECE_BYTES = 1 << 20
# The longest record has a list of three numbers for each move, and a few other fields.
_MOST_LISTS = record.MAX_MOVES + 1000
_MOST_VALUES = 3 * _MOST_LISTS


def _require_size(size: int, name: str, most_bytes: int) -> None:
    if size > most_bytes:
        raise InputError(f"{name} is larger than the limit of {most_bytes >> 20} MB")


def _text_of(stream: io.BufferedReader, name: str) -> str:
    """In pieces, because one `read` would reserve the whole limit for the smallest file."""
    content = io.BytesIO()
    while piece := stream.read(_PIECE_BYTES):
        content.write(piece)
        _require_size(content.tell(), name, record.MAX_BYTES)
    return decode(content.getvalue())


def _recorded_games(text: str, name: str) -> Sequence[AnyGame]:
    kind = next((each for each in (match, blocks_record) if f'"{each.FORMAT}"' in text), record)
    _require_size(len(text), name, kind.MAX_BYTES)
    # Parsing takes 25 times the memory of a text such as [[],[],[]], so count its items first.
    if text.count("[") + text.count("{") > _MOST_LISTS or text.count(",") > _MOST_VALUES:
        raise InputError(f"{name} holds more than the limit of {record.MAX_MOVES:,} moves")
    document = parse_document(text, name, kind.FORMAT, kind.VERSION)
    with prefixing_errors(name):
        game = kind.from_document(document)
    if isinstance(game, match.Match):
        return game.games
    return [game if isinstance(game, blocks.Game) else Transcript.of(game)]


def _games_in(stream: io.BufferedReader, name: str) -> Iterator[AnyGame | InputError]:
    start = peek_text(stream)
    if holds_replay(start):
        for game in read_replays(_text_of(stream, name)):
            yield InputError(f"{name}: {game}") if isinstance(game, InputError) else game
    elif start.lstrip().startswith("{"):
        yield from _recorded_games(_text_of(stream, name), name)
    else:
        raise InputError(f"{name} is not a Tilewright record or a 2048verse replay")


def games_in(stream: io.BufferedReader, name: str) -> Iterator[AnyGame | InputError]:
    """The games in a file opened with "rb", which messages call `name`.

    A file that cannot be read raises InputError. One bad replay gives its error in its place.
    """
    return _games_in(with_first_line_at_hand(stream), name)


def holds_blocks(stream: io.BufferedReader) -> bool:
    """Whether it begins with a fumen or a record of Blocks. Nothing is taken from it."""
    kind = _RECORD.match(start := peek_text(stream))
    return kind[1] == "blocks-game" if kind else holds_fumen(start)


def blocks_in(stream: io.BufferedReader, name: str) -> blocks.Game | str:
    """The game in a record, or else the text of a position."""
    if not _RECORD.match(peek_text(stream := with_first_line_at_hand(stream))):
        _require_size(len(content := stream.read(_PIECE_BYTES + 1)), name, _PIECE_BYTES)
        return decode(content)
    game, *others = _recorded_games(_text_of(stream, name), name)
    if others or not isinstance(game, blocks.Game):
        raise InputError(f"{name} is not the record of one game of Blocks")
    return game


def games_or_boards_in(
    stream: io.BufferedReader, name: str, board_format: BoardFormat | None = None
) -> Iterator[AnyGame | Board | InputError]:
    stream = with_first_line_at_hand(stream)
    start = peek_text(stream)
    if holds_replay(start) or _RECORD.match(start):
        yield from _games_in(stream, name)
    else:
        yield from read_boards(read_lines(stream), board_format)


def boards_in(
    stream: io.BufferedReader, name: str, board_format: BoardFormat | None = None
) -> Iterator[Board | InputError]:
    """The same for boards of 2048. Of a whole game, that is its last board."""
    for found in games_or_boards_in(stream, name, board_format):
        if isinstance(found, blocks.Game):
            raise InputError(f"{name} is a game of Blocks, not of 2048")
        yield found.last.board if isinstance(found, Transcript) else found

"""The replays of 2048verse: for each move, the move and the tile that then appeared."""

import re
import string
import unicodedata
from collections.abc import Iterator

from tilewright.core.errors import IllegalMoveError, InputError, quoted
from tilewright.twenty48.board import Board
from tilewright.twenty48.game import NewTile
from tilewright.twenty48.notation.codes import grid_of_digits
from tilewright.twenty48.notation.grids import Size
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.transcript import MOST_MOVES, Transcript, placed

Event = tuple[Move, NewTile]

_HEADER = re.compile(r"[\s\"']*(?:replay|([0-9]{1,2})x([0-9]{1,2})-([0-9a-z]*))_", re.IGNORECASE)
_OLD_ALPHABET = "".join(map(chr, range(32, 127))) + "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø\xd7ƒá"
_NEW_ALPHABET = string.digits + string.ascii_letters + "".join(map(chr, range(0xC0, 0x100))) + "¤¾"
_NEW_MOVES = (Move.UP, Move.DOWN, Move.LEFT, Move.RIGHT)
_NEW_EVENT_LENGTH = 3
_START_TILES = 2


def is_replay(text: str) -> bool:
    return _HEADER.match(text) is not None


def holds_replay(text: str) -> bool:
    return any(map(is_replay, text.splitlines()))


def _event_name(index: int) -> str:
    return f"starting tile {index + 1}" if index < _START_TILES else f"move {index - 1:,}"


def _digits(body: str, alphabet: str, length: int) -> list[int]:
    if (moves := len(body) // length - _START_TILES) > MOST_MOVES:
        raise InputError(f"it has {moves:,} moves, and the limit is {MOST_MOVES:,}")
    if stray := re.search(f"[^{re.escape(alphabet)}]", body):
        raise InputError(
            f"{_event_name(stray.start() // length)}: a replay has no character {quoted(stray[0])}"
        )
    if len(body) % length:
        raise InputError(f"{_event_name(len(body) // length)} is cut short")
    return list(map({digit: n for n, digit in enumerate(alphabet)}.__getitem__, body))


def _old_events(body: str) -> Iterator[Event]:
    for code in _digits(body, _OLD_ALPHABET, 1):
        yield Move(code >> 5), NewTile(code & 3, code >> 2 & 3, 4 if code & 16 else 2)


def _new_events(body: str) -> Iterator[Event]:
    digits = _digits("".join(body.split()), _NEW_ALPHABET, _NEW_EVENT_LENGTH)
    # The first digit, and the top of the second, are timing.
    for index, (middle, low) in enumerate(zip(digits[1::3], digits[2::3], strict=True)):
        if low & 8:
            raise InputError(f"{_event_name(index)}: the new tile is neither a 2 nor a 4")
        yield _NEW_MOVES[low & 3], NewTile(middle & 7, low >> 4, 4 if low & 4 else 2)


def _transcript(text: str) -> Transcript:
    header = _HEADER.match(text)
    assert header is not None
    body = text[header.end() :]
    size = Size(int(header[2]), int(header[1])) if header[1] else Size(4, 4)
    rules = Rules(width=size.width, height=size.height)
    board = Board.from_rows([[0] * size.width] * size.height)
    if (header[3] or "").strip("0"):
        board = Board.from_rows(map(int, row) for row in grid_of_digits(header[3], size))
    transcript = None
    for index, (move, tile) in enumerate(_new_events(body) if header[1] else _old_events(body)):
        try:
            if transcript is not None:
                transcript.add(move, tile)
                continue
            board = placed(board, tile)
        except IllegalMoveError as error:
            if not header[1] and body[index:].isspace():
                # A space is a move, but these cannot be, so an editor left them.
                break
            raise InputError(f"{_event_name(index)}: {error}") from None
        transcript = Transcript(rules, board) if index + 1 == _START_TILES else None
    if transcript is None:
        raise InputError("it ends before its two starting tiles")
    return transcript


def _unquoted(lines: list[str]) -> str:
    text = "".join(lines)
    quote = text.lstrip()[:1]
    return text.rstrip()[:-1] if quote in "\"'" and text.rstrip().endswith(quote) else text


def read_replays(text: str) -> Iterator[Transcript | InputError]:
    """Each begins a line, and may be wrapped up to an empty one. Other text is skipped."""
    replays: list[tuple[int, list[str]]] = []
    is_open = False
    for number, line in enumerate(re.split(r"\r\n|\r|\n", unicodedata.normalize("NFC", text)), 1):
        if is_replay(line):
            replays.append((number, [line]))
            is_open = True
        elif is_open := is_open and bool(line):
            replays[-1][1].append(line)
    if not replays:
        yield InputError("a replay begins with replay_, or with its size, as in 4x4-")
    for number, lines in replays:
        try:
            yield _transcript(_unquoted(lines))
        except InputError as error:
            yield InputError(f"line {number}: {error}" if len(replays) > 1 else str(error))

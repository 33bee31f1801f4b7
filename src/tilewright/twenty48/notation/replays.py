"""The replays of 2048verse: for each move, the move and the tile that then appeared."""

import contextlib
import io
import itertools
import re
import string
import unicodedata
from collections.abc import Iterator

from tilewright.core.errors import IllegalMoveError, InputError, quoted
from tilewright.twenty48.board import Board
from tilewright.twenty48.game import NewTile
from tilewright.twenty48.notation.board_format import Size
from tilewright.twenty48.notation.codes import grid_of_digits
from tilewright.twenty48.notation.next_replays import is_next_replay, read_next_replay
from tilewright.twenty48.rules import MIN_SIDE, Move, Rules
from tilewright.twenty48.steps import require_move_count
from tilewright.twenty48.transcript import Transcript, with_new_tile

Event = tuple[Move, NewTile]

_NEW_HEADER = re.compile(
    r"[\s\"']*(?P<rows>[0-9]{1,2})x(?P<columns>[0-9]{1,2})-(?P<digits>[0-9a-z]*)_", re.IGNORECASE
)
# A title such as "replay: my best game" is not one.
_OLD_HEADER = re.compile(
    r"[\s\"']*(?:(?i:replay_)|replay:(?=..)(?! [A-Za-z]{2}))(?:(?P<rows>[0-9])x(?P<columns>[0-9]))?"
)
_OLD_ALPHABET = "".join(map(chr, range(32, 127))) + "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø\xd7ƒá"
_NEW_ALPHABET = string.digits + string.ascii_letters + "".join(map(chr, range(0xC0, 0x100))) + "¤¾"
_NEW_MOVES = (Move.UP, Move.DOWN, Move.LEFT, Move.RIGHT)
_NEW_EVENT_LENGTH = 3
_START_TILES = 2
_USUAL_SIZE = Size(4, 4)
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")


def _header_of(text: str) -> re.Match[str] | None:
    return _NEW_HEADER.match(text) or _OLD_HEADER.match(text)


def is_replay(text: str) -> bool:
    return _header_of(text) is not None


def holds_replay(text: str) -> bool:
    return any(map(is_replay, text.splitlines()))


def _event_name(index: int) -> str:
    return f"starting tile {index + 1}" if index < _START_TILES else f"move {index - 1:,}"


def _digits(body: str, alphabet: str, length: int) -> list[int]:
    require_move_count(len(body) // length - _START_TILES)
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


def _board_before_start(digits: str, size: Size) -> Board:
    """Reads a header's board. The site writes one digit, which stands for an empty one."""
    if len(digits) < MIN_SIDE**2 or not digits.strip("0"):
        digits = "0" * (size.width * size.height)
    return Board.from_rows(map(int, row) for row in grid_of_digits(digits, size))


def _played(body: str, size: Size, *, header_digits: str = "", is_new: bool = False) -> Transcript:
    rules = Rules(width=size.width, height=size.height)
    board = _board_before_start(header_digits, size)
    transcript = None
    for index, (move, tile) in enumerate(_new_events(body) if is_new else _old_events(body)):
        try:
            if transcript is not None:
                transcript.add(move, tile)
                continue
            board = with_new_tile(board, tile)
        except IllegalMoveError as error:
            if not is_new and body[index:].isspace():
                # A space is a move, but these cannot be, so an editor left them.
                break
            raise InputError(f"{_event_name(index)}: {error}") from None
        transcript = Transcript(rules, board) if index + 1 == _START_TILES else None
    if transcript is None:
        raise InputError("it ends before its two starting tiles")
    return transcript


def _transcript(text: str) -> Transcript:
    # The header of 2048next begins as the old one does.
    if is_next_replay(text):
        return read_next_replay(text)
    header = _header_of(text)
    assert header is not None
    body = text[header.end() :]
    if header["rows"] is None:
        return _played(body, _USUAL_SIZE)
    size = Size(int(header["columns"]), int(header["rows"]))
    if header.re is _NEW_HEADER:
        return _played(body, size, header_digits=header["digits"], is_new=True)
    try:
        return _played(body, size)
    except InputError:
        # The three characters of a size are also events, with which a game on 4x4 can begin.
        with contextlib.suppress(InputError):
            return _played(text[header.start("rows") :], _USUAL_SIZE)
        raise


def _unquoted(text: str) -> str:
    quote = text.lstrip()[:1]
    return text.rstrip()[:-1] if quote in "\"'" and text.rstrip().endswith(quote) else text


def _replays_in(text: str) -> Iterator[tuple[int, str]]:
    """Yields each replay with its first line's number. To spare memory, it lists no lines."""
    first_line, replay = 0, io.StringIO()
    for number, match in enumerate(_LINE.finditer(text), 1):
        line = match[1]
        if first_line and (not line or is_replay(line)):
            yield first_line, replay.getvalue()
            first_line, replay = 0, io.StringIO()
        if first_line or (line and is_replay(line)):
            first_line = first_line or number
            replay.write(line)


def read_replays(text: str) -> Iterator[Transcript | InputError]:
    """Yields each replay. One begins a line and runs to an empty one; other text is skipped."""
    replays = _replays_in(unicodedata.normalize("NFC", text))
    first_two = list(itertools.islice(replays, 2))
    if not first_two:
        yield InputError("a replay begins with replay_ or replay:, or with its size, as in 4x4-1_")
    for number, replay in itertools.chain(first_two, replays):
        try:
            yield _transcript(_unquoted(replay))
        except InputError as error:
            yield InputError(f"line {number}: {error}" if len(first_two) > 1 else str(error))

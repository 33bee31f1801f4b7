"""The replays of 2048next: Base64 of a header, a run of records, and a CRC-32."""

import base64
import enum
import io
import re
import zlib

from tilewright.core.errors import IllegalMoveError, InputError, quoted
from tilewright.core.files import require_size
from tilewright.twenty48.board import Board
from tilewright.twenty48.game import NewTile
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.steps import Step, transcript_of
from tilewright.twenty48.transcript import Transcript, with_new_tile

_HEADER = re.compile(r"[\s\"']*(REPLAY_v[0-9](?:RPL_B64|C)_)", re.IGNORECASE)
_KNOWN_HEADER = "REPLAY_v1RPL_B64_"
_MAGIC = b"RPL1"
_MOST_BYTES = 4 << 20
_CHECKSUM_BYTES = 4
_LONGEST_NUMBER_BYTES = 10
_BITS_A_CELL = 5
_HAS_START_TIME, _HAS_WIDE_START_TILES = 1, 8
# In these modes, tiles move, merge or appear in ways that our rules cannot describe.
_FOREIGN_MODE = re.compile("fib|diag|dirlock|item|obstacle|spawn|stone")


class _Record(enum.IntEnum):
    """A record's first byte. Any lower one is a whole move on a board of up to 16 cells."""

    UNDO = 0x80
    UNDO_SEVERAL = 0x81
    BOARD = 0x82
    EXTENSION = 0x83
    END = 0x84
    WIDE_MOVE = 0x85


class _Extension(enum.IntEnum):
    MODE = 1
    RULESET = 2
    LARGER_NEW_TILE = 8


class _Decoder:
    """Reads the header when it is made. Then `take_record` keeps the moves that stand."""

    def __init__(self, payload: bytes) -> None:
        self._stream, self._size = io.BytesIO(payload), len(payload)
        self.steps: list[Step] = []
        if self._bytes(len(_MAGIC)) != _MAGIC:
            raise InputError("its data does not begin as a 2048next replay does")
        sides, flags, tile_count = self._bytes(3)
        self.rules = Rules(width=sides & 15, height=sides >> 4)
        self.start = Board.from_rows([[0] * self.rules.width] * self.rules.height)
        if flags & _HAS_START_TIME:
            self._number()
        for number in range(1, tile_count + 1):
            code = self._number()
            is_wide = flags & _HAS_WIDE_START_TILES
            tile = self._tile(code >> 1, code & 1) if is_wide else self._tile(code & 15, code & 16)
            try:
                self.start = with_new_tile(self.start, tile)
            except IllegalMoveError as error:
                raise InputError(f"starting tile {number}: {error}") from None

    @property
    def has_more(self) -> bool:
        return self._stream.tell() < self._size

    def _error(self, problem: str) -> InputError:
        return InputError(f"move {len(self.steps) + 1:,}: {problem}")

    def _bytes(self, count: int) -> bytes:
        if self._stream.tell() + count > self._size:
            raise self._error("the replay is cut short")
        return self._stream.read(count)

    def _number(self) -> int:
        """Reads an unsigned LEB128."""
        value = 0
        for place in range(_LONGEST_NUMBER_BYTES):
            (byte,) = self._bytes(1)
            value |= (byte & 0x7F) << 7 * place
            if not byte & 0x80:
                return value
        raise self._error("a number in the replay is too long")

    def _tile(self, cell: int, is_four: int) -> NewTile:
        return NewTile(*divmod(cell, self.rules.width), 4 if is_four else 2)

    def _take_move(self, direction: int, cell: int, is_four: int) -> None:
        if direction > max(Move):
            raise self._error("our rules have no diagonal moves")
        self._number()  # The time that it took.
        self.steps.append(Step(Move(direction), self._tile(cell, is_four)))

    def _take_undo(self, count: int) -> None:
        if count > len(self.steps):
            raise self._error("more moves are undone than were made")
        self._number()  # The time that it took.
        del self.steps[len(self.steps) - count :]

    def _take_board(self) -> None:
        """Takes the position that play begins from. Later boards only repeat what moves give."""
        bits = _BITS_A_CELL * len(self.start.exponents)
        packed = int.from_bytes(self._bytes((bits + 7) // 8), "little")
        if not self.steps:
            cells = (packed >> at & (1 << _BITS_A_CELL) - 1 for at in range(0, bits, _BITS_A_CELL))
            self.start = Board(self.rules.width, self.rules.height, tuple(cells))

    def _take_extension(self) -> None:
        kind, text = self._number(), self._bytes(self._number()).decode(errors="replace")
        if kind == _Extension.LARGER_NEW_TILE:
            raise self._error("the new tile is neither a 2 nor a 4")
        if kind in (_Extension.MODE, _Extension.RULESET) and _FOREIGN_MODE.match(text):
            raise InputError(f"it was played in the mode {quoted(text)}, whose rules we lack")

    def take_record(self) -> None:
        match self._bytes(1)[0]:
            case code if code < _Record.UNDO:
                self._take_move(code & 3, code >> 2 & 15, code & 64)
            case _Record.WIDE_MOVE:
                self._take_move(self._number(), self._number(), self._number())
            case _Record.UNDO:
                self._take_undo(1)
            case _Record.UNDO_SEVERAL:
                self._take_undo(self._number())
            case _Record.BOARD:
                self._take_board()
            case _Record.EXTENSION:
                self._take_extension()
            case code if code != _Record.END:
                raise self._error(f"a replay has no record of type {code}")


def is_next_replay(text: str) -> bool:
    return _HEADER.match(text) is not None


def _content(text: str) -> bytes:
    require_size("the replay", len(text), _MOST_BYTES)
    _, header, body = _HEADER.split(text, maxsplit=1)
    if header.lower() != _KNOWN_HEADER.lower():
        raise InputError(f"a 2048next replay must begin with {_KNOWN_HEADER}, not {header}")
    digits = "".join(body.partition("=")[0].split())
    if stray := re.search("[^A-Za-z0-9+/]", digits):
        raise InputError(f"a 2048next replay has no character {quoted(stray[0])}")
    # One that was cut anywhere is still decoded, to tell at which move it ends.
    return base64.b64decode((digits[:-1] if len(digits) % 4 == 1 else digits) + "==")


def read_next_replay(text: str) -> Transcript:
    content = _content(text)
    payload, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
    decoder = _Decoder(payload)
    while decoder.has_more:
        decoder.take_record()
    # The moves are played first, because they can tell where the damage is.
    transcript = transcript_of(decoder.rules, decoder.start, decoder.steps)
    if zlib.crc32(payload) != int.from_bytes(checksum, "little"):
        raise InputError(
            f"its checksum is wrong, so it is damaged, or cut short after move {len(transcript):,}"
        )
    if not decoder.start.max_tile:
        raise InputError("it has no starting tiles")
    return transcript

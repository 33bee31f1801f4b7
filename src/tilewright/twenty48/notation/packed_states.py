"""The binary replays of 2048EndgameTablebase: 13 bytes for each board of a game on 4x4."""

import struct
from dataclasses import replace

from tilewright.core.errors import InputError
from tilewright.twenty48.board import Board
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.steps import added_tile, require_move_count
from tilewright.twenty48.transcript import Transcript

# The board, the score, and the move that led to that board.
_STATE = struct.Struct("<QIB")
_MOVE_OF_CODE = {1: Move.LEFT, 2: Move.RIGHT, 3: Move.UP, 4: Move.DOWN}
_HIGHEST_EXPONENT = 15
_SIDE = 4


def holds_packed_states(start: bytes) -> bool:
    """Tells whether nearly every 13th byte is a move. In UTF-16 text, up to half may seem so."""
    codes = start[2 * _STATE.size - 1 :: _STATE.size]
    moves = sum(code in _MOVE_OF_CODE for code in codes)
    return 4 * moves > 3 * len(codes) and start[_STATE.size - 1] <= max(_MOVE_OF_CODE)


def _unpacked(word: int) -> Board:
    return Board(_SIDE, _SIDE, tuple(int(digit, 16) for digit in f"{word:016x}"))


def _as_stored(board: Board) -> Board:
    """Lowers a 65536 to the 32768 that four bits can hold."""
    return replace(board, exponents=tuple(min(e, _HIGHEST_EXPONENT) for e in board.exponents))


def read_packed_states(content: bytes) -> Transcript:
    count, spare_bytes = divmod(len(content), _STATE.size)
    require_move_count(count - 1)
    if spare_bytes:
        raise InputError(f"move {count:,} is cut short")
    states, rules = _STATE.iter_unpack(content), Rules()
    transcript = Transcript(rules, _unpacked(next(states)[0]))
    for number, (word, _, code) in enumerate(states, 1):
        if (move := _MOVE_OF_CODE.get(code)) is None:
            raise InputError(f"move {number:,} must be 1, 2, 3 or 4, not {code}")
        slid = transcript.last.board.slide(move, rules)[0]
        tile = added_tile(_as_stored(slid), _unpacked(word))
        if tile is None or slid == transcript.last.board:
            raise InputError(
                f"move {number:,}: {move.name.lower()} and a new tile do not give its board"
            )
        transcript.add(move, tile)
    return transcript

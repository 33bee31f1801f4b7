"""Any board as eight words: a word a row, a byte a cell. A cell is known as 8 x row + column."""

import struct
from typing import TypeAlias

from tilewright.native.intrinsics import (
    bits_to_float,
    float_to_bits,
    item,
    lowest_bit,
    reverse_bytes,
    scramble,
    shift_right,
    signed,
    unsigned,
    with_item,
    without_lowest_bit,
    wrapping_product,
)
from tilewright.native.jit import Array, Record, inline, subroutine
from tilewright.twenty48.search.lines import EDGE, INNER, line_value, move_line

Rows: TypeAlias = tuple[int, ...]

SIDE = 8
_LOW_BITS = 0x0101_0101_0101_0101
_GATHER_LOW_BITS = 0x0102_0408_1020_4080
_KEY_FACTOR = signed(0x9E37_79B9_7F4A_7C15)

# Lines are too many to tabulate, but one search meets few, so answers about them are memoised.
# Threads share the memo: an entry is its answer XOR its key, then the answer, so a torn one fails.
_MEMO_BITS = 15
TABLE_FIELDS = [("memo", "i8", (1 << _MEMO_BITS, 2))]
# The questions, after `EDGE` and `INNER`, which ask for a line's value.
_TO_START = 2
_TO_END = 3


def encode(ranks: bytes, width: int) -> Rows:
    rows = (ranks[at : at + width].ljust(SIDE, b"\0") for at in range(0, len(ranks), width))
    return struct.unpack("<8q", b"".join(rows).ljust(SIDE * SIDE, b"\0"))


@inline
def _swap_blocks(upper: int, lower: int, shift: int, mask: int) -> tuple[int, int]:
    swap = (upper >> shift ^ lower) & mask
    return upper ^ swap << shift, lower ^ swap


@inline
def _transposed_half(a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    a, b = _swap_blocks(a, b, 8, 0x00FF_00FF_00FF_00FF)
    c, d = _swap_blocks(c, d, 8, 0x00FF_00FF_00FF_00FF)
    a, c = _swap_blocks(a, c, 16, 0x0000_FFFF_0000_FFFF)
    b, d = _swap_blocks(b, d, 16, 0x0000_FFFF_0000_FFFF)
    return a, b, c, d


@subroutine
def _transposed(board: Rows) -> Rows:
    a, b, c, d = _transposed_half(board[0], board[1], board[2], board[3])
    e, f, g, h = _transposed_half(board[4], board[5], board[6], board[7])
    a, e = _swap_blocks(a, e, 32, 0xFFFF_FFFF)
    b, f = _swap_blocks(b, f, 32, 0xFFFF_FFFF)
    c, g = _swap_blocks(c, g, 32, 0xFFFF_FFFF)
    d, h = _swap_blocks(d, h, 32, 0xFFFF_FFFF)
    return a, b, c, d, e, f, g, h


@inline
def _mirrored(line: int, length: int) -> int:
    return shift_right(reverse_bytes(line), 8 * (SIDE - length))


@subroutine
def _work_out(model: Record, line: int, length: int, question: int) -> int:
    if question < _TO_START:
        return float_to_bits(line_value(model, line, length, question))
    moved = move_line(model, line if question == _TO_START else _mirrored(line, length))
    return moved if question == _TO_START else _mirrored(moved, length)


@inline
def _ask(model: Record, line: int, length: int, question: int) -> int:
    # Ranks stay below 128, which leaves the top bit of each byte for the rest of the question.
    tag = 1 << 7 | (question & 1) << 15 | (question >> 1) << 23 | (length == model.width) << 31
    key = wrapping_product(line | tag, _KEY_FACTOR)
    slot = shift_right(key, 64 - _MEMO_BITS)
    answer: int = model.memo[slot, 1]
    if model.memo[slot, 0] ^ answer != key:
        answer = _work_out(model, line, length, question)
        model.memo[slot, 0], model.memo[slot, 1] = key ^ answer, answer
    return answer


@subroutine
def _move_rows(model: Record, board: Rows, count: int, length: int, question: int) -> Rows:
    moved = board
    for index in range(count):
        moved = with_item(moved, index, _ask(model, item(board, index), length, question))
    return moved


@subroutine
def _rows_value(model: Record, board: Rows, count: int, length: int) -> float:
    value = 0.0
    for index in range(count):
        kind = INNER if 0 < index < count - 1 else EDGE
        value += bits_to_float(_ask(model, item(board, index), length, kind))
    return value


@subroutine
def _successors(board: Rows, model: Record) -> tuple[Rows, Rows, Rows, Rows]:
    width, height, columns = model.width, model.height, _transposed(board)
    return (
        _transposed(_move_rows(model, columns, width, height, _TO_START)),
        _move_rows(model, board, height, width, _TO_END),
        _transposed(_move_rows(model, columns, width, height, _TO_END)),
        _move_rows(model, board, height, width, _TO_START),
    )


@subroutine
def _evaluate(board: Rows, model: Record) -> float:
    rows = _rows_value(model, board, model.height, model.width)
    return rows + _rows_value(model, _transposed(board), model.width, model.height)


@subroutine
def _cells_with(board: Rows, rank: int) -> int:
    cells = 0
    for index in range(SIDE):
        bits = item(board, index) ^ rank * _LOW_BITS
        bits |= bits >> 4
        bits |= bits >> 2
        zeros = ~(bits | bits >> 1) & _LOW_BITS
        cells |= shift_right(wrapping_product(zeros, _GATHER_LOW_BITS), 56) << SIDE * index
    return cells


def successors(board: Rows, model: Record) -> tuple[Rows, Rows, Rows, Rows]:
    return _successors(board, model)


def evaluate(board: Rows, model: Record) -> float:
    return _evaluate(board, model)


def empty_cells(board: Rows, model: Record) -> int:
    cells: int = _cells_with(board, 0) & model.cells
    return cells


def nth_of(board: Rows, cells: int, skipped: int) -> int:
    for _ in range(skipped):
        cells = without_lowest_bit(cells)
    return lowest_bit(cells)


def width(board: Rows, model: Record) -> int:
    return int(model.width)


def height(board: Rows, model: Record) -> int:
    return int(model.height)


def holds(board: Rows, rank: int) -> bool:
    return _cells_with(board, rank) != 0


def cell_at(board: Rows, row: int, column: int) -> int:
    return SIDE * row + column


def row_and_column(board: Rows, cell: int) -> tuple[int, int]:
    return cell >> 3, cell & 7


def rank_at(board: Rows, cell: int) -> int:
    return item(board, cell >> 3) >> 8 * (cell & 7) & 0xFF


@inline
def place(board: Rows, cell: int, rank: int) -> Rows:
    return with_item(board, cell >> 3, item(board, cell >> 3) | rank << 8 * (cell & 7))


@inline
def same(board: Rows, other: Rows) -> bool:
    difference = 0
    for index in range(SIDE):
        difference |= item(board, index) ^ item(other, index)
    return difference == 0


def digest(board: Rows) -> int:
    mixed = 0
    for index in range(SIDE):
        mixed = scramble(mixed ^ item(board, index))
    return mixed


def store(board: Rows, words: Array, index: int) -> None:
    for row in range(SIDE):
        words[unsigned(wrapping_product(index, SIDE) + row)] = item(board, row)


def load(like: Rows, words: Array, index: int) -> Rows:
    for row in range(SIDE):
        like = with_item(like, row, words[unsigned(wrapping_product(index, SIDE) + row)])
    return like


@subroutine
def _best_reply(position: Rows, model: Record, lost: float, idle: bool) -> float:
    best = lost
    for after in _successors(position, model):
        if idle or not same(after, position):
            best = max(best, lost + 1, _evaluate(after, model))
    return best


def prefetch_replies(board: Rows, model: Record, cells: int) -> None:
    """Does nothing, since this layout is bound by arithmetic and not by memory."""


def best_replies(
    board: Rows, model: Record, search: Record, cells: int, lowest_rank: int, idle: bool
) -> tuple[float, float]:
    twos = fours = 0.0
    while cells:
        cell = lowest_bit(cells)
        cells = without_lowest_bit(cells)
        for rank in range(lowest_rank, 3):
            best = min(_best_reply(place(board, cell, rank), model, search.lost, idle), search.won)
            twos += best * (rank == 1)
            fours += best * (rank == 2)
    return twos, fours

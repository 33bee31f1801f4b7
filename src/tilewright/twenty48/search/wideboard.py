"""Any board as eight words: a word a row, a byte a cell. A cell is known as 8 x row + column."""

import struct
from typing import TypeAlias

from tilewright.native.intrinsics import (
    lowest_bit,
    reverse_bytes,
    scramble,
    shift_right,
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


def encode(ranks: bytes, width: int) -> Rows:
    rows = (
        ranks[start : start + width].ljust(SIDE, b"\0") for start in range(0, len(ranks), width)
    )
    return struct.unpack("<8q", b"".join(rows).ljust(SIDE * SIDE, b"\0"))


@inline
def _swap_blocks(board: Rows, span: int, mask: int) -> Rows:
    for upper in range(SIDE):
        if not upper & span:
            swap = (board[upper] >> 8 * span ^ board[upper | span]) & mask
            board = with_item(board, upper, board[upper] ^ swap << 8 * span)
            board = with_item(board, upper | span, board[upper | span] ^ swap)
    return board


@inline
def _transposed(board: Rows) -> Rows:
    board = _swap_blocks(board, 1, 0x00FF_00FF_00FF_00FF)
    board = _swap_blocks(board, 2, 0x0000_FFFF_0000_FFFF)
    return _swap_blocks(board, 4, 0x0000_0000_FFFF_FFFF)


@inline
def _mirrored(line: int, length: int) -> int:
    return shift_right(reverse_bytes(line), 8 * (SIDE - length))


@subroutine
def _move_rows(model: Record, board: Rows, count: int, length: int) -> tuple[Rows, Rows]:
    """The board moved toward the start of its rows, and toward their end."""
    to_start = to_end = board
    for index in range(count):
        line = board[index]
        to_start = with_item(to_start, index, move_line(model, line))
        backward = move_line(model, _mirrored(line, length))
        to_end = with_item(to_end, index, _mirrored(backward, length))
    return to_start, to_end


@subroutine
def _rows_value(model: Record, board: Rows, count: int, length: int) -> float:
    value = 0.0
    for index in range(count):
        value += line_value(model, board[index], length, INNER if 0 < index < count - 1 else EDGE)
    return value


@subroutine
def _successors(board: Rows, model: Record) -> tuple[Rows, Rows, Rows, Rows]:
    left, right = _move_rows(model, board, model.height, model.width)
    up, down = _move_rows(model, _transposed(board), model.width, model.height)
    return _transposed(up), right, _transposed(down), left


@subroutine
def _evaluate(board: Rows, model: Record) -> float:
    rows = _rows_value(model, board, model.height, model.width)
    return rows + _rows_value(model, _transposed(board), model.width, model.height)


@inline
def _zero_cells(board: Rows) -> int:
    cells = 0
    for index in range(SIDE):
        bits = board[index] | board[index] >> 4
        bits |= bits >> 2
        zeros = ~(bits | bits >> 1) & _LOW_BITS
        cells |= shift_right(wrapping_product(zeros, _GATHER_LOW_BITS), 56) << SIDE * index
    return cells


@inline
def _same(board: Rows, other: Rows) -> bool:
    difference = 0
    for index in range(SIDE):
        difference |= board[index] ^ other[index]
    return difference == 0


@inline
def _place(board: Rows, cell: int, rank: int) -> Rows:
    return with_item(board, cell >> 3, board[cell >> 3] | rank << 8 * (cell & 7))


def successors(board: Rows, model: Record) -> tuple[Rows, Rows, Rows, Rows]:
    return _successors(board, model)


def evaluate(board: Rows, model: Record) -> float:
    return _evaluate(board, model)


def empty_cells(board: Rows, model: Record) -> int:
    cells: int = _zero_cells(board) & model.cells
    return cells


def holds(board: Rows, rank: int) -> bool:
    for index in range(SIDE):
        board = with_item(board, index, board[index] ^ rank * _LOW_BITS)
    return _zero_cells(board) != 0


def cell_at(board: Rows, row: int, column: int) -> int:
    return SIDE * row + column


def rank_at(board: Rows, cell: int) -> int:
    return board[cell >> 3] >> 8 * (cell & 7) & 0xFF


def place(board: Rows, cell: int, rank: int) -> Rows:
    return _place(board, cell, rank)


def same(board: Rows, other: Rows) -> bool:
    return _same(board, other)


def digest(board: Rows) -> int:
    mixed = 0
    for index in range(SIDE):
        mixed = scramble(mixed ^ board[index])
    return mixed


def store(board: Rows, words: Array, index: int) -> None:
    for row in range(SIDE):
        words[SIDE * index + row] = board[row]


def load(like: Rows, words: Array, index: int) -> Rows:
    for row in range(SIDE):
        like = with_item(like, row, words[SIDE * index + row])
    return like


def best_replies(
    board: Rows, model: Record, search: Record, cells: int, lowest_rank: int, idle: bool
) -> tuple[float, float]:
    twos = fours = 0.0
    while cells:
        cell = lowest_bit(cells)
        cells = without_lowest_bit(cells)
        for rank in range(lowest_rank, 3):
            position = _place(board, cell, rank)
            best = search.lost
            for after in _successors(position, model):
                if idle or not _same(after, position):
                    best = max(best, search.lost + 1, _evaluate(after, model))
            twos += min(best, search.won) * (rank == 1)
            fours += min(best, search.won) * (rank == 2)
    return twos, fours

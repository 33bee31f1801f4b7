"""A 4x4 board as one word: four bits a cell, top-left lowest. A cell is known by its lowest bit."""

import numpy as np

from tilewright.native import lanes
from tilewright.native.intrinsics import (
    lowest_bit,
    narrow,
    reverse_bytes,
    shift_right,
    signed,
    unsigned,
    without_lowest_bit,
    wrapping_product,
)
from tilewright.native.jit import Array, Record, inline, kernel
from tilewright.native.lanes import Lanes
from tilewright.twenty48.search.lines import EDGE, INNER, line_value, move_line

TOP_RANK = 15

_LINES = 1 << 16
_GAPS = 1 << 14
_CELLS = 0x1111_1111_1111_1111
_NO_MOVE = -(2**31)

# A way is 0 toward a line's first cell and 1 toward its last, and the four lanes of an outcome are
# ways 0, 1, 0, 1. "Turned" is a row laid out as a column. A kind of line is `EDGE` or `INNER`.
_OUTCOME = np.dtype([("turned", "i8", 4), ("value", "i4", (2, 4))])
TABLE_FIELDS = [
    ("outcome", _OUTCOME, _LINES),
    # How the outcome changes when a 2 or a 4 fills one empty cell of a line.
    ("change", _OUTCOME, _GAPS),
    ("line_value", "i4", (2, _LINES)),
    ("moved", "u2", (_LINES, 2)),
]


def encode(ranks: bytes) -> int:
    return signed(int(ranks[::-1].hex()[1::2], 16))


@inline
def _spread(line: int, stride: int) -> int:
    """Four ranks, each `stride` bits from the last."""
    first_two = (line & 15) | (line >> 4 & 15) << stride
    return first_two | (line >> 8 & 15) << 2 * stride | (line >> 12 & 15) << 3 * stride


@inline
def _gather(cells: int) -> int:
    return (cells & 15) | (cells >> 4 & 0xF0) | (cells >> 8 & 0xF00) | (cells >> 12 & 0xF000)


@inline
def _gap(line: int, position: int) -> int:
    """A number for a line and one of its empty cells: the position, then the other three ranks."""
    return (position << 12 | (line | line << 16) >> 4 * position + 4 & 0xFFF) & _GAPS - 1


@inline
def _fill_line(model: Record, line: int) -> None:
    cells = _spread(line, 8)
    backward = move_line(model, shift_right(reverse_bytes(cells), 32))
    model.moved[line, 0] = _gather(move_line(model, cells))
    model.moved[line, 1] = _gather(shift_right(reverse_bytes(backward), 32))
    for kind in range(2):
        model.line_value[kind, line] = line_value(model, cells, 4, kind)


@kernel
def fill_tables(model: Record) -> None:
    for line in range(_LINES):
        _fill_line(model, line)
    for line in range(_LINES):
        for lane in range(4):
            moved = model.moved[line, lane & 1] & 0xFFFF
            model.outcome[line].turned[lane] = _spread(moved, 16)
            for kind in range(2):
                model.outcome[line].value[kind, lane] = model.line_value[kind, moved]
    for line in range(_LINES):
        for variant in range(16):
            position, lane = variant >> 2, variant & 3
            if line >> 4 * position & 15 == 0:
                before, change = model.outcome[line], model.change[_gap(line, position)]
                after = model.outcome[line | (1 + (lane >> 1)) << 4 * position]
                change.turned[lane] = before.turned[lane] ^ after.turned[lane]
                for kind in range(2):
                    change.value[kind, lane] = after.value[kind, lane] - before.value[kind, lane]


@inline
def _line(board: int, index: int) -> int:
    return board >> 16 * index & 0xFFFF


@inline
def _kind(index: int) -> int:
    return (index ^ index >> 1) & 1


@inline
def _transposed(board: int) -> int:
    swap = (board ^ board >> 12) & 0x0000_F0F0_0000_F0F0
    board ^= swap | swap << 12
    swap = (board ^ board >> 24) & 0x0000_0000_FF00_FF00
    return board ^ (swap | swap << 24)


@inline
def _move_rows(model: Record, board: int, way: int) -> int:
    moved = 0
    for index in range(4):
        moved |= (model.moved[_line(board, index), way] & 0xFFFF) << 16 * index
    return moved


@inline
def _move_and_turn(model: Record, board: int, way: int) -> int:
    moved = 0
    for index in range(4):
        moved |= model.outcome[_line(board, index)].turned[way] << 4 * index
    return moved


@inline
def _rows_value(model: Record, board: int) -> int:
    table = model.line_value
    edges: int = table[EDGE, _line(board, 0)] + table[EDGE, _line(board, 3)]
    middle: int = table[INNER, _line(board, 1)] + table[INNER, _line(board, 2)]
    return edges + middle


@inline
def _zero_cells(board: int) -> int:
    board |= board >> 2
    return ~(board | board >> 1) & _CELLS


def successors(board: int, model: Record) -> tuple[int, int, int, int]:
    columns = _transposed(board)
    return (
        _move_and_turn(model, columns, 0),
        _move_rows(model, board, 1),
        _move_and_turn(model, columns, 1),
        _move_rows(model, board, 0),
    )


def evaluate(board: int, model: Record) -> float:
    return float(_rows_value(model, board) + _rows_value(model, _transposed(board)))


def empty_cells(board: int, model: Record) -> int:
    return _zero_cells(board)


def holds(board: int, rank: int) -> bool:
    return _zero_cells(board ^ wrapping_product(rank, _CELLS)) != 0


def cell_at(board: int, row: int, column: int) -> int:
    return 16 * row + 4 * column


def row_and_column(board: int, cell: int) -> tuple[int, int]:
    return cell >> 4, cell >> 2 & 3


def rank_at(board: int, cell: int) -> int:
    return board >> cell & 15


def place(board: int, cell: int, rank: int) -> int:
    return board | rank << cell


def same(board: int, other: int) -> bool:
    return board == other


def digest(board: int) -> int:
    return board


def store(board: int, words: Array, index: int) -> None:
    words[unsigned(index)] = board


def load(like: int, words: Array, index: int) -> int:
    board: int = words[unsigned(index)]
    return board


# The last move of a search is most of its work. A new tile changes one row and one column, so the
# board is moved once, and each reply is that result with a change from the table. The four lanes
# are both ways after a 2, then both ways after a 4.

Plan = tuple[Lanes, Lanes, Lanes]


@inline
def _plan(model: Record, board: int, unmoved: int) -> Plan:
    """The moves along the rows: their results, turned, their rows' values, and no move at all."""
    turned, rows = lanes.repeat(0), lanes.repeat(narrow(0))
    for index in range(4):
        outcome = model.outcome[_line(board, index)]
        turned = turned | lanes.load(outcome.turned) << 4 * index
        rows = rows + lanes.load(outcome.value[_kind(index)])
    return turned, rows, lanes.repeat(unmoved)


@inline
def _spilled_value(model: Record, lines: Array, lane: int) -> int:
    table, first = model.line_value, 4 * lane
    edges = table[EDGE, lines[first]] + table[EDGE, lines[first + 3]]
    return narrow(edges + table[INNER, lines[first + 1]] + table[INNER, lines[first + 2]])


@inline
def _replies(
    model: Record, lines: Array, plan: Plan, board: int, row: int, column: int, lowest_rank: int
) -> Lanes:
    """The values of the planned moves once a tile has appeared in one cell."""
    turned, rows, unmoved = plan
    change = model.change[_gap(_line(board, row), column)]
    turned = turned ^ lanes.load(change.turned) << 4 * row
    unmoved = unmoved | lanes.pack(1, 1, 2, 2) << 16 * column + 4 * row
    lanes.spill(turned, lines)
    columns = lanes.pack(
        _spilled_value(model, lines, 0) if lowest_rank == 1 else narrow(0),
        _spilled_value(model, lines, 1) if lowest_rank == 1 else narrow(0),
        _spilled_value(model, lines, 2),
        _spilled_value(model, lines, 3),
    )
    values = rows + lanes.load(change.value[_kind(row)]) + columns
    return lanes.where_equal(turned, unmoved, lanes.repeat(narrow(_NO_MOVE)), values)


def best_replies(
    board: int, model: Record, search: Record, cells: int, lowest_rank: int, idle: bool
) -> tuple[float, float]:
    columns = _transposed(board)
    # No move gives a board of all ones, so where idle moves count, nothing equals "no move".
    across, down = _plan(model, board, columns | -idle), _plan(model, columns, board | -idle)
    lost, won = lanes.repeat(narrow(int(search.lost))), lanes.repeat(narrow(int(search.won)))
    alive, no_move = lost + lanes.repeat(narrow(1)), lanes.repeat(narrow(_NO_MOVE))
    twos = fours = 0
    while cells:
        cell = lowest_bit(cells)
        cells = without_lowest_bit(cells)
        row, column = cell >> 4 & 3, cell >> 2 & 3
        best = lanes.maximum(
            _replies(model, search.scratch, across, board, row, column, lowest_rank),
            _replies(model, search.scratch, down, columns, column, row, lowest_rank),
        )
        best = lanes.maximum(best, lanes.swap_neighbours(best))
        best = lanes.where_equal(
            best, no_move, lost, lanes.minimum(lanes.maximum(best, alive), won)
        )
        twos += lanes.lane(best, 0) if lowest_rank == 1 else 0
        fours += lanes.lane(best, 2)
    return float(twos), float(fours)

"""A 4x4 board as one word: four bits a cell, top-left lowest. A cell is known by its lowest bit."""

import numpy as np

from tilewright.native import simd
from tilewright.native.intrinsics import (
    address_of,
    lowest_bit,
    narrow,
    prefetch,
    reverse_bytes,
    shift_right,
    signed,
    unsigned,
    without_lowest_bit,
    wrapping_product,
)
from tilewright.native.jit import Array, Record, inline, kernel
from tilewright.native.simd import Lanes
from tilewright.twenty48.search.lines import EDGE, INNER, line_value, move_line

TOP_RANK = 15

_LINES = 1 << 16
EACH_CELL = 0x1111_1111_1111_1111
_EVEN_CELLS = 0x0F0F_0F0F_0F0F_0F0F
_EACH_BYTE = 0x0101_0101_0101_0101
_LEFT_HALVES = 0x00FF_00FF_00FF_00FF
_EVEN_ROWS = 0x0000_FFFF_0000_FFFF
_NO_MOVE = -(2**31)

# A way is 0 toward a line's first cell and 1 toward its last. A kind of line is `EDGE` or `INNER`.
# "Turned" is transposed. Four lanes are both ways after a new 2, then both ways after a new 4.
_OUTCOME = np.dtype([("turned", "i8", 2), ("value", "i4", (2, 2))])
_CHANGE = np.dtype([("turned", "i8", 4), ("value", "i4", 4), ("padding", "i4", 4)])
_SPOT = np.dtype([("turned_tile", "i8", 4), ("turned_cell", "i8"), ("padding", "i8", 3)])
TABLE_FIELDS = [
    # By line: what moving it gives.
    ("outcome", _OUTCOME, _LINES),
    # By an empty cell and the rest of its row: how a new tile there changes the board's moves.
    ("change", _CHANGE, _LINES),
    ("line_value", "i4", (2, _LINES)),
    ("moved", "u2", (_LINES, 2)),
    ("spot", _SPOT, 64),
]


def encode(ranks: bytes) -> int:
    return signed(int(ranks[::-1].hex()[1::2], 16))


@inline
def _spread(line: int, stride: int) -> int:
    """Spreads a line's four ranks, each `stride` bits from the last."""
    first_two = (line & 15) | (line >> 4 & 15) << stride
    return first_two | (line >> 8 & 15) << 2 * stride | (line >> 12 & 15) << 3 * stride


@inline
def _gather(cells: int) -> int:
    return (cells & 15) | (cells >> 4 & 0xF0) | (cells >> 8 & 0xF00) | (cells >> 12 & 0xF000)


@inline
def _gap(board: int, cell: int) -> int:
    """Gives a number to an empty cell and the other three ranks of its row."""
    twice = (board >> (cell & 48) & 0xFFFF) * 0x1_0001
    return (twice >> (cell & 12) & 0xFFF0) | cell >> 2 & 15


@inline
def _fill_line(model: Record, line: int) -> None:
    cells = _spread(line, 8)
    backward = move_line(model, shift_right(reverse_bytes(cells), 32))
    model.moved[line, 0] = _gather(move_line(model, cells))
    model.moved[line, 1] = _gather(shift_right(reverse_bytes(backward), 32))
    for kind in range(2):
        model.line_value[kind, line] = line_value(model, cells, 4, kind)


@inline
def _fill_change(model: Record, line: int, row: int, column: int) -> None:
    change = model.change[_gap(line << 16 * row, 16 * row + 4 * column)]
    for lane in range(4):
        rank, way = 1 + (lane >> 1), lane & 1
        before, after = model.outcome[line], model.outcome[line | rank << 4 * column]
        change.turned[lane] = (before.turned[way] ^ after.turned[way]) << 4 * row
        change.value[lane] = after.value[_kind(row), way] - before.value[_kind(row), way]


@kernel
def fill_tables(model: Record) -> None:
    for line in range(_LINES):
        _fill_line(model, line)
    for line in range(_LINES):
        for way in range(2):
            moved = model.moved[line, way] & 0xFFFF
            model.outcome[line].turned[way] = _spread(moved, 16)
            for kind in range(2):
                model.outcome[line].value[kind, way] = model.line_value[kind, moved]
    for cell in range(0, 64, 4):
        row, column = cell >> 4, cell >> 2 & 3
        model.spot[cell].turned_cell = 16 * column + 4 * row
        for lane in range(4):
            model.spot[cell].turned_tile[lane] = 1 + (lane >> 1) << 16 * column + 4 * row
        for line in range(_LINES):
            if line >> 4 * column & 15 == 0:
                _fill_change(model, line, row, column)


@inline
def line_of(board: int, index: int) -> int:
    return board >> 16 * index & 0xFFFF


@inline
def _kind(index: int) -> int:
    return (index ^ index >> 1) & 1


@inline
def transposed(board: int) -> int:
    swap = (board ^ board >> 12) & 0x0000_F0F0_0000_F0F0
    board ^= swap | swap << 12
    swap = (board ^ board >> 24) & 0x0000_0000_FF00_FF00
    return board ^ (swap | swap << 24)


@inline
def upside_down(board: int) -> int:
    board = board << 32 | shift_right(board, 32)
    return (board & _EVEN_ROWS) << 16 | board >> 16 & _EVEN_ROWS


@inline
def mirrored(board: int) -> int:
    """Reverses each row."""
    board = (board & _EVEN_CELLS) << 4 | board >> 4 & _EVEN_CELLS
    return (board & _LEFT_HALVES) << 8 | board >> 8 & _LEFT_HALVES


@inline
def _move_rows(model: Record, board: int, way: int) -> int:
    moved = 0
    for index in range(4):
        moved |= (model.moved[line_of(board, index), way] & 0xFFFF) << 16 * index
    return moved


@inline
def _move_and_turn(model: Record, board: int, way: int) -> int:
    moved = 0
    for index in range(4):
        moved |= model.outcome[line_of(board, index)].turned[way] << 4 * index
    return moved


@inline
def _rows_value(model: Record, board: int) -> int:
    table = model.line_value
    edges: int = table[EDGE, line_of(board, 0)] + table[EDGE, line_of(board, 3)]
    middle: int = table[INNER, line_of(board, 1)] + table[INNER, line_of(board, 2)]
    return edges + middle


@inline
def zero_cells(board: int) -> int:
    board |= board >> 2
    return ~(board | board >> 1) & EACH_CELL


@inline
def cells_from(board: int, rank: int) -> int:
    """Finds the cells with at least this rank: adding what it lacks of 16 makes those carry."""
    lack = (16 - rank) * _EACH_BYTE
    even, odd = (board & _EVEN_CELLS) + lack, (board >> 4 & _EVEN_CELLS) + lack
    return even >> 4 & _EACH_BYTE | odd & _EACH_BYTE << 4


@inline
def neighbours(cells: int) -> int:
    across = cells << 4 & 0x1110_1110_1110_1110 | cells >> 4 & 0x0111_0111_0111_0111
    return across | cells << 16 | cells >> 16


@inline
def ranks_present(board: int) -> int:
    """Gives a bit for each rank that is on the board."""
    present = 0
    for cell in range(0, 64, 4):
        present |= 1 << (board >> cell & 15)
    return present


@inline
def nth_cell(cells: int, skipped: int) -> int:
    """Finds the cell that has `skipped` of `cells` before it."""
    before = wrapping_product(cells << 4, EACH_CELL)
    return lowest_bit(zero_cells(before ^ wrapping_product(skipped, EACH_CELL)) & cells)


def successors(board: int, model: Record) -> tuple[int, int, int, int]:
    columns = transposed(board)
    return (
        _move_and_turn(model, columns, 0),
        _move_rows(model, board, 1),
        _move_and_turn(model, columns, 1),
        _move_rows(model, board, 0),
    )


def evaluate(board: int, model: Record) -> float:
    return float(_rows_value(model, board) + _rows_value(model, transposed(board)))


def empty_cells(board: int, model: Record) -> int:
    return zero_cells(board)


def nth_of(board: int, cells: int, skipped: int) -> int:
    return nth_cell(cells, skipped)


def side(board: int, model: Record) -> int:
    return 4


def holds(board: int, rank: int) -> bool:
    return zero_cells(board ^ wrapping_product(rank, EACH_CELL)) != 0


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
# board is moved once, and each reply is that result with a change from the table.

Plan = tuple[Lanes, Lanes, Lanes]


@inline
def _plan(model: Record, board: int, unmoved: int) -> Plan:
    """Makes the moves along the rows: the results turned, their rows' values, and no move."""
    turned, rows = simd.repeat4(0), simd.repeat4(narrow(0))
    for index in range(4):
        outcome = model.outcome[line_of(board, index)]
        ways, values = outcome.turned, outcome.value[_kind(index)]
        turned = turned | simd.pack(ways[0], ways[1], ways[0], ways[1]) << 4 * index
        rows = rows + simd.pack(values[0], values[1], values[0], values[1])
    return turned, rows, simd.repeat4(unmoved)


@inline
def _replies(model: Record, plan: Plan, board: int, cell: int, lowest_rank: int) -> Lanes:
    """Values the planned moves once a tile has appeared in `cell`."""
    turned, rows, unmoved = plan
    change = model.change[_gap(board, cell)]
    turned = turned ^ simd.load4(change.turned)
    unmoved = unmoved | simd.load4(model.spot[unsigned(cell)].turned_tile)
    columns = simd.pack(
        narrow(_rows_value(model, simd.lane(turned, 0))) if lowest_rank == 1 else narrow(0),
        narrow(_rows_value(model, simd.lane(turned, 1))) if lowest_rank == 1 else narrow(0),
        narrow(_rows_value(model, simd.lane(turned, 2))),
        narrow(_rows_value(model, simd.lane(turned, 3))),
    )
    values = rows + simd.load4(change.value) + columns
    return simd.where_equal(turned, unmoved, simd.repeat4(narrow(_NO_MOVE)), values)


def prefetch_replies(board: int, model: Record, cells: int) -> None:
    columns = transposed(board)
    for index in range(4):
        prefetch(address_of(model.outcome[line_of(board, index)]))
        prefetch(address_of(model.outcome[line_of(columns, index)]))
    while cells:
        cell = lowest_bit(cells)
        cells = without_lowest_bit(cells)
        prefetch(address_of(model.change[_gap(board, cell)]))
        prefetch(address_of(model.change[_gap(columns, model.spot[unsigned(cell)].turned_cell)]))


def best_replies(
    board: int, model: Record, search: Record, cells: int, lowest_rank: int, idle: bool
) -> tuple[float, float]:
    columns = transposed(board)
    # No move gives a board of all ones, so where idle moves count, nothing equals "no move".
    across, down = _plan(model, board, columns | -idle), _plan(model, columns, board | -idle)
    lost, won = simd.repeat4(narrow(int(search.lost))), simd.repeat4(narrow(int(search.won)))
    alive, no_move = lost + simd.repeat4(narrow(1)), simd.repeat4(narrow(_NO_MOVE))
    totals = simd.repeat4(narrow(0))
    while cells:
        cell = lowest_bit(cells)
        cells = without_lowest_bit(cells)
        turned_cell = model.spot[unsigned(cell)].turned_cell
        best = simd.maximum(
            _replies(model, across, board, cell, lowest_rank),
            _replies(model, down, columns, turned_cell, lowest_rank),
        )
        best = simd.maximum(best, simd.swap_neighbours(best))
        bounded = simd.minimum(simd.maximum(best, alive), won)
        totals = totals + simd.where_equal(best, no_move, lost, bounded)
    return float(simd.lane(totals, 0) if lowest_rank == 1 else 0), float(simd.lane(totals, 2))

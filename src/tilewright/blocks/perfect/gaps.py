"""The cells that a perfect clear has yet to fill, and whether any pieces could tile them.

A gap is two words, each with five columns of 12 bits. The lowest bit is the bottom left cell.
"""

import functools
import itertools

import numpy as np

from tilewright.blocks.field import Field
from tilewright.blocks.perfect.heights import MOST_COLUMNS, MOST_LINES
from tilewright.blocks.pieces import SHAPES
from tilewright.native.intrinsics import bit_length, lowest_bit, popcount, scramble, unsigned
from tilewright.native.jit import Array, Record, inline, subroutine

COLUMN = (1 << MOST_LINES) - 1
CACHED_TILINGS = 1 << 18

_WORD_BITS = MOST_LINES * MOST_COLUMNS // 2
_WORD = (1 << _WORD_BITS) - 1
_BOTTOM_ROW = _WORD // COLUMN
_CAN_BE_TILED = 1 << _WORD_BITS
_CELLS = np.array(
    [
        [sum(1 << MOST_LINES * x + y for x, y in shape.cells) for shape in shapes]
        for shapes in SHAPES
    ]
)


def gap_of(field: Field, lines: int) -> tuple[int, int]:
    empty = (~column & (1 << lines) - 1 for column in field.columns)
    whole = sum(column << MOST_LINES * x for x, column in enumerate(empty))
    return whole & _WORD, whole >> _WORD_BITS


@functools.cache
def tiles_within(lines: int) -> tuple[Array, Array]:
    """Lists a piece's possible cells, by the row of its first. Also gives where each row begins.

    Its rows need not touch, since those between them may be cleared before it comes.
    """
    by_row: list[set[int]] = [set() for _ in range(MOST_LINES)]
    for shape in itertools.chain(*SHAPES):
        for rows in itertools.combinations(range(lines), shape.height):
            cells = sum(1 << MOST_LINES * x + rows[y] for x, y in shape.cells)
            by_row[(cells & -cells).bit_length() - 1].add(cells)
    tiles = [cells for each in by_row for cells in sorted(each)]
    return np.array(tiles, np.int64), np.cumsum([0, *map(len, by_row)])


@inline
def rows_of(low: int, high: int) -> int:
    both = low | high
    return (both | both >> 12 | both >> 24 | both >> 36 | both >> 48) & COLUMN


@inline
def column_of(low: int, high: int, x: int) -> int:
    start = MOST_LINES * x
    return (low >> start if start < _WORD_BITS else high >> start - _WORD_BITS) & COLUMN


@inline
def _without_row(word: int, row: int) -> int:
    below = _BOTTOM_ROW * ((1 << row) - 1)
    return word & below | word >> 1 & ~below & ~(_BOTTOM_ROW << MOST_LINES - 1)


@inline
def after_piece(low: int, high: int, piece: int, rotation: int, x: int, y: int) -> tuple[int, int]:
    """Gives the gap that is left once a piece within it has locked, and full rows have gone."""
    cells, start = int(_CELLS[unsigned(piece), unsigned(rotation)]), MOST_LINES * x + y
    before = rows_of(low, high)
    if start < _WORD_BITS:
        low, high = low ^ (cells & _WORD >> start) << start, high ^ cells >> _WORD_BITS - start
    else:
        high ^= cells << start - _WORD_BITS
    full = before ^ rows_of(low, high)
    while full:
        row = bit_length(full) - 1
        low, high, full = _without_row(low, row), _without_row(high, row), full ^ 1 << row
    return low, high


@inline
def splits_evenly(low: int, high: int) -> bool:
    """Tells whether each wall that no piece can cross has whole pieces to its left."""
    cells, left = 0, 0
    for x in range(MOST_COLUMNS):
        column = column_of(low, high, x)
        if cells & 3 and not column & left:
            return False
        cells, left = cells + popcount(column), column
    return True


@subroutine
def can_be_tiled(work: Record, tiles: Array, low: int, high: int) -> bool:
    """Takes any pieces, and asks neither how they get there nor in which order."""
    if not low | high:
        return True
    while not low & COLUMN:
        low = low >> MOST_LINES | (high & COLUMN) << _WORD_BITS - MOST_LINES
        high >>= MOST_LINES
    cached = work.tilings[unsigned(scramble(low ^ high * 0x9E3779B1) & CACHED_TILINGS - 1)]
    if cached[0] == low and cached[1] & _WORD == high:
        return bool(cached[1] & _CAN_BE_TILED)
    row, is_tiled = lowest_bit(low), False
    for number in range(work.first_tiles[row], work.first_tiles[row + 1]):
        tile = tiles[unsigned(number)]
        if not tile & ~low and can_be_tiled(work, tiles, low ^ tile, high):
            is_tiled = True
            break
    cached[0], cached[1] = low, high | _CAN_BE_TILED * is_tiled
    return is_tiled

"""Turns a board the standard way up, so that a network need learn only one of its eight images."""

import numpy as np

from tilewright.native.intrinsics import shift_right
from tilewright.native.jit import Array, Record, inline
from tilewright.twenty48.chance.moves import LINES, SIDE
from tilewright.twenty48.search import bitboard
from tilewright.twenty48.search.bitboard import line_of
from tilewright.twenty48.stretches import LARGE_RANK, STRETCHES

# A board is turned so that its centre of mass lies toward the top left. These are the masses.
_MASSES = np.array([0, 1, 2, 4, 7, 13, 24, 45, 85, 160, 166, 172, 178, 184, 190, 196])
# A line's census has its mass, its moment, its large tiles' sum and a bit for each of its ranks.
_MOMENT_AT, _STRETCH_AT, _PRESENT_AT = 16, 32, 48

CENSUS_FIELD = ("census", "i8", LINES)


def ranks_by_line() -> Array:
    """Gives, for each cell of a line, its rank in every line that there is."""
    return np.arange(LINES) >> 4 * np.arange(SIDE)[:, None] & 15


def fill_census(model: Record) -> None:
    ranks = ranks_by_line()
    masses = _MASSES[ranks]
    model["census"] = (
        masses.sum(axis=0)
        | np.arange(SIDE) @ masses << _MOMENT_AT
        | (1 << ranks >> LARGE_RANK).sum(axis=0) << _STRETCH_AT
        | np.bitwise_or.reduce(1 << ranks) << _PRESENT_AT
    )


@inline
def survey(model: Record, board: int) -> tuple[int, int, int]:
    """Gives a board in its standard orientation, its stretch, and a bit for each of its ranks."""
    total = present = down = 0
    for row in range(SIDE):
        census = model.census[line_of(board, row)]
        total += census & (1 << _PRESENT_AT) - 1
        present |= census
        down += row * (census & 0xFFFF)
    mass = total & 0xFFFF
    across = 2 * (total >> _MOMENT_AT & 0xFFFF) - (SIDE - 1) * mass
    down = 2 * down - (model.height - 1) * mass
    if across > 0:
        board = bitboard.mirrored(board)
    if down > 0:
        board = shift_right(bitboard.upside_down(board), 16 * (SIDE - model.height))
    if abs(across) > abs(down) and model.height == SIDE:
        board = bitboard.transposed(board)
    return board, total >> _STRETCH_AT & STRETCHES - 1, shift_right(present, _PRESENT_AT)

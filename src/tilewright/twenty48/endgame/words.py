"""Boards as a table holds them: one signed word, four bits a cell, in the top left of a 4x4 grid.

A large tile of a formation has the highest rank, whatever its size.
"""

import functools
from collections.abc import Iterable, Sequence

from tilewright.twenty48.endgame.formation import SIDE

LARGE = 15
SYMMETRIES = range(8)
"""Bit 2 of a symmetry transposes. Then bit 0 reverses each row, and bit 1 the order of the rows."""


def word_of(ranks: Iterable[int], places: Iterable[int]) -> int:
    """Packs ranks into a word. `places` has the cell of the 4x4 grid for each of them."""
    word = sum(rank << 4 * place for rank, place in zip(ranks, places, strict=True))
    return word - (word >> 63 << 64)


def ranks_of(word: int, places: Sequence[int]) -> tuple[int, ...]:
    return tuple(word >> 4 * place & 15 for place in places)


@functools.cache
def places_under(symmetry: int, width: int, height: int) -> tuple[int, ...]:
    """Says where in the 4x4 grid a symmetry takes each cell of a board of this size."""
    cells = [divmod(cell, width) for cell in range(width * height)]
    if symmetry & 4:
        cells, width, height = [(column, row) for row, column in cells], height, width
    return tuple(
        SIDE * (height - 1 - row if symmetry & 2 else row)
        + (width - 1 - column if symmetry & 1 else column)
        for row, column in cells
    )


def small_sum(ranks: Iterable[int]) -> int:
    """Adds up the tiles that are not large, which gives a board's layer."""
    return sum(1 << rank for rank in ranks if 0 < rank < LARGE)

"""A game of 2048 as a row of stretches, each of which makes one more 512.

Tiles from 512 up are large. Those that stand during a stretch are its number in binary, and a
stretch is as hard as the cells that they leave are few.
"""

import functools
import math
from typing import NamedTuple

from tilewright.twenty48.board import Board

LARGE_RANK = 9
STRETCH = 1 << LARGE_RANK
MOST_LARGE = 7
STRETCHES = 1 << MOST_LARGE
"""Making 65536 takes so many. Later ones are like these."""
KINDS = (MOST_LARGE + 1) ** 2
# So many stretches back from the goal, those that matter have all been counted.
_MOST_COUNTED = 4096


def stretch_of(board: Board) -> int:
    return sum(1 << exponent >> LARGE_RANK for exponent in board.exponents)


def kind_of(stretch: int) -> int:
    """Numbers a stretch by its large tiles, and by how many of them its 512 will merge with."""
    stretch %= STRETCHES
    return (MOST_LARGE + 1) * stretch.bit_count() + (~stretch & stretch + 1).bit_length() - 1


def large_tiles_of(kind: int) -> int:
    return kind // (MOST_LARGE + 1)


class Risks(NamedTuple):
    """The risk of losing a stretch, by the cells that it leaves to spare, from -1 up."""

    by_spare_cells: tuple[float, ...]
    cells: int

    def of(self, stretch: int) -> float:
        return self.among(stretch.bit_count())

    def among(self, large_tiles: int, tile: int = STRETCH) -> float:
        # Making a tile takes a cell for each doubling.
        spare = self.cells - large_tiles - (tile.bit_length() - 1)
        if spare < -1:
            return 1.0
        return self.by_spare_cells[spare + 1] if spare + 1 < len(self.by_spare_cells) else 0.0


def search_risks(cells: int) -> Risks:
    """Gives the risks of a search with no network, as found roughly on 4x4, 4x3 and 5x2."""
    return Risks((0.999, 0.97, 0.65, 0.17, 0.045, 0.01, 0.002, 0.0003), cells)


@functools.lru_cache(maxsize=1024)
def chance_from(stretch: int, goal: int, risks: Risks) -> float:
    """Gives the chance of passing this stretch and all the others up to the goal."""
    if not (end := goal // STRETCH):
        return 1 - risks.among(0, goal)
    return math.prod(1 - risks.of(each) for each in range(max(stretch, end - _MOST_COUNTED), end))

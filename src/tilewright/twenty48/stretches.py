"""How often a game in good order gets through the stretches that lie ahead.

A stretch makes one more 512. It is as hard as its free cells are few, and the sum of the tiles
tells how many large ones will stand in each: they are that sum in binary.
"""

import functools
import math
from typing import NamedTuple

STRETCH = 512
# So many stretches back from the goal, those that matter have all been counted.
_MOST_COUNTED = 4096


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


HYBRID_RISKS = Risks((0.995, 0.9, 0.18, 0.015, 0.003, 0.0007, 0.0003, 0.0001), 16)
"""The risks of `hybrid`, as docs/internals/measurements.md measures them."""


def search_risks(cells: int) -> Risks:
    """Gives the risks of a search with no network, as found roughly on 4x4, 4x3 and 5x2."""
    return Risks((0.999, 0.97, 0.65, 0.17, 0.045, 0.01, 0.002, 0.0003), cells)


@functools.lru_cache(maxsize=1024)
def chance_from(stretch: int, goal: int, risks: Risks) -> float:
    """Gives the chance of passing this stretch and all the others up to the goal."""
    if not (end := goal // STRETCH):
        return 1 - risks.among(0, goal)
    return math.prod(1 - risks.of(each) for each in range(max(stretch, end - _MOST_COUNTED), end))

"""The exact chance of living through the next few moves, which needs no network."""

from tilewright.native.intrinsics import lowest_bit, popcount, without_lowest_bit
from tilewright.native.jit import Record, kernel, subroutine
from tilewright.twenty48.chance import moves
from tilewright.twenty48.search.tree import FOUR_CHANCE, TWO_CHANCE


@subroutine
def _survival(model: Record, after: int, tiles: int) -> float:
    cells = moves.empty_cells(model, after)
    empty, total = popcount(cells), 0.0
    # A board with an empty cell has a move.
    if empty > tiles:
        return 1.0
    while cells:
        cell = lowest_bit(cells)
        cells = without_lowest_bit(cells)
        for rank in range(1, 3):
            position, best = after | rank << cell, 0.0
            for reply in moves.afterstates(model, position):
                if reply != position and best < 1:
                    best = max(best, _survival(model, reply, tiles - 1))
            total += (TWO_CHANCE if rank == 1 else FOUR_CHANCE) * best
    return total / empty


@kernel
def survival(model: Record, after: int, tiles: int) -> float:
    """Gives an afterstate's chance of a move after each of so many new tiles, at best."""
    return _survival(model, after, tiles)

"""The points that the default player can expect on classic 4x4.

The score is all but a function of the tiles, so this is a matter of where the game will be lost.
"""

import functools
from collections.abc import Iterable

from tilewright.twenty48.board import Board
from tilewright.twenty48.rules import FOUR_ONE_IN
from tilewright.twenty48.stretches import HYBRID_RISKS, STRETCH

# A new 4 has not scored the 4 points of its making. This is that, for each unit of the tiles' sum.
_UNSCORED = 4 / FOUR_ONE_IN / (2 + 2 / FOUR_ONE_IN)
_NEGLIGIBLE = 1e-6
# What a stretch scores among its small tiles.
_POINTS_A_STRETCH = 3500
MOST_POINTS = 2**800
"""Points are floats. Beyond this a merge is simply worth very much."""


def _points_in(exponents: Iterable[int]) -> int:
    """What building these tiles from 2s scores."""
    return sum(exponent - 1 << exponent for exponent in exponents if exponent)


def _sum_when_lost(stretch: int) -> int:
    """A stretch is lost near its end, with all the tiles in place but the last few."""
    return (stretch + 1) * STRETCH - STRETCH // 16


@functools.lru_cache(maxsize=256)
def _losses_from(stretch: int) -> list[tuple[float, int, int]]:
    """Each stretch's chance of being the last, with the tiles' points and sum by then."""
    alive, losses = 1.0, []
    while alive > _NEGLIGIBLE:
        lost, tile_sum = alive * HYBRID_RISKS.of(stretch), _sum_when_lost(stretch)
        tiles = (bit for bit in range(tile_sum.bit_length()) if tile_sum >> bit & 1)
        losses.append((lost, _points_in(tiles), tile_sum))
        alive, stretch = alive - lost, stretch + 1
    return losses


def further_score(after: Board, chance: float, stretches: int) -> float:
    """From a board that a move has left, given its chance of passing so many stretches."""
    now, tile_sum = _points_in(after.exponents), after.tile_sum
    later = sum(
        lost * (min(points - now, MOST_POINTS) - _UNSCORED * (end - tile_sum))
        for lost, points, end in _losses_from(tile_sum // STRETCH + stretches)
    )
    # The worse the chance, the sooner the loss.
    return chance * (later + (1 - chance) * _POINTS_A_STRETCH)

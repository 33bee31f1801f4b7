"""The points that the default player can expect where a chance network plays.

The score is all but a function of the tiles, so this is a matter of where the game will be lost.
"""

import functools

from tilewright.twenty48.board import Board, points_in
from tilewright.twenty48.rules import FOUR_ONE_IN
from tilewright.twenty48.stretches import STRETCH, Risks

# A new 4 has not scored the 4 points of its making. This is that, for each unit of the tiles' sum.
_UNSCORED = 4 / FOUR_ONE_IN / (2 + 2 / FOUR_ONE_IN)
_NEGLIGIBLE = 1e-6
MOST_POINTS = 2**800
"""Points are floats. Beyond this a merge is simply worth very much."""


def _sum_when_lost(stretch: int) -> int:
    """A stretch is lost near its end, with all the tiles in place but the last few."""
    return (stretch + 1) * STRETCH - STRETCH // 16


@functools.lru_cache(maxsize=256)
def _losses_from(stretch: int, risks: Risks) -> list[tuple[float, int, int]]:
    """Each stretch's chance of being the last, with the tiles' points and sum by then."""
    alive, losses = 1.0, []
    while alive > _NEGLIGIBLE:
        lost, tile_sum = alive * risks.of(stretch), _sum_when_lost(stretch)
        tiles = (bit for bit in range(tile_sum.bit_length()) if tile_sum >> bit & 1)
        losses.append((lost, points_in(tiles), tile_sum))
        alive, stretch = alive - lost, stretch + 1
    return losses


def further_score(board: Board, stretch: int, risks: Risks) -> float:
    """Gives the points still to come on a board, for a player who will get to this stretch."""
    now, tile_sum = points_in(board.exponents), board.tile_sum
    return sum(
        lost * (min(points - now, MOST_POINTS) - _UNSCORED * (end - tile_sum))
        for lost, points, end in _losses_from(max(stretch, tile_sum // STRETCH), risks)
    )

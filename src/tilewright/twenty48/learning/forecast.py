"""Turns the shipped survival network's values into an estimate of the points still to come.

A game is a row of stretches, in each of which one more 512 is made. How often `hybrid` loses a
stretch goes by its number of large tiles, and the tiles' sum tells those of all that lie ahead.
That gives the usual further score, and the usual value. A board promises more or less than the
usual score, as its value is more or less than the usual one.
"""

import functools
from collections.abc import Iterable

from tilewright.twenty48.board import Board
from tilewright.twenty48.learning.method import SURE_SURVIVAL
from tilewright.twenty48.rules import FOUR_ONE_IN

_STRETCH = 512
_RISK_BY_LARGE_TILES = (0.0001, 0.0001, 0.0002, 0.0005, 0.003, 0.015, 0.18, 0.88, 0.99)
_MEAN_NEW_TILE = 2 + 2 / FOUR_ONE_IN
# A new 4 has not scored the 4 points of its making.
_UNSCORED_A_MOVE = 4 / FOUR_ONE_IN
_NEGLIGIBLE = 1e-6
# The network learned from play with no search, so to it no board is quite safe.
_SAFE_VALUE = 0.92 * SURE_SURVIVAL


def _points_in(exponents: Iterable[int]) -> int:
    """What building these tiles from 2s scores."""
    return sum(exponent - 1 << exponent for exponent in exponents if exponent)


def _points_when_lost(stretch: int) -> int:
    """A stretch is lost near its end, with all the tiles in place but the last few."""
    tile_sum = (stretch + 1) * _STRETCH - _STRETCH // 16
    return _points_in([bit for bit in range(tile_sum.bit_length()) if tile_sum >> bit & 1])


@functools.lru_cache(maxsize=256)
def _usual_loss(stretch: int, discount: float) -> tuple[float, float, float]:
    """Means from the end of this stretch to the loss: points, moves, and discount."""
    alive, points, moves, discounted, ahead = 1.0, 0.0, 0.0, 0.0, 0
    while alive > _NEGLIGIBLE:
        large = min((stretch + ahead).bit_count(), len(_RISK_BY_LARGE_TILES) - 1)
        lost, later = alive * _RISK_BY_LARGE_TILES[large], ahead * _STRETCH / _MEAN_NEW_TILE
        points += lost * (_points_when_lost(stretch + ahead) - _points_when_lost(stretch))
        moves, discounted = moves + lost * later, discounted + lost * discount**later
        alive, ahead = alive - lost, ahead + 1
    return points, moves, discounted


def points_per_value(board: Board, best: float, survival: int) -> float:
    """`best` is the best move's value, and `survival` the moves that the network learned."""
    (stretch, done), discount = divmod(board.tile_sum, _STRETCH), 1 - 1 / survival
    points, moves, discounted = _usual_loss(stretch, discount)
    left = (_STRETCH - done) / _MEAN_NEW_TILE
    points += _points_when_lost(stretch) - _points_in(board.exponents)
    usual_value = max(_SAFE_VALUE, best) * (1 - discounted * discount**left)
    return float(max(points - _UNSCORED_A_MOVE * (moves + left), 1) / usual_value)

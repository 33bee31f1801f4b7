"""How fast an AI or a replay moves."""

import math
from collections.abc import Sequence
from typing import NamedTuple

FLAT_OUT = math.inf
MOVES_A_SECOND = (1, 2, 4, 8, 15, 30, 60, 200)

_SLOWEST_ANIMATION, _FASTEST_ANIMATION = 5, 15


def stepped(scale: Sequence[float], current: float, steps: int) -> float:
    """Returns the value that is so many places further along a scale, or the scale's end."""
    return scale[min(max(scale.index(current) + steps, 0), len(scale) - 1)]


def pace_text(pace: float | None) -> str:
    return "flat out" if pace == FLAT_OUT else f"{pace:,g} a second" if pace else "its own"


class Animation(NamedTuple):
    """The timing of a move's animation. A move that is one of many a second has none."""

    start: float = 0
    moves_a_second: float = FLAT_OUT

    def progress(self, now: float) -> float:
        if self.moves_a_second > _FASTEST_ANIMATION:
            return 1
        return min(1, max(0, now - self.start) * max(self.moves_a_second, _SLOWEST_ANIMATION))

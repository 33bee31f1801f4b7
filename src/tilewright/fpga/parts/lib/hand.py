"""The hand that works a board's contacts and types on its serial line."""

import collections
import random
from typing import NamedTuple

from tilewright.fpga.parts.lib.timeline import Timeline

DEFAULT_BOUNCE_MS = 1.0
_MOST_BOUNCES = 3


class HandTimes(NamedTuple):
    """How quick a hand is, in the board's own time, so a tap is long enough on a slow board."""

    bounce_ms: float
    press_ms: float = 100
    """The length of the shortest press."""
    rest_ms: float = 40
    """The shortest time from letting go to the next press."""
    turn_ms: float | None = None
    """If set, the hand does one thing at a time, and gives the design this long to see each."""


class Hand:
    """Decides when each action takes effect: in order, and as soon as a hand could have done it."""

    def __init__(self, timeline: Timeline, times: HandTimes) -> None:
        self._timeline, self.times = timeline, times
        self.unanswered = 0
        """The number of presses and bytes since the board last settled."""
        self.busy_until: dict[str, int] = collections.defaultdict(int)
        """For each contact or line, the tick from which it may change again."""
        self._free_from = 0
        self._bounces = random.Random(0)

    @property
    def backlog(self) -> int:
        """The number of ticks until all that the player has done has reached the pins."""
        return max(0, self._free_from - self._timeline.now)

    @property
    def done_at(self) -> int:
        """The tick by which the last contact will have been let go, too."""
        return max([self._free_from, *self.busy_until.values()])

    def reserve(self, ticks: int, earliest: int = 0) -> int:
        """Books the next `ticks` for which the hand is free, and returns the first of them."""
        turn = 0 if self.times.turn_ms is None else self._free_from
        start = max(self._timeline.now, earliest, turn)
        self._free_from = max(self._free_from, start + ticks)
        return start

    def reach_for(self, contact: str) -> int:
        """Books the time to move a contact, and returns the tick at which it moves."""
        self.unanswered += 1
        until_seen = 8 + self._timeline.ticks_in(self.times.turn_ms or 0)
        return self.reserve(until_seen, self.busy_until[contact])

    def bounces(self, start: int, bounce_ms: float) -> list[int]:
        """Returns the ticks at which a moving contact changes. Their number is odd."""
        moments = range(start, start + self._timeline.ticks_in(bounce_ms))
        edges = 1 + 2 * self._bounces.randint(0, min(_MOST_BOUNCES, (len(moments) - 1) // 2))
        return sorted(self._bounces.sample(moments, edges))

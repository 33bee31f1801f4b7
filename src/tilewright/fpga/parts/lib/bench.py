"""What a part sees of the running board: its time, its wiring, and the hand that works it."""

import collections
import functools
import heapq
import itertools
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from tilewright.fpga.pinout import Board, PortBit
from tilewright.fpga.sim.simulation import Changes, Simulation

P = TypeVar("P")

DEFAULT_BOUNCE_MS = 1.0
_MOST_BOUNCES = 3


class BenchSettings(NamedTuple):
    """The choices that are made when a board is powered up, and so need no new build.

    The times are the board's own, so a tap is long enough on a slow board.
    """

    baud: int
    bounce_ms: float
    press_ms: float = 100
    """The length of the shortest press."""
    rest_ms: float = 40
    """The shortest time from letting go to the next press."""
    turn_ms: float | None = None
    """If set, the hand does one thing at a time, and gives the design this long to see each."""
    persistence_ms: float = 32
    """How far an eye looks back. The default can read digits that are scanned at 40 Hz."""
    has_ideal_monitor: bool = False
    """An ideal monitor takes a mode at any speed, and never moves the picture."""


@dataclass(eq=False)
class Bench:
    """Runs a design on a board, and stops it for each action on the agenda.

    Time is in ticks, of which there may be far more than clock cycles.
    """

    simulation: Simulation
    description: Board
    ports: Mapping[str, PortBit]
    """The bit that is on each used pin."""
    settings: BenchSettings
    indices: Mapping[str, int | None] = field(default_factory=dict)
    """The index with which each of those bits is declared."""

    def __post_init__(self) -> None:
        self.tick_hz, self.clock_hz = self.simulation.tick_hz, self.description.clock_hz
        self.now = self.simulation.now
        self.hand = Hand(self)
        self.parts: Sequence[object] = ()
        self.on_changes: list[Callable[[Changes], None]] = []
        self.planned_until = 0
        """The latest tick that `after` has given an action."""
        self._agenda: list[tuple[int, int, Callable[[], object]]] = []
        self._order = itertools.count()
        self._powered_at = 0
        self._inputs: dict[str, int] = {}

    def part(self, kind: type[P]) -> P:
        """Returns the board's part of that class."""
        return next(part for part in self.parts if isinstance(part, kind))

    def cycle_at(self, tick: int) -> int:
        """Returns the number of the main oscillator's cycle in which a tick falls."""
        return tick * self.clock_hz // self.tick_hz

    def ticks_in(self, milliseconds: float) -> int:
        return max(1, round(milliseconds * self.tick_hz / 1000))

    def at(self, tick: int, action: Callable[[], object]) -> None:
        heapq.heappush(self._agenda, (tick, next(self._order), action))

    def after(self, milliseconds: float, action: Callable[[], object]) -> None:
        """Plans an action that a script must wait for before it ends."""
        tick = self.now + round(milliseconds * self.tick_hz / 1000)
        self.planned_until = max(self.planned_until, tick)
        self.at(tick, action)

    def set_input(self, tick: int, name: str, levels: int, mask: int = -1) -> None:
        """Plans a change to some bits of an input, which then lasts through a loss of power."""
        if name in self.simulation.inputs:
            self.at(tick, functools.partial(self._set_bits, name, levels, mask))

    def _set_bits(self, name: str, levels: int, mask: int) -> None:
        levels = self._inputs.get(name, 0) & ~mask | levels & mask
        self.simulation[name] = self._inputs[name] = levels

    def power_up_at(self, tick: int) -> None:
        """Keeps the design off until that tick, and starts it again. Around it, time goes on."""
        while self._agenda and self._agenda[0][0] < tick:
            self.now = max(self.now, self._agenda[0][0])
            heapq.heappop(self._agenda)[2]()
        self._powered_at = self.now = max(self.now, tick)
        self.simulation.power_up()
        self.simulation.report_all()
        for name, levels in self._inputs.items():
            self.simulation[name] = levels

    def run_until(self, tick: int) -> None:
        while self._agenda and self._agenda[0][0] < tick:
            if self._agenda[0][0] > self.now:
                self._simulate(self._agenda[0][0])
            heapq.heappop(self._agenda)[2]()
        self._simulate(tick)

    def _simulate(self, tick: int) -> None:
        try:
            for changes in self.simulation.changes_until(tick - self._powered_at):
                if self._powered_at:
                    changes = changes._replace(times=changes.times + self._powered_at)
                for watch in self.on_changes:
                    watch(changes)
        finally:
            self.now = self._powered_at + self.simulation.now


class Hand:
    """Decides when each action takes effect: in order, and as soon as a hand could have done it."""

    def __init__(self, bench: Bench) -> None:
        self._bench, self._turn_ms = bench, bench.settings.turn_ms
        self.unanswered = 0
        """The number of presses and bytes since the board last settled."""
        self.busy_until: dict[str, int] = collections.defaultdict(int)
        """For each contact or line, the tick from which it may change again."""
        self._free_from = 0
        self._bounces = random.Random(0)

    @property
    def backlog(self) -> int:
        """The number of ticks until all that the player has done has reached the pins."""
        return max(0, self._free_from - self._bench.now)

    @property
    def done_at(self) -> int:
        """The tick by which the last contact will have been let go, too."""
        return max([self._free_from, *self.busy_until.values()])

    def reserve(self, ticks: int, earliest: int = 0) -> int:
        """Books the next `ticks` for which the hand is free, and returns the first of them."""
        turn = 0 if self._turn_ms is None else self._free_from
        start = max(self._bench.now, earliest, turn)
        self._free_from = max(self._free_from, start + ticks)
        return start

    def reach_for(self, contact: str) -> int:
        """Books the time to move a contact, and returns the tick at which it moves."""
        self.unanswered += 1
        until_seen = 8 + self._bench.ticks_in(self._turn_ms or 0)
        return self.reserve(until_seen, self.busy_until[contact])

    def bounces(self, start: int, bounce_ms: float) -> list[int]:
        """Returns the ticks at which a moving contact changes. Their number is odd."""
        moments = range(start, start + self._bench.ticks_in(bounce_ms))
        edges = 1 + 2 * self._bounces.randint(0, min(_MOST_BOUNCES, (len(moments) - 1) // 2))
        return sorted(self._bounces.sample(moments, edges))

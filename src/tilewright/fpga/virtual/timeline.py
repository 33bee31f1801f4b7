"""Runs a simulation, and stops it at each moment at which something happens to its inputs."""

import heapq
import itertools
from collections.abc import Callable

from tilewright.fpga.sim.simulation import Changes, Simulation


class Timeline:
    """Time is in ticks, of which there may be far more than clock cycles."""

    def __init__(self, simulation: Simulation, tick_hz: int) -> None:
        self.simulation, self.tick_hz = simulation, tick_hz
        self.now = simulation.now
        self.on_changes: list[Callable[[Changes], None]] = []
        self._agenda: list[tuple[int, int, Callable[[], object]]] = []
        self._order = itertools.count()
        self._powered_at = 0

    def ticks_in(self, milliseconds: float) -> int:
        return max(1, round(milliseconds * self.tick_hz / 1000))

    def at(self, tick: int, action: Callable[[], object]) -> None:
        heapq.heappush(self._agenda, (tick, next(self._order), action))

    def power_up_at(self, tick: int) -> None:
        """The design is off until then, and starts again. For all around it, time goes on."""
        while self._agenda and self._agenda[0][0] < tick:
            self.now = max(self.now, self._agenda[0][0])
            heapq.heappop(self._agenda)[2]()
        self._powered_at = self.now = max(self.now, tick)
        self.simulation.power_up()
        self.simulation.report_all()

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

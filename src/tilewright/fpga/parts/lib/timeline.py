"""A simulation's time, and the agenda of what is to happen to its inputs."""

import functools
import heapq
import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING

from tilewright.fpga.sim.pin_log import Changes

if TYPE_CHECKING:
    # Reading a board's description loads the parts, and has no use for LLVM.
    from tilewright.fpga.sim.simulation import Simulation


class Timeline:
    """Runs a simulation, and stops it for each action on the agenda.

    Time is in ticks, of which there may be far more than clock cycles.
    """

    def __init__(self, simulation: "Simulation") -> None:
        self.simulation, self.tick_hz = simulation, simulation.tick_hz
        self.now = simulation.now
        self.on_changes: list[Callable[[Changes], None]] = []
        self.planned_until = 0
        """The latest tick that `after` has given an action."""
        self._agenda: list[tuple[int, int, Callable[[], object]]] = []
        self._order = itertools.count()
        self._powered_at = 0
        self._inputs: dict[str, int] = {}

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

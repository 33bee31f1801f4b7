"""What a part sees of the running board around it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from tilewright.fpga.parts.lib.hand import Hand, HandTimes
from tilewright.fpga.parts.lib.timeline import Timeline
from tilewright.fpga.pinout import Board, PortBit

if TYPE_CHECKING:
    from tilewright.fpga.sim.simulation import Simulation

P = TypeVar("P")


class BenchSettings(NamedTuple):
    """The choices that are made when a board is powered up, and so need no new build."""

    baud: int
    hand: HandTimes
    persistence_ms: float = 32
    """How far an eye looks back. The default can read digits that are scanned at 40 Hz."""
    has_ideal_monitor: bool = False
    """An ideal monitor takes a mode at any speed, and never moves the picture."""


class Bench(Timeline):
    """A timeline with a board's description, the design's ports on its pins, and a hand."""

    parts: Sequence[object] = ()

    def __init__(
        self,
        simulation: "Simulation",
        description: Board,
        ports: Mapping[str, PortBit],
        settings: BenchSettings,
        indices: Mapping[str, int | None] = {},
    ) -> None:
        """`ports` has the bit that is on each used pin, and `indices` its declared index."""
        super().__init__(simulation)
        self.description, self.ports, self.indices = description, ports, indices
        self.settings, self.clock_hz = settings, description.clock_hz
        self.hand = Hand(self, settings.hand)

    def part(self, kind: type[P]) -> P:
        """Returns the board's part of that class."""
        return next(part for part in self.parts if isinstance(part, kind))

    def has_port_on(self, signal: str) -> bool:
        return self.description.has_port_on(signal, self.ports)

    def cycle_at(self, tick: int) -> int:
        """Returns the number of the main oscillator's cycle in which a tick falls."""
        return tick * self.clock_hz // self.tick_hz

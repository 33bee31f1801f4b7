"""A row of LEDs."""

from typing import ClassVar

from tilewright.fpga.parts.lib.afterglow import Afterglow, Shares
from tilewright.fpga.parts.lib.bench import Bench
from tilewright.fpga.parts.lib.part import LabelledPart, SignalKind
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.sim.simulation import Changes


class Leds(LabelledPart):
    """The board's LEDs. Each is as bright as the share of the time for which it has been lit."""

    signals: ClassVar = {"leds": SignalKind("output", "LED", range(1, 33), label_stem="LED")}

    @classmethod
    def read_pins(cls, pins: Pins) -> None:
        pins.watch_light("leds")

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._glow = Afterglow(bench.ticks_in(bench.settings.persistence_ms))

    def watch(self, changes: Changes) -> None:
        self._glow.watch(changes.times, changes.of("leds"))

    @property
    def levels(self) -> int:
        """A high bit for each LED that is lit now."""
        return self.bench.simulation["leds"] if self.is_wired else 0

    def brightness(self) -> Shares:
        """Returns a number from 0 to 1 for each LED, the lowest first."""
        shares, bits = self._glow.states(self.bench.now, len(self.pins))
        return shares @ bits

    def readings(self) -> dict[str, object]:
        return {"leds": self.levels}

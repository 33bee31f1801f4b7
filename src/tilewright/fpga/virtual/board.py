"""A virtual board: a running design with every part around it."""

from tilewright.fpga.parts import PARTS
from tilewright.fpga.parts.buttons import Buttons
from tilewright.fpga.parts.digits import Digits
from tilewright.fpga.parts.keyboard import Keyboard
from tilewright.fpga.parts.leds import Leds
from tilewright.fpga.parts.lib.bench import Bench
from tilewright.fpga.parts.lib.part import Part
from tilewright.fpga.parts.lib.pins import GLANCE
from tilewright.fpga.parts.monitor import Monitor
from tilewright.fpga.parts.speaker import Speaker
from tilewright.fpga.parts.sram import Sram
from tilewright.fpga.parts.switches import Switches
from tilewright.fpga.parts.uart import Uart

# Half a frame at 60 Hz, or at a slowed clock. Whoever watches the monitor can then answer in time.
_SLICE_MS, _FEWEST_TICKS_A_SLICE = 8.4, 210_000
# Three seconds at 60 Hz, for a design that begins with a long reset.
_SLICES_TO_WAIT = 360


class VirtualBoard(Bench):
    """Runs a simulation whose circuit was given its parts by `connect_parts`.

    `part(SomePart)` finds any part, and the usual ones are attributes too.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        self.slice_ticks = max(_FEWEST_TICKS_A_SLICE, self.ticks_in(_SLICE_MS))
        self.parts: list[Part] = []
        for kind in PARTS:
            self.parts.append(kind(self))
        self.buttons, self.switches = self.part(Buttons), self.part(Switches)
        self.leds, self.digits = self.part(Leds), self.part(Digits)
        self.uart, self.keyboard = self.part(Uart), self.part(Keyboard)
        self.monitor, self.sram = self.part(Monitor), self.part(Sram)
        self.speaker = self.part(Speaker)
        self._wired = [part for part in self.parts if part.is_wired]
        self.on_changes += (part.watch for part in self._wired)
        self.simulation.report_all()

    @property
    def cycle(self) -> int:
        """The number of cycles of the main oscillator so far."""
        return self.cycle_at(self.now)

    @property
    def busy_until(self) -> int:
        """The tick by which all that has been planned or done by hand will be over."""
        return max(self.planned_until, self.hand.done_at)

    def power_cycle(self) -> None:
        """Turns the board off and on. A press that stopped the design is over by then."""
        self.power_up_at(self.hand.done_at)

    def run(self, ticks: int) -> None:
        until = self.now + ticks
        while self.now < until:
            self.run_until(min(until, self.now + self.slice_ticks))
            for part in self._wired:
                part.poll()

    def run_frames(self, count: int, patience: int = _SLICES_TO_WAIT) -> bool:
        """Runs for so many more frames. Returns False if `patience` slices pass with none."""
        wanted, waited = self.monitor.frames + count, 0
        while (shown := self.monitor.frames) < wanted and waited < patience:
            self.run(self.slice_ticks)
            waited = 0 if self.monitor.frames > shown else waited + 1
        return shown >= wanted

    def glance(self) -> None:
        """Samples the lights, so that they are as they are at this very moment."""
        for level in (0, 1) if GLANCE in self.simulation.inputs else ():
            self.simulation[GLANCE] = level
            self.simulation.run(0)

    def readings(self) -> dict[str, object]:
        """Returns what every part shows at this moment, by the keys of the JSON."""
        self.glance()
        shown = {key: value for part in self.parts for key, value in part.readings().items()}
        return shown | {"cycles": self.cycle}

"""A board like the DE2, for Blocks: it has a monitor, an SRAM and eight steady digits."""

from collections.abc import Sequence

from amaranth.lib import wiring

from tilewright.gateware.blocks.ports import BUTTONS, DIGITS, SEGMENTS_A_DIGIT, SWITCH_NAMES
from tilewright.gateware.lib.arbiter import QUEUE_DEPTH
from tilewright.gateware.lib.vga import FRAME, LINE
from tilewright.gateware.timing import PIXEL_CLOCK_HZ, Timing
from tilewright.virtual.board import VirtualBoard
from tilewright.virtual.display import SteadyDisplay
from tilewright.virtual.monitor import Monitor
from tilewright.virtual.sram import FaultLog, WithSram

FRAME_CYCLES = sum(LINE) * sum(FRAME)
_LONGEST_SLICE = FRAME_CYCLES // 2
# The game carries out at least so many actions between two frames.
_ACTIONS_A_FRAME = 10


class VideoBoard(VirtualBoard):
    def __init__(self, design: wiring.Component, timing: Timing, probes: Sequence[str] = ()):
        super().__init__(WithSram(design), timing, probes, BUTTONS)
        self.display = SteadyDisplay(lambda: self.simulation["hex_n"], DIGITS, SEGMENTS_A_DIGIT)
        self.monitor, self.sram = Monitor(), FaultLog()
        self.on_changes += [self.monitor.watch, self.sram.watch]
        self._frame_cycles = FRAME_CYCLES * max(1, round(timing.clock_hz / PIXEL_CLOCK_HZ))

    def tap_key(self, key: str) -> None:
        """By what it does in Blocks, as `rotate` or `hold`. What has no button flips a switch."""
        if (button := "btn_up" if key == "rotate" else f"btn_{key}") in BUTTONS:
            self.tap(button)
        else:
            self.flip(SWITCH_NAMES.index(key))

    def run(self, cycles: int) -> None:
        """In slices, so that whoever watches the monitor can answer in time."""
        for left in range(cycles, 0, -_LONGEST_SLICE):
            super().run(min(left, _LONGEST_SLICE))
            self.monitor.announce(self.cycle)

    def run_frames(self, count: int) -> None:
        """Until the monitor has shown so many more, or has shown none for three frames' time."""
        wanted, last = self.monitor.frames + count, self.cycle
        while (
            shown := self.monitor.frames
        ) < wanted and self.cycle < last + 3 * self._frame_cycles:
            self.run(_LONGEST_SLICE)
            last = self.cycle if self.monitor.frames > shown else last

    def settle(self) -> None:
        """Runs until the monitor shows all that was done."""
        done = self.done_at + 2 * self._frame_cycles
        queued = min(self.unanswered, QUEUE_DEPTH) // _ACTIONS_A_FRAME
        until = done + queued * self._frame_cycles if self.unanswered else 0
        self.unanswered = 0
        self.run(until - self.cycle)
        if not self.monitor.frames:
            self.run_frames(1)

"""A virtual board: a running design, with the parts that a board's description wires to it."""

import functools
from collections.abc import Callable, Collection
from typing import Any

from tilewright.fpga.pinout import Board
from tilewright.fpga.sim.simulation import Changes, Simulation
from tilewright.fpga.virtual.controls import Controls, Hand
from tilewright.fpga.virtual.display import (
    Afterglow,
    Display,
    MultiplexedDisplay,
    Shares,
    SteadyDisplay,
)
from tilewright.fpga.virtual.keyboard import Keyboard
from tilewright.fpga.virtual.monitor import Monitor
from tilewright.fpga.virtual.serial_line import SerialListener
from tilewright.fpga.virtual.sram_faults import FaultLog
from tilewright.fpga.virtual.terminal import Terminal
from tilewright.fpga.virtual.video_dac import DacFault, explain_fault

MOST_FRAMES = 10_000_000
COLOURS = ("vga_red", "vga_green", "vga_blue")
# Half a frame at 60 Hz, or at a slowed clock. Whoever watches the monitor can then answer in time.
_SLICE_MS, _FEWEST_TICKS_A_SLICE = 8.4, 210_000
# Three seconds at 60 Hz, for a design that begins with a long reset.
_SLICES_TO_WAIT = 360
# Long enough for digits that are scanned at 40 Hz, which flicker but can be read.
_PERSISTENCE_MS = 32
_COLOUR_BITS = 8


class VirtualBoard(Controls):
    """A part that the design has no port on is there, and stays dark.

    The simulation has the signals that `yosys/on_board.py` lists.
    """

    def __init__(
        self,
        simulation: Simulation,
        description: Board,
        used_pins: Collection[str],
        *,
        tick_hz: int,
        baud: int,
        hand: Hand,
        persistence_ms: float = _PERSISTENCE_MS,
        has_ideal_monitor: bool = False,
    ) -> None:
        super().__init__(simulation, description, used_pins, tick_hz, baud, hand)
        self.clock_hz = next(iter(description.oscillators.values()))
        self.slice_ticks = max(_FEWEST_TICKS_A_SLICE, self.ticks_in(_SLICE_MS))
        depths = tuple(min(_COLOUR_BITS, len(self.pins_of(colour))) for colour in COLOURS)
        self.monitor = Monitor(tick_hz, depths, is_ideal=has_ideal_monitor)
        if "vga_dac" in self.parts:
            self.monitor.why_dark = functools.partial(self._why_dac_is_dark, used_pins)
        self.listener, self.terminal = SerialListener(tick_hz / baud), Terminal()
        self.on_bytes: list[Callable[[bytes], None]] = [self.terminal.feed]
        self.keyboard = Keyboard(self)
        self.sram = FaultLog(tick_hz / self.clock_hz)
        self._led_glow = Afterglow(self.ticks_in(persistence_ms))
        self.display = self._wire_display(self.ticks_in(persistence_ms))
        self._wire(self.monitor.watch, "vga")
        self._wire(self.listener.watch, "uart_tx")
        self._wire(self._led_glow.watch, "leds")
        if "sram_contention" in self.parts:
            self.on_changes.append(self.sram.watch)
        simulation.report_all()

    def _read(self, name: str) -> int:
        return self.simulation[name] if name in self.parts else 0

    def _why_dac_is_dark(self, used_pins: Collection[str], has_colour: bool) -> str:
        """Blanking is only sampled, so a small picture may slip between the samples."""
        fault = DacFault(self._read("vga_dac"))
        if fault == DacFault.NONE or (fault == DacFault.BLANKED and has_colour):
            return ""
        return explain_fault(fault, self.description, used_pins)

    def _wire(self, watch: Callable[..., None], *names: str) -> None:
        def pass_on(changes: Changes) -> None:
            watch(changes.times, *map(changes.of, names))

        if self.parts.issuperset(names):
            self.on_changes.append(pass_on)

    def _wire_display(self, persistence: int) -> Display:
        if digits := len(self.pins_of("anodes")):
            display = MultiplexedDisplay(persistence, digits)
            self._wire(display.watch, "segments", "anodes")
            return display
        digits = sum(name.startswith("digit") for name in self.description.signals)
        return SteadyDisplay(lambda number: self._read(f"digit{number}"), digits)

    @property
    def cycle(self) -> int:
        """Of the main oscillator."""
        return self.now * self.clock_hz // self.tick_hz

    @property
    def leds(self) -> int:
        return self._read("leds")

    @property
    def led_brightness(self) -> Shares:
        return self._led_glow.brightness(self.now, len(self.pins_of("leds")))

    def run(self, ticks: int) -> None:
        until = self.now + ticks
        while self.now < until:
            self.run_until(min(until, self.now + self.slice_ticks))
            if received := self.listener.take(self.now):
                for receive in self.on_bytes:
                    receive(received)
            if "ps2_clock_line" in self.parts:
                self.keyboard.poll()
            self.monitor.announce(self.now)

    def run_frames(self, count: int, patience: int = _SLICES_TO_WAIT) -> bool:
        """Until the monitor has shown so many more. False if `patience` slices pass with none."""
        wanted, waited = self.monitor.frames + count, 0
        while (shown := self.monitor.frames) < wanted and waited < patience:
            self.run(self.slice_ticks)
            waited = 0 if self.monitor.frames > shown else waited + 1
        return shown >= wanted

    def readings(self) -> dict[str, Any]:
        for level in (0, 1) if "glance" in self.simulation.inputs else ():
            self.simulation["glance"] = level
            self.simulation.run(0)
        screen, display = self.terminal.text, self.display.text(self.now)
        return {"screen": screen, "display": display, "leds": self.leds, "cycles": self.cycle}

    def why_no_picture(self) -> str:
        frames, seconds = self.monitor.frames, self.now / self.tick_hz
        shown = f"only {frames:,} frames" if frames else "no picture"
        return f"the monitor showed {shown} in {seconds:.3g} s: {self.monitor.trouble}"

    def picture_faults(self) -> list[str]:
        if (frame := self.monitor.frame) is None:
            sentence = f"Monitor: {self.monitor.trouble}.".replace("?.", "?")
            return [sentence] if "vga" in self.parts else []
        if stray := frame.signal.stray_cycles * self.clock_hz // self.tick_hz:
            return [f"Monitor: colour is not 0 in {stray:,} cycles outside the picture."]
        return []

    def faults(self) -> list[str]:
        """Those seen on the pins of the serial line and the SRAM."""
        faults = []
        if broken := self.listener.broken_frames:
            faults.append(
                f"{broken:,} frames on tx had no stop bit. The board listens at {self.baud} baud, "
                f"with a clock of {self.clock_hz} Hz. The shortest bit would fit "
                f"--baud {self.tick_hz / self.listener.shortest_bit:.0f}."
            )
        return faults + [f"SRAM: {message}." for message in self.sram.messages]

"""A video DAC, such as the DE boards' ADV7123, which takes the colour at each rise of its clock.

A clock as fast as the pixels would only delay the whole picture, which a monitor adjusts away. So
the colour then passes straight through, and the picture stays where the design put it.
"""

import enum
from collections.abc import Container
from typing import ClassVar

from tilewright.fpga.parts.lib.bench import Bench
from tilewright.fpga.parts.lib.part import Part, SignalKind, require_signals
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.parts.monitor import COLOUR_BITS, Monitor
from tilewright.fpga.pinout import Board
from tilewright.fpga.sim.circuit import Circuit, Edge, Tick

_SLOWEST_PIXEL_HZ = 24_000_000
_COUNT_BITS = 16


class _Fault(enum.IntEnum):
    """A value of the watched signal `vga_dac`."""

    NONE = 0
    NO_CLOCK = 1
    """The clock stands still, or rises less often than a line begins."""
    BLANKED = 2
    """The DAC has been blanked ever since power-up."""


def _explain(fault: _Fault, board: Board, used_pins: Container[str]) -> str:
    """Says what is wrong, and what to do about it."""
    signal = board.signals["vga_clock" if fault == _Fault.NO_CLOCK else "vga_blank"]
    pin, level = signal.pins[0], "high" if signal.is_active_low else "low"
    behaviour = "hardly moves, if at all" if fault == _Fault.NO_CLOCK else f"is never {level}"
    cause = f"pin {pin} {behaviour}" if pin in used_pins else f"no port is on pin {pin}"
    if fault == _Fault.NO_CLOCK:
        return f"the video DAC has no clock, since {cause}; put the pixel clock on it (VGA_CLK)"
    return (
        f"the video DAC is blanked, since {cause}; hold it {level} within the picture (VGA_BLANK)"
    )


def _count_rises(circuit: Circuit, clock: int, window: Tick) -> int:
    """Counts a clock's rises in each period of the window. In the first, they count as many."""
    count, counter = circuit.add_register(_COUNT_BITS)
    before, at_start = circuit.add_register(_COUNT_BITS)
    rises, last = circuit.add_register(_COUNT_BITS, (1 << _COUNT_BITS) - 1)
    one = circuit.const(_COUNT_BITS, 1)
    counter.nexts[circuit.trigger(Edge(clock))] = circuit.apply("+", count, one)
    at_start.nexts[tick := circuit.trigger(window)] = count
    last.nexts[tick] = circuit.apply("-", count, before)
    return rises


def _clocked(pins: Pins, colour: int, window: Tick) -> tuple[int, int]:
    """Returns the colour that comes out, and a node that is high while the clock runs."""
    circuit, clock = pins.circuit, pins.read("vga_clock")
    if circuit.number(clock) is not None:
        pins.warnings.append(_explain(_Fault.NO_CLOCK, pins.board, pins.ports))
        return circuit.const(COLOUR_BITS, 0), circuit.const(1, 0)
    oscillation = pins.design.oscillation(clock)
    if oscillation and oscillation.period * _SLOWEST_PIXEL_HZ <= 1:
        # Its rate is known, so its edges need not be simulated.
        return colour, oscillation.enable
    rises = _count_rises(circuit, clock, window)
    is_running, is_fast = (
        circuit.add("u>=", 1, rises, circuit.const(_COUNT_BITS, fewest))
        for fewest in (2, int(_SLOWEST_PIXEL_HZ * window.period))
    )
    held, register = circuit.add_register(COLOUR_BITS)
    register.nexts[circuit.trigger(Edge(clock))] = circuit.mux(is_fast, held, colour)
    return circuit.mux(is_fast, colour, held), is_running


def _checked(pins: Pins, colour: int, is_blanked: int, window: Tick) -> tuple[int, int]:
    """Returns the colour after the clock, if there is one, and the node of a `_Fault`."""
    circuit = pins.circuit
    has_opened = is_open = circuit.apply("~", is_blanked)
    if circuit.number(is_open) is None:
        has_opened, flag = circuit.add_register(1)
        flag.nexts[circuit.trigger(window)] = circuit.apply("|", has_opened, is_open)
    faults = {each: circuit.const(2, each) for each in _Fault}
    fault = circuit.mux(has_opened, faults[_Fault.NONE], faults[_Fault.BLANKED])
    if "vga_clock" in pins.board.signals:
        colour, is_running = _clocked(pins, colour, window)
        fault = circuit.mux(is_running, fault, faults[_Fault.NO_CLOCK])
    if circuit.number(is_blanked) == 1:
        pins.warnings.append(_explain(_Fault.BLANKED, pins.board, pins.ports))
    return colour, fault


class VideoDac(Part):
    """The DAC between the colour pins and the monitor. It tells the monitor why it is dark."""

    signals: ClassVar = {
        "vga_clock": SignalKind("output", "the video DAC's clock"),
        "vga_blank": SignalKind("output", "the video DAC's blanking"),
        "vga_sync": SignalKind("output", "the video DAC's sync on green"),
    }

    @classmethod
    def check_signals(cls, names: Container[str]) -> None:
        require_signals(names, cls.signals, Monitor.signals)

    @classmethod
    def is_used(cls, board: Board, used_pins: Container[str]) -> bool:
        """Tells whether there is a picture, which passes the DAC even if its pins have no port."""
        has_dac = "vga_clock" in board.signals or "vga_blank" in board.signals
        return has_dac and Monitor.is_used(board, used_pins)

    @classmethod
    def read_pins(cls, pins: Pins) -> None:
        circuit, video = pins.circuit, pins.circuit.watched["vga"]
        is_blanked, fault = circuit.const(1, 0), circuit.const(2, _Fault.NONE)
        if "vga_blank" in pins.board.signals:
            may_be_active = pins.is_active_without_port("vga_blank") is not False
            is_blanked = pins.read("vga_blank", if_absent=may_be_active)
        black = circuit.const(COLOUR_BITS, 0)
        colour = circuit.mux(is_blanked, black, circuit.slice(video, 0, COLOUR_BITS))
        if pins.sampling:
            colour, fault = _checked(pins, colour, is_blanked, pins.sampling)
        syncs = circuit.slice(video, COLOUR_BITS, circuit.width(video))
        pins.watch("vga", circuit.cat([colour, syncs]))
        pins.watch("vga_dac", fault)

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        if self.is_wired:
            bench.part(Monitor).why_dark = self._why_dark

    def _why_dark(self, has_colour: bool) -> str:
        fault = _Fault(self.bench.simulation["vga_dac"])
        # Blanking is only sampled, so a small picture may slip between the samples.
        if fault == _Fault.NONE or (fault == _Fault.BLANKED and has_colour):
            return ""
        return _explain(fault, self.bench.description, self.bench.ports)

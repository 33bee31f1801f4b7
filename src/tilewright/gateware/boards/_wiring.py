"""Wiring that several boards share."""

import functools
import math
import operator
from collections.abc import Iterable, Sequence

from amaranth import Cat, ClockDomain, ClockSignal, Const, Instance, Module, Signal, Value
from amaranth.build import Platform
from amaranth.lib import data, io, wiring

from tilewright.core.errors import InputError
from tilewright.core.segment_font import SEGMENTS
from tilewright.gateware.blocks import ports as blocks_ports
from tilewright.gateware.boards import FpgaBoard
from tilewright.gateware.lib.seven_segment import SevenSegmentDriver, segments_of
from tilewright.gateware.timing import PIXEL_CLOCK_HZ
from tilewright.gateware.twenty48.ports import DIGITS

FEWEST_DIGITS = 4
_PIXEL_CLOCK_TOLERANCE = 0.02


def numbered(platform: Platform, name: str, numbers: Iterable[int]) -> io.PortLike:
    """Joins several resources of one name into one port, the first lowest."""
    return functools.reduce(operator.add, (platform.request(name, n, dir="-") for n in numbers))


def wire_uart(m: Module, platform: Platform, design: wiring.Component) -> None:
    uart = platform.request("uart", dir="-")
    m.d.comb += design.rx.eq(FpgaBoard.read(m, uart.rx))
    FpgaBoard.drive(m, uart.tx, design.tx)


def latched_digits(m: Module, design: wiring.Component) -> data.View:
    """Holds steady what a multiplexed display would show, active high."""
    patterns = Signal(data.ArrayLayout(SEGMENTS, DIGITS))
    for pattern, anode_n in zip(patterns, design.an_n, strict=True):
        with m.If(~anode_n):
            m.d.sync += pattern.eq(~design.seg_n)
    return patterns


def divide_to_pixel_clock(m: Module, platform: Platform, buffer: str | None = None) -> int:
    """Divides the default clock by a counter. `buffer` names the vendor's, if one is needed."""
    source_hz = round(platform.default_clk_frequency)
    stages = max(0, round(math.log2(source_hz / PIXEL_CLOCK_HZ)))
    clock_hz: int = source_hz >> stages
    if abs(clock_hz / PIXEL_CLOCK_HZ - 1) > _PIXEL_CLOCK_TOLERANCE:
        raise InputError(
            f"Blocks needs a main oscillator of 25, 50, 100 or 200 MHz, not {source_hz / 1e6:g}"
        )
    m.domains.oscillator = ClockDomain(reset_less=True)
    m.domains.sync = ClockDomain(reset_less=True)
    oscillator = FpgaBoard.read(m, platform.request(platform.default_clk, dir="-"))
    divider = Signal(stages)
    divided = divider[-1] if stages else oscillator
    # The constraint names this net, so synthesis must not rename it.
    pixel_clock = Signal(attrs={"keep": "true"})
    m.d.oscillator += divider.eq(divider + 1)
    m.d.comb += [ClockSignal("oscillator").eq(oscillator), ClockSignal().eq(pixel_clock)]
    if buffer is None:
        m.d.comb += pixel_clock.eq(divided)
    else:
        m.submodules.pixel_clock_buffer = Instance(buffer, i_I=divided, o_O=pixel_clock)
    platform.add_clock_constraint(pixel_clock, clock_hz)
    return clock_hz


def wire_vga(m: Module, platform: Platform, design: wiring.Component) -> None:
    """Wires the monitor. A wider DAC gets a colour's bits repeated, so that white stays white."""
    vga = platform.request("vga", dir="-")
    for name in "rgb":
        port = getattr(vga, name)
        FpgaBoard.drive(m, port, getattr(design, f"vga_{name}").replicate(3)[-len(port) :])
    FpgaBoard.drive(m, vga.hs, design.vga_hs_n)
    FpgaBoard.drive(m, vga.vs, design.vga_vs_n)


def steady_digits(design: wiring.Component) -> list[Value]:
    """Gives the patterns on `hex_n`, active high and with a dark point, the rightmost first."""
    width = blocks_ports.SEGMENTS_A_DIGIT
    return [Cat(~design.hex_n.word_select(at, width), 0) for at in range(blocks_ports.DIGITS)]


def in_fewer_digits(m: Module, digits: Sequence[Value], count: int) -> Value:
    """Shows a long number as its first digits and a power of ten: in four, 12,300 is 12E3."""
    if count >= len(digits):
        return Cat(digits)
    short, kept = Signal(count * SEGMENTS), count - 2
    m.d.sync += short.eq(Cat(digits))
    for length in range(count + 1, len(digits) + 1):
        with m.If(digits[length - 1].any()):
            power = Const(segments_of(f"E{length - kept}"), 2 * SEGMENTS)
            m.d.sync += short.eq(Cat(power, digits[length - kept : length]))
    with m.If(digits[-1] == segments_of("-")):
        m.d.sync += short.eq(segments_of("-" * count))
    return short


def multiplexed(m: Module, patterns: Value) -> SevenSegmentDriver:
    digits = len(patterns) // SEGMENTS
    m.submodules.display = display = SevenSegmentDriver(clock_hz=PIXEL_CLOCK_HZ, digits=digits)
    m.d.comb += display.patterns.eq(patterns)
    return display

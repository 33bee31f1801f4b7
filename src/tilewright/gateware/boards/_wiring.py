"""Wiring that several boards share."""

import functools
import operator
from collections.abc import Iterable

from amaranth import Cat, ClockDomain, ClockSignal, Instance, Module, Signal, Value
from amaranth.build import Platform
from amaranth.lib import data, io, wiring

from tilewright.gateware.blocks import ports as blocks_ports
from tilewright.gateware.boards._base import FpgaBoard
from tilewright.gateware.lib.seven_segment import SEGMENTS, SevenSegmentDriver
from tilewright.gateware.timing import PIXEL_CLOCK_HZ
from tilewright.gateware.twenty48.ports import DIGITS


def joined(ports: Iterable[io.PortLike]) -> io.PortLike:
    return functools.reduce(operator.add, ports)


def numbered(platform: Platform, name: str, numbers: Iterable[int]) -> io.PortLike:
    """Several resources of one name as one port, the first lowest."""
    return joined(platform.request(name, number, dir="-") for number in numbers)


def wire_uart(m: Module, platform: Platform, design: wiring.Component) -> None:
    uart = platform.request("uart", dir="-")
    m.d.comb += design.rx.eq(FpgaBoard.read(m, uart.rx))
    FpgaBoard.drive(m, uart.tx, design.tx)


def latched_digits(m: Module, design: wiring.Component) -> data.View:
    """What a multiplexed display would show, held steady and active high."""
    patterns = Signal(data.ArrayLayout(SEGMENTS, DIGITS))
    for pattern, anode_n in zip(patterns, design.an_n, strict=True):
        with m.If(~anode_n):
            m.d.sync += pattern.eq(~design.seg_n)
    return patterns


def divide_to_pixel_clock(m: Module, platform: Platform, buffer: str | None = None) -> int:
    """From a default clock of 50 or 100 MHz, by a counter. `buffer` is the vendor's, if needed."""
    m.domains.oscillator = ClockDomain(reset_less=True)
    m.domains.sync = ClockDomain(reset_less=True)
    oscillator = FpgaBoard.read(m, platform.request(platform.default_clk, dir="-"))
    divider = Signal(range(round(platform.default_clk_frequency / PIXEL_CLOCK_HZ)))
    # The constraint names this net, so synthesis must not rename it.
    pixel_clock = Signal(attrs={"keep": "true"})
    m.d.oscillator += divider.eq(divider + 1)
    m.d.comb += [ClockSignal("oscillator").eq(oscillator), ClockSignal().eq(pixel_clock)]
    if buffer is None:
        m.d.comb += pixel_clock.eq(divider[-1])
    else:
        m.submodules.pixel_clock_buffer = Instance(buffer, i_I=divider[-1], o_O=pixel_clock)
    platform.add_clock_constraint(pixel_clock, PIXEL_CLOCK_HZ)
    return PIXEL_CLOCK_HZ


def wire_vga(m: Module, platform: Platform, design: wiring.Component) -> None:
    """A DAC gets a colour's top bits, repeated if it has more, so that white stays white."""
    vga = platform.request("vga", dir="-")
    for name in "rgb":
        port = getattr(vga, name)
        FpgaBoard.drive(m, port, getattr(design, f"vga_{name}").replicate(3)[-len(port) :])
    FpgaBoard.drive(m, vga.hs, design.vga_hs_n)
    FpgaBoard.drive(m, vga.vs, design.vga_vs_n)


def steady_digits(design: wiring.Component) -> list[Value]:
    """The patterns on `hex_n`, active high and with a dark point, the rightmost first."""
    width = blocks_ports.SEGMENTS_A_DIGIT
    return [Cat(~design.hex_n.word_select(at, width), 0) for at in range(blocks_ports.DIGITS)]


def multiplexed(m: Module, patterns: Value) -> SevenSegmentDriver:
    digits = len(patterns) // SEGMENTS
    m.submodules.display = display = SevenSegmentDriver(clock_hz=PIXEL_CLOCK_HZ, digits=digits)
    m.d.comb += display.patterns.eq(patterns)
    return display

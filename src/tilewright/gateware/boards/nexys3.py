"""Digilent Nexys3: a Spartan-6, built with ISE 14.7. The pins are from Digilent's master file."""

from collections.abc import Sequence

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.build import Attrs, Clock, Pins, Platform, Resource
from amaranth.lib import wiring
from amaranth.vendor import XilinxPlatform
from amaranth_boards.resources import UARTResource, VGAResource

from tilewright.gateware import blocks, twenty48
from tilewright.gateware.boards import FpgaBoard
from tilewright.gateware.boards._wiring import (
    divide_to_pixel_clock,
    multiplexed,
    steady_digits,
    wire_uart,
    wire_vga,
)
from tilewright.gateware.lib.seven_segment import SEGMENTS, segments_of

_LEVELS = Attrs(IOSTANDARD="LVCMOS33")


class Nexys3Platform(XilinxPlatform):
    device, package, speed = "xc6slx16", "csg324", "3"
    default_clk = "clk"
    connectors = ()
    resources = (
        Resource("clk", 0, Pins("V10", dir="i"), Clock(100e6), _LEVELS),
        UARTResource(0, rx="N17", tx="N18", attrs=_LEVELS),
        # Up, right, down, left and centre.
        Resource("btn", 0, Pins("A8 D9 C9 C4 B8", dir="i"), _LEVELS),
        Resource("sw", 0, Pins("T10 T9 V9 M8 N8 U8 V8 T5", dir="i"), _LEVELS),
        Resource("led", 0, Pins("U16 V16 U15 V15 M11 N11 R11 T11", dir="o"), _LEVELS),
        Resource("seg_n", 0, Pins("T17 T18 U17 U18 M14 N14 L14 M13", dir="o"), _LEVELS),
        Resource("an_n", 0, Pins("N16 N15 P18 P17", dir="o"), _LEVELS),
        VGAResource(0, r="U7 V7 N7", g="P8 T6 V6", b="R7 T7", hs="N6", vs="P7", attrs=_LEVELS),
    )


def in_four_digits(m: Module, digits: Sequence[Value]) -> Value:
    """A longer number shows its first two digits and a power of ten: 12,300 is 12E3."""
    short = Signal(4 * SEGMENTS)
    m.d.sync += short.eq(Cat(digits))
    for first in range(4, len(digits)):
        with m.If(digits[first].any()):
            power = Const(segments_of(f"E{first - 1}"), 2 * SEGMENTS)
            m.d.sync += short.eq(Cat(power, digits[first - 1], digits[first]))
    with m.If(digits[-1] == segments_of("-")):
        m.d.sync += short.eq(segments_of("----"))
    return short


class Nexys3(FpgaBoard):
    # openFPGALoader cannot drive the board's own USB port, so this is a cable on its JTAG header.
    programmer_options = ("--cable", "digilent_hs2")

    def platform(self) -> Platform:
        return Nexys3Platform()

    def _wire_controls(
        self, m: Module, platform: Platform, design: wiring.Component, buttons: Sequence[str]
    ) -> None:
        wire_uart(m, platform, design)
        contacts = Cat(getattr(design, name) for name in buttons)
        m.d.comb += [
            contacts.eq(self.read(m, platform.request("btn", dir="-"))),
            design.sw.eq(self.read(m, platform.request("sw", dir="-"))),
        ]
        self.drive(m, platform.request("led", dir="-"), design.led)

    def wire(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        self._wire_controls(m, platform, design, twenty48.ports.BUTTONS)
        for name in ("seg_n", "an_n"):
            self.drive(m, platform.request(name, dir="-"), getattr(design, name))

    def make_pixel_clock(self, m: Module, platform: Platform) -> int:
        return divide_to_pixel_clock(m, platform, "BUFG")

    def wire_blocks(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        self._wire_controls(m, platform, design, blocks.ports.BUTTONS)
        wire_vga(m, platform, design)
        display = multiplexed(m, in_four_digits(m, steady_digits(design)))
        self.drive(m, platform.request("seg_n", dir="-"), ~display.segments)
        self.drive(m, platform.request("an_n", dir="-"), ~display.select)

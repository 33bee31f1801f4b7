"""Digilent Nexys3: a Spartan-6, built with ISE 14.7. The pins are from Digilent's master file."""

from amaranth import Cat, Module
from amaranth.build import Attrs, Clock, Pins, Platform, Resource
from amaranth.lib import wiring
from amaranth.vendor import XilinxPlatform
from amaranth_boards.resources import UARTResource

from tilewright.gateware.boards import FpgaBoard
from tilewright.gateware.boards._wiring import wire_uart
from tilewright.gateware.twenty48.ports import BUTTONS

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
    )


class Nexys3(FpgaBoard):
    # openFPGALoader cannot drive the board's own USB port, so this is a cable on its JTAG header.
    programmer_options = ("--cable", "digilent_hs2")

    def platform(self) -> Platform:
        return Nexys3Platform()

    def wire(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        wire_uart(m, platform, design)
        buttons = Cat(getattr(design, name) for name in BUTTONS)
        m.d.comb += [
            buttons.eq(self.read(m, platform.request("btn", dir="-"))),
            design.sw.eq(self.read(m, platform.request("sw", dir="-"))),
        ]
        for name in ("led", "seg_n", "an_n"):
            self.drive(m, platform.request(name, dir="-"), getattr(design, name))

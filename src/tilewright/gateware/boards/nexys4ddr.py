"""Digilent Nexys4 DDR, also sold as the Nexys A7-100T: an Artix-7, built with Vivado."""

from amaranth import Module
from amaranth.build import Platform
from amaranth.lib import wiring
from amaranth_boards.nexys4ddr import Nexys4DDRPlatform

from tilewright.gateware.boards import FpgaBoard
from tilewright.gateware.boards._wiring import joined, numbered, wire_uart
from tilewright.gateware.twenty48.ports import BUTTONS, LEDS, SWITCHES


class Nexys4Ddr(FpgaBoard):
    programmer_options = ("--board", "nexys_a7_100")

    def platform(self) -> Platform:
        return Nexys4DDRPlatform()

    def wire(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        wire_uart(m, platform, design)
        for name, place in zip(BUTTONS, ("up", "right", "down", "left", "center"), strict=True):
            button = platform.request(f"button_{place}", dir="-")
            m.d.comb += getattr(design, name).eq(self.read(m, button))
        m.d.comb += design.sw.eq(self.read(m, numbered(platform, "switch", range(SWITCHES))))
        self.drive(m, numbered(platform, "led", range(LEDS)), design.led)

        # The platform makes these active high. The four digits on the left stay dark.
        display = platform.request("display_7seg", dir="-")
        self.drive(m, joined(getattr(display, name) for name in (*"abcdefg", "dp")), ~design.seg_n)
        self.drive(m, platform.request("display_7seg_an", dir="-"), ~design.an_n)

"""Digilent Nexys4 DDR, also sold as the Nexys A7-100T: an Artix-7, built with Vivado."""

from collections.abc import Sequence

from amaranth import Cat, Module, Value
from amaranth.build import Platform
from amaranth.lib import wiring
from amaranth_boards.nexys4ddr import Nexys4DDRPlatform

from tilewright.gateware import blocks, twenty48
from tilewright.gateware.boards import FpgaBoard
from tilewright.gateware.boards._wiring import (
    divide_to_pixel_clock,
    joined,
    multiplexed,
    numbered,
    steady_digits,
    wire_uart,
    wire_vga,
)
from tilewright.gateware.pinout import LEDS, SWITCHES


class Nexys4Ddr(FpgaBoard):
    programmer_options = ("--board", "nexys_a7_100")

    def platform(self) -> Platform:
        return Nexys4DDRPlatform()

    def _wire_controls(
        self, m: Module, platform: Platform, design: wiring.Component, buttons: Sequence[str]
    ) -> None:
        wire_uart(m, platform, design)
        for name, place in zip(buttons, ("up", "right", "down", "left", "center"), strict=True):
            button = platform.request(f"button_{place}", dir="-")
            m.d.comb += getattr(design, name).eq(self.read(m, button))
        m.d.comb += design.sw.eq(self.read(m, numbered(platform, "switch", range(SWITCHES))))
        self.drive(m, numbered(platform, "led", range(LEDS)), design.led)

    def _light(self, m: Module, platform: Platform, segments: Value, select: Value) -> None:
        """The platform makes these active high."""
        display = platform.request("display_7seg", dir="-")
        self.drive(m, joined(getattr(display, name) for name in (*"abcdefg", "dp")), segments)
        self.drive(m, platform.request("display_7seg_an", dir="-"), select)

    def wire(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        self._wire_controls(m, platform, design, twenty48.ports.BUTTONS)
        # The four digits on the left stay dark.
        self._light(m, platform, ~design.seg_n, ~design.an_n)

    def make_pixel_clock(self, m: Module, platform: Platform) -> int:
        return divide_to_pixel_clock(m, platform, "BUFG")

    def wire_blocks(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        self._wire_controls(m, platform, design, blocks.ports.BUTTONS)
        wire_vga(m, platform, design)
        display = multiplexed(m, Cat(steady_digits(design)))
        self._light(m, platform, display.segments, display.select)

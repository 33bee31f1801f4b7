"""Altera DE2: a Cyclone II, built with Quartus II 13.0 SP1."""

from typing import Any

from amaranth import Cat, ClockSignal, Elaboratable, Module, Value
from amaranth.build import Attrs, Clock, Pins, PinsN, Platform, Resource
from amaranth.build.run import BuildPlan
from amaranth.lib import io, wiring
from amaranth.vendor import AlteraPlatform
from amaranth_boards.resources import UARTResource, VGAResource

from tilewright.gateware.boards import FpgaBoard
from tilewright.gateware.boards._wiring import (
    divide_to_pixel_clock,
    latched_digits,
    steady_digits,
    wire_uart,
    wire_vga,
)
from tilewright.gateware.lib.seven_segment import SEGMENTS

_LEVELS = Attrs(IO_STANDARD="3.3-V LVTTL")
_DIGIT_PINS = (
    "AF10 AB12 AC12 AD11 AE11 V14 V13",
    "V20 V21 W21 Y22 AA24 AA23 AB24",
    "AB23 V22 AC25 AC26 AB26 AB25 Y24",
    "Y23 AA25 AA26 Y26 Y25 U22 W24",
    "U9 U1 U2 T4 R7 R6 T3",
    "T2 P6 P7 T9 R5 R4 R3",
    "R2 P4 P3 M2 M3 M5 M4",
    "L3 L2 L9 L6 L7 P9 N9",
)
_SRAM_DATA_PINS = "AD8 AE6 AF6 AA9 AA10 AB10 AA11 Y11 AE7 AF7 AE8 AF8 W11 W12 AC9 AC10"
_SRAM_PINS = {
    "sram_addr": "AE4 AF4 AC5 AC6 AD4 AD5 AE5 AF5 AD6 AD7 V10 V9 AC7 W8 W10 Y10 AB8 AC8",
    "sram_ce_n": "AC11",
    "sram_oe_n": "AD10",
    "sram_we_n": "AE10",
    "sram_ub_n": "AF9",
    "sram_lb_n": "AE9",
}
_SETTINGS = (
    'set_global_assignment -name FAMILY "Cyclone II"',
    # By default they would be driven low, against the board's other chips.
    'set_global_assignment -name RESERVE_ALL_UNUSED_PINS "AS INPUT TRI-STATED"',
)


class De2Platform(AlteraPlatform):
    device, package, speed, suffix = "EP2C35", "F672", "C6", ""
    default_clk = "clk"
    connectors = ()
    resources = (
        Resource("clk", 0, Pins("N2", dir="i"), Clock(50e6), _LEVELS),
        UARTResource(0, rx="C25", tx="B25", attrs=_LEVELS),
        Resource("key", 0, PinsN("G26 N23 P23 W26", dir="i"), _LEVELS),
        Resource("sw", 0, Pins("N25 N26 P25 AE14 AF14 AD13 AC13 C13", dir="i"), _LEVELS),
        Resource("sw17", 0, Pins("V2", dir="i"), _LEVELS),
        Resource("ledr", 0, Pins("AE23 AF23 AB21 AC22 AD22 AD23 AD21 AC21", dir="o"), _LEVELS),
        *(Resource("hex", n, PinsN(pins, dir="o"), _LEVELS) for n, pins in enumerate(_DIGIT_PINS)),
        VGAResource(
            0,
            r="C8 F10 G10 D9 C9 A8 H11 H12 F11 E10",
            g="B9 A9 C10 D10 B10 A10 G11 D11 E12 D12",
            b="J13 J14 F12 G12 J10 J11 C11 B11 C12 B12",
            hs="A7",
            vs="D8",
            attrs=_LEVELS,
        ),
        # The DAC's clock, and its blank and sync inputs, which are active low.
        Resource("dac", 0, Pins("B8 D6 B7", dir="o"), _LEVELS),
        Resource("sram_dq", 0, Pins(_SRAM_DATA_PINS, dir="io"), _LEVELS),
        *(Resource(name, 0, Pins(pins, dir="o"), _LEVELS) for name, pins in _SRAM_PINS.items()),
    )

    def _as_plain_logic(self, primitive: Elaboratable) -> Elaboratable:
        """Amaranth would use megafunctions here that may be too new for a Cyclone II."""
        return primitive.elaborate(None)

    get_io_buffer = get_ff_sync = get_async_ff_sync = _as_plain_logic

    def toolchain_prepare(self, design: object, name: str, **overrides: Any) -> BuildPlan:
        settings = "\n".join(_SETTINGS)
        plan = super().toolchain_prepare(design, name, add_settings=settings, **overrides)
        plan.add_file(f"{name}.qpf", f'PROJECT_REVISION = "{name}"')
        return plan


class De2(FpgaBoard):
    bitstream_suffix = ".rbf"
    programmer_options = ("--cable", "usb-blaster")
    has_sram = True

    def platform(self) -> Platform:
        return De2Platform()

    def _wire_panel(
        self, m: Module, platform: Platform, design: wiring.Component, patterns: Value
    ) -> None:
        wire_uart(m, platform, design)
        # KEY3 is on the left.
        keys = Cat(design.btn_right, design.btn_down, design.btn_up, design.btn_left)
        for name, port in (("key", keys), ("sw", design.sw)):
            m.d.comb += port.eq(self.read(m, platform.request(name, dir="-")))
        self.drive(m, platform.request("ledr", dir="-"), design.led)
        for digit in range(len(_DIGIT_PINS)):
            pattern = patterns.word_select(digit, SEGMENTS)
            self.drive(m, platform.request("hex", digit, dir="-"), pattern)

    def wire(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        self._wire_panel(m, platform, design, Cat(latched_digits(m, design)))
        m.d.comb += design.btn_reset.eq(self.read(m, platform.request("sw17", dir="-")))

    def make_pixel_clock(self, m: Module, platform: Platform) -> int:
        return divide_to_pixel_clock(m, platform)

    def wire_blocks(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        self._wire_panel(m, platform, design, Cat(steady_digits(design)))
        wire_vga(m, platform, design)
        # The DAC samples in the middle of each pixel.
        self.drive(m, platform.request("dac", dir="-"), Cat(~ClockSignal(), design.vga_blank_n, 0))
        for name in _SRAM_PINS:
            self.drive(m, platform.request(name, dir="-"), getattr(design, name))
        m.submodules.sram_dq = bus = io.Buffer("io", platform.request("sram_dq", dir="-"))
        m.d.comb += [
            bus.o.eq(design.sram_dq_o),
            bus.oe.eq(design.sram_dq_oe),
            design.sram_dq_i.eq(bus.i),
        ]

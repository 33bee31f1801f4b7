"""Altera DE2: a Cyclone II, built with Quartus II 13.0 SP1."""

from typing import Any

from amaranth import Cat, Elaboratable, Module
from amaranth.build import Attrs, Clock, Pins, PinsN, Platform, Resource
from amaranth.build.run import BuildPlan
from amaranth.lib import wiring
from amaranth.vendor import AlteraPlatform
from amaranth_boards.resources import UARTResource

from tilewright.gateware.boards import FpgaBoard
from tilewright.gateware.boards._wiring import latched_digits, wire_uart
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

    def platform(self) -> Platform:
        return De2Platform()

    def wire(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        wire_uart(m, platform, design)
        # KEY3 is on the left.
        keys = Cat(design.btn_right, design.btn_down, design.btn_up, design.btn_left)
        for name, port in (("key", keys), ("sw", design.sw), ("sw17", design.btn_reset)):
            m.d.comb += port.eq(self.read(m, platform.request(name, dir="-")))
        self.drive(m, platform.request("ledr", dir="-"), design.led)
        patterns = Cat(latched_digits(m, design))
        for digit in range(len(_DIGIT_PINS)):
            pattern = patterns.word_select(digit, SEGMENTS)
            self.drive(m, platform.request("hex", digit, dir="-"), pattern)

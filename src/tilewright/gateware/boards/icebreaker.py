"""1BitSquared iCEBreaker: an iCE40UP5K, built with Yosys and nextpnr.

It needs its break-off buttons and LEDs. A two-digit 7-segment Pmod may go on PMOD1A.
"""

from amaranth import Cat, Module, Signal, Value
from amaranth.build import Attrs, Pins, PinsN, Platform, Resource, Subsignal
from amaranth.lib import wiring
from amaranth_boards.icebreaker import ICEBreakerPlatform

from tilewright.gateware.boards import FpgaBoard
from tilewright.gateware.boards._wiring import latched_digits, numbered, wire_uart
from tilewright.gateware.lib.seven_segment import SEGMENTS, SevenSegmentDriver, segments_of
from tilewright.gateware.twenty48.top import WORDS

_DISPLAY = Resource(
    "display",
    0,
    Subsignal("segments", PinsN("1 2 3 4 7 8 9", dir="o", conn=("pmod", 0))),
    Subsignal("is_right", Pins("10", dir="o", conn=("pmod", 0))),
    Attrs(IO_STANDARD="SB_LVCMOS"),
)
# A tile of three or four digits shows as its power of two, in hexadecimal.
_SHORT_FORMS = {str(1 << power): f"P{power:X}" for power in range(7, 11)} | {
    word: word[:2] for word in WORDS.values()
}


def in_two_digits(m: Module, patterns: Value) -> Value:
    short = Signal(2 * SEGMENTS)
    m.d.sync += short.eq(segments_of("--"))
    with m.If(patterns[len(short) :] == 0):
        m.d.sync += short.eq(patterns)
    for text, short_form in _SHORT_FORMS.items():
        with m.If(patterns == segments_of(text)):
            m.d.sync += short.eq(segments_of(short_form))
    return short


class Icebreaker(FpgaBoard):
    bitstream_suffix = ".bin"
    programmer_options = ("--board", "ice40_generic")

    def platform(self) -> Platform:
        platform = ICEBreakerPlatform()
        platform.add_resources([*platform.break_off_pmod, _DISPLAY])
        return platform

    def wire(self, m: Module, platform: Platform, design: wiring.Component) -> None:
        wire_uart(m, platform, design)
        moves = Cat(design.btn_up, design.btn_left, design.btn_down, design.btn_right)
        m.d.comb += [
            moves.eq(self.read(m, numbered(platform, "button", range(4)))),
            design.btn_reset.eq(design.btn_left & design.btn_right),
        ]
        # Three green LEDs for the settings, then a green one for won and the red one for lost.
        self.drive(m, numbered(platform, "led", (3, 4, 6, 5, 2)), design.led)

        clock_hz = round(platform.default_clk_frequency)
        m.submodules.display = display = SevenSegmentDriver(clock_hz=clock_hz, digits=2)
        m.d.comb += display.patterns.eq(in_two_digits(m, Cat(latched_digits(m, design))))
        # One of the Pmod's digits is always on, so it is the segments that go dark between them.
        pmod = platform.request("display", dir="-")
        self.drive(m, pmod.segments, display.segments & display.select.any().replicate(SEGMENTS))
        self.drive(m, pmod.is_right, display.select[0])

"""Each board's wiring, from the names of the FPGA's pins to the design's ports."""

import pytest
from amaranth import Module, Signal
from amaranth.lib import io

from tests.gateware.streams import simulate
from tilewright.gateware.flow.catalogue import board_names, find_board
from tilewright.gateware.lib import segments_of
from tilewright.gateware.twenty48.ports import BUTTONS, PORTS

# The pins of up, right, down, left and reset, of rx and tx, and of the lab switch and its LED.
# A ~ marks a pin that is active low.
PINS = {
    "nexys3": ("A8 D9 C9 C4 B8", "N17 N18", "V9 U15"),
    "nexys4ddr": ("M18 M17 P18 P17 N17", "C4 D4", "M13 J13"),
    "de2": ("~P23 ~G26 ~N23 ~W26 V2", "C25 B25", "P25 AB21"),
    "icebreaker": ("~10 18 19 20", "6 9", ""),
}


class Bench:
    """Stands in for a platform, and gives out ports that can be simulated."""

    def __init__(self, name):
        board = find_board(name)
        self._platform, self.pins = board.platform(), {}
        self.default_clk_frequency = 4000
        self.m, self.design = Module(), PORTS.create()
        self.m.d.sync += Signal().eq(1)
        board.wire(self.m, self, self.design)

    def request(self, *names, **options):
        return self._simulated(self._platform.request(*names, **options))

    def _simulated(self, real):
        if not isinstance(real, io.SingleEndedPort):
            vars(real).update({name: self._simulated(part) for name, part in vars(real).items()})
            return real
        port = io.SimulationPort(real.direction, len(real), invert=real.invert)
        levels = port.i if real.direction is io.Direction.Input else port.o
        self.pins |= {pin.name: level for pin, level in zip(real.io.metadata, levels, strict=True)}
        return port

    def byte_on(self, context, names):
        return sum(context.get(self.pins[name]) << at for at, name in enumerate(names.split()))

    async def show(self, context, text):
        for digit in range(4):
            context.set(self.design.seg_n, ~segments_of(text) >> 8 * digit)
            context.set(self.design.an_n, ~(1 << digit))
            await context.tick()


def test_every_board_is_covered():
    assert sorted(PINS) == board_names()


@pytest.mark.parametrize("name", PINS)
def test_buttons_the_serial_line_and_a_switch(name):
    bench = Bench(name)
    buttons, (rx, tx), lab = (names.split() for names in PINS[name])

    async def check(context):
        for pressed, button in enumerate(BUTTONS[: len(buttons)]):
            for at, pin in enumerate(buttons):
                context.set(bench.pins[pin.lstrip("~")], (at == pressed) ^ pin.startswith("~"))
            assert [each for each in BUTTONS if context.get(getattr(bench.design, each))] == [
                button
            ]
        for level in (0, 1):
            context.set(bench.pins[rx], level)
            context.set(bench.design.tx, 1 - level)
            assert (context.get(bench.design.rx), context.get(bench.pins[tx])) == (level, 1 - level)
        if lab:
            context.set(bench.pins[lab[0]], 1)
            context.set(bench.design.led, 0b100)
            assert (context.get(bench.design.sw), context.get(bench.pins[lab[1]])) == (0b100, 1)

    simulate(bench.m, check)


@pytest.mark.parametrize(
    ("name", "segments", "anodes"),
    [
        ("nexys3", "T17 T18 U17 U18 M14 N14 L14", "N16 N15 P18 P17"),
        ("nexys4ddr", "T10 R10 K16 K13 P15 T11 L18", "J17 J18 T9 J14 P14 T14 K2 U13"),
    ],
)
def test_a_multiplexed_display_is_active_low(name, segments, anodes):
    bench = Bench(name)

    async def check(context):
        await bench.show(context, "7   ")
        assert bench.byte_on(context, segments) == 0b1111000
        assert bench.byte_on(context, anodes) == 2 ** len(anodes.split()) - 1 - 0b1000

    simulate(bench.m, check)


def test_the_de2s_digits_hold_steady():
    bench = Bench("de2")

    async def check(context):
        await bench.show(context, "1024")
        assert bench.byte_on(context, "AF10 AB12 AC12 AD11 AE11 V14 V13") == 0b0011001
        assert bench.byte_on(context, "Y23 AA25 AA26 Y26 Y25 U22 W24") == 0b1111001
        assert bench.byte_on(context, "U9 U1 U2 T4 R7 R6 T3") == 0b1111111

    simulate(bench.m, check)


@pytest.mark.parametrize(
    ("text", "short"), [("64", "64"), ("128", "P7"), ("1024", "PA"), ("LoSt", "Lo"), ("999", "--")]
)
def test_the_icebreakers_two_digits_never_show_a_wrong_number(text, short):
    bench, seen = Bench("icebreaker"), set()

    async def check(context):
        await bench.show(context, text)
        await context.tick().repeat(16)
        for _ in range(16):
            await context.tick()
            seen.add(
                (bench.byte_on(context, "44"), bench.byte_on(context, "4 2 47 45 3 48 46") ^ 127)
            )

    simulate(bench.m, check)
    assert seen == {(0, 0), (0, segments_of(short[0])), (1, segments_of(short[1]))}

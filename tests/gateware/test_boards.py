"""Each board's wiring, from the names of the FPGA's pins to the design's ports."""

from pathlib import Path

import pytest
from amaranth import Cat, Const, Module, Signal
from amaranth.lib import io

from tests.gateware.streams import simulate
from tilewright.gateware import blocks
from tilewright.gateware.boards._wiring import in_fewer_digits
from tilewright.gateware.flow.catalogue import find_board, shipped_board_names
from tilewright.gateware.lib import segments_of
from tilewright.gateware.twenty48.ports import BUTTONS, PORTS

# The pins of up, right, down, left and reset, of rx and tx, and of the lab switch and its LED.
# A ~ marks a pin that is active low.
PINS = {
    "nexys3": ("A8 D9 C9 C4 B8", "N17 N18", "V9 U15"),
    "nexys4ddr": ("M18 M17 P18 P17 N17", "C4 D4", "M13 J13"),
    "nexys-a7-50t": ("M18 M17 P18 P17 N17", "C4 D4", "M13 J13"),
    "nexys4": ("F15 R10 V10 T16 E16", "C4 D4", "R7 R8"),
    "basys3": ("T18 T17 U17 W19 U18", "B18 A18", "W16 U19"),
    "de2-115": ("~N21 ~M23 ~M21 ~R24 Y23", "G12 G9", "AC27 E19"),
    "de10-lite": ("", "V10 W10", "D12 A10"),
    "de2": ("~P23 ~G26 ~N23 ~W26 V2", "C25 B25", "P25 AB21"),
    "de0": ("", "U22 U21", "H6 J3"),
    "icebreaker": ("~10 18 19 20", "6 9", ""),
}


class Bench:
    """Stands in for a platform, and gives out ports that can be simulated."""

    def __init__(self, name, is_blocks=False):
        _, board = find_board(str(name))
        self._platform, self.pins = board.platform(), {}
        self.default_clk_frequency = 4000
        self.m, self.design = Module(), (blocks.PORTS if is_blocks else PORTS).create()
        self.m.d.sync += Signal().eq(1)
        (board.wire_blocks if is_blocks else board.wire)(self.m, self, self.design)

    def request(self, *names, **options):
        return self._simulated(self._platform.request(*names, **options))

    def _simulated(self, real):
        if not isinstance(real, io.SingleEndedPort):
            vars(real).update({name: self._simulated(part) for name, part in vars(real).items()})
            return real
        port = io.SimulationPort(real.direction, len(real), invert=real.invert)
        if real.direction is io.Direction.Bidir:
            self.bus = port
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
    # These have no serial line, and are built with the other projects.
    assert sorted([*PINS, "basys2", "de1-soc"]) == shipped_board_names()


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
        ("basys3", "W7 W6 U8 V8 U5 V5 U7", "U2 U4 V4 W4"),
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


# The pins of rotate and left; of red's, green's and blue's top bits; and of the two syncs.
@pytest.mark.parametrize(
    ("name", "buttons", "video"),
    [
        ("nexys3", "A8 C4", "N7 V6 T7 N6 P7"),
        ("nexys4ddr", "M18 P17", "A4 A6 D8 B11 B12"),
        ("basys3", "T18 W19", "N19 D17 J18 P19 R19"),
        ("de2-115", "~N21 ~R24", "H10 C9 D12 G13 C13"),
        ("de2", "~P23 ~W26", "E10 D12 B12 A7 D8"),
        ("icebreaker", "~10 20", "45 31 44 42 36"),
    ],
)
def test_the_buttons_and_the_video_of_blocks(name, buttons, video):
    bench = Bench(name, is_blocks=True)
    design = bench.design
    ports = design.vga_r[3], design.vga_g[3], design.vga_b[3], design.vga_hs_n, design.vga_vs_n

    async def check(context):
        for pin, port in zip(buttons.split(), (design.btn_up, design.btn_left), strict=True):
            for is_pressed in (1, 0):
                context.set(bench.pins[pin.lstrip("~")], is_pressed ^ pin.startswith("~"))
                assert context.get(port) == is_pressed
        for at in range(len(ports)):
            context.set(Cat(ports), 1 << at)
            assert bench.byte_on(context, video) == 1 << at

    simulate(bench.m, check)


@pytest.mark.parametrize("is_blocks", [False, True])
def test_a_switch_makes_four_buttons_of_the_de10_lites_two(is_blocks):
    bench = Bench("de10-lite", is_blocks)

    async def check(context):
        seen = []
        for sw8, key0, key1 in ((0, 1, 1), (0, 0, 1), (0, 1, 0), (1, 0, 1), (1, 1, 0), (1, 1, 1)):
            for pin, level in (("B14", sw8), ("B8", key0), ("A7", key1)):
                context.set(bench.pins[pin], level)
            seen += [each for each in BUTTONS[:4] if context.get(getattr(bench.design, each))]
        assert seen == ["btn_right", "btn_left", "btn_up", "btn_down"]
        if not is_blocks:
            context.set(bench.pins["F15"], 1)
            assert context.get(bench.design.btn_reset)

    simulate(bench.m, check)


def test_a_users_board_keeps_its_polarities_and_shows_no_half_of_a_number():
    bench = Bench(Path(__file__).parents[1] / "samples/board-v1.toml")

    async def check(context):
        await bench.show(context, "1024")
        context.set(bench.design.led, 0b01)
        assert bench.byte_on(context, "P40 P41") == 0b10
        assert bench.byte_on(context, "P60 P61") == 0b11
        context.set(bench.pins["P30"], 1)
        assert context.get(bench.design.sw) == 0b110

    simulate(bench.m, check)


def test_the_de2s_dac_is_blanked_with_the_picture():
    bench = Bench("de2", is_blocks=True)

    async def check(context):
        for level in (0, 1):
            context.set(bench.design.vga_blank_n, level)
            assert bench.byte_on(context, "D6 B7") == level

    simulate(bench.m, check)


def test_the_de2s_sram_and_score():
    bench = Bench("de2", is_blocks=True)
    design = bench.design

    async def check(context):
        context.set(design.sram_addr, 1 << 17)
        context.set(design.sram_we_n, 0)
        assert bench.byte_on(context, "AE4 AC8 AE10 AD10") == 0b1010
        context.set(bench.bus.i, 0x1234)
        assert (context.get(design.sram_dq_i), context.get(bench.bus.oe)) == (0x1234, 0)
        context.set(design.sram_dq_oe, 1)
        context.set(design.sram_dq_o, 1)
        assert (bench.byte_on(context, "AD8 AC10"), context.get(bench.bus.oe)) == (1, 0xFFFF)
        context.set(design.hex_n, 0b1111001 << 49)
        assert bench.byte_on(context, "L3 L2 L9 L6 L7 P9 N9") == 0b1111001

    simulate(bench.m, check)


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("9900", "9900"),
        ("12300", "12E3"),
        ("98765400", "98E6"),
        ("-" * 8, "----"),
        ("999900", "999900"),
        ("1234500", "1234E3"),
        ("98765400", "9876E4"),
        ("-" * 8, "------"),
    ],
)
def test_fewer_digits_never_show_a_wrong_score(text, short):
    m = Module()
    digits = [Const(segments_of(text) >> 8 * at & 255, 8) for at in range(8)]
    shown = in_fewer_digits(m, digits, len(short))

    async def check(context):
        await context.tick()
        assert context.get(shown) == segments_of(short)

    simulate(m, check)

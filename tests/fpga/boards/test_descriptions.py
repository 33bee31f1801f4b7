import re
import shutil
from pathlib import Path

import pytest
from amaranth_boards.de0 import DE0Platform
from amaranth_boards.de10_lite import DE10LitePlatform
from amaranth_boards.nexys4ddr import Nexys4DDRPlatform

from tilewright.core.errors import InputError
from tilewright.fpga.boards.catalogue import board_names, choose_board, load_board
from tilewright.fpga.boards.pin_files import Assignment
from tilewright.fpga.boards.pin_uses import uses_of_pins
from tilewright.fpga.pinout import Signal

SAMPLE = Path(__file__).parents[2] / "samples/board-v1.toml"
VGA = {
    f"vga_{name}": [("vga", 0, short)]
    for name, short in {"red": "r", "green": "g", "blue": "b", "hsync": "hs", "vsync": "vs"}.items()
}
UART = {"uart_rx": [("uart", 0, "rx")], "uart_tx": [("uart", 0, "tx")]}


def numbered(name, count):
    return [(name, number, None) for number in range(count)]


def digit(number):
    return [("display_7seg", number, segment) for segment in (*"abcdefg", "dp")]


def levels_in(platform, resources):
    """Each pin, and whether it is active low."""
    for name, number, part in resources:
        resource = platform.lookup(name, number)
        (pins,) = next(io for io in resource.ios if io.name == part).ios if part else resource.ios
        yield from ((pin, pins.invert) for pin in pins.names)


@pytest.mark.parametrize(
    ("name", "platform", "signals"),
    [
        (
            "nexys4ddr",
            Nexys4DDRPlatform,
            {
                "buttons": [
                    (f"button_{place}", 0, None)
                    for place in ("up", "right", "down", "left", "center", "reset")
                ],
                "switches": numbered("switch", 16),
                "leds": numbered("led", 16),
                "segments": digit(0),
                "anodes": numbered("display_7seg_an", 1),
                "ps2_clock": [("ps2", 0, "clk")],
                "ps2_data": [("ps2", 0, "dat")],
                "speaker": [("audio", 0, "pwm")],
            },
        ),
        (
            "de0",
            DE0Platform,
            {
                "buttons": numbered("button", 3),
                "switches": numbered("switch", 10),
                "leds": numbered("led", 10),
                **{f"digit{number}": digit(number) for number in range(4)},
                "ps2_clock": [("ps2", 0, "clk")],
                "ps2_data": [("ps2", 0, "dat")],
            },
        ),
        (
            "de10-lite",
            DE10LitePlatform,
            {
                "buttons": numbered("button", 2),
                "switches": numbered("switch", 10),
                "leds": numbered("led", 10),
                **{f"digit{number}": digit(number) for number in range(6)},
            },
        ),
    ],
)
def test_every_pin_and_polarity_agrees_with_amaranth_boards(name, platform, signals):
    board, platform = load_board(name), platform()
    ours = {
        key: [(pin, bool(each.active_low_mask >> at & 1)) for at, pin in enumerate(each.pins)]
        for key, each in board.signals.items()
    }
    theirs = {key: list(levels_in(platform, each)) for key, each in (signals | VGA | UART).items()}
    assert ours == theirs
    ((clock, _),) = levels_in(platform, numbered(platform.default_clk, 1))
    assert next(iter(board.oscillators.items())) == (clock, platform.default_clk_frequency)
    assert board.device.startswith(platform.device + platform.package)


def test_the_first_version_of_the_format_reads():
    board = load_board(str(SAMPLE))
    assert (board.name, board.title) == ("board-v1", "Lab board, rev. B")
    assert (board.device, board.aliases) == ("xc6slx9tqg144-2", ("lab-b",))
    assert list(board.oscillators.items()) == [("P56", 50_000_000), ("P55", 12_000_000)]
    assert board.signals["leds"] == Signal(("P40", "P41"), True, ("LED0", "LED1"))
    assert board.signals["buttons"].active_low_mask == 0b100
    assert board.button_places == ("left", "right", "reset")
    assert [board.fpga.io_standards[pin] for pin in ("P20", "P21")] == ["LVCMOS25", "LVTTL"]
    assert board.other_parts == {"buzzer": ("P99",)}


def test_a_description_as_windows_saves_it(tmp_path):
    text = "# Jos\xe9's\r\n" + SAMPLE.read_text().replace("\n", "\r\n").replace("P40", "pin_p40")
    (path := tmp_path / "Board-v1.TOML").write_bytes(text.encode("utf-8-sig"))
    assert load_board(str(path)) == load_board(str(SAMPLE))


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Nexys A7", "nexys4ddr"), ("Basys-3", "basys3"), (" DE2_115", "de2-115"), ("de2", "de2")],
)
def test_names_as_people_spell_them(typed, name):
    assert load_board(typed).name == name


def test_a_board_in_the_users_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TILEWRIGHT_HOME", str(tmp_path))
    (tmp_path / "boards").mkdir()
    shutil.copy(SAMPLE, tmp_path / "boards/Mine.toml")
    assert "mine" in board_names()
    assert load_board("lab-b").name == choose_board("xc6slx9-2-tqg144", []).name == "mine"
    with pytest.raises(InputError, match=r"basys3, .* mine, .* not 'yours'"):
        load_board("yours")


def test_a_board_based_on_another():
    small, large = load_board("nexys-a7-50t"), load_board("nexys4ddr")
    assert (small.device, small.signals, small.aliases) == ("xc7a50tcsg324-1", large.signals, ())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[fpga]", "[fpga", "not valid TOML: .* line 6"),
        ("tilewright-board", "cargo", "must start with format"),
        ("version = 1", "version = 2", "needs a newer Tilewright"),
        ("version = 1", "", "'version' is missing"),
        ("aliases", "alias", "no field 'alias'"),
        ("aliases", "based_on", "based_on must be basys2, "),
        ('chip = "xc6slx9"', "", "'chip' is missing"),
        ('"xilinx"', '"lattice"', "vendor must be xilinx or altera"),
        ('"LVTTL"', '"LVTTL; exit"', "io_standard must be a short, plain text"),
        ("50_000_000", '"50 MHz"', "rate in Hz on P56 must be a whole number"),
        ("vga_red", "vga_r", "no signal 'vga_r'"),
        ('vga_red = "P1"', "", "needs vga_red too"),
        ('"P4"', '"P4 P6"', "pins of vga_hsync must be 1, not 2"),
        ('"P4"', '"P56"', "pin P56 is used twice"),
        ('"P4"', '"four"', "such as V10, not 'four'"),
        ('"P4"', "4", "vga_hsync must be"),
        ('"P4"', '{ pins = "P4", active_low = true }', "no field 'active_low'"),
        ("L R RST", "L R", "a word for each of 3 pins, not 2"),
        ("left right", "left left", "two buttons have the place left"),
        ("left right", "left top", "must be up, .* not 'top'"),
        ('active_low = "P22"', 'active_low = "yes"', "true, false or some of its pins"),
        ("[other_parts]", "#" * 2**20, "larger than the limit of 1 MB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_description_is_refused_with_its_cause(tmp_path, old, new, cause):
    (path := tmp_path / "bad.toml").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}.*{cause}"):
        load_board(str(path))


def on(pins):
    return [Assignment(f"port{at}", None, pin, "pins:1") for at, pin in enumerate(pins)]


@pytest.mark.parametrize(
    ("device", "pins", "name"),
    [
        ("xc6slx16-3-csg324", "", "nexys3"),
        ("XC7A35TICPG236-1L", "", "basys3"),
        ("10M50DAF484C6GES", "", "de10-lite"),
        ("xc7a50tcsg324-1", "E3 J15", "nexys-a7-50t"),
        ("xc7a100tcsg324-1", "E3 J15 H17", "nexys4ddr"),
        ("xc7a100tcsg324-1", "E3 U9 T8", "nexys4"),
        (None, "E3 J15 H17", "nexys4ddr"),
        (None, "N25 N26 AE23", "de2"),
        (None, "W5 J1 L2 J2 G2", "basys3"),
        ("EP4CE6E22C8", "Y2 AB28 G19", "de2-115"),
    ],
)
def test_the_board_is_chosen_by_its_device_or_its_pins(device, pins, name):
    assert choose_board(device, on(pins.split())).name == name


@pytest.mark.parametrize(
    "name",
    ["basys2", "basys3", "de0", "de1-soc", "de10-lite", "de2", "de2-115", "nexys3", "nexys4"],
)
def test_a_master_file_fits_only_its_own_board(name):
    board = load_board(name)
    pins = [*uses_of_pins(board), *(pin for each in board.other_parts.values() for pin in each)]
    assert choose_board(None, on(pins)) == board


@pytest.mark.parametrize(
    ("device", "pins"),
    [
        ("xc7a100tcsg324-1", "E3"),
        ("xc7a35ticsg324-1L", ""),
        # Another board may have the same chip.
        ("EP3C16F484C6", "G21 T2 T21 T22"),
        (None, "Z1 Z2 Z3"),
        (None, ""),
    ],
)
def test_no_board_is_chosen_where_none_is_clearly_meant(device, pins):
    assert choose_board(device, on(pins.split())) is None

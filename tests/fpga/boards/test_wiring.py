import pytest

from tilewright.fpga.boards.catalogue import load_board
from tilewright.fpga.boards.pin_files import Assignment
from tilewright.fpga.boards.wiring import wire
from tilewright.fpga.pinout import Port, PortBit

IN, OUT = Port("input", (0,)), Port("output", (0,))


def wired(ports, lines, board="basys3", minds_case=False):
    """A line is a port, maybe an index, and a pin."""
    assignments = []
    for number, line in enumerate(filter(None, lines.split(",")), 1):
        port, *index, pin = line.split()
        index = int(index[0]) if index else None
        assignments.append(Assignment(port, index, pin, f"pins:{number}", minds_case))
    return wire(load_board(board), ports, assignments)


def test_bits_are_counted_from_the_lowest_whatever_the_declared_range():
    ports = {"up": Port("output", (2, 1)), "down": Port("input", (4, 5)), "clk": IN, "one": IN}
    wiring = wired(ports, "up 1 U16, up 2 E19, DOWN 4 V17, down 5 V16, clk W5, one 0 U18")
    assert wiring.warnings == ()
    assert wiring.pins == {
        **{"U16": ("up", 1), "E19": ("up", 0), "V17": ("down", 0), "V16": ("down", 1)},
        **{"W5": ("clk", 0), "U18": ("one", 0)},
    }


def test_a_later_line_overrides_and_an_exact_name_goes_first():
    wiring = wired({"a": IN, "A": IN, "b": IN}, "a V17, A V16, B W16, b W17")
    assert wiring == ({"V17": ("a", 0), "V16": ("A", 0), "W17": ("b", 0)}, (), {})


def test_the_rest_of_a_master_file_is_silent():
    lines = "sw 0 V17, sw 1 V16, sw 2 W16, btnC U18, JA 0 J1, led 0 U16, mine U16"
    assert wired({"sw": Port("input", (0, 1)), "mine": OUT}, lines).warnings == ()


@pytest.mark.parametrize(
    ("ports", "lines", "warning", "pins"),
    [
        (
            {"led": Port("output", tuple(range(8)))},
            "led 0 U16, led 4 W18",
            "output led[7:5], led[3:1] has no pin, so it goes nowhere: add it to the pin file, "
            "or uncomment its line",
            "U16 W18",
        ),
        (
            {"h_sync": OUT},
            "btnC U18, Hsync P19",
            "output h_sync has no pin, so it goes nowhere: pins:2 has Hsync, which is not a port",
            "",
        ),
        (
            {"btnc": IN},
            "btnC U18",
            "input btnc has no pin, so it reads 0: pins:1 has btnC, which is not a port, and "
            "Vivado minds the case",
            "",
        ),
        (
            {"sw": Port("input", (1, 2))},
            "sw 0 V17, sw 1 V16",
            "input sw[2] has no pin, so it reads 0: pins:1 has sw[0], but sw is declared [2:1]",
            "V16",
        ),
        (
            {"sw": Port("input", (0, 1))},
            "sw V17",
            "input sw has no pin, so it reads 0: pins:1 has sw with no index, but sw is declared "
            "[1:0]",
            "",
        ),
        (
            {"led": OUT},
            "led 0 U16, led 1 E19, led 2 U19",
            "pins:2 has led[2:1], but led is declared as one bit, so that is ignored",
            "U16",
        ),
        (
            {"done": OUT},
            "done U18",
            "pins:1: output done is not connected, since U18 is button BTNC, which needs an input",
            "",
        ),
        (
            {"sw": Port("input", (0, 1))},
            "sw 0 U16, sw 1 E19",
            "pins:1: input sw is not connected, since U16 is LED LD0, which needs an output, and "
            "so on for 1 more",
            "",
        ),
        (
            {"go": IN, "stop": IN},
            "go U18, stop U18",
            "pins:2: stop takes U18 from go (pins:1); a pin can have only one port",
            "U18",
        ),
        (
            {"sound": OUT, "pad": Port("input", (0, 1)), "cs": OUT},
            "sound J1, pad 0 L2, pad 1 J2, cs K19",
            "the virtual board has no Pmod or flash, so nothing is connected to sound, pad, cs",
            "",
        ),
        (
            {"clk": IN},
            "clk W55",
            "pins:1: the Digilent Basys3 has no part for clk on W55; check the pin, and the board",
            "",
        ),
    ],
)
def test_a_fault_gets_one_warning(ports, lines, warning, pins):
    wiring = wired(ports, lines, minds_case=True)
    assert (wiring.warnings, list(wiring.pins)) == ((warning,), pins.split())


def test_any_port_may_be_on_a_two_way_pin_and_an_inout_anywhere():
    ports = {"clock": IN, "data": OUT, "led": Port("inout", (0,))}
    wiring = wired(ports, "clock C17, data B17, led U16")
    assert (list(wiring.pins), wiring.warnings) == (["C17", "B17", "U16"], ())


def test_a_headers_pins_are_a_serial_line_only_for_ports_that_look_like_one():
    serial = wired({"rx": IN, "tx": OUT}, "rx V10, tx W10", "de10-lite")
    assert serial == ({"V10": PortBit("rx", 0), "W10": PortBit("tx", 0)}, (), {})
    header = wired({"GPIO": Port("inout", (0, 1))}, "GPIO 0 V10, GPIO 1 W10", "de10-lite")
    assert (header.pins, len(header.warnings)) == ({}, 1)
    assert "has no GPIO header" in header.warnings[0]

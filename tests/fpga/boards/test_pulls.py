import pytest

from tests.fpga.boards.test_pin_files import read
from tilewright.fpga.boards.catalogue import load_board
from tilewright.fpga.boards.pulls import pulled_levels, unused_level
from tilewright.fpga.pinout import Port

PORTS = {"key": Port("input", (1, 2, 3)), "sda": Port("inout", (0,))}
UP = "set_instance_assignment -name WEAK_PULL_UP_RESISTOR"


@pytest.mark.parametrize(
    ("suffix", "text", "levels"),
    [
        (".ucf", 'NET "SDA" LOC = T12 | PULLUP | IOSTANDARD = LVCMOS33;', "...1"),
        (".ucf", 'NET "key<*>" pullup; NET key(2) PULLDOWN;', "101."),
        (
            ".ucf",
            'NET "k?y<3>" PULLUP = TRUE; NET sda PULLUP = FALSE; # NET key<1> PULLUP;',
            "..1.",
        ),
        (".xdc", "set_property PULLUP true [get_ports key]", "111."),
        (".xdc", "set_property PULLUP true [get_ports KEY]", "...."),
        (".xdc", "set_property PULLUP TRUE [get_ports {{key[1]} {key[3]} s*}]", "1.11"),
        (".xdc", "set_property -dict {PACKAGE_PIN J1 PULLUP 1} [get_ports { key[2] }];", ".1.."),
        (".xdc", "set_property PULLTYPE PULLDOWN [get_ports {key[*]}]", "000."),
        (
            ".xdc",
            "set_property PULLTYPE PULLUP [get_ports *]\n"
            "set_property PULLUP false [get_ports sda]\n"
            "set_property PULLDOWN false [get_ports key]\n"
            "set_property PULLTYPE {} [get_ports key[1]]",
            ".11.",
        ),
        (".qsf", f"{UP} OFF -to KEY[2]\n{UP} ON -to key", "1.1."),
        (".qsf", f"{UP} OFF -to sda\n{UP} ON -to *", "111."),
        (".qsf", f"{UP} ON -to key[3..2] -entity top\n{UP} ON -to sda -disable", ".11."),
        (".tcl", f"{UP} ON -to key\\[1\\]", "1..."),
    ],
)
def test_pulls_as_people_write_them(tmp_path, suffix, text, levels):
    found = read(tmp_path, suffix, text)
    pulled = pulled_levels(found.pulls, PORTS)
    bits = [(name, bit) for name, port in PORTS.items() for bit in range(len(port.indices))]
    assert ("".join(str(pulled.get(bit, ".")) for bit in bits), found.warnings) == (levels, ())


@pytest.mark.parametrize(
    "text",
    [
        "set_property PULLUP true [get_ports $name]",
        "set_property PULLUP true [all_inputs]",
        "set_property PULLUP true [get_ports -filter {DIRECTION == IN}]",
        "foreach p {a b} { set_property PULLUP true [get_ports $p] }",
    ],
)
def test_a_pull_that_would_have_to_be_computed_is_named(tmp_path, text):
    found = read(tmp_path, ".xdc", text)
    assert (found.pulls, len(found.warnings)) == ((), 1)


@pytest.mark.parametrize(
    ("board", "text", "level"),
    [
        ("de2", "", 0),
        ("de2-115", "", 1),
        ("de10-lite", "", 1),
        ("basys3", "", 0),
        ("de2", 'set_global_assignment -name RESERVE_ALL_UNUSED_PINS "AS INPUT TRI-STATED"', None),
        (
            "de2",
            "set_global_assignment -name RESERVE_ALL_UNUSED_PINS "
            '"AS INPUT TRI-STATED WITH WEAK PULL-UP"',
            1,
        ),
        ("basys3", "set_property BITSTREAM.CONFIG.UNUSEDPIN Pullup [current_design]", 1),
    ],
)
def test_the_level_of_unused_pins(tmp_path, board, text, level):
    assert unused_level(load_board(board), read(tmp_path, ".tcl", text).unused_pins) == level

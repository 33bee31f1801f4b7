import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tilewright.core.errors import InputError
from tilewright.fpga.boards.pin_files import SUFFIXES, read_pin_file
from tilewright.fpga.boards.tcl import commands

FORMS = {
    ".ucf": [
        'NET "led<3>" LOC = "V15" | IOSTANDARD = "LVCMOS33"; # Sch name = LD3',
        "net led(3) loc=v15;",
        "NET led[3] IOSTANDARD=LVCMOS33|LOC=V15 ;",
        'NET "led<3>"\n\tLOC = V15\n | SLEW = FAST;',
        'NET "clk" PERIOD = 10 ns\nNET "led<3>" LOC = V15\nNET "led<3>" PULLUP',
        '/* NET "a" LOC = A1;\n*/ NET "led<3>" LOC = V15; // NET "b" LOC = B1;',
        'NET "led<3>" LOC = U16; NET "led<3>" LOC = V15; INST "pll" LOC = DCM_X0Y1;',
    ],
    ".xdc": [
        "set_property PACKAGE_PIN V15 [get_ports {led[3]}]",
        "\tset_property -dict { PACKAGE_PIN V15  IOSTANDARD LVCMOS33 } [get_ports { led[3] }]; #x",
        "set_property -dict {IOSTANDARD LVCMOS33 package_pin v15} [get_ports led[3]]",
        'set_property -dict "PACKAGE_PIN V15" [ get_ports "led[3]" ] # the user\'s "LED',
        "set_property -dict [list PACKAGE_PIN V15] [get_ports -quiet {{led[3]}}]",
        "set_property -dict {PACKAGE_PIN V15 \\\n IOSTANDARD LVCMOS33} \\\n [get_ports led\\[3\\]]",
        "set_property -dict {\n PACKAGE_PIN V15\n} [get_ports {led[3]}]",
        'set_property LOC V15 [get_ports "led\\[3]" ]; set_property LOC BUFG_X0 [get_cells b]',
        "#set_property LOC U16 [get_ports a]\nset_property PACKAGE_PIN V15 [get_ports led[3]]",
    ],
    ".qsf": [
        "set_location_assignment PIN_V15 -to led[3]",
        'set_location_assignment -to "led[3]" pin_v15 -comment "a; b"',
        "set_location_assignment V15 -to {led[3]} ;# LEDR3",
        "set_location_assignment PIN_A1 -to led[3]\nset_location_assignment PIN_V15 -to led[3]",
        "set_location_assignment PIN_V15 -to led[3]\nset_location_assignment PIN_A1 -to a -disable",
        "set_location_assignment PIN_V15 -to led[3]\nset_location_assignment PLL_1 -to pll|inst",
    ],
    ".tcl": [
        "package require ::quartus::project\nif {$make_assignments} {\n"
        "\tset_location_assignment PIN_V15 -to led\\[3\\]\n\texport_assignments\n}",
    ],
}


def read(folder, suffix, text, encoding="utf-8"):
    (path := folder / f"my pins{suffix}").write_bytes(text.encode(encoding))
    return read_pin_file(path)


@pytest.mark.parametrize(
    ("suffix", "text"), [(suffix, text) for suffix, texts in FORMS.items() for text in texts]
)
def test_one_assignment_as_people_write_it(tmp_path, suffix, text):
    for line_end, encoding in (("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "gbk")):
        saved = f"# \u5f15\u811a\n{text}".replace("\n", line_end)
        found = read(tmp_path, suffix.upper(), saved, encoding)
        assert [each[:3] for each in found.assignments] == [("led", 3, "V15")]
        assert (found.warnings, found.assignments[0].minds_case) == ((), suffix == ".xdc")


def test_places_and_devices(tmp_path):
    found = read(
        tmp_path,
        ".qsf",
        "set_global_assignment -name DEVICE_FILTER_PACKAGE FBGA\n"
        "set_global_assignment -name DEVICE \\\n EP2C35F672C6\n\n"
        "set_location_assignment PIN_N2 -to clk\nif {$make_assignments} {\n\n"
        "set_location_assignment PIN_17 -to rst\n}",
    )
    assert found.device == "EP2C35F672C6"
    assert [each[:4] for each in found.assignments] == [
        ("clk", None, "N2", "my pins.qsf:5"),
        ("rst", None, "17", "my pins.qsf:8"),
    ]
    found = read(tmp_path, ".ucf", "CONFIG PART = xc6slx16-csg324-3;\n/*\n*/\nNET a\nLOC=P3;")
    assert (found.device, found.assignments[0].place) == ("xc6slx16-csg324-3", "my pins.ucf:4")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("foreach p {A1 A2} {\n set_location_assignment PIN_$p -to a }", "would have to be run"),
        ("set_property PACKAGE_PIN $pin [get_ports a]", "would have to be run"),
        ("set_property PACKAGE_PIN A1 [get_ports a[$i]]", "would have to be run"),
        ("set_property PACKAGE_PIN A1 [lindex [all_inputs] 0]", "would have to be run"),
        ("set_property -dict $pins [get_ports a]", "would have to be run"),
        ("set_property PACKAGE_PIN A1 [get_ports {a[*]}]", "needs one port"),
        ("set_property PACKAGE_PIN A1 [get_ports {a b}]", "needs one port"),
        ("set_property PACKAGE_PIN A1[get_ports a]", "needs a space"),
        ("set_property PACKAGE_PIN A1 [get_ports{a}]", "needs a space"),
        ("source more.tcl", "copy any pins from 'more.tcl'"),
        ("set_location_assignment PIN_A1", "needs one port"),
        ("set_location_assignment PIN_ -to a", "'PIN_' is not the name of a pin"),
        ("set_property PACKAGE_PIN A1 [get_ports {a[0]]", "never closed"),
        ("set_property PACKAGE_PIN A1 [get_ports a", "never closed"),
    ],
)
def test_a_line_that_cannot_be_read_is_named_and_the_others_count(tmp_path, line, cause):
    found = read(tmp_path, ".tcl", f"\n{line}\nset_location_assignment PIN_N2 -to clk")
    (warning,) = found.warnings
    assert (warning.startswith("my pins.tcl:2: skipped"), cause in warning) == (True, True)
    assert [each.port for each in found.assignments] == ["clk"]


def test_warnings_stay_few(tmp_path):
    found = read(tmp_path, ".ucf", "NET a LOC = nowhere;\n" * 100)
    assert found.warnings[5:] == ("my pins.ucf: and 95 more skipped",)


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        (".pcf", "", "must end in .ucf, "),
        (".xdc", "#" * 2**20 + "\n", "limit of 1 MB"),
        (".tcl", "{\n" * 999, "line 6 has a brace"),
    ],
    ids=["suffix", "size", "braces"],
)
def test_a_file_that_is_refused(tmp_path, suffix, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, suffix, text)


def test_words_are_split_as_tcl_splits_them():
    text = 'a {b {c} d} "e\\" f" g[h i]j; k \\\n l\\ m\n# n \\\n o\n..\\p.v {}'
    assert list(commands(text)) == [
        (1, ["a", "b {c} d", 'e" f', "g[h i]j"]),
        (1, ["k", "l m"]),
        (5, ["..\\p.v", ""]),
    ]


WORDS = 'set_property set_location_assignment -dict -to PACKAGE_PIN get_ports NET LOC A1 a = ; " \\'


@given(st.lists(st.sampled_from([*WORDS.split(), *"[]{}#  \n"])), st.sampled_from(SUFFIXES))
def test_any_text_is_read_or_refused(tmp_path_factory, words, suffix):
    with contextlib.suppress(InputError):
        found = read(tmp_path_factory.getbasetemp(), suffix, " ".join(words))
        assert all(each.pin == "A1" for each in found.assignments)

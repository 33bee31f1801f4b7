"""A description is data: nothing in it may reach a vendor's tool as code."""

import gc
import json
import shutil
import subprocess

import pytest

from tests.gateware.test_projects import SMALL_DESIGNS, built
from tilewright.core.errors import InputError
from tilewright.fpga.boards.catalogue import load_board
from tilewright.fpga.boards.tool_settings import settings_for

BASES = {"Quartus": "de2", "Vivado": "basys3", "ISE": "nexys3"}
PLAIN = [
    (
        "Quartus",
        "set_global_assignment -name FAMILY {Cyclone II} ;# old \\",
        ['set_global_assignment -name FAMILY "Cyclone II"'],
    ),
    (
        "Quartus",
        "set_instance_assignment -to leds_0__io[1] -name WEAK_PULL_UP_RESISTOR ON",
        ['set_instance_assignment -name WEAK_PULL_UP_RESISTOR "ON" -to "leds_0__io\\[1]"'],
    ),
    (
        "Vivado",
        "set_property -dict {CFGBVS VCCO BITSTREAM.GENERAL.COMPRESS TRUE} [current_design]",
        [
            "set_property CFGBVS VCCO [current_design]",
            "set_property BITSTREAM.GENERAL.COMPRESS TRUE [current_design]",
        ],
    ),
    (
        "Vivado",
        'set_property PULLUP true [get_ports "switches_0__io[*]"]',
        ["set_property PULLUP true [get_ports {switches_0__io[*]}]"],
    ),
    ("Vivado", "# a remark", []),
    ("ISE", "config VCCAUX=3.3", ['CONFIG VCCAUX = "3.3";']),
    ("ISE", "NET a<0> PULLUP | DRIVE = 8;", ['NET "a<0>" PULLUP;', 'NET "a<0>" DRIVE=8;']),
]
CODE = [
    ("Quartus", "settings", ["puts hello"]),
    ("Quartus", "settings", ['set_global_assignment -name FAMILY "[puts hello]"']),
    ("Quartus", "settings", ['set_global_assignment -name FAMILY "MAX 10"\nputs hello']),
    ("Quartus", "settings", ['set_global_assignment -name FAMILY {a"; puts "hello}']),
    ("Quartus", "settings", ["set_global_assignment -name PRE_FLOW_SCRIPT_FILE hello.tcl"]),
    ("Quartus", "settings", ["set_instance_assignment -name SLEW_RATE 1 -to a[pwd]"]),
    ("Quartus", "settings", ["set_global_assignment -name FAMILY {"]),
    ("Quartus", "speed", "C6 [puts hello]"),
    ("Quartus", "io_standard", "[puts hello]"),
    ("Vivado", "settings", ["set_property CFGBVS VCCO [puts hello]"]),
    ("Vivado", "settings", ["set_property CFGBVS $env(HOME) [current_design]"]),
    ("Vivado", "settings", ["set_property CFGBVS VCCO [current_design]; puts hello"]),
    ("Vivado", "settings", ["set_property PULLUP true [get_ports [pwd]]"]),
    ("Vivado", "settings", ["set_property STEPS.OPT_DESIGN.TCL.PRE a.tcl [current_design]"]),
    ("Vivado", "chip", "xc7a35t[puts hello]"),
    ("Vivado", "bitstream", "/../other.bit"),
    ("Vivado", "programmer", ["--board", "basys3", "--dump-flash"]),
    ("Vivado", "programmer", ["--cable", "a&b"]),
    ("ISE", "settings", ['INST "core" HU_SET = a;']),
    ("ISE", "package", "csg324 -ofn other"),
]


@pytest.mark.parametrize(("toolchain", "line", "written"), PLAIN)
def test_a_plain_setting_is_written_afresh(toolchain, line, written):
    assert list(settings_for(toolchain, [line])) == written


@pytest.mark.skipif(not shutil.which("tclsh"), reason="needs Tcl")
def test_tcl_reads_what_is_written_as_the_same_values():
    lines = [line for *_, written in PLAIN[1:4:2] for line in written]
    script = "\n".join(["proc unknown args {puts [join $args |]}", *lines])
    said = subprocess.run(["tclsh"], input=script, text=True, capture_output=True, check=True)
    assert said.stdout.splitlines() == [
        "set_instance_assignment|-name|WEAK_PULL_UP_RESISTOR|ON|-to|leds_0__io[1]",
        "get_ports|switches_0__io[*]",
        "set_property|PULLUP|true|",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("toolchain", "field", "value"), CODE)
@pytest.mark.filterwarnings("ignore::amaranth.hdl.UnusedElaboratable")
def test_code_in_a_description_opens_but_is_not_built(tmp_path, toolchain, field, value):
    (path := tmp_path / "mine.toml").write_text(
        f'format = "tilewright-board"\nversion = 1\nbased_on = "{BASES[toolchain]}"\n'
        f"[fpga]\n{field} = {json.dumps(value)}",
        encoding="utf-8",
    )
    assert load_board(str(path)).signals == load_board(BASES[toolchain]).signals
    with pytest.raises(InputError, match=f"^board mine: fpga.{field} "):
        built(tmp_path / "out", path, "2048", SMALL_DESIGNS["2048"])
    assert not (tmp_path / "out").exists()
    gc.collect()

"""Finding a design's files. None of this needs a tool."""

import re
from pathlib import Path

import pytest

from tests.fpga.verilog.folders import CLOCK_PIN, write
from tilewright.core.errors import InputError
from tilewright.fpga.project import folder as folders
from tilewright.fpga.project.discovery import find_project

TOP = "module game(input clk, output led);\n  blink #(3) b(clk, led);\nendmodule\n"
BLINK = "module blink #(parameter N = 1) (input c, output o); assign o = c; endmodule\n"
STALE = BLINK.replace("o = c", "o = 0")
PINS = CLOCK_PIN + "set_property PACKAGE_PIN U16 [get_ports led]\n"
PLAIN = {"game.v": TOP, "blink.v": BLINK, "pins.xdc": PINS}
QSF = """set_global_assignment -name DEVICE EP2C35F672C6
set_global_assignment -name TOP_LEVEL_ENTITY GAME
set_global_assignment -name PARTITION_COLOR "never closed
set_global_assignment -name VERILOG_MACRO "FAST=1"
# set_global_assignment -name VERILOG_FILE blink.v
set_global_assignment -name QIP_FILE "My IP\\\\Blink.qip"
set_location_assignment PIN_N2 -to clk
""".replace("\\\\", "\\")
XISE = """<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://www.xilinx.com/XMLSchema" xmlns:p="http://www.xilinx.com/XMLSchema">
<files>
<file p:name="../src/game.v"><association p:name="Implementation"/></file>
<file p:name="D:/lab 4/src/blink2.v"><association p:name="Implementation"/></file>
<file p:name="../src/blink.v"><association p:name="BehavioralSimulation"/></file>
<file p:name="new.ucf"><association p:name="Implementation"/></file>
</files><properties><property p:name="Device" p:value="xc6slx16"/>
<property p:name="Package" p:value="csg324"/>
<property p:name="Implementation Top" p:value="Module|game"/>
</properties></project>"""
XPR = """<Project><Configuration><Option Name="Part" Val="xc7a35tcpg236-1"/></Configuration>
<FileSets>
<FileSet Name="sources_1" Type="DesignSrcs">
<File Path="$PSRCDIR/sources_1/new/game.v"/><File Path="$PSRCDIR/sources_1/imports/lab/blink.v"/>
<File Path="$PPRDIR/blink.v"><FileInfo><Attr Name="UserDisabled" Val="1"/></FileInfo></File>
<Config><Option Name="TopModule" Val="game"/></Config></FileSet>
<FileSet Name="constrs_1" Type="Constrs"><File Path="$PPRDIR/first.xdc"/></FileSet>
<FileSet Name="constrs_2" Type="Constrs"><File Path="$PPRDIR/second.xdc"/></FileSet>
<FileSet Name="sim_1" Type="SimulationSrcs">
<Config><Option Name="TopModule" Val="bench"/></Config></FileSet>
</FileSets><Runs><Run Id="synth_1" ConstrsSet="constrs_2"/></Runs></Project>"""


def names(folder, paths):
    return [path.relative_to(folder).as_posix() for path in paths]


def test_a_folder_with_clutter(tmp_path):
    clutter = {
        "game_tb.v": "module game_tb; reg clk; game g(clk); endmodule",
        "blink_inst.v": "blink blink_inst(.c(c));",
        "blink_stub.v": "module blink(c, o); input c; output o; endmodule",
        "blink_sim_netlist.v": STALE,
        "blink.v.bak": STALE,
        "._game.v": b"\0\5\x16\7",
        "lab.runs/synth_1/blink.v": STALE,
        "lab.runs/synth_1/game.xdc": PINS.replace("W5", "A1"),
        "spare.v": "module spare(input a, output b); assign b = a; /* game g(a, b); */ endmodule",
        "build.tcl": "puts {hello",
        "timing.xdc": "create_clock -period 10 [get_ports clk]",
    }
    project = find_project([write(tmp_path, PLAIN | clutter)])
    assert (project.top, project.device, project.warnings) == ("game", None, ())
    assert names(tmp_path, project.files) == ["blink.v", "game.v", "pins.xdc"]


def test_quartus_with_its_top_left_out(tmp_path):
    qip = 'set_global_assignment -name VERILOG_FILE [file join $::quartus(qip_path) "core.v"]'
    files = {"lab.qsf": QSF, "lab.qpf": "", "my ip/blink.qip": qip, "my ip/core.v": BLINK}
    write(tmp_path, PLAIN | {"blink.v": STALE, "game.v": TOP.replace("3", "`FAST")} | files)
    for given in ("", "lab.qsf", "lab.qpf"):
        project = find_project([tmp_path / given])
        assert (project.top, project.device) == ("game", "EP2C35F672C6")
        assert "#(1)" in project.code[-1].text
        assert names(tmp_path, project.files) == [
            "my ip/core.v",
            "game.v",
            "lab.qsf",
            "my ip/blink.qip",
        ]


def test_ise_in_a_folder_below(tmp_path):
    files = {"src/game.v": TOP, "src/blink2.v": BLINK, "src/blink.v": STALE, "ise/lab.xise": XISE}
    files |= {
        "ise/new.ucf": "NET clk LOC=V10;",
        "ise/older.ucf": "NET clk LOC=V10; NET led LOC=U16;",
    }
    project = find_project([write(tmp_path, files | {"core.xco": "", "core.xise": XISE})])
    assert names(tmp_path, project.sources) == ["src/blink2.v", "src/game.v"]
    assert (names(tmp_path, project.pin_files), project.device) == (
        ["ise/new.ucf"],
        "xc6slx16csg324",
    )


def test_vivado(tmp_path):
    sources = ["lab.srcs/sources_1/imports/lab/blink.v", "lab.srcs/sources_1/new/game.v"]
    files = dict(zip(sources, (BLINK, TOP), strict=True)) | {"blink.v": STALE, "lab.xpr": XPR}
    project = find_project([write(tmp_path, files | {"first.xdc": PINS, "second.xdc": PINS})])
    assert names(tmp_path, project.files) == [*sources, "second.xdc", "lab.xpr"]
    assert (project.top, project.device) == ("game", "xc7a35tcpg236-1")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_files_as_editors_save_them(tmp_path, encoding):
    files = {
        name: f"// 游戏\n{text}".replace("\n", "\r\n").encode(encoding)
        for name, text in PLAIN.items()
    }
    write(tmp_path, {"my game.V": files["game.v"], "blink.v": files["blink.v"], "PINS.XDC": PINS})
    assert names(tmp_path, find_project([tmp_path]).files) == ["blink.v", "my game.V", "PINS.XDC"]


def test_includes_and_macros_call_for_a_new_build(tmp_path):
    top = '`include "Inc\\a.vh"\n' + TOP.replace("(3)", "(`N)")
    files = {
        "game.v": top,
        "inc/a.vh": '`include "a.vh"',
        "n.v": "`define N 3",
    }
    project = find_project([write(tmp_path, PLAIN | files)])
    assert names(tmp_path, project.files) == [
        "n.v",
        "blink.v",
        "game.v",
        "inc/a.vh",
        "pins.xdc",
    ]


def test_a_guess_comes_with_a_warning(tmp_path):
    files = {"backup/blink.v": STALE, "few.xdc": CLOCK_PIN.replace("W5", "E3")}
    assert find_project([write(tmp_path, PLAIN | files)]).warnings == (
        f"Module blink is taken from blink.v, not {Path('backup', 'blink.v')}.",
        "The pins are taken from pins.xdc, since none fits game better. For few.xdc, use --pins.",
    )


def test_pin_files_that_add_to_each_other(tmp_path):
    write(tmp_path, PLAIN | {"pins.xdc": CLOCK_PIN, "leds.xdc": PINS.removeprefix(CLOCK_PIN)})
    assert names(tmp_path, find_project([tmp_path]).pin_files) == ["leds.xdc", "pins.xdc"]


def test_options_and_a_list_settle_it(tmp_path):
    files = {
        "two.v": TOP.replace("game", "two"),
        "blink1.v": STALE,
        "other.xdc": PINS.replace("W5", "E3"),
    }
    write(tmp_path, PLAIN | files)
    project = find_project([tmp_path], top="two", pins=tmp_path / "other.xdc")
    assert names(tmp_path, project.files) == ["blink.v", "two.v", "other.xdc"]
    project = find_project([tmp_path / name for name in ("game.v", "blink1.v", "pins.xdc")])
    assert names(tmp_path, project.files) == ["blink1.v", "game.v", "pins.xdc"]
    assert find_project([tmp_path / "two.v"], pins=tmp_path / "pins.xdc").top == "two"


@pytest.mark.parametrize(
    ("changes", "top", "message"),
    [
        (
            {"two.v": TOP.replace("game", "two")},
            None,
            "could be game or two; choose one with --top",
        ),
        (
            {"two.v": TOP.replace("game", "two"), "all.bdf": '(symbol (text "two"))'},
            None,
            "the top seems to be a schematic (all.bdf)",
        ),
        (
            {"game.v": "", "a.qsf": QSF, "make.tcl": "set design_name game\nip:microblaze:11"},
            None,
            "GAME, needs a soft CPU (make.tcl)",
        ),
        ({}, "gmae", "there is no module named 'gmae'; --top could be game"),
        ({"tb.v": "module tb; game g(); endmodule"}, "tb", "run it with tilewright fpga test"),
        ({"game.v": "", "game.bdf": "", "a.qsf": QSF}, None, "GAME, is a schematic (game.bdf)"),
        ({"game.v": "", "game.qsys": "altera_nios2", "a.qsf": QSF}, None, "GAME, needs a soft CPU"),
        ({"lab.xpr": XPR[:-9]}, None, "lab.xpr: it is not valid XML"),
        ({"blink.v": "", "blink.xci": "{}"}, None, "blink.xci: it is not a core's description"),
    ],
)
def test_refusals(tmp_path, changes, top, message):
    with pytest.raises(InputError, match=re.escape(message)):
        find_project([write(tmp_path, PLAIN | changes)], top=top)


def test_paths_that_are_no_project(tmp_path, monkeypatch):
    write(tmp_path, PLAIN | {"notes.pdf": ""})
    for paths, message in [
        (["gone"], "cannot read"),
        (["notes.pdf"], "not a folder"),
        (["game.v", ""], "is a folder"),
    ]:
        with pytest.raises(InputError, match=message):
            find_project([tmp_path / name for name in paths])
    monkeypatch.setattr(folders, "MOST_FILES", 3)
    with pytest.raises(InputError, match="more than 3 files"):
        find_project([tmp_path])


def test_of_two_tops_two_pin_files_or_two_languages_one_is_taken_with_a_warning(tmp_path):
    files = {
        "game.v": "",
        "a.v": TOP,
        "b.v": TOP.replace("(3)", "(4)"),
        "b.xdc": PINS.replace("W5", "E3"),
        "blink.vhd": "entity blink is port(c : in bit; o : out bit); end;",
    }
    project = find_project([write(tmp_path, PLAIN | files)])
    assert names(tmp_path, project.files) == ["blink.v", "a.v", "b.xdc"]
    assert len(project.warnings) == 3


def test_a_listed_top_that_is_gone_gives_way_to_a_module_called_top(tmp_path):
    settings = "".join(
        f"set_global_assignment -name {each}\n"
        for each in ("TOP_LEVEL_ENTITY old", "VERILOG_FILE old.v")
    )
    files = {"a.qsf": settings, "blink.v": BLINK}
    with pytest.raises(InputError, match="the top, old, should be in old"):
        find_project([write(tmp_path, files)])
    project = find_project([write(tmp_path, files | {"top.v": TOP.replace("game", "top")})])
    assert project.top == "top"
    assert "a.qsf has 'old' as the top" in project.warnings[-1]


def test_copies_that_tie_are_guessed_with_a_warning(tmp_path):
    project = find_project([write(tmp_path, PLAIN | {"blink.v": "", "a.v": BLINK, "b.v": STALE})])
    assert project.warnings == ("Module blink is taken from a.v, not b.v.",)

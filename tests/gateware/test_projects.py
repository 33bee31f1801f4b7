"""The folders that `fpga build` writes, and the exported Verilog, as other tools read them."""

import gc
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.systems import require_simulator
from tilewright.core.errors import InputError
from tilewright.fpga.boards.catalogue import board_names, choose_board, load_board
from tilewright.fpga.boards.pin_files import read_pin_file
from tilewright.fpga.boards.wiring import wire
from tilewright.fpga.pinout import Port
from tilewright.gateware.designs import GAMES, find_design
from tilewright.gateware.flow.catalogue import find_board
from tilewright.gateware.flow.project import Project
from tilewright.gateware.flow.tools import on_path
from tilewright.gateware.flow.verilog import verilog_of
from tilewright.gateware.timing import Timing

SAMPLE = Path(__file__).parents[1] / "samples/board-v1.toml"
SMALL_DESIGNS = {"2048": "tests.own_designs:Echo", "blocks": "tests.own_designs:Bars"}
FAST_BAUD = 6_250_000


def built(folder, board, game, design=None, baud=FAST_BAUD):
    _, chosen = find_board(str(board))
    found = find_design(game, design, has_sram=chosen.has_sram)
    return Project(chosen, found, folder, baud, 1)


def pin_file_in(folder):
    (path,) = folder.glob("top.[uxqp][cds][fc]")
    return path


def ports_of(verilog):
    top = verilog.partition("endmodule")[0]
    declared = re.findall(r"^  (input|output|inout) (?:\[(\d+):0\] )?(\w+);", top, re.M)
    return {name: Port(way, tuple(range(int(high or 0) + 1))) for way, high, name in declared}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "game"),
    [
        *((name, "blocks") for name in board_names()),
        *((name, "2048") for name in ("nexys4ddr", "de10-lite", "de0", "de1-soc", "basys2")),
        *((str(SAMPLE), game) for game in GAMES),
    ],
    ids=lambda text: Path(text).stem,
)
def test_a_projects_pin_file_wires_its_design_with_no_warning(tmp_path, name, game):
    built(tmp_path, name, game, SMALL_DESIGNS[game])
    board, pin_file = load_board(name), read_pin_file(pin_file_in(tmp_path))
    verilog = (tmp_path / "top.v").read_text()
    ports = ports_of(verilog)
    wiring = wire(board, ports, pin_file.assignments)
    assert pin_file.warnings + wiring.warnings == ()
    assert len(wiring.pins) == sum(len(port.indices) for port in ports.values())
    assert wiring.pins[next(iter(board.oscillators))].port == "clk_0__io"
    assert set(re.findall(r"^  ([A-Z]\w+) ", verilog, re.M)) <= {"BUFG"}
    if name != str(SAMPLE):
        assert choose_board(pin_file.device, pin_file.assignments).signals == board.signals


@pytest.mark.parametrize(
    ("board", "lines"),
    [
        ("nexys3", ['# button BTNS is btn_reset\nNET "button_centre_0__io" LOC=B8;']),
        ("icebreaker", ["# button BTN1 is btn_left\nset_io button_1__io 20"]),
        (
            "de2-115",
            [
                "# switch SW17 is btn_reset\n",
                '"digit3_0__io\\[1]" -name IO_STANDARD "2.5 V"',
                '"digit3_0__io\\[2]" -name IO_STANDARD "3.3-V LVTTL"',
            ],
        ),
    ],
)
def test_a_pin_file_says_what_each_pin_is_and_the_script_can_be_run(tmp_path, board, lines):
    built(tmp_path, board, "2048", SMALL_DESIGNS["2048"], 115_200)
    assert [line for line in lines if line not in pin_file_in(tmp_path).read_text()] == []
    assert (tmp_path / "build_top.sh").read_text().startswith("#!/bin/sh\n")
    assert sys.platform == "win32" or os.access(tmp_path / "build_top.sh", os.X_OK)


def test_a_users_board_builds_and_says_what_it_lacks(tmp_path):
    printed = " ".join(built(tmp_path, SAMPLE, "2048", SMALL_DESIGNS["2048"]).remarks)
    for remark in ("no button for up, down", "no serial port", "display stays dark"):
        assert remark in printed
    assert "use the serial line" not in printed
    assert 'CONFIG VCCAUX = "3.3";' in (tmp_path / "top.ucf").read_text()


def test_blocks_does_not_miss_a_serial_port(tmp_path):
    printed = " ".join(built(tmp_path, SAMPLE, "blocks", SMALL_DESIGNS["blocks"]).remarks)
    assert ("no button for up, down" in printed, "serial" in printed) == (True, False)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("50_000_000", "75_000_000", "25, 50, 100 or 200 MHz, not 75"),
        ("vga_", "# ", "Blocks needs VGA"),
        ("xc6slx9", "z80", "board mine: .*z80"),
    ],
)
@pytest.mark.filterwarnings("ignore::amaranth.hdl.UnusedElaboratable")
def test_a_board_that_cannot_run_blocks(tmp_path, old, new, cause):
    (path := tmp_path / "mine.toml").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        built(tmp_path / "out", path, "blocks", SMALL_DESIGNS["blocks"])
    assert not (tmp_path / "out").exists()
    gc.collect()


@pytest.mark.parametrize("design", ["game.v", "my game.SV", "game.v:top", "lab3", "lab3/"])
def test_verilog_given_as_a_design_points_to_fpga_run(tmp_path, monkeypatch, design):
    monkeypatch.chdir(tmp_path)
    Path("lab3").mkdir()
    Path("game.v").touch()
    with pytest.raises(InputError, match="tilewright fpga run"):
        find_design("2048", design)


def trace_in_icarus(folder, verilog, standard):
    """The outputs in each of 1,500 cycles. All inputs but the serial line are low."""
    require_simulator("iverilog")
    ports = ports_of(verilog)
    outputs = [name for name, port in ports.items() if port.direction == "output"]
    levels = {name: "clk" if "clk" in name else "1" if "rx" in name else "0" for name in ports}
    inputs = [f".{name}({levels[name]})" for name in ports if ports[name].direction == "input"]
    shown = ', " ", '.join(f"core.{name}" for name in outputs)
    module = re.search(r"^module (\w+)", verilog, re.M)[1]
    (folder / "design.v").write_text(
        f"{verilog}\nmodule bench; reg clk = 0; always #1 clk = ~clk; initial #3000 $finish;\n"
        f"{module} core ({', '.join(inputs)});\n"
        f"always @(posedge clk) $displayb({shown});\n"
        "endmodule\n"
    )
    for command in (["iverilog", standard, "-o", "bench", "design.v"], ["vvp", "-n", "bench"]):
        printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    rows = re.findall(r"^[01xz ]+$", printed.stdout, re.M)
    return dict(zip(outputs, zip(*map(str.split, rows), strict=True), strict=True))


@pytest.mark.tools
@pytest.mark.parametrize(
    ("game", "board", "lively"),
    [
        ("2048", None, "tx"),
        ("blocks", None, "vga_hs_n"),
        ("2048", "basys3", "uart_0__tx__io"),
        ("blocks", "de10-lite", "vga_0__hs__io"),
    ],
)
def test_the_verilog_starts_by_itself_in_either_language(tmp_path, game, board, lively):
    if board is None:
        verilog = verilog_of(GAMES[game], Timing(clock_hz=25_000_000, baud=FAST_BAUD))
    else:
        built(tmp_path, board, game)
        verilog = (tmp_path / "top.v").read_text()
    old, new = (trace_in_icarus(tmp_path, verilog, each) for each in ("-g2005", "-g2012"))
    assert set(new[lively]) == {"0", "1"}
    assert [name for name, values in new.items() if "x" in "".join(values)] == []
    assert old == new


def test_a_tool_is_never_taken_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name in ("stray.exe", "bin/real.exe"):
        (tmp_path / name).touch(0o755)
    monkeypatch.chdir(tmp_path)
    folders = os.pathsep.join([".", str(tmp_path / "bin")])
    assert on_path("stray.exe", folders) is None
    assert on_path("real.exe", folders) == str(tmp_path / "bin/real.exe")

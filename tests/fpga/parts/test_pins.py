"""The video DAC, pull resistors and unused pins, through a whole build."""

import pytest

pytest.importorskip("pyslang")

from tests.fpga.verilog.folders import write
from tilewright.fpga.boards.catalogue import load_board
from tilewright.fpga.parts.lib.bench import BenchSettings
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.fpga.virtual.build import build

pytestmark = pytest.mark.tools

# The switches choose the DAC's clock and its blanking. Every other column is red.
STRIPES = """module top(input clk, input [3:0] sw, output hs, vs, red, dac_clock, blank_n);
  reg p = 0; reg [9:0] x = 0, y = 0;
  always @(posedge clk) begin p <= !p;
    if (p) begin x <= x == 799 ? 0 : x + 1; if (x == 799) y <= y == 524 ? 0 : y + 1; end end
  assign hs = !(x >= 656 && x < 752), vs = !(y >= 490 && y < 492);
  assign red = x < 640 && y < 480 && !x[0];
  wire [3:0] clocks = {x[9], !x[0], 1'b1, p};
  assign dac_clock = clocks[sw[1:0]], blank_n = !sw[2] && hs;
endmodule"""
FROM_A_PLL = STRIPES.replace("dac_clock = clocks[sw[1:0]],", "dac_clock = !made[0],").replace(
    "wire [3:0] clocks", "wire [5:0] made; altpll u(.inclk(clk), .areset(sw[0]), .clk(made)); //"
)
TRI_STATED = 'set_global_assignment -name RESERVE_ALL_UNUSED_PINS_WEAK_PULLUP "AS INPUT TRI-STATED"'


def running(folder, name, files):
    built = build(find_project([write(folder, files)]), name, [], False, print)
    settings = BenchSettings(9600, 0)
    board = VirtualBoard(built.simulation, built.board, built.ports, settings)
    return board, built.warnings


def placed(name, ports):
    """Makes lines that put ports on the last pin of a signal, or on each of its first few."""
    board = load_board(name)
    pins = {"clk": next(iter(board.oscillators))}
    for port, signal in ports.items():
        stem, _, width = port.partition(":")
        own = board.signals[signal].pins
        pins |= {f"{stem}[{n}]": own[n] for n in range(int(width))} if width else {port: own[-1]}
    return "".join(f"set_location_assignment PIN_{pin} -to {port}\n" for port, pin in pins.items())


def with_a_dac(folder, name, verilog=STRIPES, without="", setting=""):
    ports = {"sw:4": "switches", "hs": "vga_hsync", "vs": "vga_vsync", "red": "vga_red"}
    ports |= {"dac_clock": "vga_clock", "blank_n": "vga_blank"}
    ports = {port: signal for port, signal in ports.items() if signal in load_board(name).signals}
    ports.pop(without, None)
    return running(folder, name, {"top.v": verilog, "top.qsf": placed(name, ports) + setting})


def lit_columns(board, switches=0):
    board.switches.set_all(switches)
    board.run(board.ticks_in(70))
    picture = board.monitor.picture
    return None if picture is None else int((picture[100] != 0).sum())


def test_the_dac_follows_its_clock_and_its_blanking(tmp_path):
    board, warnings = with_a_dac(tmp_path, "de2")
    assert warnings == ()
    assert lit_columns(board, 0b100) is None
    assert "blanked, since pin D6 is never high" in board.monitor.trouble
    assert lit_columns(board) == 320
    # At half the pixels' rate, it sees only the red ones.
    assert lit_columns(board, 0b010) == 640
    for stopped_or_slow in (0b001, 0b011):
        assert lit_columns(board, stopped_or_slow) is None
        assert "no clock, since pin B8 hardly moves" in board.monitor.trouble
    # A design that has shown a picture may well blank it.
    assert lit_columns(board, 0b100) == 0


def test_a_dac_whose_pll_is_held_in_reset(tmp_path):
    board, _ = with_a_dac(tmp_path, "de2-115", FROM_A_PLL)
    assert (lit_columns(board), lit_columns(board, 1)) == (320, None)


@pytest.mark.parametrize(
    ("name", "without", "setting", "cause"),
    [
        ("de2", "dac_clock", "", "no clock, since no port is on pin B8"),
        ("de2", "blank_n", "", "blanked, since no port is on pin D6"),
        ("de2-115", "blank_n", "", None),
        ("de2-115", "blank_n", TRI_STATED, "blanked, since no port is on pin F11"),
        ("de10-lite", "", "", None),
    ],
)
def test_a_dac_pin_with_no_port_is_as_quartus_leaves_it(tmp_path, name, without, setting, cause):
    board, warnings = with_a_dac(tmp_path, name, without=without, setting=setting)
    assert lit_columns(board) == (None if cause else 320)
    said = [text for text in (*warnings, board.monitor.trouble) if "DAC" in text]
    assert [cause in text for text in said] == [True] * (2 if cause else 0)


PULLED = """module top(input clk, input [0:0] sw, output [11:0] led, input [1:0] pmod,
    input nowhere, inout bus, input by_primitive, (* PULLUP = "YES" *) input spare, by_attribute,
    input by_gate, down,
    inout shared);
  PULLUP a(.O(by_primitive)), b(.O(sw[0])), c(shared);
  PULLDOWN d(.O(down));
  pullup (by_gate);
  tri1 inner; tri0 other;
  assign bus = sw[0] ? 1'b0 : 1'bz, shared = sw[0] ? 1'b0 : 1'bz;
  assign inner = sw[0] ? 1'b0 : 1'bz, other = sw[0] ? 1'b1 : 1'bz;
  assign led = {other, inner, shared, down, by_gate, by_attribute, by_primitive,
    bus, nowhere, pmod, sw};
endmodule"""


def test_what_floats_reads_its_pull(tmp_path):
    pins = placed("basys3", {"sw:1": "switches", "led:12": "leds"})
    pins += "set_property LOC J1 [get_ports pmod[0]]\nset_property LOC L2 [get_ports pmod[1]]\n"
    pulls = "set_property PULLUP true [get_ports {sw* pmod[1] nowhere bus}]"
    for _ in ("built", "from the cache"):
        board, warnings = running(tmp_path, "basys3", {"top.v": PULLED, "top.tcl": pins + pulls})
        assert f"{board.readings()['leds']:012b}" == "011011111100"
        assert any("input nowhere has no pin, so it reads its pull-up" in each for each in warnings)
    board.switches.set_all(1)
    board.run(board.ticks_in(1))
    assert f"{board.readings()['leds']:012b}" == "100011101101"
    board, _ = running(tmp_path, "basys3", {"top.tcl": pins})
    assert f"{board.readings()['leds']:012b}" == "011011100000"


@pytest.mark.parametrize(("name", "is_on"), [("de2", True), ("de2-115", False)])
def test_an_sram_whose_enables_have_no_ports(tmp_path, name, is_on):
    top = """module top(input clk, output we_n, inout [15:0] dq, output [15:0] led);
      assign we_n = 1, led = dq; endmodule"""
    pins = placed(name, {"we_n": "sram_write", "dq:16": "sram_data", "led:16": "leds"})
    board, warnings = running(tmp_path, name, {"top.v": top, "top.qsf": pins})
    assert (board.readings()["leds"] != 0xFFFF) == is_on
    assert any("chip enable has no port" in each for each in warnings) != is_on

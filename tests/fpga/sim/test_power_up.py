"""What a register holds at power-up, by the vendors' guides, with no reset ever pressed."""

import pytest

pytest.importorskip("pyslang")

from tests.fpga.verilog.folders import write
from tilewright.fpga.boards.catalogue import load_board
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.sim.yosys.power_up import is_named_as_reset
from tilewright.fpga.virtual.build import build

pytestmark = pytest.mark.tools

R = "reg [7:0] q; assign y = q;"
MACHINE = "reg [2:0] s, next; assign y = {s == 4, s == 2, s == 1};"
STEPS = "case (s) 1: if (go) {0} = 2; 2: {0} = 4; 4: {0} = 1; endcase"
ASYNCHRONOUS = "always @(posedge clk or posedge rst)"
SYNCHRONOUS = "always @(posedge clk)"

# A body, then what `y` is at power-up with Quartus and with Vivado.
CASES = {
    "preset": (f"{R} {ASYNCHRONOUS} if (rst) q <= 8'hA5; else q <= q + 1;", 0xA5, 0xA5),
    "preset_low": (
        f"{R} wire n = !key; always @(posedge clk, negedge n) if (!n) q <= 3; else q <= q << 1;",
        3,
        3,
    ),
    "preset_with_no_else": (f"{R} {ASYNCHRONOUS} if (rst) q <= 9;", 9, 9),
    "first_of_two": (
        f"{R} always @(posedge clk, posedge rst, posedge key)"
        "if (key) q <= 6; else if (rst) q <= 9; else q <= q + 1;",
        6,
        6,
    ),
    "either_reset": (
        f"{R} always @(posedge clk, posedge rst, posedge key)"
        "if (rst || key) q <= 6; else q <= q + 1;",
        6,
        6,
    ),
    "through_a_wire": (
        f"{R} wire [7:0] centre = 40; {ASYNCHRONOUS} if (rst) q <= centre - 5; else q <= q + 1;",
        35,
        35,
    ),
    "loaded": (
        f"{R} {ASYNCHRONOUS} if (rst) q <= {{2'b11, 5'b0, !go}}; else q <= q + 1;",
        192,
        192,
    ),
    "declared": (
        f"reg [7:0] q = 0; assign y = q; {ASYNCHRONOUS} if (rst) q <= 7; else q <= q + 1;",
        0,
        0,
    ),
    "twins": (
        f"reg a = 0, b; assign y = {{a, b}}; {ASYNCHRONOUS} if (rst) a <= 1; else a <= go;"
        f"{ASYNCHRONOUS} if (rst) b <= 1; else b <= go;",
        1,
        1,
    ),
    "only_shown_at_first": (
        f"{R} initial begin $monitor(q); for (int q = 0; q < 2; q++); end"
        f" {ASYNCHRONOUS} if (rst) q <= 13; else q <= q + 1;",
        13,
        13,
    ),
    "named_otherwise": (
        f"reg q; assign y = q; wire playerStart = go; {SYNCHRONOUS} if (playerStart) q <= 1;",
        0,
        0,
    ),
    "initial_block": (f"{R} initial q = 8; {SYNCHRONOUS} if (rst) q <= 7; else q <= q + 1;", 8, 8),
    "with_a_started_alias": (
        f"reg [7:0] q, a = 0; always @* a = q; assign y = a; {ASYNCHRONOUS} if (rst) q <= 11;"
        "else q <= q + 1;",
        11,
        11,
    ),
    "set": (f"{R} {SYNCHRONOUS} if (rst) q <= 1; else q <= {{q, q[7] ^ q[5]}};", 0, 1),
    "set_last": (f"{R} {SYNCHRONOUS} begin q = q + 3; if (rst || go) q = 12; end", 0, 12),
    "set_by_a_key": (f"{R} {SYNCHRONOUS} if (key) q <= 17; else if (go) q <= q - 1;", 0, 17),
    "one_bit": (f"reg q; assign y = q; {SYNCHRONOUS} if (rst) q <= 1; else if (go) q <= 0;", 0, 1),
    "flag": (f"reg q; assign y = q; {SYNCHRONOUS} if (go) q <= 1; else if (rst) q <= 0;", 0, 0),
    "raised": (f"{R} {SYNCHRONOUS} if (key) q <= 255;", 0, 0),
    "shown": (f"{R} {SYNCHRONOUS} if (key) q <= 255; else q <= 3;", 0, 0),
    "wrapping": (f"{R} {SYNCHRONOUS} if (q == 12) q <= 1; else q <= q + 1;", 0, 0),
    "machine": (f"{MACHINE} {SYNCHRONOUS} if (key) s = 1; else {STEPS.format('s')}", 1, 1),
    "machine_in_two_blocks": (
        f"{MACHINE} always @* begin next = s; {STEPS.format('next')} end "
        f"{SYNCHRONOUS} s <= rst ? 2 : next;",
        2,
        2,
    ),
    "constants_in_a_sum": (
        f"reg [3:0] q; assign y = q + 1; {SYNCHRONOUS} if (rst) q <= 5; else if (go) q <= 9;",
        1,
        6,
    ),
    "array": (
        f"reg [7:0] m[0:3]; assign y = m[go + 1]; {SYNCHRONOUS} if (rst) m[1] <= 21;"
        "else m[key] <= m[1] + 1;",
        0,
        21,
    ),
    "preset_array": (
        f"reg [7:0] m[0:3]; integer i; assign y = m[go + 1]; {ASYNCHRONOUS} if (rst)"
        "for (i = 0; i < 4; i = i + 1) m[i] <= 30 + i; else m[key] <= m[1] + 1;",
        31,
        31,
    ),
    "cleared_array": (
        "reg [7:0] m[0:3]; integer i; initial for (i = 0; i < 4; i = i + 1) m[i] = 0;"
        f"assign y = m[go + 1]; {SYNCHRONOUS} if (rst) m[1] <= 22; else m[key] <= m[1] + 2;",
        0,
        0,
    ),
}


@pytest.fixture(scope="module", params=["de2", "basys3"])
def started(request, tmp_path_factory):
    board = load_board(request.param)
    switches = board.signals["switches"].pins
    pins = {"clk": next(iter(board.oscillators))} | {f"sw[{n}]": switches[n] for n in range(3)}
    sources = {
        f"{name}.v": f"module {name}(input clk, rst, key, go, output [7:0] y); {body} endmodule"
        for name, (body, *_) in CASES.items()
    }
    uses = "".join(f"wire [7:0] y_{n}; {n} u_{n}(clk, sw[0], sw[1], sw[2], y_{n});" for n in CASES)
    sources["top.v"] = f"module top(input clk, input [2:0] sw); {uses} endmodule"
    sources["pins.xdc"] = "".join(
        f"set_property PACKAGE_PIN {pin} [get_ports {{{port}}}]\n" for port, pin in pins.items()
    )
    project = find_project([write(tmp_path_factory.mktemp("power"), sources)], top="top")
    simulation = build(project, request.param, ["y_*"], False, print).simulation
    simulation.run(0)
    return simulation, request.param == "basys3"


@pytest.mark.parametrize("name", CASES)
def test_value_at_power_up(started, name):
    simulation, is_xilinx = started
    assert simulation[f"top.y_{name}"] == CASES[name][1 + is_xilinx]


def test_names_of_resets():
    resets = ["rst", "RSTN", "iRST_N", "a.b.nrst", "sysReset", "CPU_RESETN", "rstBtn", "rst1"]
    others = ["first", "burst_on", "timerStart", "COLORSTATE", "counterstop", "reset.done"]
    assert list(filter(is_named_as_reset, resets + others)) == resets

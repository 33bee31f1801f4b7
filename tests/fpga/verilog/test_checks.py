"""Beginners' bugs are named at their lines, and their innocent twins are not."""

import pytest

from tests.fpga.verilog.folders import write
from tilewright.fpga.pinout import Fatal
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.virtual.build import build

pytestmark = pytest.mark.tools

# Each line, and the words of the warning that it is to get.
BUGS = {
    "wire hsync; pass a(.in(sw[0]), .out(hsynk));": "nothing drives hsync; did you mean hsync?",
    "wire ready = sw[1]; wire b_out; pass b(.in(raedy), .out(b_out));": "did you mean ready?",
    "wire loose;": "nothing drives loose",
    "reg [1:0] forgotten;": "nothing drives forgotten",
    "reg [3:0] n = 0; always @(posedge clk) n <= n == 20 ? 0 : n + 1;": "cannot reach 20",
    "reg [3:0] m = 0; always @(posedge clk) if (16 > m) m <= m + 1;": "make it 5 bits wide",
    "reg [1:0] state = 0; always @(posedge clk) if (sw[2]) state <= 5;": "5 needs 3 bits",
    "wire [3:0] big = 4'd17;": "does not fit its size",
    "wire within_ = 2 < sw < 9;": "write a < b && b < c",
    "wire masked = sw & 4 == 4;": "write (a & b) == c",
    "reg [15:0] ram [0:199999]; always @(posedge clk) ram[sw] <= sw;": "3.20 Mbit of memory",
}
INNOCENT = """
    wire unread, c_out; pass c(.in(sw[3]), .out(implicit)), d(.in(implicit), .out(c_out));
    reg [3:0] ones = 0; always @(posedge clk) ones <= sw[4] ? -1 : ~0;
    wire [9:0] x = sw; wire is_on_screen = x < 1024;
    reg [3:0] fixed = 9; reg [15:0] unused_ram [0:199999];
"""
ENDING = """
    assign led = ^{hsync, b_out, loose, forgotten, n, m, state, big, within_, masked, ram[n * 9999],
                   c_out, ones, is_on_screen, fixed};
endmodule
module pass(input in, output out); assign out = in; endmodule
"""


@pytest.mark.parametrize("probes", [[], ["unread", "x", "unused_ram[0:1]"]])
def test_each_bug_gets_one_warning_at_its_line_whatever_is_probed(tmp_path, probes):
    head = "module top(input clk, input [15:0] sw, output led, output nothing);"
    write(tmp_path, {"top.v": "\n".join([head, *BUGS, INNOCENT, ENDING])})
    warnings = build(find_project([tmp_path]), "basys3", probes, False, print).warnings
    by_line = sorted((int(each.split(":")[1]), each) for each in warnings)
    expected = ["nothing drives the output nothing", *BUGS.values()]
    assert [line for line, _ in by_line] == list(range(1, len(expected) + 1)), warnings
    assert all(words in each for (_, each), words in zip(by_line, expected, strict=True)), warnings
    assert [each for each in warnings if isinstance(each, Fatal)] == [by_line[-1][1]]

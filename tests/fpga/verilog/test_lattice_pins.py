"""The iCE40's pins, by the table of types in Lattice's technology library."""

import pytest

from tests.fpga.verilog.folders import write
from tilewright.lab import load

pytestmark = pytest.mark.tools


def test_a_pin_is_direct_registered_or_inverted_by_its_type(tmp_path):
    top = """module top(input clk, input [1:0] sw, output [3:0] led);
        SB_IO #(6'b011001) direct(.PACKAGE_PIN(led[0]), .D_OUT_0(sw[0]));
        SB_IO #(6'b010101) held[1:0](.PACKAGE_PIN(led[2:1]),
            .D_OUT_0({2{sw[0]}}), .OUTPUT_CLK(sw[1]));
        SB_IO #(6'b011101) inverted(.PACKAGE_PIN(led[3]), .D_OUT_0(sw[0]), .OUTPUT_CLK(sw[1]));
        endmodule"""
    board, seen = load(write(tmp_path, {"top.v": top})), []
    for switches in (0b01, 0b11, 0b10):
        board.switch("sw", switches)
        seen.append(board.leds)
    assert seen == [0b1001, 0b0111, 0b0110]

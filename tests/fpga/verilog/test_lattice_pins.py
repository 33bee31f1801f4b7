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


@pytest.mark.parametrize(
    ("block", "hz"),
    [
        ("SB_HFOSC o(.CLKHFPU(1), .CLKHFEN(1), .CLKHF(clock));", 48e6),
        ('SB_HFOSC #(.CLKHF_DIV("0b01")) o(.CLKHF(clock));', 24e6),
        ('SB_HFOSC #(.CLKHF_DIV("0b10")) o(.CLKHF(clock));', 12e6),
        ("SB_HFOSC o(.CLKHFEN(0), .CLKHF(clock));", 0),
        ("SB_LFOSC o(.CLKLF(clock));", 1e4),
        ("wire c; SB_HFOSC o(.CLKHF(c)); rPLL #(3, 4) p(.CLKIN(c), .CLKOUT(clock));", 60e6),
    ],
)
def test_an_oscillator_on_the_chip_runs_at_its_rate(tmp_path, block, hz):
    top = f"""module top(output reg [23:0] led = 0); wire clock; {block}
        always @(posedge clock) led <= led + 1; endmodule"""
    board = load(write(tmp_path, {"top.v": top}))
    board.run("10ms")
    assert board.signal("led") == pytest.approx(hz / 100, abs=1)


def test_a_gate_inverts_its_first_inputs(tmp_path):
    top = """module top(input [4:0] sw, output [2:0] led);
        AND3B1 a(led[0], sw[0], sw[1], sw[2]); XNOR2 x(.O(led[1]), .I0(sw[0]), .I1(sw[1]));
        NOR5 n(led[2], sw[0], sw[1], sw[2], sw[3], sw[4]); endmodule"""
    board, seen = load(write(tmp_path, {"top.v": top})), []
    for switches in (0b00110, 0b00111, 0b00000, 0b10000):
        board.switch("sw", switches)
        seen.append(board.leds)
    assert seen == [0b001, 0b010, 0b110, 0b010]

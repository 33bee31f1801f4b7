"""Designs that send their picture by HDMI."""

import pytest

from tests.fpga.verilog.folders import write
from tilewright.lab import load

pytestmark = pytest.mark.tools

TIMING = """
    reg [9:0] x = 0, y = 0;
    always @(posedge clk25) begin
        x <= x == 799 ? 0 : x + 1;
        if (x == 799) y <= y == 524 ? 0 : y + 1;
    end
    wire hs = x < 656 || x >= 752, vs = y < 490 || y >= 492, on = x < 640 && y < 480;
"""
OWN = f"""module top(clk25, tmds); input clk25; output tmds; {TIMING}
    dvi_out d(.hsync(hs), .vsync(vs), .de(on), .red(4'h8), .green(8'h40), .blue(2'b11), .q(tmds));
    endmodule
    module dvi_out(input hsync, vsync, de, input [3:0] red, input [7:0] green, input [1:0] blue,
        output q); OSERDESE2 s(.D1(red[0]), .OQ(q)); endmodule"""
DIGILENTS = f"""module top(input clk25); {TIMING}
    rgb2dvi_0 d(.vid_pHSync(hs), .vid_pVSync(vs), .vid_pVDE(on), .vid_pData(24'h80c040));
    endmodule"""


@pytest.mark.parametrize("design", [OWN, DIGILENTS])
def test_the_monitor_shows_what_goes_into_the_transmitter(tmp_path, design):
    board = load(write(tmp_path, {"top.v": design}))
    board.run_frames(2)
    assert board.pixel(320, 240) == (0x80, 0x40, 0xC0)
    assert ["HDMI is not simulated" in each for each in board.warnings] == [True]

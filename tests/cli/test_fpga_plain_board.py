"""Designs with no pin file, whose clocks and polarities a trial has to find."""

import wave

import numpy as np
import pytest

from tests.fpga.verilog.folders import write
from tilewright.lab import load

pytestmark = pytest.mark.tools

# Nothing in its names tells that it takes 27 MHz, that both buttons are active low, that the
# segments are active high with a at the top, or that a switch holds the syncs still.
GAME = """
module game(input osc, rst, fire, input [1:0] sw, output hs, vs, output [2:0] rgb,
            output [6:0] seg, output [1:0] com, output reg beep = 0);
    reg [9:0] x = 0, y = 0;
    reg [3:0] count = 0;
    reg [14:0] phase = 0;
    reg [1:0] seen = 3;
    always @(posedge osc) begin
        seen <= {seen[0], fire};
        if (!rst) count <= 0;
        else if (seen == 2'b10) count <= count + 1;
        x <= x == 857 || !sw[1] ? 0 : x + 1;
        if (x == 857) y <= y == 524 ? 0 : y + 1;
        phase <= phase == 26999 ? 0 : phase + 1;
        if (phase == 0) beep <= !beep;
    end
    assign hs = x < 700 || x >= 803, vs = y < 490 || y >= 492, rgb = x < 600 && y < 480 ? 4 : 0;
    assign com = y[5] ? 1 : 2, seg = count == 0 || y[5] ? 7'b1111110 : 7'b0110000;
endmodule
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return write(tmp_path_factory.mktemp("game"), {"game.v": GAME})


def test_a_trial_finds_the_clock_the_polarities_and_the_switch(game):
    board = load(game, bounce_ms=0)
    said = " ".join(board.wiring)
    for guess in ("osc=clock:27MHz", "rst=button:reset:low", "seg=segments:abcdefg:high"):
        assert guess in said
    board.run_frames(2)
    assert (board.display, board.pixel(100, 100)) == ("00", (255, 0, 0))
    board.hold("fire")
    board.run("50ms")
    assert (board.display, board.signal("fire"), board.tone_hz) == ("01", 0, 500)


def test_a_saved_wiring_corrects_the_guess_and_the_sound_is_saved(tilewright, game, tmp_path):
    copy = write(tmp_path / "game", {"game.v": GAME})
    wires = "--wire", "osc=clock:54MHz", "--save-wiring", copy / "wiring.toml"
    assert tilewright("fpga", "run", copy, *wires, "--time", "1ms").code == 0
    run = tilewright(
        "fpga", "run", copy, "--time", "200ms", "--wav", tmp_path / "beep.wav", "--json"
    )
    assert (run.objects[0]["guessed_wires"], run.objects[0]["cycles"]) == ([], 10_800_000)
    with wave.open(str(tmp_path / "beep.wav")) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), np.int16)
        assert len(samples) == sound.getframerate() // 5
    assert 5 * np.abs(np.fft.rfft(samples)).argmax() == 1000


def test_a_missing_clock_wizard_gets_the_rate_that_the_picture_needs(tmp_path):
    top = """
    module top(input clk, output hsync, vsync, output [2:0] rgb);
        wire pixel, unused;
        clk_wiz_0 wizard(.clk_in1(clk), .clk_out1(pixel), .reset(1'b0));
        reg [10:0] x = 0, y = 0;
        always @(posedge pixel) begin
            x <= x == 1055 ? 0 : x + 1;
            if (x == 1055) y <= y == 627 ? 0 : y + 1;
        end
        assign hsync = x >= 840 && x < 968, vsync = y >= 601 && y < 605, rgb = 0;
    endmodule
    """
    board = load(write(tmp_path, {"top.v": top}), board="basys3")
    board.run_frames(1)
    assert board.picture.shape == (600, 800, 3)
    assert "The rate of pixel is taken to be 40 MHz." in board.wiring
    assert board.refusals == [
        "top.v:4: the files of the core clk_wiz_0 are missing, "
        "so the rates of its clocks are a guess"
    ]

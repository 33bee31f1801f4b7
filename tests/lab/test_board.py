"""The Python API, and reading signals by name."""

import random

import pytest

from tests.fpga.verilog.folders import write
from tilewright.app.board.panels import SignalList
from tilewright.core.errors import InputError
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.virtual.build import build
from tilewright.lab import load

pytestmark = pytest.mark.tools

ECHO = """
module echo(input clk, btnC, rx, input [7:0] sw, output tx, output [7:0] led);
    reg [7:0] log [2:5];
    reg [3:0] row [3:0];
    reg [7:0] presses = 0, spare = 0;
    reg was = 0;
    always @(posedge clk) begin
        was <= btnC;
        if (btnC && !was) begin
            presses <= presses + 1;
            spare <= spare + sw;
            log[2 + presses[1:0]] <= sw;
            {row[3], row[2], row[1], row[0]} <= {row[2], row[1], row[0], sw[3:0]};
        end
    end
    assign tx = rx, led = log[2 + sw[1:0]] + presses + row[3];
endmodule
"""
OPERATORS = """
    a+b a-b a*b a/b a%b -a ~a a<<b[3:0] a>>b[3:0] s>>>b[3:0] s/t s%t s<t a<=b a!=b &a[1:0] ^a
    a[b[2:0]] a[0]?b:s a&b|8'h11 s*t
"""


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    return write(tmp_path_factory.mktemp("echo"), {"echo.v": ECHO})


def test_any_signal_is_read_even_if_it_leads_to_no_pin(echo):
    board = load(echo, board="basys3", bounce_ms=0)
    for value in (0x15, 0x27):
        board.switch("SW", value)
        board.press("BTNC", "1ms")
    assert (board.memory("log"), board.memory("row")) == ([0x15, 0x27, 0, 0], [7, 5, 0, 0])
    before = board.seconds, board.leds
    assert (board.signal("presses"), board.signal("spare")) == (2, 0x3C)
    assert (board.seconds, board.leds) == before
    with pytest.raises(InputError, match=r"did you mean presses\?"):
        board.signal("preses")


def test_a_wait_ends_or_fails_and_a_restart_forgets_all(echo):
    board = load(echo, board="basys3", bounce_ms=0)
    board.send(b"\xaa\xff")
    assert board.run_until(lambda: len(board.uart) == 2, every="10us") < 1e-4
    assert board.uart == b"\xaa\xff"
    with pytest.raises(AssertionError, match="within 2 ms"):
        board.run_until(lambda: board.leds, within=0.002)
    with pytest.raises(AssertionError, match="nothing on VGA"):
        board.run_frames()
    board.press("centre", "1ms")
    board.restart()
    assert (board.seconds, board.uart, board.signal("presses")) == (0, b"", 0)


def test_the_list_of_signals_finds_opens_and_marks_changes(echo):
    built = build(find_project([echo]), "basys3", [], False, print)
    signals = SignalList(built.inspector)
    signals.remember()
    built.simulation["switches"], built.simulation["buttons"] = 9, 0b10000
    built.simulation.run(20)
    signals.type("ES")
    assert signals.rows() == [("presses", "1", "8'b00000001", True)]
    signals.press("escape")
    signals.type("log")
    signals.choose(0)
    assert [row[:2] for row in signals.rows()] == [(f"log[{n}]", "09"[n == 2]) for n in range(2, 6)]


def test_what_is_worked_out_afterwards_equals_what_the_compiled_code_watches(tmp_path):
    wires = "".join(f"wire [7:0] y_{n} = {text};" for n, text in enumerate(OPERATORS.split()))
    top = f"""module top(input [15:0] sw, output led); wire [7:0] a = sw[7:0], b = sw[15:8];
        wire signed [7:0] s = a, t = b; {wires} assign led = ^sw; endmodule"""
    built = build(find_project([write(tmp_path, {"top.v": top})]), None, ["y_*"], False, print)
    chance, names = random.Random(1), built.notes.probed
    for value in [0, 0x0080, 0xFF80, *(chance.getrandbits(16) for _ in range(100))]:
        built.simulation["switches"] = value
        built.simulation.run(0)
        assert list(map(built.inspector.value, names)) == [
            built.simulation[f"top.{n}"] for n in names
        ]
    assert len(names) == len(OPERATORS.split())

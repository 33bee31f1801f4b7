"""What cannot be run is named, with the student's file and line."""

import re
import sys

import pytest

pytest.importorskip("pyslang")

from tests.fpga.verilog.folders import CLOCK_PIN, write
from tilewright.core import machine
from tilewright.core.errors import InputError
from tilewright.core.janitor import workspace
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.verilog import yosys
from tilewright.fpga.verilog.elaborate import elaborate
from tilewright.lab import load

pytestmark = pytest.mark.tools

FILES = {
    "pins.xdc": CLOCK_PIN,
    "chart.sch": "",
    "font_stub.v": "module font(a); input a; endmodule",
    "sine.xco": "SELECT CORDIC xilinx.com:ip:cordic:4.0\n",
    "bad.vh": "\n\nwire;\n",
    "hex.mem": "1f\n",
}
ENDLESS = "reg [2:0] i; always @* for (i = 0; i < 8; i = i + 1) q = q + 1;"


def netlist_of(folder, line):
    """`line` is the fifth."""
    top = (
        "`define A \\\n 1\n/* two\r\n lines */ module top(input clk, input [7:0] a, "
        f"output reg [7:0] q);\n{line}\nendmodule"
    )
    return elaborate(find_project([write(folder, {"my top.v": top, **FILES})], top="top"), print)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("wire b = a\nwire c;", "my top.v:5: expected ';'"),
        ('`include "bad.vh"', "bad.vh:3: expected"),
        ('`include "..\\lost.vh"', "my top.v:5: cannot find 'lost.vh'"),
        ("wire b = `B;", "my top.v:5: unknown macro or compiler directive '`B'"),
        ("XADC x(clk);", "my top.v:5: module XADC is in none of the project's files"),
        ("chart c(clk);", "my top.v:5: module chart is a schematic (chart.sch)"),
        ("sine u(clk);", "my top.v:5: module sine is Xilinx's core cordic (sine.xco)"),
        ("always @* mouse m(clk);", "my top.v:5: a module cannot be used in a procedural block"),
        ("font f(clk);", "my top.v:5: module font has only its ports, in font_stub.v"),
        ("always @* q = $random;", "my top.v:5: $random works only in a simulator"),
        (
            "integer i; always @* for (i = a; i > 0; i = i - 1) q = i;",
            "my top.v:5: a loop in hardware needs",
        ),
        (
            "reg count; always @(posedge clk) q <= cuont;",
            "my top.v:5: use of undeclared identifier 'cuont'",
        ),
        (
            'reg [7:0] m[0:1]; initial $readmemb("hex.mem", m); always @* q = m[a];',
            "hex.mem:1: '1f' is not a number in base 2",
        ),
        ("reg [7:0] m[0:1]; initial $readmemh(8'bx, m);", "my top.v:5: the name and the addresses"),
        ("always @* q = a * 0.5;", "my top.v:5: hardware cannot scale by 0.5"),
        ("reg [7:0] m[0:1]; initial $readmemh(q, m);", "my top.v:5: the name and the addresses"),
        (
            "always @* begin : one q = a; end always @(posedge clk) disable one;",
            "my top.v:5: hardware can disable only a block or task that it is in",
        ),
        ("always @(posedge clk iff a, posedge a) q <= 0;", "my top.v:5: iff is not supported"),
        (ENDLESS, "my top.v:5: this loop does not end"),
        ("reg [31:0] b, m[0:1<<30], c;", "my top.v:5: m is too large; an FPGA"),
        ("reg [31:0] m[0:(1<<22)-1];", "my top.v:5: m is too large: it has 16 MB"),
        ("reg [1<<28:0] wide;", "my top.v:5: wide is too large"),
        (
            "altsyncram #(.width_a(32), .widthad_a(24)) u();",
            "my top.v:5: this memory is too large: it has 64 MB",
        ),
    ],
)
def test_errors(tmp_path, line, message):
    with pytest.raises(InputError, match=f"^{re.escape(message)}"):
        netlist_of(tmp_path, line)


@pytest.mark.parametrize(
    ("inside", "message"),
    [
        ("if (N < 60) begin twig #(N + 1) a(c), b(c); end", "passes the limit of 500 instances"),
        ("if (N == 0) twig #(1) a[0:9999][0:9999](c);", "too many instances"),
    ],
)
def test_a_design_that_multiplies_is_refused(tmp_path, monkeypatch, inside, message):
    monkeypatch.setattr("tilewright.fpga.verilog.design.MOST_INSTANCES", 500)
    twig = f"module twig #(N = 0) (input c); {inside} endmodule"
    with pytest.raises(InputError, match=rf"^twig\.v:1: .*{message}"):
        netlist_of(write(tmp_path, {"twig.v": twig}), "twig t(clk);")


def test_two_drivers_and_the_files_left_alone(tmp_path):
    netlist = netlist_of(tmp_path, "always @(posedge clk) q <= a;\nalways @(negedge clk) q <= ~a;")
    assert netlist.warnings == (
        "my top.v:5: q is also driven from my top.v:6; a signal can have only one driver",
    )
    assert {
        path.name: path.read_text() for path in tmp_path.iterdir() if path.name != "my top.v"
    } == FILES


@pytest.mark.parametrize(
    ("limit", "message"), [("MOST_SECONDS", "after 0 s"), ("MOST_BYTES", "at 0 GB")]
)
def test_a_run_that_gets_nowhere_is_stopped(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(yosys, limit, 0)
    with pytest.raises(InputError, match=f"Yosys was stopped {message}"):
        netlist_of(tmp_path, ENDLESS)


def test_the_first_start_is_announced_and_not_timed(tmp_path, monkeypatch):
    script = "import time; print('Preparing to run yosys.', flush=True); time.sleep(0.3)"
    monkeypatch.setattr(yosys, "MOST_SECONDS", 0)
    said = []
    assert run_in_place_of_yosys(tmp_path, monkeypatch, script, said.append)[0]
    assert said == ["Yosys is compiling itself. This takes a few minutes, and happens once."]


def run_in_place_of_yosys(folder, monkeypatch, script, report=print):
    monkeypatch.setattr(yosys, "_START", write(folder, {"start.py": script}) / "start.py")
    with workspace() as space:
        return yosys.run_yosys("", space, report)


def test_memory_is_limited_on_the_first_start_but_not_the_compilers(tmp_path, monkeypatch):
    monkeypatch.setattr(yosys, "MOST_BYTES", 40 << 20)
    start = (
        "import time; print('Preparing to run', flush=True); held = b'c' * (60 << 20)\n"
        "print('-- Running', flush=True); time.sleep(0.3)\n"
    )
    assert run_in_place_of_yosys(tmp_path, monkeypatch, start)[0]
    growing = "for _ in range(40): held += b'y' * (8 << 20); time.sleep(0.1)"
    with pytest.raises(InputError, match="Yosys was stopped at 0 GB"):
        run_in_place_of_yosys(tmp_path, monkeypatch, start + growing)


@pytest.mark.parametrize(
    ("said", "message"),
    [
        ("Preparing to run: memory allocation of 8 bytes failed", "compiling Yosys .* cap of 4 GB"),
        ("mmap failed: Cannot allocate memory (os error 12)", "Yosys .*; allow more$"),
        ("-- Running: std::bad_alloc", "Yosys .*; allow more, or look for a loop"),
    ],
)
def test_a_cap_on_memory_is_named(tmp_path, monkeypatch, said, message):
    for module in (yosys, machine):
        monkeypatch.setattr(module, "address_space_cap", lambda: 1_500_000_000)
    with pytest.raises(InputError, match=f"^{message}") as caught:
        run_in_place_of_yosys(tmp_path, monkeypatch, f"raise SystemExit({said!r})")
    assert "under the cap of 1.5 GB (ulimit -v)" in str(caught.value)


def test_a_size_that_overflows_is_named(tmp_path):
    [warning] = netlist_of(tmp_path, "reg [7:0] m[0:2**32-1];").warnings
    assert warning.startswith("my top.v:5: m has only the words 0 and -1")


def test_without_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyslang", None)
    with pytest.raises(InputError, match=re.escape('pip install "tilewright[fpga]"')):
        load(write(tmp_path, {"top.v": "module top(output led); endmodule"}))

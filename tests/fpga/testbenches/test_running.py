"""`fpga test`: verdicts, limits, the vendors' models, and what a testbench may touch."""

import pytest

from tests.fpga.verilog.folders import write
from tilewright.core.limited_run import Ending
from tilewright.fpga.project.testbenches import find_testbenches
from tilewright.fpga.testbenches.running import run_testbench
from tilewright.fpga.testbenches.verdicts import judged

INVERTER = "module inverter(input a, output y); assign #2 y = !a; endmodule\n"
VHDL_INVERTER = """entity inverter is port(a : in bit; y : out bit); end;
architecture a of inverter is begin y <= not a after 2 ns; end;"""


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("All 12 tests passed, 0 failed", "passed"),
        ("Errors: 0", "passed"),
        ("done with no errors", "passed"),
        ("t=5 sum=3 error=0", "passed"),
        ("Errors: 10", "failed"),
        ("10 tests FAILED", "failed"),
        ("ERROR: 0 is not 1", "failed"),
        ("Mismatch at 20 ns", "failed"),
        ("tb.vhd:3:1:@0ms:(assertion error): Assertion violation", "failed"),
    ],
)
def test_what_a_testbench_prints_decides(line, verdict):
    assert judged(Ending(0, line, ""), line, "assert").verdict == verdict


def in_verilog(folder, body, **options):
    bench = (
        f"`timescale 1ns/1ps\nmodule tb; reg a = 0; wire y; inverter i(a, y);\n{body}\nendmodule"
    )
    (found,) = find_testbenches([write(folder / "own", {"tb.v": bench, "inverter.v": INVERTER})])
    return run_testbench(found, **{"seconds": 20} | options)


def in_vhdl(folder, declarations, body, **options):
    bench = f"""use std.textio.all; entity tb is end;
        architecture a of tb is signal a, y, clk : bit;
        begin i : entity work.inverter port map(a, y); clk <= not clk after 5 ns;
        process {declarations} begin {body} wait; end process; end;"""
    (found,) = find_testbenches([write(folder / "own", {"tb.vhd": bench, "i.vhd": VHDL_INVERTER})])
    return run_testbench(found, **{"seconds": 20} | options)


@pytest.mark.tools
@pytest.mark.parametrize(
    ("body", "verdict", "words"),
    [
        (
            'initial begin #3 a = 1; #1 if (!y) $error("early"); #2 $display(y); end',
            "passed",
            "0",
        ),
        ('initial #3 if (y) $error("is high");', "failed", "tb.v:3: is high"),
        ("always #5 a = !a; initial #50000 $display($time);", "ran", "50000"),
        ("initial a = ;", "broken", "tb.v:3: syntax error"),
        ('initial $system("true");', "broken", "tb.v:3: $system, used in this way, is not allowed"),
        ('initial $display("$fopen `x");', "ran", "$fopen `x"),
        (
            "always #5 a = !a; wire slow; integer n = 0; always @(posedge slow) n = n + 1;"
            "DCM_SP #(.CLKDV_DIVIDE(4), .STARTUP_WAIT(0)) d(.CLKIN(a), .CLKDV(slow));"
            "initial begin #1000 n = 0; #4000 $display(n); $finish; end",
            "ran",
            "100",
        ),
    ],
)
def test_a_verilog_testbench_is_judged(tmp_path, body, verdict, words):
    outcome = in_verilog(tmp_path, body)
    assert (outcome.verdict, words in outcome.output + outcome.reason) == (verdict, True), outcome


@pytest.mark.tools
def test_one_that_never_ends_is_stopped_or_is_given_an_end(tmp_path):
    body = 'always #5 a = !a; initial begin $dumpfile("own.vcd"); $dumpvars; forever #1; end'
    assert in_verilog(tmp_path, body, seconds=0.3)[:2] == ("stopped", "it was stopped after 0.3 s")
    assert in_verilog(tmp_path, body, time_ms=0.001, vcd=tmp_path / "a.vcd").verdict == "ran"
    assert "#995000" in (tmp_path / "a.vcd").read_text()


@pytest.mark.tools
@pytest.mark.parametrize(("level", "verdict"), [(1, "passed"), (0, "failed")])
def test_a_vhdl_testbench_ends_with_its_stimulus(tmp_path, level, verdict):
    outcome = in_vhdl(tmp_path, "", f"wait for 3ns; assert y = '{level}';")
    assert (outcome.verdict, "tb.vhd:4" in outcome.reason) == (verdict, not level), outcome


@pytest.mark.tools
def test_a_testbench_reads_its_own_folder_and_writes_only_a_scratch_one(tmp_path):
    write(tmp_path, {"answers.txt": "42", "own/data/mine.txt": "17"})
    outside = tmp_path.as_posix()
    body = f"""reg [7:0] m [0:1]; integer f; initial begin
        $readmemh("data/mine.txt", m, 0, 0); $readmemh({{"{outside}/answers", ".txt"}}, m, 1, 1);
        f = $fopen({{"{outside}/made", ".txt"}}, "w"); $display("%h %h", m[0], m[1]); end"""
    assert "17 xx" in in_verilog(tmp_path, body).output
    assert (
        "is outside" in in_verilog(tmp_path, f'initial $display("{outside}/answers.txt");').reason
    )
    for path in (tmp_path / "own").glob("*.v"):
        path.unlink()
    declarations = f"""file made : text open write_mode is "{outside}/made" & ".txt";
        file f : text; variable status : file_open_status;"""
    body = f"""file_open(status, f, "{outside}/answers" & ".txt", read_mode);
        report to_string(status);
        file_open(status, f, "data/mine.txt"); report to_string(status);"""
    output = in_vhdl(tmp_path, declarations, body).output
    assert [line.split()[-1] for line in output.splitlines()] == ["name_error", "open_ok"]
    assert not (tmp_path / "made.txt").exists()


@pytest.mark.tools
def test_a_failure_beyond_the_limit_of_output_is_no_pass(tmp_path):
    body = 'initial begin repeat (60000) $display("one line of some thirty bytes"); $error; end'
    outcome = in_verilog(tmp_path, body)
    assert (outcome.verdict, outcome.reason) == ("stopped", "it was stopped at 1 MB of output")

"""Runs many small modules as one design, so that a tool starts only once."""

import subprocess
from collections.abc import Callable
from typing import NamedTuple

from tests.fpga.verilog.folders import CLOCK_PIN, write
from tests.fpga.verilog.simulators import stage_for_simulators
from tests.systems import require_simulator
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.virtual.build import build

CYCLES = 16
HEADER = "(input clk, input [7:0] t, output [7:0] y);"


class Case(NamedTuple):
    """A module's body. `t` counts the rising edges of `clk`, and `expected(t)` is `y`."""

    body: str
    expected: Callable[[int], int] | None
    warning: str = ""
    """What follows the file's name."""
    header: str = HEADER
    suits_icarus: bool = True


def project_of(folder, cases, files):
    """Each case is in a file of its own, whose first line is its header."""
    instances = "".join(
        f"wire [7:0] y_{name}; {name} u_{name}(clk, t, y_{name});\n" for name in cases
    )
    top = f"""module top(input clk, output led);
        reg [7:0] t = 0;
        always @(posedge clk) t <= t + 1;
        {instances}
        assign led = ^{{{", ".join(f"y_{name}" for name in cases)}}};
        endmodule"""
    sources = {
        f"{n}.v": f"module {n}{case.header}\n{case.body}\nendmodule\n" for n, case in cases.items()
    }
    write(folder, {"top.v": top, "pins.xdc": CLOCK_PIN, **sources, **files})
    return find_project([folder], top="top")


def on_the_board(project, names):
    """The warnings, and each case's values."""
    built = build(project, "basys3", ["y_*"], False, print)
    simulation, values = built.simulation, {name: [] for name in names}
    simulation.run(0)
    for _ in range(CYCLES):
        for name in names:
            values[name].append(simulation[f"top.y_{name}"])
        simulation.run(simulation.tick_hz // 100_000_000)
    return built.warnings, values


def under_icarus(project, names, folder, *, as_written=False):
    require_simulator("iverilog")
    sources = project.sources if as_written else [stage_for_simulators(project, folder)]
    shown = "".join(f'$display("{name} %0d", top.y_{name});' for name in names)
    (folder / "bench.sv").write_text(
        f"""module bench; reg clk = 0; top top(clk, );
        initial repeat ({CYCLES}) begin #1 {shown} #1 clk = 1; #1 clk = 0; end endmodule"""
    )
    subprocess.run(
        ["iverilog", "-g2012", "-s", "bench", *sources, "bench.sv"], cwd=folder, check=True
    )
    said = subprocess.run(["vvp", "a.out"], cwd=folder, check=True, capture_output=True, text=True)
    lines = [line.split() for line in said.stdout.splitlines()]
    return {name: [words[1] for words in lines if words[0] == name] for name in names}


def expected_of(case):
    return [case.expected(t) % 256 for t in range(CYCLES)]

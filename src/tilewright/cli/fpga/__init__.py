"""`tilewright fpga`, with a file for each of its commands."""

import typer

from tilewright.cli.fpga.build import build
from tilewright.cli.fpga.connect import connect
from tilewright.cli.fpga.mark import mark
from tilewright.cli.fpga.prove import prove
from tilewright.cli.fpga.run import run
from tilewright.cli.fpga.sim import sim
from tilewright.cli.fpga.testbenches import run_testbenches
from tilewright.cli.fpga.verilog import verilog

app = typer.Typer(
    help="Run the games or your own design on a virtual or a real FPGA.",
    no_args_is_help=True,
)
for command in (sim, run, run_testbenches, mark, connect, verilog, build, prove):
    app.command("test" if command is run_testbenches else None)(command)

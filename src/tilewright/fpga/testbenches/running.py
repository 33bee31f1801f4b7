"""Runs one testbench, in a scratch folder that has copies of the data files which it names."""

import shutil
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.core.files import explaining_os_errors, replacing
from tilewright.core.imports import require_extra
from tilewright.core.janitor import workspace
from tilewright.core.limited_run import Limits
from tilewright.fpga.project.testbenches import Testbench
from tilewright.fpga.testbenches.verdicts import WAVEFORM, Outcome, Verdict
from tilewright.fpga.vhdl.ghdl import require_ghdl

_MOST_BYTES = 3 << 30


def require_simulator(bench: Testbench) -> None:
    for library in ("pyslang", "tree_sitter_vhdl"):
        require_extra(library, "running a testbench needs slang and tree-sitter", "fpga")
    from tilewright.fpga.testbenches.icarus import require_icarus

    if bench.is_vhdl:
        require_ghdl(f"{bench.name} is in VHDL")
    else:
        require_icarus()


def run_testbench(
    bench: Testbench, seconds: float, time_ms: float | None = None, vcd: Path | None = None
) -> Outcome:
    """`seconds` are the computer's, and `time_ms` the simulation's."""
    from tilewright.fpga.testbenches.icarus import run_in_icarus
    from tilewright.fpga.testbenches.in_ghdl import run_in_ghdl

    run = run_in_ghdl if bench.is_vhdl else run_in_icarus
    with workspace() as space:
        try:
            outcome = run(bench, space, Limits(seconds, _MOST_BYTES), time_ms, records=bool(vcd))
        except InputError as error:
            return Outcome(Verdict.BROKEN, str(error))
        if vcd and (made := space.folder / WAVEFORM).exists():
            with (
                made.open("rb") as source,
                replacing(vcd) as target,
                explaining_os_errors(vcd, "write"),
            ):
                shutil.copyfileobj(source, target)
    return outcome

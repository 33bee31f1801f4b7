"""`tilewright fpga test`."""

from pathlib import Path

from tilewright.app.options import option
from tilewright.cli import output
from tilewright.cli.fpga.options import BoardOptions
from tilewright.cli.parsing import takes
from tilewright.core.errors import FailedCheckError, InputError, one_of, quoted, require_number
from tilewright.core.outputs import check_outputs
from tilewright.render.text import printable

_MOST_SECONDS = 86_400


@takes(
    "root as_json",
    top=option("--top MODULE", "Run only the testbench with this name."),
    vcd=option("--vcd FILE", "Save the waveforms. With several testbenches, each adds its name."),
)
def run_testbenches(
    options: BoardOptions,
    paths: list[Path] | None = option(
        "PATH", "Each PATH is a folder or a source file. The default is this folder."
    ),
    time: str | None = option("--time TIME", "End each at this simulated time, as in 10us."),
    seconds: float = option("--seconds N", "Stop each after so long on this computer.", 60.0),
) -> None:
    """Run a project's own testbenches, in Icarus Verilog or GHDL."""
    from tilewright.fpga.project.testbenches import find_testbenches
    from tilewright.fpga.testbenches.running import require_simulator, run_testbench
    from tilewright.fpga.virtual.steps import milliseconds_in

    require_number("--seconds", seconds, 0.1, _MOST_SECONDS)
    time_ms = None if time is None else milliseconds_in(time, "--time")
    if not (benches := find_testbenches(paths or [Path()], options.root)):
        raise InputError("there is no testbench: no module or entity has no ports and uses another")
    if options.top:
        names = one_of(sorted({each.name for each in benches}))
        if not (benches := [each for each in benches if each.name.lower() == options.top.lower()]):
            raise InputError(f"--top must be {names}, not {quoted(options.top)}")
    vcd = options.vcd
    files = [
        vcd.with_stem(f"{vcd.stem}-{each.name}") if vcd and benches[1:] else vcd for each in benches
    ]
    check_outputs(*files, inputs=[each.path for each in benches])
    for bench in benches:
        require_simulator(bench)
    failed = 0
    for bench, file in zip(benches, files, strict=True):
        output.note(f"Running {bench.name}, of {bench.shown}.")
        outcome = run_testbench(bench, seconds, time_ms, file)
        failed += not outcome.is_good
        verdict = f"{bench.name}: {outcome.verdict}{'; ' * bool(outcome.reason)}{outcome.reason}"
        fields = {"testbench": bench.name, "file": bench.shown} | outcome._asdict()
        output.report(
            options.as_json, fields, *map(printable, [*outcome.output.splitlines(), verdict])
        )
    if failed:
        raise FailedCheckError(f"{failed} of {len(benches)} testbenches did not pass")

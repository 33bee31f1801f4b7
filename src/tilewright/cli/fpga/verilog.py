"""`tilewright fpga verilog`."""

from tilewright.app.options import option
from tilewright.cli import output
from tilewright.cli.fpga.options import BoardOptions
from tilewright.cli.parsing import takes
from tilewright.core.files import write_atomically
from tilewright.core.imports import source_file_of
from tilewright.core.outputs import check_outputs
from tilewright.gateware.timing import Timing


@takes(
    "game baud debounce_ms design block_ram",
    out=option("--out FILE", "Write the Verilog to this file.  [default: standard output]"),
    clock_hz=option(
        "--clock-hz N", "Build for a clock of N hertz.  [default: 100 MHz, or 25 MHz for Blocks]"
    ),
)
def verilog(options: BoardOptions) -> None:
    """Write a game as Verilog, for use in your own project."""
    from tilewright.gateware.designs import find_design
    from tilewright.gateware.flow.verilog import require_generated, verilog_of

    game, design, out = options.gateware, options.design, options.out
    clock_hz = game.export_clock_hz(options.clock_hz, is_own_design=design is not None)
    timing = Timing(clock_hz=clock_hz, baud=options.baud, debounce_ms=options.debounce_ms)
    check_outputs(out, inputs=[source_file_of(design)])
    if out is not None:
        require_generated(out)
    text = verilog_of(find_design(game.name, design, has_sram=not options.block_ram), timing)
    if out is None:
        output.stream.write(text)
    else:
        write_atomically(out, text.encode())
        output.note(f"Wrote {out}. Its first lines describe the ports.")

"""`tilewright fpga verilog`."""

from pathlib import Path
from typing import Annotated

from tilewright.cli import options, output
from tilewright.cli.fpga.options import Baud, BlockRam, DebounceMs, DesignPath, gateware_named
from tilewright.core.files import write_atomically
from tilewright.core.imports import source_file_of
from tilewright.core.outputs import check_outputs
from tilewright.gateware.timing import DEFAULT_BAUD, DEFAULT_DEBOUNCE_MS, Timing


def verilog(
    game_name: options.GameName = "2048",
    out: Annotated[
        Path | None, options.option("--out", "FILE", "Where to write.  [default: standard output]")
    ] = None,
    clock_hz: Annotated[
        int | None,
        options.option("--clock-hz", "N", "Your clock's rate.  [default: 100 MHz; 25 for blocks]"),
    ] = None,
    baud: Baud = DEFAULT_BAUD,
    debounce_ms: DebounceMs = DEFAULT_DEBOUNCE_MS,
    design: DesignPath = None,
    block_ram: BlockRam = False,
) -> None:
    """Write Verilog for your own project."""
    from tilewright.gateware.designs import find_design
    from tilewright.gateware.flow.verilog import require_generated, verilog_of

    game = gateware_named(game_name)
    game.refuse_foreign_flags({"--block-ram": block_ram})
    clock_hz = game.export_clock_hz(clock_hz, is_own_design=design is not None)
    timing = Timing(clock_hz=clock_hz, baud=baud, debounce_ms=debounce_ms)
    check_outputs(out, inputs=[source_file_of(design)])
    if out is not None:
        require_generated(out)
    with output.results() as stream:
        text = verilog_of(find_design(game.name, design, has_sram=not block_ram), timing)
        if out is None:
            stream.write(text)
        else:
            write_atomically(out, text.encode())
            output.note(f"Wrote {out}. Its first lines describe the ports.")

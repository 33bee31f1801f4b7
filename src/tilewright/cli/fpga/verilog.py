"""`tilewright fpga verilog`."""

from pathlib import Path
from typing import Annotated

from tilewright.cli import options, output
from tilewright.cli.fpga.options import (
    Baud,
    DebounceMs,
    DesignPath,
    GameName,
    check_game,
)
from tilewright.core.files import check_writable, write_atomically
from tilewright.gateware.timing import DEFAULT_BAUD, DEFAULT_DEBOUNCE_MS, NEXYS3_CLOCK_HZ, Timing


def verilog(
    game_name: GameName = "2048",
    out: Annotated[
        Path | None, options.option("--out", "FILE", "Where to write.  [default: standard output]")
    ] = None,
    clock_hz: Annotated[
        int, options.option("--clock-hz", "N", "The rate of your project's clock.")
    ] = NEXYS3_CLOCK_HZ,
    baud: Baud = DEFAULT_BAUD,
    debounce_ms: DebounceMs = DEFAULT_DEBOUNCE_MS,
    design: DesignPath = None,
) -> None:
    """Write Verilog for your own project."""
    from tilewright.gateware.designs import find_design
    from tilewright.gateware.flow.verilog import verilog_of

    check_game(game_name)
    timing = Timing(clock_hz=clock_hz, baud=baud, debounce_ms=debounce_ms)
    if out is not None:
        check_writable(out)
    with output.results() as stream:
        text = verilog_of(find_design(design), timing)
        if out is None:
            stream.write(text)
        else:
            write_atomically(out, text.encode())
            output.note(f"Wrote {out}. Its first lines describe the ports.")

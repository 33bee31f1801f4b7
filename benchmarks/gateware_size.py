"""The game's size on a Spartan-6, by Yosys: the exported Verilog, with its 100 MHz timers."""

import json
import tempfile
from pathlib import Path

from tilewright.gateware.designs import GAME
from tilewright.gateware.flow import tools
from tilewright.gateware.flow.verilog import verilog_of
from tilewright.gateware.timing import NEXYS3_CLOCK_HZ, Timing

KINDS = {
    # An inverter takes a LUT too, and so does a small RAM or a shift register.
    "LUTs": {"LUT": 1, "INV": 1, "SRL": 1, "RAM32M": 4, "RAM64M": 4, "RAM128X1D": 4, "RAM64X1": 2},
    "flip-flops": {"FD": 1},
    "block RAMs": {"RAMB": 1},
}


def size(options=""):
    script = (
        f"read_verilog game.v; synth_xilinx -family xc6s -top {GAME.name} {options}; "
        "flatten; tee -q -o size.json stat -json"
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "game.v").write_text(verilog_of(GAME, Timing(clock_hz=NEXYS3_CLOCK_HZ)))
        assert tools.run([tools.open_tool("yosys"), "-qq", "-p", script], folder, print)
        cells = json.loads((folder / "size.json").read_text())["design"]["num_cells_by_type"]
    return {
        kind: sum(
            count * weight
            for cell, count in cells.items()
            for prefix, weight in weights.items()
            if cell.startswith(prefix)
        )
        for kind, weights in KINDS.items()
    }


if __name__ == "__main__":
    for options in ("", "-flatten", "-nobram"):
        print(f"synth_xilinx {options:9}", size(options))

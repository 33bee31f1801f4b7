"""Each game's size on a Spartan-6, by Yosys: the exported Verilog, with its true timers."""

import json
import tempfile
from pathlib import Path

from tilewright.gateware.designs import GAMES
from tilewright.gateware.flow import tools
from tilewright.gateware.flow.verilog import verilog_of
from tilewright.gateware.timing import NEXYS3_CLOCK_HZ, PIXEL_CLOCK_HZ, Timing

CLOCKS = {"2048": NEXYS3_CLOCK_HZ, "blocks": PIXEL_CLOCK_HZ}
KINDS = {
    # An inverter takes a LUT too, and so does a small RAM or a shift register.
    "LUTs": {"LUT": 1, "INV": 1, "SRL": 1, "RAM32M": 4, "RAM64M": 4, "RAM128X1D": 4, "RAM64X1": 2},
    "flip-flops": {"FD": 1},
    "block RAMs": {"RAMB": 1},
}


def report_of(game, *commands):
    """The report.json that some commands make from game.v."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "game.v").write_text(verilog_of(GAMES[game], Timing(clock_hz=CLOCKS[game])))
        for tool, *arguments in commands:
            assert tools.run([tools.open_tool(tool), *arguments], folder, print)
        return json.loads((folder / "report.json").read_text())


def fastest_clock_mhz(game):
    """No open tool times a Spartan-6, so this is on an iCE40 HX8K."""
    synthesis = f"read_verilog game.v; synth_ice40 -top {GAMES[game].name} -json game.json"
    placing = "-q --hx8k --package ct256 --json game.json --freq 100 --timing-allow-fail"
    (clock,) = report_of(
        game,
        ["yosys", "-qq", "-p", synthesis],
        ["nextpnr-ice40", *placing.split(), "--report", "report.json"],
    )["fmax"].values()
    return clock["achieved"]


def size(game, options=""):
    script = (
        f"read_verilog game.v; synth_xilinx -family xc6s -top {GAMES[game].name} {options}; "
        "flatten; tee -q -o report.json stat -json"
    )
    cells = report_of(game, ["yosys", "-qq", "-p", script])["design"]["num_cells_by_type"]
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
    for game in GAMES:
        for options in ("", "-flatten", "-nobram"):
            print(f"{game:6} synth_xilinx {options:9}", size(game, options), flush=True)
    print(f"2048 on an iCE40 HX8K: {fastest_clock_mhz('2048'):.0f} MHz")

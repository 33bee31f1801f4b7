"""A folder with a board's project in it, and the bitstream made from that."""

import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from amaranth import Module

from tilewright.core.errors import FailedCheckError, InputError
from tilewright.gateware import blocks
from tilewright.gateware.boards import FpgaBoard
from tilewright.gateware.designs import Design
from tilewright.gateware.flow import tools
from tilewright.gateware.flow.folder import write_folder
from tilewright.gateware.flow.verilog import converting, plain, self_starting
from tilewright.gateware.timing import Timing

TOP = "top"
_REPORT = f"{TOP}_report.json"
_PROGRAMMER = "openFPGALoader"
# Vivado's constraints name attributes that have to stay escaped.
_WANT_PLAIN_VERILOG = ("ISE", "Quartus")
_PIN_FILES = (".ucf", ".xdc", ".qsf", ".pcf")
_PLACES_A_PIN = re.compile(r"^.*(?: LOC[= ]| PIN_|set_io \S+ )(\w+)", re.MULTILINE)
_SHEBANG = "#!/bin/sh\n"


class Fit(NamedTuple):
    logic_cells: int
    logic_cells_available: int
    block_rams: int
    max_clock_hz: int | None
    """The fastest clock, or None if there is no path from one register to another."""


def programmer() -> str:
    if found := tools.on_path(_PROGRAMMER):
        return found
    raise InputError(f"--program needs {_PROGRAMMER}, which is not on the PATH")


def _with_notes(pin_file: str, notes: Mapping[str, str]) -> str:
    return _PLACES_A_PIN.sub(
        lambda line: f"# {notes[line[1]]}\n{line[0]}" if line[1] in notes else line[0], pin_file
    )


class Project:
    """A design on a board, as a vendor's project. Making one writes its files into `folder`."""

    def __init__(
        self, board: FpgaBoard, design: Design, folder: Path, baud: int, debounce_ms: float
    ) -> None:
        self._board, self.folder = board, folder
        with design.blamed():
            self._platform = platform = board.platform()
            top = Module()
            if design.pins is blocks.ports.PINS:
                self.clock_hz, wire = board.make_pixel_clock(top, platform), board.wire_blocks
            else:
                self.clock_hz, wire = round(platform.default_clk_frequency), board.wire
            timing = Timing(clock_hz=self.clock_hz, baud=baud, debounce_ms=debounce_ms)
            top.submodules.core = core = design.build(timing)
            wire(top, platform, core)
            options = f"--report {_REPORT}"
            with converting():
                plan = platform.prepare(top, TOP, emit_src=False, nextpnr_opts=options)
        self.toolchain: str = platform.toolchain
        self.is_open_source = set(platform.required_tools) == set(tools.OPEN_TOOLS)
        self.script = f"{plan.script}.{'bat' if sys.platform == 'win32' else 'sh'}"
        self.bitstream = folder / f"{TOP}{board.bitstream_suffix}"

        files = {name: text for name, text in plan.files.items() if ".debug." not in name}
        buttons = [name for name in design.pins if name.startswith("btn_")]
        self.remarks = board.remarks(buttons)
        for name, text in files.items():
            if name == f"{TOP}.v":
                files[name] = self_starting(text)
            elif name in (TOP + suffix for suffix in _PIN_FILES):
                files[name] = _with_notes(text, board.pin_notes(buttons))
            elif name == f"{plan.script}.sh" and not text.startswith("#!"):
                files[name] = _SHEBANG + text
        if self.toolchain in _WANT_PLAIN_VERILOG:
            files[f"{TOP}.v"] = plain(files[f"{TOP}.v"])
        self._source = folder / (f"{TOP}.v" if f"{TOP}.v" in files else f"{TOP}.il")
        self.edited_files = write_folder(folder, files)

    @property
    def has_tools(self) -> bool:
        return self.is_open_source or bool(self._platform.has_required_tools())

    @property
    def has_bitstream(self) -> bool:
        """Whether there is a bitstream of the design as it is now, made here or elsewhere."""
        written = self._source.stat().st_mtime
        return self.bitstream.is_file() and self.bitstream.stat().st_mtime >= written

    def make_bitstream(self, report: tools.Report) -> Fit | None:
        """Runs the project's script. Only the open tools tell how the design fits."""
        wanted = tools.OPEN_TOOLS if self.is_open_source else ()
        environment = {tools.variable_for(tool): tools.open_tool(tool) for tool in wanted}
        shell = ["cmd", "/c", "call"] if sys.platform == "win32" else ["sh"]
        has_succeeded = tools.run([*shell, self.script], self.folder, report, environment)
        if not (has_succeeded and self.has_bitstream):
            raise FailedCheckError(
                f"{self.toolchain} made no bitstream; its logs are in {self.folder}"
            )
        return self._fit() if self.is_open_source else None

    def _fit(self) -> Fit:
        figures = json.loads((self.folder / _REPORT).read_text())
        cells, rams = (figures["utilization"][f"ICESTORM_{kind}"] for kind in ("LC", "RAM"))
        rates = [round(1e6 * clock["achieved"]) for clock in figures["fmax"].values()]
        return Fit(cells["used"], cells["available"], rams["used"], min(rates, default=None))

    def program(self, cable: str | None, report: tools.Report) -> None:
        if not self.has_bitstream:
            fault = "is older than the design" if self.bitstream.exists() else "has yet to be made"
            raise InputError(f"there is nothing to program: {self.bitstream} {fault}")
        options = self._board.programmer_options if cable is None else ("--cable", cable)
        if not tools.run([programmer(), *options, self.bitstream.name], self.folder, report):
            raise FailedCheckError(f"{_PROGRAMMER} failed. Is the board plugged in and on?")

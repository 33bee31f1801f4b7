"""Finds a project's testbenches: the units with no ports that use others, and that none uses."""

import functools
from collections.abc import Sequence
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.fpga.project.discovery import open_folder, sources_of
from tilewright.fpga.project.library import Library
from tilewright.fpga.project.project_files import Listing
from tilewright.fpga.project.references import References
from tilewright.fpga.verilog.outline import Unit
from tilewright.fpga.verilog.sources import Sources
from tilewright.fpga.vhdl.outline import VhdlUnit


class Testbench:
    def __init__(self, unit: Unit, library: Library, references: References, shown: str) -> None:
        self._unit, self._library, self._references = unit, library, references
        self.name, self.path, self.is_vhdl = unit.name, unit.path, isinstance(unit, VhdlUnit)
        self.shown = shown
        """Its file, from the project's folder."""

    @functools.cached_property
    def sources(self) -> Sources:
        units = self._library.hierarchy(self._unit)
        sources, _ = sources_of(self._library, self._references, units, {})
        if sources.vhdl and not self.is_vhdl:
            raise InputError(
                f"it uses {sources.vhdl_roots[0]}, which is in VHDL, and Icarus runs only Verilog"
            )
        return sources


def find_testbenches(paths: Sequence[Path], root: Path | None = None) -> list[Testbench]:
    paths, folder = open_folder(paths, root)
    listing = Listing(files=[path for path in paths if not path.is_dir()])
    library = Library(folder, listing, is_complete=len(paths) > 1, for_simulation=True)
    references = References(folder, listing)
    benches = [unit for unit in library.testbenches() if not listing.files or unit.path in paths]
    return [Testbench(each, library, references, folder.shown(each.path)) for each in benches]

"""Turns the paths that a user names into a project."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tilewright.core.errors import InputError, one_of
from tilewright.core.files import explaining_os_errors
from tilewright.fpga.boards import clock_rates, pin_files, wires
from tilewright.fpga.project import project_files
from tilewright.fpga.project.choices import choose_listing, choose_pins, choose_top, read_pins
from tilewright.fpga.project.folder import Folder
from tilewright.fpga.project.library import SOFT_CPU, SOURCE_SUFFIXES, Library
from tilewright.fpga.project.project_files import Listing, read_listing
from tilewright.fpga.project.read_order import preprocess
from tilewright.fpga.project.references import References
from tilewright.fpga.verilog.outline import Unit
from tilewright.fpga.verilog.sources import Sources
from tilewright.fpga.vhdl.outline import VhdlUnit

_PROJECT_SUFFIXES = (*project_files.SUFFIXES, ".qpf", ".qip")
_VENDORS = {".qsf": "altera"} | dict.fromkeys((".xpr", ".xise", ".xdc", ".ucf"), "xilinx")


@dataclass(frozen=True, kw_only=True)
class Project(Sources):
    """A design's sources, with what is needed to put it on a board."""

    pin_files: tuple[Path, ...]
    device: str | None
    vendor: str
    """xilinx or altera, if the kinds of its files tell."""
    clock_rates: Mapping[str, int]
    """The rate in Hz that its constraints give each clock."""
    saved_wiring: Path | None
    warnings: tuple[str, ...]
    files: tuple[Path, ...]
    """The sources, headers, pin files and project files."""
    references: References

    @property
    def sources(self) -> list[Path]:
        return [*(each.path for each in self.code), *self.vhdl]

    @property
    def inputs(self) -> list[Path]:
        """All the files whose change calls for a new build, as far as they are known."""
        return list(dict.fromkeys([*self.files, *self.references.paths]))


def _existing(path: Path) -> Path:
    """Resolves the folders of a path. A file that is a link stays one, to be checked later."""
    with explaining_os_errors(path, "read"):
        path.stat()
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _is_a_source(path: Path) -> bool:
    return path.suffix.lower() in SOURCE_SUFFIXES and not path.is_dir()


def _resolved(paths: Sequence[Path]) -> list[Path]:
    """Makes the paths absolute, and follows links only as far as the sources' common folder.

    Below it, a shell's wildcard may have led through a link that a student made.
    """
    found = list(map(_existing, paths))
    written = {path: Path(os.path.abspath(path)) for path in filter(_is_a_source, paths)}  # noqa: PTH100
    if len({path.anchor for path in written.values()}) > 1:
        raise InputError("the sources must all be on one drive")
    if len(written) < 2:
        return found
    above = Path(os.path.commonpath([path.parent for path in written.values()]))
    return [
        above.resolve() / written[path].relative_to(above) if path in written else otherwise
        for path, otherwise in zip(paths, found, strict=True)
    ]


def _folder_of(paths: Sequence[Path], root: Path | None) -> Folder:
    if len(paths) == 1 and (paths[0].is_dir() or paths[0].suffix.lower() in _PROJECT_SUFFIXES):
        folders = [paths[0] if paths[0].is_dir() else paths[0].parent]
    elif folder := next(filter(Path.is_dir, paths), None):
        raise InputError(f"{folder} is a folder; give one folder, or a list of files")
    elif not (folders := [path.parent for path in filter(_is_a_source, paths)]):
        kinds = one_of((".v", ".sv", ".vhd", *project_files.SUFFIXES))
        raise InputError(f"{paths[0]} is not a folder, and its name does not end in {kinds}")
    if root and not root.is_dir():
        raise InputError(f"--root must be a folder, not {root}")
    return Folder(Path(os.path.commonpath(folders)), [*folders, *filter(None, [root])])


def _listing_of(path: Path, folder: Folder, top: str | None, pins: Path | None) -> Listing:
    """Reads the project file that the path names, or the one that its folder has."""
    if path.is_dir():
        listing = choose_listing(folder, top, pins)
    elif path.suffix.lower() != ".qpf":
        listing = read_listing(path, folder)
    elif settings := folder.find(f"{path.stem}.qsf", [path.parent]):
        listing = read_listing(settings.best, folder)
    else:
        listing = choose_listing(folder, None, None)
    if listing.refusal:
        raise listing.refusal
    return listing


def open_folder(
    paths: Sequence[Path], root: Path | None, pins: Path | None = None
) -> tuple[list[Path], Folder]:
    """Makes the paths absolute, and indexes what a design there may read."""
    paths = _resolved(paths)
    folder = _folder_of(paths, root and _existing(root))
    for path in [*paths, *filter(None, [pins])]:
        if not path.resolve().is_relative_to(path.parent):
            folder.checked(path)
    return paths, folder


def sources_of(
    library: Library, references: References, units: Sequence[Unit], macros: Mapping[str, str]
) -> tuple[Sources, list[str]]:
    """Reads a hierarchy, whose top is last. Returns any warnings too."""
    if cpus := [unit.name for unit in units if SOFT_CPU.search(unit.name)]:
        raise InputError(
            f"the project needs a soft CPU ({min(cpus, key=len)}), which cannot be run"
        )
    if any(port.endswith("axi_awvalid") for port in units[-1].ports):
        raise InputError(
            f"{units[-1].name} is on an AXI bus, so it needs a soft CPU, which cannot be run"
        )
    in_verilog = [unit for unit in units if not isinstance(unit, VhdlUnit)]
    code, warnings = preprocess(library, references, in_verilog, macros)
    roots = {units[-1].name, *(name for unit in in_verilog for name in library.used_by(unit))}
    sources = Sources(
        code=tuple(code),
        top=units[-1].name,
        modules={unit.name: unit.path for unit in units},
        references=references,
        vhdl=tuple(library.vhdl_files(units)),
        vhdl_roots=tuple(u.name for u in units if u.name in roots and u not in in_verilog),
        unavailable=library.unavailable,
    )
    return sources, warnings


def find_project(
    paths: Sequence[Path],
    *,
    top: str | None = None,
    pins: Path | None = None,
    root: Path | None = None,
) -> Project:
    """Finds the design in a folder, a project file, or a list of files.

    The design may read only under that folder or those of the files, and under `root`.
    """
    paths, folder = open_folder(paths, root, pins := pins and _existing(pins))
    is_list = len(paths) > 1 or _is_a_source(paths[0])
    listing = Listing(files=paths) if is_list else _listing_of(paths[0], folder, top, pins)
    library = Library(folder, listing, is_complete=len(paths) > 1)

    listed = [path for path in listing.files if path.suffix.lower() in pin_files.SUFFIXES]
    given = read_pins([pins] if pins else listed)
    candidates = given if given or pins else read_pins(folder.ending_in(*pin_files.SUFFIXES))
    if is_list and len(paths) == 1 and not top:
        listing.top = library.top_within(paths[0])
    chosen_top = choose_top(library, folder, listing, top, candidates)
    references = References(folder, listing)
    sources, warnings = sources_of(
        library, references, library.hierarchy(chosen_top), listing.macros
    )
    chosen = [pins] if pins else list(given) or choose_pins(library, folder, chosen_top, candidates)

    timing = folder.ending_in(*clock_rates.OWN_SUFFIXES)
    constraints = [*timing, *(chosen or folder.ending_in(".xdc", ".ucf"))]
    vendors = (_VENDORS.get(each.suffix.lower()) for each in (*listing.project_files, *constraints))
    saved = {folder.root / wires.FILE_NAME}.intersection(folder.ending_in(wires.FILE_NAME))
    own = [*(each.path for each in sources.code), *sources.vhdl, *references.paths]
    return Project(
        **vars(sources),
        pin_files=tuple(chosen),
        device=listing.device or None,
        vendor=next(filter(None, vendors), ""),
        clock_rates=clock_rates.read_clock_rates(constraints),
        saved_wiring=next(iter(saved), None),
        warnings=tuple(dict.fromkeys([*library.warnings, *warnings])),
        files=tuple(dict.fromkeys([*own, *chosen, *listing.project_files, *saved])),
    )

"""Works out which project file, top module and pin files are meant, or says how to choose."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tilewright.core.errors import InputError, one_of, quoted
from tilewright.fpga.boards import pin_files
from tilewright.fpga.project import project_files
from tilewright.fpga.project.folder import Folder
from tilewright.fpga.project.library import Library
from tilewright.fpga.project.project_files import Listing, read_listing
from tilewright.fpga.verilog.outline import Unit

Pins = dict[tuple[str, int | None], str]
"""The pin for each bit, by the name of its port in lower case and its index."""

_MOST_NAMED = 12


def _alternatives(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = len(ordered) - _MOST_NAMED
    return one_of([*ordered[:_MOST_NAMED], *[f"{more} more"] * (more > 0)])


def choose_listing(folder: Folder, top: str | None, pins: Path | None) -> Listing:
    """Reads the folder's outermost project file. Of several, `top` or `pins` may pick one."""
    # ISE makes a project for each core.
    cores = {path.with_suffix("") for path in folder.ending_in(".xco")}
    paths = [p for p in folder.ending_in(*project_files.SUFFIXES) if p.with_suffix("") not in cores]
    listings = [read_listing(path, folder) for path in ([pins] if pins in paths else paths)]
    # A .qsf may be nothing but pins.
    listings = [
        each
        for each in listings
        if each.top or each.absent or each.refusal or set(each.files) - {each.path}
    ]
    if top and len(listings) > 1:
        listings = [each for each in listings if (each.top or "").lower() == top.lower()]
    depth = min((len(each.path.parts) for each in listings), default=0)
    listings = [each for each in listings if len(each.path.parts) == depth]
    if len(listings) > 1:
        names = _alternatives(folder.shown(each.path) for each in listings)
        raise InputError(f"the project could be {names}; give one in place of the folder")
    return listings[0] if listings else Listing()


def read_pins(paths: Iterable[Path]) -> dict[Path, Pins]:
    """Reads those of the files that assign any pins. A folder holds many other scripts."""
    found = {}
    for path in paths:
        try:
            assignments = pin_files.read_pin_file(path).assignments
        except InputError:
            continue
        if assignments:
            found[path] = {(each.port.lower(), each.index): each.pin for each in assignments}
    return found


def _possible_tops(library: Library) -> list[Unit]:
    """Lists the modules with ports that no other uses. One with no ports is a test bench."""
    units = [
        u for copies in library.copies.values() for u in copies if u.kind == "module" and u.ports
    ]
    units = [unit for unit in units if not library.is_spare_copy(unit.path)] or units
    used = {name for unit in units for name in library.used_by(unit)}
    return [unit for unit in units if unit.name not in used]


def _infer_top(library: Library, pins: Mapping[Path, Pins]) -> str:
    ports = {port for each in pins.values() for port, _ in each}
    fits: dict[str, int] = {}
    for unit in _possible_tops(library):
        fits[unit.name] = max(len(unit.ports & ports), fits.get(unit.name, 0))
    if not fits:
        raise InputError("no Verilog module has ports, so none can be the top")
    best = [name for name in fits if fits[name] == max(fits.values())]
    if len(best) > 1:
        raise InputError(f"the top module could be {_alternatives(best)}; choose one with --top")
    if rivals := [name for name in fits if fits[best[0]] > fits[name] > fits[best[0]] / 2]:
        library.warnings.append(
            f"{best[0]} is taken as the top, since it fits the pins best. "
            f"For {_alternatives(rivals)}, use --top."
        )
    return best[0]


def choose_top(
    library: Library, folder: Folder, listing: Listing, top: str | None, pins: Mapping[Path, Pins]
) -> Unit:
    """Finds the module that the user or the project names, or else the best fit for the pins."""
    near = listing.path.parent if listing.project_files else folder.root
    if wanted := top or listing.top:
        alike = (name for name in library.copies if name.lower() == wanted.lower())
        if unit := library.choose(wanted if wanted in library.copies else next(alike, ""), near):
            return unit
        if reason := library.unavailable.get(wanted.lower()):
            raise InputError(f"the top, {wanted}, {reason}")
    if not library.copies:
        reasons = [f": {name} {reason}" for name, reason in library.unavailable.items()]
        raise InputError(f"{folder.root} has no Verilog module{''.join(reasons[:1])}")
    if top:
        names = _alternatives({unit.name for unit in _possible_tops(library)} or library.copies)
        raise InputError(f"there is no module named {quoted(top)}; --top could be {names}")
    name = _infer_top(library, pins)
    if wanted:
        library.warnings.append(
            f"{listing.path.name} has {quoted(wanted)} as the top, but there is no such module, "
            f"so {name} is taken."
        )
    return choose_top(library, folder, listing, name, pins)


def choose_pins(
    library: Library, folder: Folder, top: Unit, pins: Mapping[Path, Pins]
) -> Sequence[Path]:
    """Picks the pin file that covers most of the top's ports, and any that only add to it."""
    if not pins:
        raise InputError(
            f"no {one_of(pin_files.SUFFIXES)} file in {folder.root} assigns a pin; "
            "name one with --pins, and check that its lines are not commented out"
        )
    fitting = {
        path: {key: pin for key, pin in each.items() if key[0] in top.ports}
        for path, each in pins.items()
    }

    def rank(path: Path) -> tuple[int, bool]:
        return -len(fitting[path]), library.is_spare_copy(path)

    best, *others = sorted(fitting, key=rank)
    chosen, covered, rivals = [best], dict(fitting[best]), []
    for path in others:
        if any(covered.get(key, pin) != pin for key, pin in fitting[path].items()):
            rivals.append(path)
        elif fitting[path] and not fitting[path].keys() & covered:
            chosen.append(path)
            covered |= fitting[path]
    if tied := list(itertools.takewhile(lambda path: rank(path) == rank(best), rivals)):
        names = _alternatives(map(folder.shown, [best, *tied]))
        raise InputError(f"the pin file could be {names}; choose one with --pins")
    if rivals:
        library.warnings.append(
            f"The pins are taken from {folder.shown(best)}, which fits {top.name} best. "
            f"For {_alternatives(map(folder.shown, rivals))}, use --pins."
        )
    return chosen

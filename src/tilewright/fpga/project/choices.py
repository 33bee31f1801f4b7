"""Settles which project file, top module and pin files are meant, or says how to."""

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
"""The pin for each port, in lower case, and index."""

_MOST_NAMED = 12


def _any_of(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = len(ordered) - _MOST_NAMED
    return one_of([*ordered[:_MOST_NAMED], *[f"{more} more"] * (more > 0)])


def choose_listing(folder: Folder, top: str | None, pins: Path | None) -> Listing:
    # ISE makes a project for each core.
    cores = {path.with_suffix("") for path in folder.ending_in(".xco")}
    paths = [p for p in folder.ending_in(*project_files.SUFFIXES) if p.with_suffix("") not in cores]
    listings = [read_listing(path, folder) for path in ([pins] if pins in paths else paths)]
    # A .qsf may be nothing but pins.
    listings = [
        each
        for each in listings
        if each.top or each.absent or each.refusal or set(each.files) - {each.read[0]}
    ]
    if top and len(listings) > 1:
        listings = [each for each in listings if (each.top or "").lower() == top.lower()]
    depth = min((len(each.read[0].parts) for each in listings), default=0)
    listings = [each for each in listings if len(each.read[0].parts) == depth]
    if len(listings) > 1:
        names = _any_of(folder.shown(each.read[0]) for each in listings)
        raise InputError(f"the project could be {names}; give one in place of the folder")
    return listings[0] if listings else Listing()


def read_pins(paths: Iterable[Path]) -> dict[Path, Pins]:
    """Of those that have any. A folder holds many scripts that are not about pins."""
    found = {}
    for path in paths:
        try:
            assignments = pin_files.read_pin_file(path).assignments
        except InputError:
            continue
        if assignments:
            found[path] = {(each.port.lower(), each.index): each.pin for each in assignments}
    return found


def _tops(library: Library) -> list[Unit]:
    """A module with no ports is a test bench, so its instances do not count."""
    units = [
        u for copies in library.copies.values() for u in copies if u.kind == "module" and u.ports
    ]
    units = [unit for unit in units if not library.is_set_aside(unit.path)] or units
    used = {name for unit in units for name in library.used_by(unit)}
    return [unit for unit in units if unit.name not in used]


def _infer_top(library: Library, pins: Mapping[Path, Pins]) -> str:
    ports = {port for each in pins.values() for port, _ in each}
    fits: dict[str, int] = {}
    for unit in _tops(library):
        fits[unit.name] = max(len(unit.ports & ports), fits.get(unit.name, 0))
    if not fits:
        raise InputError("no Verilog module has ports, so none can be the top")
    best = [name for name in fits if fits[name] == max(fits.values())]
    if len(best) > 1:
        raise InputError(f"the top module could be {_any_of(best)}; choose one with --top")
    if rivals := [name for name in fits if fits[best[0]] > fits[name] > fits[best[0]] / 2]:
        library.warnings.append(
            f"{best[0]} is taken as the top, since it fits the pins best. "
            f"For {_any_of(rivals)}, use --top."
        )
    return best[0]


def choose_top(
    library: Library, folder: Folder, listing: Listing, top: str | None, pins: Mapping[Path, Pins]
) -> Unit:
    near = listing.read[0].parent if listing.read else folder.root
    if wanted := top or listing.top:
        alike = (name for name in library.copies if name.lower() == wanted.lower())
        if unit := library.choose(wanted if wanted in library.copies else next(alike, ""), near):
            return unit
        if reason := library.obstacles.get(wanted.lower()):
            raise InputError(f"the top, {wanted}, {reason}")
    if not library.copies:
        reasons = [f": {name} {reason}" for name, reason in library.obstacles.items()]
        raise InputError(f"{folder.root} has no Verilog module{''.join(reasons[:1])}")
    if top:
        names = _any_of({unit.name for unit in _tops(library)} or library.copies)
        raise InputError(f"there is no module named {quoted(top)}; --top could be {names}")
    name = _infer_top(library, pins)
    if wanted:
        library.warnings.append(
            f"{listing.read[0].name} has {quoted(wanted)} as the top, but there is no such module, "
            f"so {name} is taken."
        )
    return choose_top(library, folder, listing, name, pins)


def choose_pins(
    library: Library, folder: Folder, top: Unit, pins: Mapping[Path, Pins]
) -> Sequence[Path]:
    """The file that covers most of the top, and any that only add to it."""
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
        return -len(fitting[path]), library.is_set_aside(path)

    best, *others = sorted(fitting, key=rank)
    chosen, covered, rivals = [best], dict(fitting[best]), []
    for path in others:
        if any(covered.get(key, pin) != pin for key, pin in fitting[path].items()):
            rivals.append(path)
        elif fitting[path] and not fitting[path].keys() & covered:
            chosen.append(path)
            covered |= fitting[path]
    if tied := list(itertools.takewhile(lambda path: rank(path) == rank(best), rivals)):
        names = _any_of(map(folder.shown, [best, *tied]))
        raise InputError(f"the pin file could be {names}; choose one with --pins")
    if rivals:
        library.warnings.append(
            f"The pins are taken from {folder.shown(best)}, which fits {top.name} best. "
            f"For {_any_of(map(folder.shown, rivals))}, use --pins."
        )
    return chosen

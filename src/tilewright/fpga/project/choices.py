"""Works out which project file, top module and pin files are meant, or says how to choose."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tilewright.core.errors import InputError, one_of, quoted
from tilewright.fpga.boards import pin_files
from tilewright.fpga.project import project_files
from tilewright.fpga.project.folder import Folder
from tilewright.fpga.project.library import SOURCE_SUFFIXES, Library
from tilewright.fpga.project.project_files import Listing, read_listing
from tilewright.fpga.verilog.outline import Unit
from tilewright.fpga.verilog.sources import ABSENT

Pins = dict[tuple[str, int | None], str]
"""The pin for each bit, by the name of its port in lower case and its index."""

_MOST_NAMED = 12
_PLAIN_TOP_NAME = re.compile("top(_?(level|module))?|main", re.IGNORECASE)
_TOP_NAME = re.compile("top|main|wrapper", re.IGNORECASE)


def _alternatives(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = len(ordered) - _MOST_NAMED
    return one_of([*ordered[:_MOST_NAMED], *[f"{more} more"] * (more > 0)])


def _size_of(listing: Listing) -> int:
    sources = {path for path in listing.files if path.suffix.lower() in SOURCE_SUFFIXES}
    return sum(path.stat().st_size for path in sources)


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
    # Of equals, the last is likely to be the latest.
    best, *others = sorted(listings, key=_size_of)[::-1] or [Listing()]
    if others:
        names = _alternatives(folder.shown(each.path) for each in others)
        best.warnings.append(
            f"{folder.shown(best.path)} is taken, since no other project is larger. "
            f"For {names}, give that in place of the folder."
        )
    return best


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


def _merit_as_top(library: Library, unit: Unit, pinned: set[str]) -> tuple[int, bool, int, bool]:
    """Ranks by the pins, then by having a monitor, by the modules within, and by the name."""
    has_syncs = any(re.search(r"v_?sync|(^|_)vs(_|$)", port) for port in unit.ports)
    size, is_named = len(library.reach_of(unit)), bool(_TOP_NAME.search(unit.name))
    return len(unit.ports & pinned), has_syncs and (size > 1 or is_named), size, is_named


def _has_own_top(library: Library) -> bool:
    return any(_PLAIN_TOP_NAME.fullmatch(unit.name) for unit in _possible_tops(library))


def _infer_top(library: Library, pins: Mapping[Path, Pins]) -> str:
    pinned = {port for each in pins.values() for port, _ in each}
    ranked = sorted((_merit_as_top(library, u, pinned), u.name) for u in _possible_tops(library))
    merits = {name: merit for merit, name in ranked}
    if not merits:
        raise InputError("no module has ports, so none can be the top; fpga test runs a testbench")
    best = [name for name in merits if merits[name] == ranked[-1][0]]
    if len(best) > 1 and (schematic := library.schematic_using(best)):
        raise InputError(
            f"the top seems to be a schematic ({schematic.name}), and only Verilog and VHDL can be "
            f"run; for {_alternatives(best)} alone, use --top"
        )
    if len(best) > 1:
        raise InputError(f"the top module could be {_alternatives(best)}; choose one with --top")
    (fit, _, size, _), others = merits.pop(best[0]), merits.items()
    if rivals := [n for n, m in others if (2 * m[0] > fit if fit else 2 * m[2] > size)]:
        is_by_pins = all(merits[name][0] < fit for name in rivals)
        reason = "fits the pins best" if is_by_pins else "seems the most complete"
        library.warnings.append(
            f"{best[0]} is taken as the top, since it {reason}. "
            f"For {_alternatives(rivals)}, use --top."
        )
    return best[0]


def choose_top(
    library: Library, folder: Folder, listing: Listing, top: str | None, pins: Mapping[Path, Pins]
) -> Unit:
    """Finds the module that the user or the project names, or else the best fit for the pins."""
    near = listing.path.parent if listing.project_files else folder.root
    if wanted := top or listing.top:
        copies = [
            u.path for u in library.copies.get(wanted, ()) if not library.is_spare_copy(u.path)
        ]
        # With no project file, a folder may hold several versions side by side.
        near = max(copies).parent if copies and not listing.project_files else near
        alike = (name for name in library.copies if name.lower() == wanted.lower())
        name = wanted if wanted in library.copies else next(alike, "")
        if unit := library.choose(name, near):
            if not unit.ports and library.used_by(unit):
                raise InputError(
                    f"{unit.name} has no ports, so it is a testbench. A board has no delays: "
                    "run it with tilewright fpga test"
                )
            return unit
        names = wanted.lower().removesuffix("_wrapper"), wanted.lower()
        reason = next(filter(None, map(library.unavailable.get, names)), "")
        # A project file that lists what is gone may be left over from other work.
        if reason and (top or not reason.endswith(ABSENT) or not _has_own_top(library)):
            raise InputError(f"the top, {wanted}, {reason}")
    if not library.copies:
        reasons = [f": {name} {reason}" for name, reason in library.unavailable.items()]
        raise InputError(f"{folder.root} has no Verilog or VHDL{''.join(reasons[:1])}")
    if top:
        tops = _alternatives({unit.name for unit in _possible_tops(library)} or library.copies)
        raise InputError(f"there is no module named {quoted(top)}; --top could be {tops}")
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
        return []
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
    if not covered:
        return [best]
    if rivals:
        library.warnings.append(
            f"The pins are taken from {folder.shown(best)}, since none fits {top.name} better. "
            f"For {_alternatives(map(folder.shown, rivals))}, use --pins."
        )
    return chosen

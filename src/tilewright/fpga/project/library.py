"""All the modules that a project could use, and which copy of each it means."""

import functools
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from tilewright.fpga.project.copies import Choice, Standing, choose
from tilewright.fpga.project.folder import Folder, distance
from tilewright.fpga.project.project_files import Listing
from tilewright.fpga.verilog.outline import Outline, Unit
from tilewright.fpga.verilog.sources import ABSENT
from tilewright.fpga.verilog.text import MOST_BYTES, read_text
from tilewright.fpga.verilog.vendors import cores
from tilewright.fpga.vhdl import outline as vhdl

VERILOG_SUFFIXES = (".v", ".sv", ".vh", ".svh", ".vlg", ".verilog")
_SCHEMATICS = (".bdf", ".sch")
_FOREIGN = {
    **dict.fromkeys(_SCHEMATICS, "is a schematic"),
    **dict.fromkeys((".bd", ".qsys"), "is a block design"),
    **dict.fromkeys((".ngc", ".edf", ".edn"), "is a vendor's netlist"),
    ".tdf": "is in AHDL",
}
SOURCE_SUFFIXES = (*VERILOG_SUFFIXES, *vhdl.SUFFIXES, *cores.SUFFIXES, *_FOREIGN)

SOFT_CPU = re.compile(
    r"microblaze|kcpsm\d|nios_?(2|ii|v)|processing_system7|zynq_ultra|altera_hps", re.I
)
_SCRIPTED_DESIGN = re.compile(r'(?:set design_name|create_bd_design) +"?(\w+)')
_GENERATED = re.compile(
    r".*_(inst|syn|primary|sim_netlist|funcsim|timesim|synthesis|rfs)", re.IGNORECASE
)


class Library:
    """The modules in the listed files, and unless the listing `is_complete`, in the folder."""

    def __init__(
        self, folder: Folder, listing: Listing, *, is_complete: bool, for_simulation: bool = False
    ) -> None:
        self.for_simulation = for_simulation
        self._folder, self._listed = folder, set(listing.files)
        self.warnings = list(listing.warnings)
        self.unavailable: dict[str, str] = {}
        """Why a module, named in lower case, cannot be had."""
        self.outlines: dict[Path, Outline] = {}
        self.copies: dict[str, list[Unit]] = defaultdict(list)
        self._cores: dict[str, Path] = {}
        for name in listing.absent:
            reason = f"should be in {name}, which {listing.path.name} lists {ABSENT}"
            self.unavailable[Path(name).stem.lower()] = reason
        others = [] if is_complete else folder.ending_in(*SOURCE_SUFFIXES)
        others = [path for path in others if not _GENERATED.fullmatch(path.stem)]
        for path in dict.fromkeys([*listing.files, *others]):
            self._add(path)
        for path in folder.ending_in(".tcl"):
            self._add_block_design_script(path)

    def _add_block_design_script(self, path: Path) -> None:
        """Many repositories keep only the script that makes their block design."""
        text = read_text(path) if path.stat().st_size <= MOST_BYTES else ""
        if SOFT_CPU.search(text) and (design := _SCRIPTED_DESIGN.search(text)):
            self.unavailable.setdefault(design[1].lower(), f"needs a soft CPU ({path.name})")

    def _add(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix in SOURCE_SUFFIXES and path.stat().st_size > MOST_BYTES:
            limit = f"the limit of {MOST_BYTES >> 20} MB"
            self.unavailable[path.stem.lower()] = f"is in {path.name}, which is larger than {limit}"
        elif suffix in (*VERILOG_SUFFIXES, *vhdl.SUFFIXES) and not cores.is_description(path):
            for unit in self.outline(path).units:
                self.copies[unit.name].append(unit)
        elif suffix in SOURCE_SUFFIXES and cores.is_description(path):
            self._cores.setdefault(path.stem.removesuffix("_bb"), path)
        elif suffix in _FOREIGN:
            has_cpu = suffix in (".bd", ".qsys") and SOFT_CPU.search(read_text(path))
            what = "needs a soft CPU" if has_cpu else _FOREIGN[suffix]
            reason = f"{what} ({path.name}), and only Verilog and VHDL can be run"
            # A vendor's netlist may only have been made from the other.
            if "netlist" not in what or path.stem.lower() not in self.unavailable:
                self.unavailable[path.stem.lower()] = reason

    def outline(self, path: Path) -> Outline:
        if path not in self.outlines:
            is_vhdl = path.suffix.lower() in vhdl.SUFFIXES and not cores.is_description(path)
            kind = vhdl.VhdlOutline if is_vhdl else Outline
            self.outlines[path] = kind(path, for_simulation=self.for_simulation)
        return self.outlines[path]

    @functools.cached_property
    def _modules_and_other_units(self) -> tuple[set[str], set[str]]:
        others = {
            name for name, units in self.copies.items() if units[0].kind in ("package", "interface")
        }
        return {*self.copies, *self._cores} - others, others

    def used_by(self, unit: Unit) -> list[str]:
        if isinstance(unit, vhdl.VhdlUnit):
            bodies = (each.text_of(unit.name) for each in self._bodies_of(unit))
            words = unit.words.union(*map(vhdl.units_named_in, bodies)) - {unit.name.lower()}
            return [self._spellings[name] for name in sorted(words) if name in self._spellings]
        return unit.uses(*self._modules_and_other_units)

    @functools.cached_property
    def _spellings(self) -> dict[str, str]:
        """VHDL takes a name in any case."""
        return {name.lower(): name for name in (*self._cores, *self.copies)}

    def _bodies_of(self, unit: Unit) -> list[vhdl.VhdlOutline]:
        """Lists the files that hold only an entity's architecture, or a package's body."""
        outlines = (each for each in self.outlines.values() if isinstance(each, vhdl.VhdlOutline))
        bodies = [each for each in outlines if not each.units and each.text_of(unit.name)]
        listed = [each for each in bodies if self.is_listed(each.path)]
        return listed or [each for each in bodies if not self.is_spare_copy(each.path)]

    def vhdl_files(self, units: Sequence[Unit]) -> list[Path]:
        """Lists the files of the VHDL units in order, with any that hold only their bodies."""
        in_vhdl = (each for each in units if isinstance(each, vhdl.VhdlUnit))
        files = ([unit.path, *(each.path for each in self._bodies_of(unit))] for unit in in_vhdl)
        return list(dict.fromkeys(path for paths in files for path in paths))

    def schematic_using(self, names: Sequence[str]) -> Path | None:
        drawn = re.compile(rf"(?i)\b({'|'.join(map(re.escape, names))})\b")
        small = (p for p in self._folder.ending_in(*_SCHEMATICS) if p.stat().st_size <= MOST_BYTES)
        return next((path for path in small if drawn.search(read_text(path))), None)

    def top_within(self, path: Path) -> str | None:
        """Names the module of a file that has no instance there, if only one does."""
        units = self.outline(path).units
        units = [unit for unit in units if unit.ports] or units
        tops = {unit.name for unit in units} - {n for unit in units for n in self.used_by(unit)}
        return tops.pop() if len(tops) == 1 else None

    def testbenches(self) -> list[Unit]:
        """Lists the modules with no ports that use others, and that none uses."""
        units = [
            unit for copies in self.copies.values() for unit in copies if unit.kind == "module"
        ]
        uses = {unit: self.used_by(unit) for unit in units}
        used = {name for names in uses.values() for name in names}
        benches = {
            (unit.name, " ".join(unit.text.split())): unit
            for unit in reversed(units)
            if uses[unit] and not unit.ports and unit.name not in used
        }
        return sorted(benches.values(), key=lambda unit: (unit.path, unit.start))

    def is_listed(self, path: Path) -> bool:
        return path in self._listed

    @functools.cached_property
    def _included_names(self) -> set[str]:
        outlines = (each for path, each in self.outlines.items() if not self.is_spare_copy(path))
        return {name for outline in outlines for name in outline.included_names}

    def is_included(self, path: Path) -> bool:
        """Tells whether any source includes a file of that name."""
        return path.name.lower() in self._included_names

    def is_spare_copy(self, path: Path) -> bool:
        return path not in self._listed and self._folder.is_spare_copy(path)

    def choose(self, name: str, near: Path) -> Unit | None:
        """Picks the copy of a module that a file in the folder `near` means, if it can be had."""
        copies = self.copies.get(name, [])
        has_only_stubs = all(unit.is_stub for unit in copies)
        if name in self._cores and has_only_stubs:
            try:
                return self.outline(self._cores[name]).units[0]
            except cores.UnsupportedCoreError as error:
                self.unavailable[name.lower()] = str(error)
                return None
        for unit in copies:
            if has_only_stubs and unit.path.stem in (f"{name}_stub", f"{name}_bb"):
                reason = f"has only its ports, in {unit.path.name}; add the core's own files"
                self.unavailable.setdefault(name.lower(), reason)
        if has_only_stubs and name.lower() in self.unavailable:
            return None

        if len(copies) < 2:
            return next(iter(copies), None)
        # Two copies in one file are the arms of an `ifdef.
        units = {unit.path: unit for unit in reversed(copies)}
        standings = {
            path: self._standing(path, near, unit.is_stub, path.stem.lower() == name.lower())
            for path, unit in reversed(units.items())
        }
        choice = choose(standings, lambda path: units[path].text)
        # Copies that tie are versions side by side, so any can be run.
        return units[self._settle(f"module {name}", choice._replace(is_tied=False))]

    def _standing(self, path: Path, near: Path, is_stub: bool, is_namesake: bool) -> Standing:
        evidence = (not is_stub, self.is_listed(path), self.is_included(path))
        guesses = (self.is_spare_copy(path), not is_namesake, distance(path.parent, near))
        # Tutorials give each unit in both languages, and then Verilog needs no GHDL.
        is_vhdl = path.suffix.lower() in vhdl.SUFFIXES
        return Standing((*(not each for each in evidence), *guesses, is_vhdl), evidence)

    def _settle(self, what: str, choice: Choice) -> Path:
        remedy = "give a list of files in place of the folder"
        for warning in choice.warnings(what, self._folder.shown, remedy):
            self.warnings.append(f"{warning[0].upper()}{warning[1:]}.")
        return choice.best

    def hierarchy(self, top: Unit) -> list[Unit]:
        """Lists the units that the top needs, each after those that it uses."""
        seen, ordered = {top.name}, []
        stack = [(top, iter(self._needs(top)))]
        while stack:
            unit, needs = stack[-1]
            if (name := next(needs, None)) is None:
                ordered.append(stack.pop()[0])
            elif name not in seen:
                seen.add(name)
                if used := self.choose(name, unit.path.parent):
                    stack.append((used, iter(self._needs(used))))
        return ordered

    def reach_of(self, top: Unit) -> set[str]:
        """Names the units that any copy of the top's modules may need. It chooses nothing."""
        found, waiting = {top.name}, [top]
        while waiting:
            fresh = set(self.used_by(waiting.pop())) - found
            found |= fresh
            waiting += (unit for name in fresh for unit in self.copies.get(name, ()))
        return found

    def _needs(self, unit: Unit) -> list[str]:
        imported = re.findall(r"import\s+(\w+)\s*::", self.outlines[unit.path].code)
        return [*imported, *self.used_by(unit)]

    def definer_of(self, macro: str, near: Path) -> Path | None:
        """Picks the file that defines a macro which no source of the design does."""
        texts = {p: each.macros[macro] for p, each in self.outlines.items() if macro in each.macros}
        if not texts:
            return None
        standings = {path: self._standing(path, near, False, False) for path in texts}
        return self._settle(f"macro {macro}", choose(standings, texts.__getitem__))

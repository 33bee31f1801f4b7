"""Reads a design's sources in an order in which each finds the macros that it needs."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tilewright.core.errors import InputError
from tilewright.fpga.project.library import Library
from tilewright.fpga.project.references import References
from tilewright.fpga.verilog.outline import Unit
from tilewright.fpga.verilog.places import at
from tilewright.fpga.verilog.preprocessing.directives import Definition, Expanded, Preprocessor
from tilewright.fpga.verilog.strings import as_bytes
from tilewright.fpga.verilog.text import code_of

_MOST_PASSES = 10


class Preprocessed(NamedTuple):
    sources: list[Expanded]
    warnings: list[str]


class _Pass:
    """One reading of the sources. It leaves out the modules that the design does not use."""

    def __init__(self, library: Library, references: References, units: Sequence[Unit]) -> None:
        self._library, self._references = library, references
        self._unread = {unit.name: unit.path for unit in units}
        self._included: set[Path] = set()
        self._without_modules = functools.cache(lambda path: library.outline(path).code_with(()))
        self.warnings: list[str] = []

    def code_of(self, path: Path) -> str:
        """A module is read once: where it is included, or else from the copy that was chosen."""
        outline = self._library.outline(path)
        wanted = {
            unit
            for unit in outline.units
            if unit.name in self._unread
            and (path in self._included or self._unread[unit.name] == path)
        }
        for unit in wanted:
            self._unread.pop(unit.name, None)
        return outline.code_with(wanted) if wanted else self._without_modules(path)

    def find_header(self, name: str, source: Path, place: str) -> Path | None:
        path, warnings = self._references.find(name, [source])
        self._included.update(filter(None, [path]))
        self.warnings += (at(place, warning) for warning in warnings)
        return path

    def is_needed(self, source: Path) -> bool:
        """Whether it has anything that an include has not brought in already."""
        if self._library.is_included(source) and self._library.outline(source).units:
            return source in self._unread.values()
        return source not in self._included


def _includers_first(library: Library, sources: Sequence[Path]) -> list[Path]:
    """A source that another includes must be read there, with the macros of that place."""
    headers = (outline for outline in library.outlines.values() if not outline.units)
    names = {n for each in (*map(library.outline, sources), *headers) for n in each.included_names}
    last = [path for path in reversed(sources) if path.name.lower() in names]
    return [*(path for path in sources if path not in last), *last]


def _setters(library: Library, reader: Preprocessor, sources: Sequence[Path]) -> list[Path]:
    """The files that define a macro which another had tested for in vain."""
    own = [*filter(library.is_listed, library.outlines), *sources]
    found = []
    for name, (tester, source) in reader.absent.items():
        has_default = name in library.outline(tester).macros
        definition = None if has_default else reader.definitions.get(name)
        if definition and definition.source not in (None, source):
            found.append(definition.source)
            continue
        # A default gives way only to a file of settings, and an include guard to none.
        found += [
            outline.path
            for outline in map(library.outline, own)
            if name in outline.macros
            and name not in outline.tested_macros
            and outline.path != source
            and not (definition or (has_default and outline.units))
        ][:1]
    return list(dict.fromkeys(filter(None, found)))


def preprocess(
    library: Library, references: References, units: Sequence[Unit], macros: Mapping[str, str]
) -> Preprocessed:
    """In the vendors' tools, a macro from one file of a project serves in the others."""
    sources = _includers_first(library, list(dict.fromkeys(unit.path for unit in units)))
    predefined = {"SYNTHESIS": "1"} | {name: code_of(as_bytes(v)) for name, v in macros.items()}
    later: Mapping[str, Definition] = {}
    moved: set[Path] = set()
    for _ in range(_MOST_PASSES):
        reading = _Pass(library, references, units)
        reader = Preprocessor(reading.code_of, reading.find_header, predefined, later)
        expanded = [reader.read(path) for path in sources if reading.is_needed(path)]
        elsewhere = [name for name in reader.unknown if name not in reader.definitions]
        definers = [library.definer_of(name, units[-1].path.parent) for name in elsewhere]
        first = [path for path in definers if path and path not in sources]
        first += [path for path in _setters(library, reader, sources) if path not in moved]
        if not first and (not reader.unknown or reader.definitions.keys() <= later.keys()):
            break
        sources, later = list(dict.fromkeys([*first, *sources])), reader.definitions
        moved.update(first)
    for name, place in reader.unknown.items():
        raise InputError(at(place, f"unknown macro or compiler directive '`{name}'"))
    return Preprocessed(expanded, reading.warnings)

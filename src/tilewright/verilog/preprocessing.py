"""Reads a design's sources in an order in which each finds the macros that it needs."""

import functools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tilewright.core.errors import InputError
from tilewright.verilog.directives import Definition, Expanded, Preprocessor
from tilewright.verilog.library import Library
from tilewright.verilog.outline import Unit
from tilewright.verilog.places import at
from tilewright.verilog.references import References
from tilewright.verilog.strings import as_bytes
from tilewright.verilog.text import code_of

_MOST_PASSES = 10


class Preprocessed(NamedTuple):
    sources: list[Expanded]
    warnings: list[str]


class _Pass:
    """One reading of the sources. It leaves out the modules that the design does not use."""

    def __init__(self, library: Library, references: References, units: Sequence[Unit]) -> None:
        self._library, self._references = library, references
        self._unread = {(unit.path, unit.name) for unit in units}
        self._without_modules = functools.cache(lambda path: library.outline(path).code_with(()))
        self.warnings: list[str] = []

    def code_of(self, path: Path) -> str:
        # A header's modules are in each file that includes it, and one copy is enough.
        outline = self._library.outline(path)
        wanted = {unit for unit in outline.units if (path, unit.name) in self._unread}
        self._unread -= {(path, unit.name) for unit in wanted}
        return outline.code_with(wanted) if wanted else self._without_modules(path)

    def find_header(self, name: str, source: Path, place: str) -> Path | None:
        path, warnings = self._references.find(name, [source])
        self.warnings += (at(place, warning) for warning in warnings)
        return path


def _settings_first(library: Library, sources: Sequence[Path]) -> list[Path]:
    """Puts a file of the project that defines a macro before the sources that test for it."""
    own = [*sources, *filter(library.is_listed, library.outlines)]
    definers = {macro: path for path in reversed(own) for macro in library.outline(path).macros}
    first = []
    for outline in map(library.outline, sources):
        tested = set(re.findall(r"`(?:ifn?def|elsif)\s+(\w+)", outline.code)) - {*outline.macros}
        first += [definers[macro] for macro in sorted(tested) if macro in definers]
    return list(dict.fromkeys([*first, *sources]))


def preprocess(
    library: Library, references: References, units: Sequence[Unit], macros: Mapping[str, str]
) -> Preprocessed:
    """In the vendors' tools, a macro from one file of a project serves in the others."""
    sources = _settings_first(library, list(dict.fromkeys(unit.path for unit in units)))
    predefined = {name: code_of(as_bytes(body)) for name, body in macros.items()}
    later: Mapping[str, Definition] = {}
    for _ in range(_MOST_PASSES):
        reading = _Pass(library, references, units)
        reader = Preprocessor(
            reading.code_of, reading.find_header, {"SYNTHESIS": "1", **predefined}, later
        )
        expanded = list(map(reader.read, sources))
        if not reader.unknown:
            return Preprocessed(expanded, reading.warnings)
        elsewhere = [name for name in reader.unknown if name not in reader.definitions]
        definers = [library.definer_of(name, sources[-1].parent) for name in elsewhere]
        fresh = [path for path in dict.fromkeys(definers) if path and path not in sources]
        if not fresh and reader.definitions.keys() <= later.keys():
            break
        sources, later = [*fresh, *sources], reader.definitions
    name, place = next(iter(reader.unknown.items()))
    raise InputError(at(place, f"unknown macro or compiler directive '`{name}'"))

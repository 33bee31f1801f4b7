"""Preprocesses a design's sources in an order in which each finds the macros that it needs."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.fpga.project.library import Library
from tilewright.fpga.project.references import References
from tilewright.fpga.verilog.outline import Unit
from tilewright.fpga.verilog.places import with_place
from tilewright.fpga.verilog.preprocessing.directives import (
    Definition,
    PreprocessedFile,
    Preprocessor,
)
from tilewright.fpga.verilog.strings import encoded_as_source
from tilewright.fpga.verilog.text import without_comments

_MOST_PASSES = 10


class _Pass:
    """One reading of the sources. It leaves out the modules that the design does not use."""

    def __init__(self, library: Library, references: References, units: Sequence[Unit]) -> None:
        self._library, self._references = library, references
        self._unread = {unit.name: unit.path for unit in units}
        self._included: set[Path] = set()
        self._without_modules = functools.cache(lambda path: library.outline(path).code_with(()))
        self.warnings: list[str] = []

    def code_of(self, path: Path) -> str:
        """Gives a file's code. Each module is read once, where it is included if it is."""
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
        self.warnings += (with_place(place, warning) for warning in warnings)
        return path

    def is_needed(self, source: Path) -> bool:
        """Tells whether a source has anything that an include has not brought in already."""
        if self._library.is_included(source) and self._library.outline(source).units:
            return source in self._unread.values()
        return source not in self._included


def _includers_first(library: Library, sources: Sequence[Path]) -> list[Path]:
    """Puts last each source that another includes, so it is read there, with those macros."""
    headers = (outline for outline in library.outlines.values() if not outline.units)
    names = {n for each in (*map(library.outline, sources), *headers) for n in each.included_names}
    last = [path for path in reversed(sources) if path.name.lower() in names]
    return [*(path for path in sources if path not in last), *last]


def _overlooked_definer(
    library: Library, reader: Preprocessor, macro: str, candidates: Sequence[Path]
) -> Path | None:
    """Finds the file that should have been read before an `ifdef found the macro undefined."""
    tester, source = reader.tested_undefined[macro]
    has_default = macro in library.outline(tester).macros
    if not has_default and (definition := reader.definitions.get(macro)):
        return definition.source if definition.source != source else None
    for outline in map(library.outline, candidates):
        # A file that tests the macro itself has only an include guard or a default.
        defines_it = macro in outline.macros and macro not in outline.tested_macros
        # The tester's own default gives way only to a file of settings, which has no modules.
        if defines_it and outline.path != source and not (has_default and outline.units):
            return outline.path
    return None


def _to_read_first(
    library: Library, reader: Preprocessor, sources: Sequence[Path], near: Path, moved: set[Path]
) -> list[Path]:
    """Lists the files with macros that a pass used or tested before it had read them."""
    nowhere = [macro for macro in reader.unknown if macro not in reader.definitions]
    for_uses = [library.definer_of(macro, near) for macro in nowhere]
    own = [*filter(library.is_listed, library.outlines), *sources]
    for_tests = [_overlooked_definer(library, reader, m, own) for m in reader.tested_undefined]
    return [
        *(path for path in for_uses if path and path not in sources),
        *(path for path in for_tests if path and path not in moved),
    ]


def preprocess(
    library: Library, references: References, units: Sequence[Unit], macros: Mapping[str, str]
) -> tuple[list[PreprocessedFile], list[str]]:
    """Gives the preprocessed sources of the units, and any warnings.

    In the vendors' tools, a macro from one file of a project serves in the others. So the sources
    are read again, with the defining files first, until no macro is missed.
    """
    if not units:
        return [], []
    sources = _includers_first(library, list(dict.fromkeys(unit.path for unit in units)))
    predefined = ({} if library.for_simulation else {"SYNTHESIS": "1"}) | {
        name: without_comments(encoded_as_source(v)) for name, v in macros.items()
    }
    fallbacks: Mapping[str, Definition] = {}
    moved: set[Path] = set()
    for _ in range(_MOST_PASSES):
        reading = _Pass(library, references, units)
        reader = Preprocessor(reading.code_of, reading.find_header, predefined, fallbacks)
        expanded = [reader.read(path) for path in sources if reading.is_needed(path)]
        first = _to_read_first(library, reader, sources, units[-1].path.parent, moved)
        if not first and (not reader.unknown or reader.definitions.keys() <= fallbacks.keys()):
            break
        sources, fallbacks = list(dict.fromkeys([*first, *sources])), reader.definitions
        moved.update(first)
    for name, place in reader.unknown.items():
        raise InputError(with_place(place, f"unknown macro or compiler directive '`{name}'"))
    return expanded, reading.warnings

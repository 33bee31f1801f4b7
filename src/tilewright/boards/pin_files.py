"""Reads which port is on which pin from ISE's, Vivado's and Quartus's files. None is run."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tilewright.boards import tcl, ucf
from tilewright.core.errors import InputError, one_of, quoted
from tilewright.core.files import prefixing_errors, read_limited_text

SUFFIXES = (".ucf", ".xdc", ".qsf", ".tcl")
_MOST_BYTES = 1 << 20
_MOST_WARNINGS = 5
_UNCLOSED = "a brace, bracket or quote is never closed"

_PIN = re.compile(r"(?:PIN_)?([A-Z]{0,3}[0-9]{1,3})", re.IGNORECASE)
_INDEXED = re.compile(r"(.+?) ?[\[<(] ?(-?[0-9]{1,9}) ?[\]>)]")
_SETS_A_PIN = re.compile(r"set_location_assignment|PACKAGE_PIN|\bLOC\b", re.IGNORECASE)
_COMPUTED = re.compile(r"\$|\[\s*[A-Za-z]")
# Quartus puts this round everything in the script that it writes for a project.
_ALWAYS_TRUE = ["if", "$make_assignments"]


class Assignment(NamedTuple):
    port: str
    index: int | None  # type: ignore[assignment]
    """As the port is declared."""
    pin: str
    place: str
    """file:line"""
    minds_case: bool = False
    """Vivado does. ISE and Quartus match a port's name in any case."""


class PinFile(NamedTuple):
    assignments: tuple[Assignment, ...]
    device: str | None
    warnings: tuple[str, ...]


def pin_named(text: str) -> str | None:
    """In capitals, and without Quartus's prefix."""
    match = _PIN.fullmatch(text.strip())
    return match and match[1].upper()


class _Reader:
    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self.assignments: dict[tuple[str, int | None], Assignment] = {}
        self.device: str | None = None
        self.warnings: list[str] = []

    def _skip(self, line: int, reason: str) -> None:
        self.warnings.append(f"{self._file_name}:{line}: skipped, since {reason}")

    def _skip_script(self, line: int) -> None:
        self._skip(line, "this Tcl would have to be run; write out each pin on a line of its own")

    def _assign(self, line: int, target: str, location: str, *, minds_case: bool = False) -> None:
        target = " ".join(re.sub(r"\\(?=[\[\]])", "", target).split())
        if "get_ports" in location + target:
            return self._skip(line, "[get_ports needs a space before it and after it")
        if _COMPUTED.search(f"{location} {target}"):
            return self._skip_script(line)
        if (pin := pin_named(location)) is None:
            return self._skip(line, f"{quoted(location)} is not the name of a pin")
        if not target or re.search(r"[*?]|\w \w|\] ", target):
            return self._skip(line, f"pin {pin} needs one port, not {quoted(target)}")
        indexed = _INDEXED.fullmatch(target)
        port, index = (indexed[1], int(indexed[2])) if indexed else (target, None)
        # The last line for a port counts, and takes its place in the order.
        self.assignments.pop((port, index), None)
        place = f"{self._file_name}:{line}"
        self.assignments[port, index] = Assignment(port, index, pin, place, minds_case)
        return None

    def read_ucf(self, text: str) -> None:
        for line, words in ucf.statements(text):
            keywords = [word.upper() for word in words]
            values = [word for word in words if word != "="]
            if keywords[:2] == ["CONFIG", "PART"]:
                self.device = values[-1]
            elif keywords[:1] == ["NET"] and "LOC" in keywords[2:]:
                after = [word for word in words[keywords.index("LOC", 2) + 1 :] if word != "="]
                self._assign(line, words[1], after[0] if after else "")

    def _closed_commands(self, text: str, first_line: int) -> Iterator[tuple[int, list[str]]]:
        """Goes on after a few lines that are left open."""
        for _ in range(_MOST_WARNINGS):
            try:
                yield from tcl.commands(text, first_line)
                return
            except tcl.UnclosedError as error:
                self._skip(error.line, _UNCLOSED)
                text = "\n".join(text.split("\n")[error.line + 1 - first_line :])
                first_line = error.line + 1
        yield from tcl.commands(text, first_line)

    def read_tcl(self, text: str, first_line: int = 1, *, is_nested: bool = False) -> None:
        for line, words in self._closed_commands(text, first_line):
            command = words[0].lower()
            if command == "set_property":
                try:
                    self._set_property(line, words[1:])
                except tcl.UnclosedError:
                    self._skip(line, _UNCLOSED)
            elif command == "set_location_assignment":
                self._set_location(line, words[1:])
            elif command == "set_global_assignment":
                options, values = tcl.options(words[1:], {"-name"})
                if options.get("-name", "").upper() == "DEVICE" and values:
                    self.device = None if values[0].upper() == "AUTO" else values[0]
            elif command == "source":
                self._skip(line, f"source is not followed; copy any pins from {quoted(words[-1])}")
            elif words[:-1] == _ALWAYS_TRUE and not is_nested:
                self.read_tcl(words[-1], line, is_nested=True)
            elif any(_SETS_A_PIN.search(word) for word in words):
                self._skip_script(line)

    def _set_location(self, line: int, words: Sequence[str]) -> None:
        options, values = tcl.options(words, {"-to", "-comment", "-tag", "-entity", "-section_id"})
        location = values[0] if values else ""
        # A cell within the chip, such as a PLL, can be given a place too.
        is_inside = re.match(r"(?!PIN_)[A-Z][A-Z0-9]*_", location, re.IGNORECASE)
        if not (is_inside or options.keys() & {"-remove", "-disable"}):
            self._assign(line, options.get("-to", ""), location)

    def _set_property(self, line: int, words: Sequence[str]) -> None:
        if tcl.options(words, {"-dict"})[0].get("-dict", "").startswith("$"):
            return self._skip_script(line)
        properties, objects = tcl.properties(words)
        location, query = properties.get("PACKAGE_PIN", properties.get("LOC")), tcl.query(objects)
        if location is None or query[:1] == ["get_cells"]:
            return None
        if query[:1] == ["get_ports"]:
            objects = tcl.options(query[1:], set())[1]
        target = " ".join(objects).strip().strip("{}")
        return self._assign(line, target, location, minds_case=True)


def read_pin_file(path: Path) -> PinFile:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"a pin file's name must end in {one_of(SUFFIXES)}, and {path} does not")
    text, reader = re.sub(r"\r\n?", "\n", read_limited_text(path, _MOST_BYTES)), _Reader(path.name)
    with prefixing_errors(path):
        (reader.read_ucf if path.suffix.lower() == ".ucf" else reader.read_tcl)(text)
    warnings = reader.warnings[:_MOST_WARNINGS]
    if more := len(reader.warnings) - len(warnings):
        warnings.append(f"{path.name}: and {more} more skipped")
    return PinFile(tuple(reader.assignments.values()), reader.device, tuple(warnings))

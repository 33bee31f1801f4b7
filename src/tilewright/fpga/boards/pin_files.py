"""Reads ports' pins and pull resistors from ISE's, Vivado's and Quartus's files. None is run."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tilewright.core.errors import InputError, one_of, quoted
from tilewright.core.files import prefixing_errors, read_limited_text
from tilewright.fpga.boards import tcl, ucf
from tilewright.fpga.boards.pulls import Pull

SUFFIXES = (".ucf", ".xdc", ".qsf", ".tcl")
_MOST_BYTES = 1 << 20
_MOST_WARNINGS = 5
_UNCLOSED = "a brace, bracket or quote is never closed"

_PIN = re.compile(r"(?:PIN_)?([A-Z]{0,3}[0-9]{1,3})", re.IGNORECASE)
_INDEXED = re.compile(r"(.+?) ?[\[<(] ?(-?[0-9]{1,9}) ?[\]>)]")
_SETS_A_PIN = re.compile(
    r"set_location_assignment|PACKAGE_PIN|\bLOC\b|PULL_?(UP|TYPE)", re.IGNORECASE
)
_PULLS = {"PULLUP": 1, "PULLDOWN": 0}
_OFF = ("FALSE", "NO", "OFF", "0")
_COMPUTED = re.compile(r"\$|\[\s*[A-Za-z]")
_QUARTUS_OPTIONS = {"-to", "-comment", "-tag", "-entity", "-section_id"}
_WITHDRAWN = {"-remove", "-disable"}
# Quartus puts this round everything in the script that it writes for a project.
_ALWAYS_TRUE = ["if", "$make_assignments"]


class Assignment(NamedTuple):
    """One line of a pin file, which puts a port or a bit of it on a pin."""

    port: str
    index: int | None  # type: ignore[assignment]
    """The index as the port is declared, or None for a whole port."""
    pin: str
    place: str
    """The file and the line, such as `top.xdc:12`."""
    minds_case: bool = False
    """Whether the port's name must match in case, as in Vivado but not in ISE or Quartus."""


class PinFile(NamedTuple):
    assignments: tuple[Assignment, ...]
    device: str | None
    warnings: tuple[str, ...]
    pulls: tuple[Pull, ...] = ()
    unused_pins: str | None = None
    """The setting for pins with no port, in the vendor's words."""


def pin_named(text: str) -> str | None:
    """Gives a pin's name in capitals and without Quartus's prefix, or None if it is no pin."""
    match = _PIN.fullmatch(text.strip())
    return match and match[1].upper()


class _Reader:
    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self.assignments: dict[tuple[str, int | None], Assignment] = {}
        self.device: str | None = None
        self.warnings: list[str] = []
        self.pulls: dict[str, Pull] = {}
        self.unused_pins: str | None = None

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

    def _pull(self, line: int, target: str, level: int | None, *, minds_case: bool = False) -> None:
        if _COMPUTED.search(target):
            return self._skip_script(line)
        ports = re.sub(r"[<(]([^<>()]*)[>)]$", r"[\1]", re.sub(r"[\\{}\s]", "", target))
        self.pulls.pop(ports, None)
        self.pulls[ports] = Pull(ports, level, minds_case)
        return None

    def _xilinx_pulls(
        self, line: int, targets: Sequence[str], settings: Mapping[str, str], *, minds_case: bool
    ) -> None:
        for name, value in settings.items():
            for target in targets:
                if name == "PULLTYPE":
                    self._pull(line, target, _PULLS.get(value.upper()), minds_case=minds_case)
                elif name in _PULLS and value.upper() not in _OFF:
                    self._pull(line, target, _PULLS[name], minds_case=minds_case)
                elif name == "PULLUP":
                    self._pull(line, target, None, minds_case=minds_case)

    def read_ucf(self, text: str) -> None:
        for line, words in ucf.statements(text):
            keywords = [word.upper() for word in words]
            values = [word for word in words if word != "="]
            if keywords[:2] == ["CONFIG", "PART"]:
                self.device = values[-1]
            elif keywords[:1] == ["NET"]:
                self._xilinx_pulls(line, words[1:2], ucf.constraints(words[2:]), minds_case=False)
                if "LOC" in keywords[2:]:
                    after = [word for word in words[keywords.index("LOC", 2) + 1 :] if word != "="]
                    self._assign(line, words[1], after[0] if after else "")

    def _closed_commands(self, text: str, first_line: int) -> Iterator[tuple[int, list[str]]]:
        """Yields the commands, and skips a few lines whose brackets or quotes are left open."""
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
            elif command in ("set_global_assignment", "set_instance_assignment"):
                self._set_assignment(line, words[1:])
            elif command == "source":
                self._skip(line, f"source is not followed; copy any pins from {quoted(words[-1])}")
            elif words[:-1] == _ALWAYS_TRUE and not is_nested:
                self.read_tcl(words[-1], line, is_nested=True)
            elif any(_SETS_A_PIN.search(word) for word in words):
                self._skip_script(line)

    def _set_assignment(self, line: int, words: Sequence[str]) -> None:
        options, values = tcl.options(words, {"-name", *_QUARTUS_OPTIONS})
        name = options.get("-name", "").upper()
        if not values or options.keys() & _WITHDRAWN:
            return
        if name == "DEVICE":
            self.device = None if values[0].upper() == "AUTO" else values[0]
        elif name in ("RESERVE_ALL_UNUSED_PINS", "RESERVE_ALL_UNUSED_PINS_WEAK_PULLUP"):
            self.unused_pins = values[0]
        elif name == "WEAK_PULL_UP_RESISTOR":
            self._pull(line, options.get("-to", "*"), None if values[0].upper() in _OFF else 1)

    def _set_location(self, line: int, words: Sequence[str]) -> None:
        options, values = tcl.options(words, _QUARTUS_OPTIONS)
        location = values[0] if values else ""
        # A cell within the chip, such as a PLL, can be given a place too.
        is_inside = re.match(r"(?!PIN_)[A-Z][A-Z0-9]*_", location, re.IGNORECASE)
        if not (is_inside or options.keys() & _WITHDRAWN):
            self._assign(line, options.get("-to", ""), location)

    def _set_property(self, line: int, words: Sequence[str]) -> None:
        if tcl.options(words, {"-dict"})[0].get("-dict", "").startswith("$"):
            return self._skip_script(line)
        properties, objects = tcl.properties(words)
        location, query = properties.get("PACKAGE_PIN", properties.get("LOC")), tcl.query(objects)
        self.unused_pins = properties.get("BITSTREAM.CONFIG.UNUSEDPIN", self.unused_pins)
        if query[:1] == ["get_cells"]:
            return None
        options: dict[str, str] = {}
        if query[:1] in (["get_ports"], ["get_nets"]):
            options, objects = tcl.options(query[1:], set())
        if properties.keys() & {"PULLTYPE", *_PULLS}:
            if options.keys() - {"-quiet"}:
                return self._skip_script(line)
            targets = [name for each in objects for name in each.split()]
            self._xilinx_pulls(line, targets, properties, minds_case=True)
        if location is not None:
            self._assign(line, " ".join(objects).strip().strip("{}"), location, minds_case=True)
        return None


def read_pin_file(path: Path) -> PinFile:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"a pin file's name must end in {one_of(SUFFIXES)}, and {path} does not")
    text, reader = re.sub(r"\r\n?", "\n", read_limited_text(path, _MOST_BYTES)), _Reader(path.name)
    with prefixing_errors(path):
        (reader.read_ucf if path.suffix.lower() == ".ucf" else reader.read_tcl)(text)
    warnings = reader.warnings[:_MOST_WARNINGS]
    if more := len(reader.warnings) - len(warnings):
        warnings.append(f"{path.name}: and {more} more skipped")
    assignments, pulls = tuple(reader.assignments.values()), list(reader.pulls.values())
    if path.suffix.lower() == ".qsf":
        # In Quartus, a line for one pin beats a line for many, wherever it stands.
        pulls.sort(key=lambda pull: ("*" not in pull.ports, "[" in pull.ports))
    return PinFile(assignments, reader.device, tuple(warnings), tuple(pulls), reader.unused_pins)

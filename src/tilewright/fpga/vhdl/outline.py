"""Finds what a VHDL file defines and uses. It goes by patterns, so errors do not stop it."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

from tilewright.fpga.verilog.outline import Outline, Unit
from tilewright.fpga.verilog.text import read_text

SUFFIXES = (".vhd", ".vhdl")
STRING = r'"[^"\n]*"|(?<![\w)])\'.\''
"""The pattern of a string or a character."""

FLOATING = re.compile(r"['\"]Z")

_COMMENT_OR_STRING = re.compile(rf"{STRING}|--.*|/\*(?s:.*?)\*/|[^\t\n -~]")
_HIDDEN = re.compile(
    r"--[ \t]*\w+[ \t]+translate_off\b(?s:.*?)--[ \t]*\w+[ \t]+translate_on\b", re.I
)
_UNIT = re.compile(r"\b(entity|package)\s+(?!body\b)(\w+)\s+is\b", re.I)
_PART = re.compile(
    r"\b(?:(?:entity|package(?:\s+body)?)\s+(\w+)|(?:architecture|configuration)\s+\w+\s+of\s+(\w+))\s+is\b",
    re.I,
)
_INSTANCE = re.compile(
    r":\s*(?:component\s+|entity\s+)?(?:\w+\s*\.\s*)?(\w+)\s*(?:\(\s*\w+\s*\)\s*)?(?:generic|port)\s+map\b",
    re.I,
)
_WIZARDS_WORK = re.compile(r"(_mem_gen|fifo_generator|clk_wiz)_v\d", re.I)
# A student's own entity may use a core that is named after its wizard.
_WIZARDS_SETTINGS = re.compile(r"xilinxcorelib|core_generation_info|\bc_\w+\s*=>", re.I)
_USE = re.compile(r"\b\w+\s*\.\s*(\w+)\s*[.;]|\buse\s+entity\s+\w+\.(\w+)", re.I)


def _blanked(text: str) -> str:
    return re.sub(r".", " ", text)


def code_of(path: Path, *, for_simulation: bool = False) -> str:
    """Reads a file with blanks for its comments, and for what is hidden from synthesis."""
    text = read_text(path).expandtabs(1)
    text = text if for_simulation else _HIDDEN.sub(lambda match: _blanked(match[0]), text)
    return _COMMENT_OR_STRING.sub(lambda m: m[0] if m[0][0] in "\"'" else _blanked(m[0]), text)


def items_in(code: str, start: int, separator: str) -> tuple[list[tuple[int, int]], int]:
    """Splits the brackets that open at `start`. Gives each item's span, and the end of them all."""
    spans, depth, first = [], 0, start + 1
    for mark in re.compile(rf"{STRING}|[(){separator}]").finditer(code, start):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if (mark[0], depth) in ((separator, 1), (")", 0)):
            spans.append((first, mark.start()))
            first = mark.end()
        if not depth:
            break
    return spans, first


def declared_ports(code: str) -> Iterator[tuple[str, str]]:
    """Yields the name of each port of the entity that the code begins with, and its declaration."""
    if (found := re.search(r"(?i)\bport\s*\(|\bend\b", code)) and found[0].endswith("("):
        for start, end in items_in(code, found.end() - 1, ";")[0]:
            names, _, rest = code[start:end].partition(":")
            yield from (
                (name, rest) for name in re.findall(r"\w+", names) if name.lower() != "signal"
            )


def units_named_in(code: str) -> set[str]:
    used = (name for names in _USE.findall(code) for name in names if name)
    return {name.lower() for name in (*used, *_INSTANCE.findall(code))}


class VhdlUnit(Unit):
    """An entity with its architectures, or a package with its body."""

    @functools.cached_property
    def ports(self) -> set[str]:
        return {name.lower() for name, _ in declared_ports(self.text)}

    @functools.cached_property
    def is_stub(self) -> bool:
        """Whether a wizard made it, so that the core's own settings serve better."""
        is_generated = _WIZARDS_WORK.search(self.text) and _WIZARDS_SETTINGS.search(self.text)
        return self.path.stem.endswith("_stub") or bool(is_generated)

    @functools.cached_property
    def words(self) -> set[str]:
        """The names of the units that it may need, in lower case."""
        return units_named_in(self.text)


class VhdlOutline(Outline):
    def __init__(self, path: Path, *, for_simulation: bool = False) -> None:
        self.path, self.code = path, code_of(path, for_simulation=for_simulation)
        parts = list(_PART.finditer(self.code))
        ends = [each.start() for each in parts[1:]] + [len(self.code)] * bool(parts)
        self.parts = [
            ((p[1] or p[2]).lower(), p.start(), end) for p, end in zip(parts, ends, strict=True)
        ]
        """Each entity, architecture, package and body: the unit that it is of, and its span."""
        clauses = " ".join(re.findall(r"(?i)\buse\s[^;]*;", self.code))
        self.units = [
            VhdlUnit(
                path,
                "module" if unit[1].lower() == "entity" else "package",
                unit[2],
                unit.start(),
                " ".join([self.text_of(unit[2]), clauses]),
            )
            for unit in _UNIT.finditer(self.code)
        ]

    def text_of(self, unit: str) -> str:
        return " ".join(
            self.code[start:end] for name, start, end in self.parts if name == unit.lower()
        )

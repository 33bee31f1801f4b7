"""Reads the files of a Verilog project and their names, and works on their text."""

import codecs
import re
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

from tilewright.core.errors import InputError
from tilewright.core.files import read_limited_bytes, read_limited_text
from tilewright.core.text import decode, is_wide

MOST_BYTES = 32 << 20
WORD = re.compile(r"[A-Za-z_][\w$]*", re.ASCII)
STRING = r'"(?:[^"\\\n]|\\[\s\S])*+"?'
"""The pattern of a string literal. An unclosed one ends with its line, so no search restarts."""

Edit = tuple[int, int, str]
"""Where a stretch of text starts and ends, and what takes its place."""

_PRAGMA = r"/[/*][ \t]*+(?:synthesis|synopsys|pragma|xilinx|altera|exemplar)[ \t]++translate_"
_COMMENT_OR_STRING = re.compile(rf"{STRING}|//.*|/\*(?s:.*?)(?:\*/|\Z)|[^\t\n -~]+")
_OFF, _ON = (re.compile(rf"{_PRAGMA}{word}\b") for word in ("off", "on"))


def parts_of(name: str) -> list[str]:
    """Splits a path from any system into its parts, without those that `..` takes back."""
    parts: list[str] = []
    for part in re.split(r"[\\/]+", name.strip()):
        if part == ".." and parts and parts[-1] != "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return parts


def is_absolute(name: str) -> bool:
    return bool(re.match(r"\s*(?:[A-Za-z]:)?[\\/]", name))


def _with_plain_line_ends(text: str) -> str:
    # DOS ended a file with Ctrl-Z.
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def read_text(path: Path) -> str:
    return _with_plain_line_ends(read_limited_text(path, MOST_BYTES))


def read_verilog(path: Path) -> str:
    """Reads a source with a character for each byte, since a string literal means its bytes."""
    content = read_limited_bytes(path, MOST_BYTES).removeprefix(codecs.BOM_UTF8)
    if is_wide(content):
        content = decode(content).encode()
    return _with_plain_line_ends(content.decode("latin-1"))


def parse_xml(text: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise InputError(f"it is not valid XML: {error}") from None


def blanked(text: str) -> str:
    """Gives white space to put in a text's place, so that later lines keep their numbers."""
    return " " + "\n" * text.count("\n")


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def spliced(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """Applies edits to a stretch of text. One within text that another replaces is dropped.

    At one offset, insertions come first and keep their order.
    """
    pieces, done = [], start
    for first, last, new in sorted(edits, key=lambda edit: (edit[0], edit[1] > edit[0], -edit[1])):
        if first >= done:
            pieces += [text[done:first], new]
            done = last
    return "".join([*pieces, text[done:end]])


def _blanked_unless_a_string(match: re.Match[str]) -> str:
    if match[0].startswith('"'):
        return match[0]
    is_unclosed = match[0].startswith("/*") and not match[0].endswith("*/", 2)
    return "/*" if is_unclosed else blanked(match[0])


def without_comments(verilog: str, *, for_simulation: bool = False) -> str:
    """Blanks out a source's comments, and whatever `translate_off` hides from synthesis.

    Only strings keep bytes that are not ASCII. A comment that is never closed leaves its opening.
    """
    last_on = max((match.start() for match in _ON.finditer(verilog)), default=0)
    pieces, done, is_hidden = [], 0, False
    for match in _COMMENT_OR_STRING.finditer(verilog):
        piece = verilog[done : match.start()] + _blanked_unless_a_string(match)
        pieces.append(blanked(piece) if is_hidden else piece)
        done = match.end()
        if not for_simulation and (_ON if is_hidden else _OFF).match(match[0]):
            is_hidden = not is_hidden and match.start() < last_on
    return "".join([*pieces, verilog[done:]])

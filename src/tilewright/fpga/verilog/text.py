"""The text of a student's file."""

import codecs
import re
from pathlib import Path
from xml.etree import ElementTree

from tilewright.core.errors import InputError
from tilewright.core.files import read_limited_bytes, read_limited_text
from tilewright.core.text import decode

MOST_BYTES = 32 << 20
STRING = r'"(?:[^"\\\n]|\\[\s\S])*+"?'
"""A string literal. One that is never closed ends with its line, so no search starts again."""

_PRAGMA = r"/[/*][ \t]*+(?:synthesis|synopsys|pragma|xilinx|altera|exemplar)[ \t]++translate_"
_COMMENT_OR_STRING = re.compile(rf"{STRING}|//.*|/\*(?s:.*?)(?:\*/|\Z)|[^\t\n -~]+")
_OFF, _ON = (re.compile(rf"{_PRAGMA}{word}\b") for word in ("off", "on"))


def _with_plain_line_ends(text: str) -> str:
    # DOS ended a file with Ctrl-Z.
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def read_text(path: Path) -> str:
    return _with_plain_line_ends(read_limited_text(path, MOST_BYTES))


def read_verilog(path: Path) -> str:
    """A source with a character for each byte, since a string literal means its very bytes."""
    content = read_limited_bytes(path, MOST_BYTES)
    # UTF-16, which no vendor's tool takes as it is.
    if 0 in content[:4]:
        content = decode(content).encode()
    return _with_plain_line_ends(content.removeprefix(codecs.BOM_UTF8).decode("latin-1"))


def parse_xml(text: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise InputError(f"it is not valid XML: {error}") from None


def blank(text: str) -> str:
    """What can stand in its place, and leave the lines after it their numbers."""
    return " " + "\n" * text.count("\n")


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _without_comment(match: re.Match[str]) -> str:
    if match[0].startswith('"'):
        return match[0]
    is_unclosed = match[0].startswith("/*") and not match[0].endswith("*/", 2)
    return "/*" if is_unclosed else blank(match[0])


def code_of(verilog: str) -> str:
    """The source without its comments, or what they hide from synthesis.

    Only strings keep bytes that are not ASCII. A comment that is never closed leaves its opening.
    """
    last_on = max((match.start() for match in _ON.finditer(verilog)), default=0)
    pieces, done, is_hidden = [], 0, False
    for match in _COMMENT_OR_STRING.finditer(verilog):
        piece = verilog[done : match.start()] + _without_comment(match)
        pieces.append(blank(piece) if is_hidden else piece)
        done = match.end()
        if (_ON if is_hidden else _OFF).match(match[0]):
            is_hidden = not is_hidden and match.start() < last_on
    return "".join([*pieces, verilog[done:]])

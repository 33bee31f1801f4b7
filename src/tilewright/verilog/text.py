"""The text of a student's file."""

import codecs
import re
from pathlib import Path

from tilewright.core.files import read_limited_bytes, read_limited_text
from tilewright.core.text import decode

MOST_BYTES = 32 << 20
STRING = r'"(?:[^"\\\n]|\\[\s\S])*+"?'
"""A string literal. One that is never closed ends with its line, so no search starts again."""

_PRAGMA = r"/[/*][ \t]*+(?:synthesis|synopsys|pragma|xilinx|altera|exemplar)[ \t]++translate_"
_COMMENT_OR_STRING = re.compile(rf"{STRING}|//.*|/\*(?s:.*?)(?:\*/|\Z)|[^\t\n -~]+")
_NOT_FOR_SYNTHESIS = re.compile(rf"{_PRAGMA}off\b.*?(?:(?={_PRAGMA}on\b)|(?P<open>\Z))", re.DOTALL)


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
    verilog = _NOT_FOR_SYNTHESIS.sub(lambda m: blank(m[0]) if m["open"] is None else m[0], verilog)
    return _COMMENT_OR_STRING.sub(_without_comment, verilog)

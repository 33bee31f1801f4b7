"""Splits ISE's constraints into statements and words."""

import re
from collections.abc import Iterator, Sequence

_TOKEN = re.compile(r'(#.*|//.*|/\*(?s:.*?)(?:\*/|\Z))|"([^"\n]*)"|([;|=]|[^\s;|="#]+)')
_STATEMENTS = {"NET", "INST", "PIN", "TIMESPEC", "TIMEGRP", "CONFIG"}


def statements(text: str) -> Iterator[tuple[int, list[str]]]:
    """Yields each statement's line and words. One with no `;` ends where another begins a line."""
    words: list[str] = []
    first_line, line, counted = 1, 1, 0
    for token in _TOKEN.finditer(text):
        if token[1]:
            continue
        line_ends = text.count("\n", counted, token.start())
        line, counted = line + line_ends, token.start()
        if token[0] == ";" or (line_ends and token[0].upper() in _STATEMENTS):
            yield first_line, words
            words = []
        if token[0] != ";":
            first_line = first_line if words else line
            words.append(token[3] or token[2])
    yield first_line, words


def constraints(words: Sequence[str]) -> dict[str, str]:
    """Reads the constraints after a net's name, such as `LOC = B8 | PULLUP`, into a table."""
    found, rest = {}, [word for word in words if word != "|"]
    while rest:
        name = rest.pop(0).upper()
        found[name] = ""
        if rest[:1] == ["="]:
            found[name], rest = "".join(rest[1:2]), rest[2:]
    return found

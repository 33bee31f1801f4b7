"""Reads text in the encodings and line ends that editors, shells and spreadsheets write."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from json import detect_encoding
from typing import Any

from tilewright.core.errors import InputError

MAX_LINE_LENGTH = 100_000
_LOOK_AHEAD = 4096
_LONGEST_CHARACTER_BYTES = 4


def decode(content: bytes) -> str:
    """Gives the text of a file in any of Unicode's encodings, or in Windows-1252."""
    # Imported here, so that a command which reads no text starts sooner.
    from charset_normalizer import from_bytes

    if is_wide(content):
        return content.decode(detect_encoding(content), "replace")
    content = content.removeprefix(codecs.BOM_UTF8)
    # A board or a replay looks like no language, so the library gets no sample to judge.
    matches = from_bytes(
        content,
        cp_isolation=["utf-8", "cp1252", "latin-1"],
        steps=1,
        chunk_size=0,
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    return str(matches[0])


def is_wide(start: bytes) -> bool:
    """Whether a text is in UTF-16 or UTF-32, so that its bytes cannot be read as ASCII."""
    return not detect_encoding(start).startswith("utf-8")


def peek_bytes(stream: io.BufferedReader) -> bytes:
    """Gives enough of a stream's start to tell its format by, and takes nothing from it."""
    return stream.peek(_LOOK_AHEAD)[:_LOOK_AHEAD]


def peek_text(stream: io.BufferedReader) -> str:
    start = peek_bytes(stream)
    return start.decode(detect_encoding(start), "replace")


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were already taken from it put back in front."""

    def __init__(self, start: bytes, rest: io.BufferedReader) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._rest.readinto1(buffer)


def with_peekable_line(stream: io.BufferedReader) -> io.BufferedReader:
    """Gives a stream of the same bytes in which `peek` sees a whole line, even of a slow pipe."""
    start = b""
    while len(start) < _LOOK_AHEAD and not re.search(rb"[^\s{\0][^\r\n]*[\r\n]", start):
        if not (more := stream.read1(_LOOK_AHEAD)):
            return io.BufferedReader(io.BytesIO(start))
        start += more
    return io.BufferedReader(_Rejoined(start, stream), 2 * _LOOK_AHEAD)


def read_lines(stream: io.BufferedReader) -> Iterator[str]:
    """Yields the lines of a stream of any length as they arrive, without their ends."""
    # Plain ASCII at the start says nothing of what follows, so each line is decoded by itself.
    encoding = detect_encoding(start) if is_wide(start := stream.peek()) else "latin-1"
    text = io.TextIOWrapper(stream, encoding, "replace")
    most_bytes = _LONGEST_CHARACTER_BYTES * (MAX_LINE_LENGTH + 1)
    for number, line in enumerate(iter(lambda: text.readline(most_bytes), ""), 1):
        line = (decode(line.encode(encoding)) if encoding == "latin-1" else line).rstrip("\n")
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"line {number} is longer than {MAX_LINE_LENGTH:,} characters")
        if "\0" in line:
            raise InputError(f"line {number} is not text; save a spreadsheet as CSV, in UTF-8")
        yield line


def lines_of(content: bytes) -> Iterator[str]:
    return read_lines(io.BufferedReader(io.BytesIO(content)))

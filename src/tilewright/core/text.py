"""Reads text in the encodings and line ends that editors, shells and spreadsheets write."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tilewright.core.errors import InputError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_LINE_LENGTH = 100_000
_LOOK_AHEAD = 4096
_LONGEST_CHARACTER_BYTES = 4
_WIDE_ENCODINGS = ("utf_16", "utf_32")


def _detect(content: bytes) -> "CharsetMatch":
    # Imported here, so that a command which reads no text starts sooner.
    from charset_normalizer import from_bytes

    # A board or a replay looks like no language, so the library gets no sample to judge. It then
    # goes by the byte-order mark, and else by which encoding fits. Latin-1 fits any bytes.
    return from_bytes(
        content,
        cp_isolation=["utf_8", *_WIDE_ENCODINGS, "cp1252", "latin_1"],
        steps=1,
        chunk_size=0,
        threshold=math.inf,
        preemptive_behaviour=False,
    )[0]


def decode(content: bytes) -> str:
    """Gives the text of a file in UTF-8, in Windows-1252, or in UTF-16 with a byte-order mark."""
    return str(_detect(content.removeprefix(codecs.BOM_UTF8)))


def narrowed(content: bytes) -> bytes:
    """Gives a text's own bytes with no byte-order mark, but turns UTF-16 into UTF-8."""
    is_wide = _detect(content[:_LONGEST_CHARACTER_BYTES]).encoding in _WIDE_ENCODINGS
    return decode(content).encode() if is_wide else content.removeprefix(codecs.BOM_UTF8)


def _first_encoding(stream: io.BufferedReader) -> str:
    """Names the encoding in which a stream begins, without waiting for the rest of it."""
    return _detect(stream.peek(_LONGEST_CHARACTER_BYTES)[:_LONGEST_CHARACTER_BYTES]).encoding


def peek_text(stream: io.BufferedReader) -> str:
    """Gives enough of a stream's start to tell its format by, and takes nothing from it."""
    start = stream.peek(_LOOK_AHEAD)[:_LOOK_AHEAD]
    return start.decode(_first_encoding(stream), "replace").removeprefix("\N{BYTE ORDER MARK}")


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
    is_wide = (encoding := _first_encoding(stream)) in _WIDE_ENCODINGS
    text = io.TextIOWrapper(stream, encoding if is_wide else "latin-1", "replace")
    most_bytes = _LONGEST_CHARACTER_BYTES * (MAX_LINE_LENGTH + 1)
    for number, line in enumerate(iter(lambda: text.readline(most_bytes), ""), 1):
        line = (line if is_wide else decode(line.encode("latin-1"))).rstrip("\n")
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"line {number} is longer than {MAX_LINE_LENGTH:,} characters")
        if "\0" in line:
            raise InputError(f"line {number} is not text; save a spreadsheet as CSV, in UTF-8")
        yield line

"""Reads text in the encodings and line ends that editors, shells and spreadsheets write."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import Any

from tilewright.core.errors import InputError

MAX_LINE_LENGTH = 100_000
LOOK_AHEAD = 4096

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_FALLBACK = "tilewright-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return bytes(error.object[error.start : error.end]).decode("cp1252", "replace"), error.end


codecs.register_error(_FALLBACK, _as_windows_1252)


def _encoding_of(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if start[:2].count(0) == 1:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def decode(content: bytes) -> str:
    """One encoding for the whole, since two characters of Windows-1252 can pass for UTF-8."""
    encoding = _encoding_of(content[:4])
    if encoding != "utf-8-sig" or content.startswith(codecs.BOM_UTF8):
        return content.decode(encoding, "replace")
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")


class _Rejoined(io.RawIOBase):
    def __init__(self, start: bytes, rest: io.BufferedReader) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._rest.readinto1(buffer)


def with_first_line_at_hand(stream: io.BufferedReader) -> io.BufferedReader:
    """The same bytes. A slow pipe would otherwise let `peek` see only its first few."""
    start = b""
    while len(start) < LOOK_AHEAD and not re.search(rb"[^\s{\0][^\r\n]*[\r\n]", start):
        if not (more := stream.read1(LOOK_AHEAD)):
            return io.BufferedReader(io.BytesIO(start))
        start += more
    return io.BufferedReader(_Rejoined(start, stream), 2 * LOOK_AHEAD)


def read_lines(stream: io.BufferedReader) -> Iterator[str]:
    """The lines of a stream of any length, one at a time, without their ends."""
    text = io.TextIOWrapper(stream, _encoding_of(stream.peek(4)[:4]), _FALLBACK)
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
        line = line.rstrip("\n")
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"line {number} is longer than {MAX_LINE_LENGTH:,} characters")
        if "\0" in line:
            raise InputError(f"line {number} is not text; save a spreadsheet as CSV")
        yield line

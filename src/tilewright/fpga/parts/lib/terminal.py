"""A VT100 of 80 columns and 24 lines."""

import contextlib
import threading
from typing import NamedTuple

import pyte

COLUMNS, LINES = 80, 24


class Glyph(NamedTuple):
    line: int
    column: int
    character: str
    ink: str
    """A colour's name such as `red`, six hexadecimal digits, or `default`."""
    paper: str
    is_reversed: bool


class Terminal:
    """A terminal's screen. One thread may feed it while another reads it."""

    def __init__(self) -> None:
        self._screen = pyte.Screen(COLUMNS, LINES)
        self._stream = pyte.ByteStream(self._screen)
        self._lock = threading.Lock()

    def feed(self, message: bytes) -> None:
        # pyte raises on some malformed sequences, and then carries on as a terminal would.
        with self._lock, contextlib.suppress(TypeError, ValueError, IndexError, KeyError):
            self._stream.feed(message)

    @property
    def text(self) -> str:
        """What the screen shows, with no blanks at the end of a line or of the screen."""
        rows = (self._screen.buffer[line] for line in range(LINES))
        lines = ("".join(row[x].data for x in range(max(row, default=-1) + 1)) for row in rows)
        with self._lock:
            return "\n".join(map(str.rstrip, lines)).rstrip()

    @property
    def cursor(self) -> tuple[int, int] | None:
        """The line and column of the cursor, unless it is hidden."""
        cursor = self._screen.cursor
        return None if cursor.hidden else (cursor.y, min(cursor.x, COLUMNS - 1))

    def glyphs(self) -> list[Glyph]:
        """Returns the cells that are not blank."""
        with self._lock:
            return [
                Glyph(line, column, cell.data, cell.fg, cell.bg, cell.reverse)
                for line in range(LINES)
                for column, cell in self._screen.buffer[line].items()
                if column < COLUMNS and (cell.data != " " or cell.reverse or cell.bg != "default")
            ]

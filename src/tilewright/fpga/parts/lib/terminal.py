"""A VT100 of 80 columns and 24 lines."""

import contextlib
import threading

import pyte

COLUMNS, LINES = 80, 24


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

    def cells(self) -> dict[tuple[int, int], pyte.screens.Char]:
        """Returns the cells that are not blank, by their line and column."""
        with self._lock:
            return {
                (line, column): cell
                for line in range(LINES)
                for column, cell in self._screen.buffer[line].items()
                if column < COLUMNS and (cell.data != " " or cell.reverse or cell.bg != "default")
            }

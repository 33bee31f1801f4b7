"""The pages of a fumen, and the digits that stand for them.

A number is written in base 64, lowest digit first. A page has three parts: its field, as runs of
differences from what the page before left; its piece and flags; and its comment, if that changes.
"""

import enum
import itertools
import re
import string
import sys
import urllib.parse
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tilewright.blocks.field import Placement
from tilewright.blocks.pieces import ROTATIONS, Piece
from tilewright.blocks.start import EMPTY, GARBAGE

WIDTH, HEIGHT = 10, 23
VERSION = "115"
HEIGHTS = {VERSION: HEIGHT, "110": 21}
"""The field's height, by version. One more row lies under the floor, and a page can raise it."""

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_BASE = len(_DIGITS)
_COLOURS = f"{EMPTY}ILOZTJS{GARBAGE}"
_NO_CHANGE = len(_COLOURS) - 1
_PIECE_CODES = 8
_FIELD_CELLS, _CELLS = WIDTH * HEIGHT, WIDTH * (HEIGHT + 1)
_EMPTY_ROW = EMPTY * WIDTH
_RUN_DIGITS, _ACTION_DIGITS, _LENGTH_DIGITS = 2, 3, 2
# Five digits hold four printable characters of a comment.
_GROUP_DIGITS, _GROUP_LENGTH, _CHARACTERS = 5, 4, 96
_ESCAPE = re.compile(r"%u([0-9A-Fa-f]{4})|%([0-9A-Fa-f]{2})")
_LINE_LENGTH = 47
# The cell that locates a piece in each rotation, from its leftmost column and lowest row.
_ANCHORS = dict.fromkeys((Piece.J, Piece.L, Piece.T), ((1, 0), (0, 1), (1, 1), (1, 1))) | {
    Piece.I: ((1, 0), (0, 2)) * 2,
    Piece.O: ((0, 1),) * 4,
    Piece.S: ((1, 1),) * 4,
    Piece.Z: ((1, 1), (0, 1)) * 2,
}
# In the order of their codes.
_ROTATIONS = (2, 1, 0, 3)


class _Flag(enum.IntFlag):
    RISES = enum.auto()
    MIRRORS = enum.auto()
    HAS_GUIDELINE_COLOURS = enum.auto()
    HAS_COMMENT = enum.auto()
    DOES_NOT_LOCK = enum.auto()


class DamageError(ValueError):
    """The digits are not those of a whole page."""


class Page(NamedTuple):
    rows: tuple[str, ...]
    """The rows, bottom first, without the page's piece."""
    placement: Placement | None = None
    comment: str | None = None
    """The comment, or None where that of the page before goes on."""
    locks: bool = True


def _rows_of(cells: str) -> list[str]:
    return [cells[at : at + WIDTH] for at in range(0, _FIELD_CELLS, WIDTH)]


def _cells_after(cells: str, placement: Placement | None, flags: int) -> str:
    """Gives the cells that a page leaves when it locks. Its piece covers whatever was there."""
    if placement is not None:
        for x, y in placement.cells:
            if 0 <= (at := (HEIGHT - 1 - y) * WIDTH + x) < _FIELD_CELLS:
                cells = cells[:at] + placement.piece.name + cells[at + 1 :]
    rows, under_floor = [row for row in _rows_of(cells) if EMPTY in row], cells[_FIELD_CELLS:]
    if flags & _Flag.RISES:
        rows, under_floor = [*rows, under_floor][-HEIGHT:], _EMPTY_ROW
    if flags & _Flag.MIRRORS:
        rows = [row[::-1] for row in rows]
    return "".join(rows).rjust(_FIELD_CELLS, EMPTY) + under_floor


class _Reader:
    def __init__(self, digits: str, height: int) -> None:
        self._digits, self._height, self._cell_count = digits, height, WIDTH * (height + 1)
        self.place = 0
        self._unchanged_pages = 0
        self._cells = EMPTY * _CELLS

    def _number(self, length: int) -> int:
        digits = self._digits[self.place : self.place + length]
        if len(digits) < length:
            raise DamageError
        self.place += length
        return sum(_DIGITS.index(digit) * _BASE**power for power, digit in enumerate(digits))

    def _read_field(self) -> None:
        if self._unchanged_pages:
            self._unchanged_pages -= 1
            return
        cells, start = self._cells, _CELLS - self._cell_count
        while start < _CELLS:
            change, more = divmod(self._number(_RUN_DIGITS), self._cell_count)
            end, change = start + 1 + more, change - _NO_CHANGE
            # A last run that changes nothing may be too long, as in fumens edited by hand.
            if change:
                colours = [_COLOURS.index(cell) + change for cell in cells[start:end]]
                if end > _CELLS or min(colours) < 0 or max(colours) >= len(_COLOURS):
                    raise DamageError
                cells = cells[:start] + "".join(_COLOURS[each] for each in colours) + cells[end:]
            elif end - start == self._cell_count:
                self._unchanged_pages = self._number(1)
            start = end
        self._cells = cells

    def _action(self) -> tuple[Placement | None, int]:
        rest, colour = divmod(self._number(_ACTION_DIGITS), _PIECE_CODES)
        rest, turn = divmod(rest, ROTATIONS)
        flags, place = divmod(rest, self._cell_count)
        if not colour:
            return None, flags
        piece, rotation = Piece[_COLOURS[colour]], _ROTATIONS[turn]
        (down, x), (left, bottom) = divmod(place, WIDTH), _ANCHORS[piece][rotation]
        return Placement(piece, rotation, x - left, self._height - 1 - down - bottom), flags

    def _comment(self) -> str:
        """Reads a comment, which is stored as JavaScript's `escape` leaves it, in UTF-16 units."""
        length = self._number(_LENGTH_DIGITS)
        groups = [self._number(_GROUP_DIGITS) for _ in range(0, length, _GROUP_LENGTH)]
        escaped = "".join(
            chr(ord(" ") + group // _CHARACTERS**power % _CHARACTERS)
            for group in groups
            for power in range(_GROUP_LENGTH)
        )
        units = _ESCAPE.sub(lambda code: chr(int(code[1] or code[2], 16)), escaped[:length])
        return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def page(self) -> Page:
        self._read_field()
        # Thousands of pages have the same few rows.
        rows = tuple(map(sys.intern, reversed(_rows_of(self._cells))))
        placement, flags = self._action()
        comment = self._comment() if flags & _Flag.HAS_COMMENT else None
        if locks := not flags & _Flag.DOES_NOT_LOCK:
            self._cells = _cells_after(self._cells, placement, flags)
        return Page(rows, placement, comment, locks)


def decode(digits: str, version: str) -> Iterator[tuple[Page, int]]:
    """Yields each page, with the count of the digits that have been read by its end."""
    reader = _Reader(digits, HEIGHTS[version])
    while reader.place < len(digits):
        yield reader.page(), reader.place


def _written(number: int, length: int) -> str:
    return "".join(_DIGITS[number // _BASE**power % _BASE] for power in range(length))


def _field_digits(before: str, cells: str) -> str:
    changes = (
        _COLOURS.index(new) - _COLOURS.index(old) + _NO_CHANGE
        for old, new in zip(before, cells, strict=True)
    )
    runs = ((change, len([*run])) for change, run in itertools.groupby(changes))
    return "".join(_written(change * _CELLS + length - 1, _RUN_DIGITS) for change, length in runs)


def _action_digits(placement: Placement | None, flags: int) -> str:
    colour = turn = place = 0
    if placement is not None:
        left, bottom = _ANCHORS[placement.piece][placement.rotation]
        colour, turn = _COLOURS.index(placement.piece.name), _ROTATIONS.index(placement.rotation)
        place = (HEIGHT - 1 - placement.row - bottom) * WIDTH + placement.column + left
    number = ((flags * _CELLS + place) * ROTATIONS + turn) * _PIECE_CODES + colour
    return _written(number, _ACTION_DIGITS)


def _comment_digits(comment: str) -> str:
    codes = [ord(each) - ord(" ") for each in urllib.parse.quote(comment, "@*+/", "ascii")]
    groups = (codes[at : at + _GROUP_LENGTH] for at in range(0, len(codes), _GROUP_LENGTH))
    return _written(len(codes), _LENGTH_DIGITS) + "".join(
        _written(sum(code * _CHARACTERS**power for power, code in enumerate(group)), _GROUP_DIGITS)
        for group in groups
    )


def encode(pages: Iterable[Page]) -> str:
    """Returns the whole fumen. The pages must fit its field, and their comments must be ASCII."""
    parts: list[str] = []
    before, comment = EMPTY * _CELLS, ""
    # Which part counts the further pages that leave the field as it is.
    counter: int | None = None
    for page in pages:
        flags = _Flag(0) if parts else _Flag.HAS_GUIDELINE_COLOURS
        cells = "".join(reversed(page.rows)).rjust(_FIELD_CELLS, EMPTY) + _EMPTY_ROW
        if cells != before:
            parts.append(_field_digits(before, cells))
            counter = None
        elif counter is None or parts[counter] == _DIGITS[-1]:
            parts += [_field_digits(before, cells), _DIGITS[0]]
            counter = len(parts) - 1
        else:
            parts[counter] = _DIGITS[_DIGITS.index(parts[counter]) + 1]
        if page.comment is not None and page.comment != comment:
            flags, comment = flags | _Flag.HAS_COMMENT, page.comment
        flags |= 0 if page.locks else _Flag.DOES_NOT_LOCK
        parts.append(_action_digits(page.placement, flags))
        parts += [_comment_digits(comment)] if flags & _Flag.HAS_COMMENT else []
        before = _cells_after(cells, page.placement, flags) if page.locks else cells
    text = f"v{VERSION}@{''.join(parts)}"
    # The editors put a question mark wherever a browser may break the line.
    return "?".join(text[at : at + _LINE_LENGTH] for at in range(0, len(text), _LINE_LENGTH))

"""Splits one line of text into cells, and tells cells from the words and rules around them."""

import re
import unicodedata
from fractions import Fraction

from tilewright.core.errors import InputError, quoted

Grid = list[list[str]]

MAX_DIGITS = 1000
MAX_EXPONENT = 99
BLANK = ""
"""An empty cell of a table, which may be an empty cell of the board or only padding."""

_EMPTY_MARK = re.compile(r"[._]+|--?|[x*\u00b7\u2013\u2014]|null|none|0+\.?0*", re.IGNORECASE)
_NUMBER = re.compile(r"\+?[0-9]+(\.[0-9]*)?([eE]\+?[0-9]{1,2})?")
# A spreadsheet's #REF! or #N/A is a bad cell, not the start of a comment.
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*|^\s*(```|~~~).*")
_GROUPED_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,3}(?:[,.' ][0-9]{3}){1,2}(?![0-9])")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
# Programs point out the new tile as > 2 <, [2], (2), <2>, *2* or 2*.
_TILE = "[0-9]{1,6}"
_MARKS = rf"> *{_TILE} *<|< *{_TILE} *>|\( *{_TILE} *\)|\[ *{_TILE} *\]|\*\*?{_TILE}\**|{_TILE}\*"
_MARKED_TILE = re.compile(rf"(?<![^\s|,;/])(?:{_MARKS})(?![^\s|,;/])")
_RULE = re.compile(r"[\s|:]*[-=_+\u2500-\u257f]{2}[-=_+\u2500-\u257f\s|:]*")
_WORD = re.compile(r"[^\W\d_]")
_LONGER_WORD = re.compile(r"[^\W\d_]{2}")
_BARS = str.maketrans("\u2502\u2503\u2551", "|||", "\ufeff\u200b\x1a")
_QUOTES = "\"'\u2018\u2019\u201c\u201d"


class FaceValues(Grid):
    """A grid from a format that always holds the tiles themselves, and never their exponents."""


def _ungrouped(match: re.Match[str]) -> str:
    # No tile from 1024 up ends in three digits that are a tile too, so "2,048" has one reading.
    digits = re.sub("[^0-9]", "", match[0])
    return digits if int(digits) >= 1024 and int(digits).bit_count() == 1 else match[0]


def normalise(line: str) -> str:
    """Drops a line's comment, colours, marks on tiles, special frame and thousands separators."""
    if not line.isascii() or "\x1a" in line:
        line = unicodedata.normalize("NFKC", line).translate(_BARS)
    line = _COMMENT.sub("", _COLOUR_CODE.sub("", line))
    line = _MARKED_TILE.sub(lambda match: match[0].strip("<>()[]* "), line)
    return _GROUPED_NUMBER.sub(_ungrouped, line)


def split_cells(row: str) -> list[str]:
    for separator in "|,;\t":
        if separator in row:
            row = row.strip() if separator == "|" else row
            if separator == "|" and row.startswith("|") and row.endswith("|"):
                row = row[1:-1]
            fields = [field.strip().strip(_QUOTES).split() for field in row.split(separator)]
            return [cell for field in fields for cell in field or [BLANK]]
    return [cell for word in row.split() if (cell := word.strip(_QUOTES))]


def split_rows(line: str) -> list[str]:
    """Splits a line into rows. A semicolon ends one, unless it is all that parts the cells."""
    parts = line.split("/" if "/" in line else ";")
    if "/" not in line and all(len(split_cells(part)) <= 1 for part in parts):
        return [line]
    return [part for part in parts if part.strip().strip(_QUOTES) or part.count("\t") > 1] or [line]


def is_marked_empty(cell: str) -> bool:
    return _EMPTY_MARK.fullmatch(cell) is not None


def is_power_of_two(cell: str) -> bool:
    is_number = cell.isascii() and cell.isdigit() and cell[0] != "0"
    return is_number and (len(cell) > MAX_DIGITS or int(cell).bit_count() == 1)


def is_number(cell: str) -> bool:
    """Tells whether a cell is a number. Underscores may pad it, as in `__16`."""
    return _NUMBER.fullmatch(cell.strip("_")) is not None


def is_cell(cell: str, exponents: bool) -> bool:
    """Tells whether a word is a tile, or a mark for an empty cell."""
    if is_marked_empty(cell):
        return True
    if len(cell) > MAX_DIGITS or not is_number(cell):
        return False
    number = Fraction(cell.strip("_"))
    whole = number.numerator
    is_tile = whole <= MAX_EXPONENT if exponents else whole != 1 and whole.bit_count() <= 1
    return number.denominator == 1 and is_tile


def is_counting(cells: list[str]) -> bool:
    """Tells whether cells count up, as in 0 1 2 3 or 1 2 3 4 over a board's columns."""
    filled = [cell for cell in cells if cell != BLANK]
    counts = ([str(first + n) for n in range(len(filled))] for first in (0, 1))
    return len(filled) > 2 and filled in counts


def is_rule(line: str) -> bool:
    """Tells whether a line only frames a board. `__ __` and `-- --` are rows of empty cells."""
    words = line.split()
    is_row = len(words) > 1 and all(map(is_marked_empty, words))
    return not is_row and _RULE.fullmatch(line) is not None


def is_prose(cells: list[str]) -> bool:
    """Tells whether a line is a title, a score or a header, and not a row with a slip in it."""
    filled = [cell for cell in cells if cell != BLANK]
    words = [
        cell
        for cell in filled
        if _WORD.search(cell) and not is_marked_empty(cell) and not is_number(cell)
    ]
    is_slip = len(words) < len(filled) and all(len(word) == 1 for word in words)
    return bool(words) and not is_slip and 2 * len(words) >= len(filled)


def has_words(cells: list[str], longest_row: int) -> bool:
    """Tells whether a few numbers have a word among them, or many numbers have several."""
    words = [c for c in cells if _LONGER_WORD.search(c) and not is_marked_empty(c)]
    return len(words) >= (1 if len(cells) <= longest_row else 3)


def number_in(cell: str, row: int, column: int) -> int:
    if cell == BLANK or is_marked_empty(cell):
        return 0
    if len(cell) > MAX_DIGITS:
        raise InputError(f"row {row}, column {column}: a tile has at most {MAX_DIGITS:,} digits")
    if not is_number(cell) or (number := Fraction(cell.strip("_"))).denominator != 1:
        raise InputError(f"row {row}, column {column}: {quoted(cell)} is not a whole number")
    return int(number)

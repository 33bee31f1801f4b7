"""The rows of one grid as they come, and the lines beside them that may be rows or not."""

import collections
from typing import NamedTuple

from tilewright.core.errors import InputError, quoted
from tilewright.twenty48.notation.board_format import BoardFormat
from tilewright.twenty48.notation.cells import (
    BLANK,
    Grid,
    is_cell,
    is_counting,
    is_marked_empty,
    is_prose,
    normalise,
    split_cells,
)
from tilewright.twenty48.notation.labels import holds_row, resembles_row
from tilewright.twenty48.rules import MAX_SIDE

MOST_ROWS = 4 * MAX_SIDE


class Line(NamedTuple):
    number: int
    text: str

    @property
    def is_comment(self) -> bool:
        return self.text.lstrip().startswith("#") and not normalise(self.text).strip()


class _Skipped(NamedTuple):
    rows_above: int
    cells: list[str]
    is_likely_a_row: bool


def _without_row_numbers(rows: Grid) -> Grid:
    """Drops a first column that counts from 0 or 1, since a 1 is no tile."""
    first_column = [row[0].rstrip(".:)") for row in rows]
    counts = ([str(first + n) for n in range(len(rows))] for first in (0, 1))
    return [row[1:] for row in rows] if len(rows) > 1 and first_column in counts else rows


def _numbers_columns(line: Line) -> bool:
    return is_counting(split_cells(line.text))


def _unclear(line: Line) -> InputError:
    return InputError(
        f"line {line.number}: {quoted(line.text.strip())} may be a row of the board; "
        "leave only its cells, or remove it, or give the size"
    )


class PendingGrid:
    def __init__(self, board_format: BoardFormat) -> None:
        self._format = board_format
        self.rows: Grid = []
        self.line_numbers: list[int] = []
        self.line_above: Line | None = None
        """The last line that was skipped before the first row."""
        self._labelled: dict[int, Line] = {}
        self._skipped: collections.deque[_Skipped] = collections.deque(maxlen=MOST_ROWS)
        self._comments: collections.deque[Line] = collections.deque(maxlen=MOST_ROWS)
        self._blanks = self._spacing = 0
        self._is_first_apart = False

    @property
    def is_full(self) -> bool:
        """Whether it has the size that was given, with no row that may yet prove to be a title."""
        size = self._format.size
        return size is not None and len(self.rows) == size.height and not self._labelled

    def first_of_two(self, cells: list[str]) -> list[str]:
        """Keeps the first of two boards that `hint --follow` shows side by side, numbered."""
        half, label = len(cells) // 2, str(len(self.rows) + 1)
        is_numbered = [*self.rows, cells][0][:1] == ["1"] and 2 < half == len(cells) / 2
        is_pair = is_numbered and cells[0] == cells[half] == label and not self._format.exponents
        return cells[:half] if is_pair else cells

    def accepts(self, labelled_row: list[str]) -> bool:
        """Tells whether it may be the next row, or the first if the lines so far are titles."""
        has_only_labelled_rows = len(self._labelled) == len(self.rows)
        return has_only_labelled_rows or len(labelled_row) == len(self.rows[-1])

    def is_repeated_by(self, line: Line) -> bool:
        """Tells whether this is a whole board, and `line` begins another with the same label."""
        if list(self._labelled) != [0]:
            return False
        is_whole = len(self.rows) == self._format.expected_height(len(self.rows[0]))
        return is_whole and line.text.split()[0] == self._labelled[0].text.split()[0]

    def _forget_titles(self, width: int) -> None:
        """Drops labelled rows as titles after all, if the next row has another width."""
        if self.rows and len(self._labelled) == len(self.rows) and len(self.rows[-1]) != width:
            self.line_above = self._labelled[len(self.rows) - 1]
            self.rows, self.line_numbers, self._labelled = [], [], {}
            self._skipped.clear()
            cells = split_cells(self.line_above.text)
            self.skip(cells, is_likely_a_row=not is_prose(cells))
            self._blanks = self._spacing = 0

    def add(self, cells: list[str], number: int) -> None:
        self._forget_titles(len(cells))
        if self._blanks < self._spacing:
            self._spacing, self._is_first_apart = 0, len(self.rows) == 2
        self.rows.append(cells)
        self.line_numbers.append(number)
        self._blanks = 0

    def add_labelled(self, cells: list[str], line: Line) -> None:
        """Adds a row that may be a title instead, such as `Next: 2 2 4 2`."""
        self.add(cells, line.number)
        self._labelled[len(self.rows) - 1] = line

    def skip(self, cells: list[str], *, is_likely_a_row: bool = False) -> None:
        """Skips a title or a ruled line, unless the grid turns out to lack just this row."""
        is_status_line = sum(cell.endswith(":") for cell in cells) > 1
        if not is_status_line:
            self._skipped.append(_Skipped(len(self.rows), cells, is_likely_a_row))

    def skip_comment(self, line: Line) -> None:
        self._comments.append(line)

    def ends_at_blank_line(self) -> bool:
        """Counts a blank line. Only a wider gap than that after the first row ends the board."""
        self._blanks += 1
        if len(self.rows) == 1:
            self._spacing = self._blanks
        return self._blanks > self._spacing

    def _is_caption(self, row: list[str], width: int) -> bool:
        """Tells whether a row is only a title of 2048, or a bare score."""
        are_cells = all(is_cell(cell, self._format.exponents) for cell in row)
        return len(row) < width and (len(row) == 1 or not are_cells)

    def _bare_rows(self) -> Grid:
        # As exponents, a first column that counts up may be cells, unless columns are numbered too.
        is_under_numbers = self.line_above and _numbers_columns(self.line_above)
        may_be_numbered = not self._format.exponents or is_under_numbers
        rows = _without_row_numbers(self.rows) if may_be_numbered else self.rows
        width = len(rows[len(rows) // 2])
        first = 1 if self._is_caption(rows[0], width) else 0
        inner = rows[first : -1 if self._is_caption(rows[-1], width) else None]
        return inner if len(inner) == width > 1 else rows

    def _with_skipped_rows(self, rows: Grid) -> Grid:
        width = len(rows[-1])
        missing = self._format.expected_height(width) - len(rows)
        cells = {cell for row in rows for cell in row}
        empties = {cell for cell in cells if cell == BLANK or is_marked_empty(cell)}
        is_underscored = any("_" in cell for cell in cells - empties)
        # A line such as |--|--| is a rule on a board that has another way to say "empty".
        fitting = [
            each
            for each in self._skipped
            if len(each.cells) == width
            and not (empties and is_marked_empty(each.cells[0]) and empties.isdisjoint(each.cells))
        ]
        for each in reversed(fitting):
            is_empty_row = set(each.cells) <= empties
            is_padding = is_underscored and not "".join(each.cells).strip("_")
            is_wanted = each.is_likely_a_row or is_empty_row or len(fitting) == missing
            if is_padding or (missing and is_wanted):
                rows = [*rows[: each.rows_above], each.cells, *rows[each.rows_above :]]
        return rows

    def _dropped_row(self, rows: Grid, line_below: Line | None) -> Line | None:
        """Finds a skipped line that may belong to the board. A square one needs more evidence."""
        width, exponents = len(rows[-1]), self._format.exponents
        is_square, has_dashes = len(rows) == width, any("-" in row for row in rows)
        for line in filter(None, (self.line_above, *self._comments, line_below)):
            is_read = split_cells(line.text) in rows
            if is_read or _numbers_columns(line) or (is_square and line.is_comment):
                continue
            if holds_row(line.text, width, exponents, dash_is_empty=has_dashes):
                return line
            if not is_square and not line.is_comment and resembles_row(line.text, width, exponents):
                return line
        return None

    def _with_labelled_rows(self, height: int) -> list[tuple[Grid, int] | InputError]:
        """Settles rows that are too many or too few for one board, when some had labels."""
        plain = [row for at, row in enumerate(self.rows) if at not in self._labelled]
        if self._format.size and len(plain) == height:
            return [(plain, self.line_numbers[0])]
        is_title = [len(row) for row in self.rows] == [2]
        return [] if is_title else [_unclear(next(iter(self._labelled.values())))]

    def grids(self, line_below: Line | None) -> list[tuple[Grid, int] | InputError]:
        """Gives each grid with its line. A stray row before a gap and a whole grid makes two."""
        is_menu_choice = self.line_above and [len(row) for row in self.rows] == [1]
        if not any(map(any, self.rows)) or is_menu_choice:
            return []
        rows, first_line = self._bare_rows(), self.line_numbers[0]
        height = self._format.expected_height(len(rows[-1]))
        if self._is_first_apart and len(rows) == height + 1:
            stray = [] if 0 in self._labelled else [(rows[:1], first_line)]
            return [*stray, (rows[1:], self.line_numbers[1])]
        rows = self._with_skipped_rows(rows)
        if self._labelled and len(rows) != height:
            return self._with_labelled_rows(height)
        is_settled_by_size = self._format.size and len(rows) == height
        if not is_settled_by_size and (line := self._dropped_row(rows, line_below)):
            return [_unclear(line)]
        return [(rows, first_line)]

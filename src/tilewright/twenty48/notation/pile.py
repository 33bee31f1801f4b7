"""The rows of one grid as they come, and the lines beside them that may be rows or not."""

from typing import NamedTuple

from tilewright.twenty48.notation.cells import Grid, is_marked_empty, is_power_of_two
from tilewright.twenty48.notation.grids import Size


class _Doubt(NamedTuple):
    place: int
    cells: list[str]
    is_likely_a_row: bool


def _without_labels(rows: Grid) -> Grid:
    is_numbered = all(row[:1] == [str(number)] for number, row in enumerate(rows, 1))
    return [row[1:] for row in rows] if is_numbered and len(rows) > 1 else rows


def _is_caption(row: list[str], width: int) -> bool:
    """A title of 2048, or a bare score."""
    are_tiles = all(is_power_of_two(cell) or is_marked_empty(cell) for cell in row)
    return len(row) < width and (len(row) == 1 or not are_tiles)


def _without_captions(rows: Grid) -> Grid:
    width = len(rows[len(rows) // 2])
    inner = rows[_is_caption(rows[0], width) : len(rows) - _is_caption(rows[-1], width)]
    return inner if len(inner) == width > 1 else rows


class Pile:
    def __init__(self, size: Size | None) -> None:
        self._size = size
        self.rows: Grid = []
        self.first_line = self.second_line = 0
        self._doubts: list[_Doubt] = []
        self._blanks = self._spacing = 0
        self._is_first_apart = False

    def first_of_two(self, cells: list[str]) -> list[str]:
        """`hint --follow` shows two boards side by side, and numbers the rows of each."""
        half, label = len(cells) // 2, str(len(self.rows) + 1)
        is_numbered = [*self.rows, cells][0][:1] == ["1"] and 2 < half == len(cells) / 2
        return cells[:half] if is_numbered and cells[0] == cells[half] == label else cells

    def add(self, cells: list[str], number: int) -> None:
        if self._blanks < self._spacing:
            self._spacing, self._is_first_apart = 0, len(self.rows) == 2
        self.first_line = self.first_line if self.rows else number
        self.second_line = number if len(self.rows) == 1 else self.second_line
        self.rows.append(cells)
        self._blanks = 0

    def doubt(self, cells: list[str], *, is_likely_a_row: bool = False) -> None:
        """A title or a ruled line, unless the grid turns out to lack just this row."""
        self._doubts = [
            *self._doubts[-len(cells) :],
            _Doubt(len(self.rows), cells, is_likely_a_row),
        ]

    def ends_at_blank_line(self) -> bool:
        """Blank lines after the first row are its spacing. Only a wider gap ends the board."""
        self._blanks += 1
        if len(self.rows) == 1:
            self._spacing = self._blanks
        return self._blanks > self._spacing

    def grids(self) -> list[tuple[Grid, int]]:
        """Each with its line. There are two if a stray row came before a gap and a whole grid."""
        if not any(map(any, self.rows)):
            return []
        rows = _without_captions(_without_labels(self.rows))
        width = len(rows[-1])
        height = self._size.height if self._size else width
        if self._is_first_apart and len(rows) == height + 1:
            return [(rows[:1], self.first_line), (rows[1:], self.second_line)]
        doubts = [each for each in self._doubts if len(each.cells) == width and len(rows) != height]
        is_completed = len(rows) + len(doubts) == height
        for each in reversed(doubts):
            if is_completed or each.is_likely_a_row:
                rows = [*rows[: each.place], each.cells, *rows[each.place :]]
        return [(rows, self.first_line)]

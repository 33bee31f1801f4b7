"""Finds the boards in lines of text: one a line, or grids with blank lines between them."""

import re
from collections.abc import Callable, Iterable, Iterator

from tilewright.core.errors import InputError
from tilewright.twenty48.board import Board
from tilewright.twenty48.notation.cells import (
    Grid,
    is_power_of_two,
    is_prose,
    is_rule,
    normalise,
    split_cells,
    split_rows,
)
from tilewright.twenty48.notation.codes import grid_of_code, is_bitboard, is_code
from tilewright.twenty48.notation.grids import Size, board_of, without_padding
from tilewright.twenty48.notation.lists import grids_in_brackets, open_brackets
from tilewright.twenty48.rules import MAX_SIDE

Found = Board | InputError

_MOST_GRID_ROWS = 4 * MAX_SIDE
_LONGEST_LIST = 20_000
_USUAL_CELLS = 16
_AROUND_A_CODE = " \t,;\"'<>"
_STARTS_LIST = re.compile(r"[\s\"']*[\[({]|[^\[]*\[\s*\[")
_WHOLE_LINE_LIST = re.compile(r"[\s\"']*(\[\s*\[.*\]|\{.*\})[\s\"']*")


def _is_caption(rows: Grid) -> bool:
    cells = [cell for row in rows for cell in row]
    return (
        len(cells) == 1
        and cells[0].isdecimal()
        and (cells[0] == "2048" or not is_power_of_two(cells[0]))
    )


class _Reader:
    def __init__(self, size: Size | None, is_high: bool | None, note: Callable[[], None]) -> None:
        self.size, self.is_high, self.note = size, is_high, note
        self.rows: Grid = []
        self.open_list = ""
        self.first_line = self.list_line = 0
        self.blanks = self.spacing = 0
        self.after_board_line = False

    def found(self, grid: Grid, line: int) -> Found:
        try:
            return board_of(grid, self.size)
        except InputError as error:
            return InputError(f"line {line}: {error}")

    def decoded(self, code: str, line: int) -> Found:
        try:
            grid = grid_of_code(code, self.size, bool(self.is_high))
        except InputError as error:
            return InputError(f"line {line}: {error}")
        if self.is_high is None and is_bitboard(code):
            self.note()
        return self.found(grid, line)

    def add_codes(self, words: list[str], number: int) -> Iterator[Found]:
        yield from self.end_grid()
        self.after_board_line = True
        yield from (self.decoded(word, number) for word in words)

    def codes_among(self, cells: list[str]) -> list[str]:
        """Unless they are a row of very large tiles. Other columns of a table are left out."""
        codes = [cell for cell in cells if is_code(cell, self.size)]
        if len(cells) > 1 and all(map(is_power_of_two, codes)):
            return []
        is_table = len(cells) <= MAX_SIDE and all(len(code) >= _USUAL_CELLS for code in codes)
        return codes if len(codes) == len([*filter(None, cells)]) or is_table else []

    def end_grid(self) -> Iterator[Found]:
        rows, self.rows, self.spacing = self.rows, [], 0
        # A title of 2048, or a bare score, is no row.
        inner = rows[_is_caption(rows[:1]) : len(rows) - _is_caption(rows[-1:])]
        rows = inner if inner and len(inner) == len(inner[0]) > 1 else rows
        if any(map(any, rows)):
            yield self.found(rows, self.first_line)

    def end_list(self) -> Iterator[Found]:
        text, number, self.open_list = self.open_list, self.list_line, ""
        if not text:
            return
        try:
            grids = grids_in_brackets(text)
        except InputError as error:
            yield from self.end_grid()
            yield InputError(f"line {number}: {error}")
        else:
            for grid in grids:
                yield from self.add(grid, number)

    def add(self, grid: Grid, number: int) -> Iterator[Found]:
        """Takes the rows of one line, which are a whole board or one more row of a grid."""
        cells = grid[0] if grid else []
        if len(grid) == 1 and (codes := self.codes_among(cells)):
            yield from self.add_codes(codes, number)
            return
        longest_row = self.size.width * self.size.height - 1 if self.size else MAX_SIDE
        self.after_board_line = len(grid) != 1 or len(without_padding(grid)[0]) > longest_row
        if self.after_board_line:
            yield from self.end_grid()
            yield self.found(grid, number)
            return
        self.first_line = self.first_line if self.rows else number
        self.rows.append(cells)
        self.blanks = 0
        if self.size and len(self.rows) == self.size.height:
            yield from self.end_grid()
        elif len(self.rows) > _MOST_GRID_ROWS:
            raise InputError(
                f"line {self.first_line}: a board has at most {MAX_SIDE} rows; "
                "put a blank line between boards, or give the size"
            )

    def take(self, line: str, number: int) -> Iterator[Found]:
        if not self.open_list and is_code(word := line.strip(_AROUND_A_CODE), self.size):
            yield from self.add_codes([word], number)
            return
        # One list that was cut short must not swallow the boards after it.
        is_cut = self.list_line == number - 1 and re.search("[0-9][^,]*$", self.open_list[-20:])
        if is_cut and _WHOLE_LINE_LIST.fullmatch(line):
            yield from self.end_list()
        if self.open_list or _STARTS_LIST.match(line):
            self.list_line = self.list_line if self.open_list else number
            self.open_list += line + " "
            if open_brackets(self.open_list) <= 0 or len(self.open_list) > _LONGEST_LIST:
                yield from self.end_list()
            return
        if is_rule(line):
            return
        grid = [split_cells(row) for row in split_rows(line)]
        cells = [cell for row in grid for cell in row]
        if not any(cells) and not (cells and self.has_room_for(len(cells))):
            self.blanks += 1
            # Blank lines after the first row are its spacing. Only a wider gap ends the board.
            if len(self.rows) == 1:
                self.spacing = self.blanks
            elif self.blanks > self.spacing:
                yield from self.end_grid()
            self.after_board_line = False
        elif is_prose(cells) and not self.after_board_line and not self.codes_among(cells):
            yield from self.end_grid()
        else:
            yield from self.add(grid, number)

    def has_room_for(self, width: int) -> bool:
        """Whether a row of nothing but separators may belong to the grid that is being read."""
        height = self.size.height if self.size else width
        return width <= MAX_SIDE and len(self.rows) < height


def read_boards(
    lines: Iterable[str],
    size: Size | None = None,
    is_top_left_high: bool | None = None,
    on_bitboard: Callable[[], None] = lambda: None,
) -> Iterator[Found]:
    """Each board in turn, or in its place the error that says why it cannot be read.

    `size` is needed only for a run of cells that is 2x2 or not square, or grids with no gap.
    If a bitboard's order is not given, its lowest digit is the top left, and `on_bitboard` is told.
    """
    reader = _Reader(size, is_top_left_high, on_bitboard)
    for number, line in enumerate(lines, 1):
        yield from reader.take(normalise(line), number)
    yield from reader.end_list()
    yield from reader.end_grid()

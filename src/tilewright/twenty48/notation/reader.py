"""Finds the boards in lines of text: one a line, or grids with blank lines between them."""

import re
from collections.abc import Callable, Iterable, Iterator

from tilewright.core.errors import InputError
from tilewright.twenty48.board import Board
from tilewright.twenty48.notation.cells import (
    Grid,
    has_words,
    is_power_of_two,
    is_prose,
    is_rule,
    normalise,
    split_cells,
    split_rows,
)
from tilewright.twenty48.notation.codes import grid_of_code, is_bitboard, is_code
from tilewright.twenty48.notation.grids import Size, board_of, without_padding
from tilewright.twenty48.notation.lists import grids_in_brackets, is_whole_board, open_brackets
from tilewright.twenty48.notation.pile import Pile
from tilewright.twenty48.rules import MAX_SIDE

Found = Board | InputError

_MOST_GRID_ROWS = 4 * MAX_SIDE
_LONGEST_LIST = 20_000
_USUAL_CELLS = 16
_AROUND_A_CODE = " \t,;\"'<>"
_STARTS_LIST = re.compile(r"[\s\"']*[\[({]|[^\[]*\[\s*\[")
_BRACKETED_TITLE = re.compile(r"\s*[\[(][^\[\](),]*[^\W\d]{3}[^\[\](),]*[\])]\s*")
_AFTER_A_KEY = re.compile(r":[\s\[]*$")
# Such as "Board 2" or "Score: 108".
_NUMBERED_TITLE = re.compile(r"\s*[^\W\d]{3,}[^,;|\t]{0,12}\s[0-9][0-9,]*:?\s*")


class _Reader:
    def __init__(self, size: Size | None, is_high: bool | None, note: Callable[[], None]) -> None:
        self.size, self.is_high, self.note = size, is_high, note
        self.pile = Pile(size)
        self.open_list = ""
        self.list_line = 0
        self.after_board_line = self.is_in_outer_list = False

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
        pile, self.pile = self.pile, Pile(self.size)
        yield from (self.found(grid, line) for grid, line in pile.grids())

    def end_list(self) -> Iterator[Found]:
        text, number, self.open_list = self.open_list, self.list_line, ""
        for grid in grids_in_brackets(text) if text.strip() else ():
            if isinstance(grid, InputError):
                yield from self.end_grid()
                yield InputError(f"line {number}: {grid}")
            else:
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
        self.pile.add(cells, number)
        if self.size and len(self.pile.rows) == self.size.height:
            yield from self.end_grid()
        elif len(self.pile.rows) > _MOST_GRID_ROWS:
            raise InputError(
                f"line {self.pile.first_line}: a board has at most {MAX_SIDE} rows; "
                "put a blank line between boards, or give the size"
            )

    def take_in_brackets(self, line: str, number: int) -> Iterator[Found]:
        if (
            self.open_list
            and is_whole_board(line)
            and not _AFTER_A_KEY.search(self.open_list[-40:])
        ):
            # What came before was cut short, or else opens a list with a board on each line.
            before = self.open_list.strip()
            if before == "[" or (before[-1] == "," and is_whole_board(before[1:])):
                self.open_list, self.is_in_outer_list = before[1:], True
            yield from self.end_list()
        self.list_line = self.list_line if self.open_list else number
        self.open_list += line + " "
        depth = open_brackets(self.open_list)
        if depth == -1 and self.is_in_outer_list:
            self.open_list, self.is_in_outer_list = self.open_list.rstrip().removesuffix("]"), False
        if depth <= 0 or len(self.open_list) > _LONGEST_LIST:
            yield from self.end_list()

    def is_title(self, line: str, grid: Grid, cells: list[str]) -> bool:
        if self.codes_among(cells):
            return False
        if self.after_board_line:
            # Among boards of one line, any other line is a bad board.
            return _NUMBERED_TITLE.fullmatch(line) is not None
        rows = self.pile.rows
        may_be_a_row = len(grid) > 1 or (bool(rows) and len(cells) == len(rows[-1]))
        return is_prose(cells) or (not may_be_a_row and has_words(cells, MAX_SIDE))

    def take(self, line: str, number: int) -> Iterator[Found]:
        if not self.open_list and is_code(word := line.strip(_AROUND_A_CODE), self.size):
            yield from self.add_codes([word], number)
            return
        starts_list = _STARTS_LIST.match(line) and not _BRACKETED_TITLE.fullmatch(line)
        if self.open_list or starts_list or (self.is_in_outer_list and line.strip() == "]"):
            yield from self.take_in_brackets(line, number)
            return
        grid = [split_cells(row) for row in split_rows(line)]
        grid = grid if len(grid) > 1 else [self.pile.first_of_two(grid[0])]
        cells = [cell for row in grid for cell in row]
        if is_rule(line):
            self.pile.doubt(cells)
        elif not any(cells) and not (cells and self.has_room_for(len(cells))):
            if self.pile.ends_at_blank_line():
                yield from self.end_grid()
            self.after_board_line = False
        elif self.is_title(line, grid, cells):
            if self.pile.rows:
                self.pile.doubt(cells)
                yield from self.end_grid()
            self.pile.doubt(cells, is_likely_a_row=not is_prose(cells))
        else:
            yield from self.add(grid, number)

    def has_room_for(self, width: int) -> bool:
        """Whether a row of nothing but separators may belong to the grid that is being read."""
        height = self.size.height if self.size else width
        return width <= MAX_SIDE and len(self.pile.rows) < height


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

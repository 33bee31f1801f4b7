"""Finds the boards in lines of text: one a line, or grids with blank lines between them."""

import re
from collections.abc import Iterable, Iterator

from tilewright.core.errors import InputError
from tilewright.twenty48.board import Board
from tilewright.twenty48.notation import labels
from tilewright.twenty48.notation.board_format import BoardFormat
from tilewright.twenty48.notation.cells import (
    Grid,
    has_words,
    is_counting,
    is_power_of_two,
    is_prose,
    is_rule,
    normalise,
    split_cells,
    split_rows,
)
from tilewright.twenty48.notation.codes import grid_of_code, is_bitboard, is_code, is_link
from tilewright.twenty48.notation.columns import board_columns
from tilewright.twenty48.notation.grids import board_of, without_padding
from tilewright.twenty48.notation.lists import (
    ArraySyntax,
    grids_in_brackets,
    is_whole_board,
    open_brackets,
)
from tilewright.twenty48.notation.masked_tiles import unmasked
from tilewright.twenty48.notation.pending_grid import MOST_ROWS, Line, PendingGrid
from tilewright.twenty48.rules import MAX_SIDE

Found = Board | InputError

_LONGEST_LIST = 20_000
_USUAL_CELLS = 16
_AROUND_A_CODE = " \t,;\"'<>"
_STARTS_LIST = re.compile(r"[\s\"']*[\[({]|[^\[]*\[\s*\[")
# Such as "(move 24)", or the "[INFO]" or "[12:30:05]" that begins a line of a log.
_BRACKETED_TITLE = re.compile(
    r"\s*[\[(](?=[^\[\](),]*(?:(?!null|None)[^\W\d]{3}|:))[^\[\](),]*[\])](?!.*\[\s*\[)"
)
_AFTER_A_KEY = re.compile(r":[\s\[]*$")
# Such as "Board 2" or "Score: 108".
_NUMBERED_TITLE = re.compile(r"\s*[^\W\d]{3,}[^,;|\t]{0,12}\s[0-9][0-9,]*:?\s*")


class _Reader:
    def __init__(self, board_format: BoardFormat) -> None:
        self.format, self.size = board_format, board_format.size
        self.exponents = board_format.exponents
        self.pending = PendingGrid(board_format)
        self.open_list = ""
        self.list_line = 0
        self.after_board_line = self.is_in_outer_list = False

    def found(self, grid: Grid, line: int) -> Found:
        try:
            return board_of(grid, self.size, self.exponents)
        except InputError as error:
            return InputError(f"line {line}: {error}")

    def decoded(self, code: str, line: int) -> Found:
        try:
            grid = grid_of_code(code, self.size, bool(self.format.is_top_left_high))
        except InputError as error:
            return InputError(f"line {line}: {error}")
        if self.format.is_top_left_high is None and is_bitboard(code):
            self.format.on_bitboard()
        found = self.found(grid, line)
        if isinstance(found, InputError) or is_link(code):
            return found
        return unmasked(found, self.format.on_masked_tiles)

    def add_codes(self, words: list[str], number: int) -> Iterator[Found]:
        yield from self.end_grid()
        self.after_board_line = True
        yield from (self.decoded(word, number) for word in words)

    def codes_among(self, cells: list[str]) -> list[str]:
        """Picks out the cells that are codes of boards, unless they are a row of huge tiles."""
        codes = [cell for cell in cells if is_code(cell, self.size)]
        if len(cells) > 1 and all(map(is_power_of_two, codes)):
            return []
        is_table = len(cells) <= MAX_SIDE and all(len(code) >= _USUAL_CELLS for code in codes)
        return codes if len(codes) == len([*filter(None, cells)]) or is_table else []

    def end_grid(self, line_below: Line | None = None) -> Iterator[Found]:
        ended, self.pending = self.pending, PendingGrid(self.format)
        self.pending.line_above = line_below or (None if ended.rows else ended.line_above)
        for grid in ended.grids(line_below):
            yield grid if isinstance(grid, InputError) else self.found(*grid)

    def end_list(self) -> Iterator[Found]:
        text, number, self.open_list = self.open_list, self.list_line, ""
        for grid in grids_in_brackets(text) if text.strip() else ():
            if isinstance(grid, InputError):
                yield from self.add_whole(InputError(f"line {number}: {grid}"), Line(number, text))
            else:
                yield from self.add(grid, Line(number, text))

    def add_whole(self, found: Found, line: Line) -> Iterator[Found]:
        """Takes a whole board. A line that fails as one may be a row of a neighbouring grid."""
        may_be_a_row = isinstance(found, InputError) and "{" not in line.text
        may_be_a_row = may_be_a_row and not labels.holds_board(line.text, self.exponents)
        yield from self.end_grid(line if may_be_a_row else None)
        yield found

    def add(self, grid: Grid, line: Line) -> Iterator[Found]:
        """Takes the rows of one line, which are a whole board or one more row of a grid."""
        cells = grid[0] if grid else []
        if len(grid) == 1 and (codes := self.codes_among(cells)):
            yield from self.add_codes(codes, line.number)
            return
        longest_row = self.size.width * self.size.height - 1 if self.size else MAX_SIDE
        self.after_board_line = len(grid) != 1 or len(without_padding(grid)[0]) > longest_row
        if self.after_board_line:
            yield from self.add_whole(self.found(grid, line.number), line)
            return
        self.pending.add(cells, line.number)
        yield from self.end_grid_if_full()

    def take_in_brackets(self, line: str, number: int) -> Iterator[Found]:
        if (
            self.open_list
            and is_whole_board(line)
            and not _AFTER_A_KEY.search(self.open_list[-40:])
        ):
            # What came before was cut short, or else opens a list with a board on each line.
            before = self.open_list.strip()
            if before == "[" or (before[0] == "[" and is_whole_board(before[1:])):
                self.open_list, self.is_in_outer_list = before[1:], True
            yield from self.end_list()
        self.list_line = self.list_line if self.open_list else number
        self.open_list += line + " "
        depth = open_brackets(self.open_list)
        if depth == -1 and self.is_in_outer_list:
            self.open_list, self.is_in_outer_list = self.open_list.rstrip().removesuffix("]"), False
        if depth <= 0 or len(self.open_list) > _LONGEST_LIST:
            yield from self.end_list()
            self.after_board_line &= number == self.list_line

    def is_title(self, line: str, grid: Grid, cells: list[str]) -> bool:
        if self.codes_among(cells):
            return False
        if labels.is_menu(line, self.exponents):
            return True
        is_numbering = is_counting(cells) and len(grid) == 1 and not self.exponents
        if self.after_board_line:
            # Among boards of one line, any other line is a bad board.
            return _NUMBERED_TITLE.fullmatch(line) is not None
        rows = self.pending.rows
        may_be_a_row = len(grid) > 1 or (bool(rows) and len(cells) == len(rows[-1]))
        is_wordy = is_prose(cells) or (not may_be_a_row and has_words(cells, MAX_SIDE))
        return is_numbering or (is_wordy and not labels.holds_board(line, self.exponents))

    def skip_title(self, line: Line, cells: list[str]) -> Iterator[Found]:
        if self.pending.rows:
            self.pending.skip(cells)
            yield from self.end_grid(line)
        self.pending.skip(cells, is_likely_a_row=not is_prose(cells) and not is_counting(cells))
        self.pending.line_above = None if is_counting(cells) else line

    def take_blank(self, comment: Line | None) -> Iterator[Found]:
        if self.pending.ends_at_blank_line():
            yield from self.end_grid(comment)
        elif comment:
            self.pending.skip_comment(comment)
        self.after_board_line = False

    def take_labelled_row(self, line: Line, cells: list[str]) -> Iterator[Found]:
        if self.pending.is_repeated_by(line):
            yield from self.end_grid()
        self.pending.add_labelled(cells, line)
        self.after_board_line = False
        yield from self.end_grid_if_full()

    def end_grid_if_full(self) -> Iterator[Found]:
        if self.pending.is_full:
            yield from self.end_grid()
        elif len(self.pending.rows) > MOST_ROWS:
            raise InputError(
                f"line {self.pending.line_numbers[0]}: a board has at most {MAX_SIDE} rows; "
                "put a blank line between boards, or give the size"
            )

    def take(self, line: Line, comment: Line | None) -> Iterator[Found]:
        """Takes a normalised `line`, which is blank if it was a `comment`."""
        number, text = line
        if self.open_list or (self.is_in_outer_list and text.strip() == "]"):
            yield from self.take_in_brackets(text, number)
            return
        if is_code(word := text.strip(_AROUND_A_CODE), self.size):
            yield from self.add_codes([word], number)
            return
        if (cells := labels.labelled_row(text, self.exponents)) and self.pending.accepts(cells):
            yield from self.take_labelled_row(line, cells)
            return
        text = labels.without_board_label(text, self.exponents)
        if _STARTS_LIST.match(text) and not _BRACKETED_TITLE.match(text):
            yield from self.take_in_brackets(text, number)
            return
        grid = [split_cells(row) for row in split_rows(text)]
        grid = grid if len(grid) > 1 else [self.pending.first_of_two(grid[0])]
        cells = [cell for row in grid for cell in row]
        if is_rule(text):
            self.pending.skip(cells)
        elif not any(cells) and not (cells and self.has_room_for(len(cells))):
            yield from self.take_blank(comment)
        elif self.is_title(text, grid, cells):
            yield from self.skip_title(line, cells)
        elif self.may_be_numbering(grid):
            yield from self.take_labelled_row(line, cells)
        else:
            yield from self.add(grid, line)

    def may_be_numbering(self, grid: Grid) -> bool:
        """Tells whether a first row of exponents, such as 1 2 3 4, may number the columns."""
        is_first_row = len(grid) == 1 and len(grid[0]) <= MAX_SIDE and not self.pending.rows
        return self.exponents and is_first_row and is_counting(grid[0])

    def has_room_for(self, width: int) -> bool:
        """Tells whether a row of nothing but separators may belong to the pending grid."""
        return width <= MAX_SIDE and len(self.pending.rows) < self.format.expected_height(width)


def read_boards(lines: Iterable[str], board_format: BoardFormat | None = None) -> Iterator[Found]:
    """Yields each board in turn, or in its place the error that says why it cannot be read."""
    board_format = board_format or BoardFormat()
    reader, arrays = _Reader(board_format), ArraySyntax()
    for number, line in enumerate(board_columns(lines, board_format), 1):
        if isinstance(line, InputError):
            yield from reader.end_grid()
            yield InputError(f"line {number}: {line}")
            continue
        text = arrays.removed_from(normalise(line))
        as_written = Line(number, line)
        yield from reader.take(Line(number, text), as_written if as_written.is_comment else None)
    yield from reader.end_list()
    yield from reader.end_grid()

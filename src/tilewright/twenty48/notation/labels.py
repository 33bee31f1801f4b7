"""Finds the cells on a line that also has words, as in `Board: 2 2 0 0` or `4 0 0 0 <- new`."""

import itertools
import re

from tilewright.twenty48.notation.cells import (
    BLANK,
    is_cell,
    is_marked_empty,
    is_number,
    split_cells,
    split_rows,
)
from tilewright.twenty48.rules import MAX_SIDE

_ROW_NUMBER = re.compile(r"\b(row|line) ?[0-9]\b:?", re.IGNORECASE)
_END_OF_LABEL = re.compile(r"(?<=[^\d\s])[:=]")
_BRACKET = re.compile(r"[\])],\s*$|[\[\]()#]")
# What programs print for a missing value is a bad cell, and no label.
_BAD_CELL = re.compile(r"nan|na|inf|true|false|undefined|\W?[0-9][^:=]*", re.IGNORECASE)
_LABEL_OR_REMARK = re.compile(r"[^\W\d_]{2}|[:=<>\u2190\u2192]|//")
_LEADING_LABEL = re.compile(r"""(?:\[[^\[\],]*\]|[^\[\]{}"'/|])*[:=]""")
_OPENS_NESTED_LIST = re.compile(r"\s*\[\s*(\[|$)")
_NESTED = re.compile(r"\{|\[\s*\[")
_NO_CELLS = re.compile(
    r"(?<= )[0-9]{1,3},[0-9]{3}(?![0-9]|,\S)"  # a score such as 5,228
    r"|\+[0-9]+"  # the points just gained
    r"|\b[0-9]{1,2}(:[0-9]{2})+\b"  # a time
    r"|\b[0-9]+/[0-9]+/[0-9]+\b"  # a date
)
# Such as `[1] Left`, `2. Right`, `3 - Up` or `4) D`.
_MENU_ITEM = re.compile(r"\s*[0-9]{1,2}(?:\s*[-.:)=]+\s*|\s+)[^\W\d_]{2}|\s*[0-9][.)] [A-Z]$")
_PROMPT = re.compile(r"\s*[^\W\d_]{2}.*[:?]|\s*>+\s*\S*\s*$")
_ANY_SEPARATOR = re.compile(r"[\s,;|/:=#<>()\[\]\"']+")
_FEWEST_SCATTERED_CELLS = 4


def _words_of(line: str) -> list[str]:
    line = _BRACKET.sub(" ", _END_OF_LABEL.sub(": ", _ROW_NUMBER.sub("row:", line))).strip(" ")
    is_framed_at_one_end = line.startswith("|") != line.endswith("|")
    if is_framed_at_one_end:
        line = line.removeprefix("|").removesuffix("|")
        return split_cells(f"|{line}|")
    return split_cells(line)


def _is_label_or_remark(word: str) -> bool:
    return _LABEL_OR_REMARK.search(word) is not None and not _BAD_CELL.fullmatch(word)


def _is_punctuation(cells: list[str], line: str) -> bool:
    """Tells whether the cells are only a number and a dash, as in `2048 - my game`."""
    return len(cells) == 2 and cells.count("-") == 1 and " - " in line


def labelled_row(line: str, exponents: bool) -> list[str]:
    """Gives the cells if the line is one row with words before or after it, and else none."""
    if not _LABEL_OR_REMARK.search(line) or _NESTED.search(line):
        return []
    if _MENU_ITEM.match(line) and is_menu(line, exponents):
        return []
    words = _words_of(line)
    groups = [
        (are_cells, list(group))
        for are_cells, group in itertools.groupby(
            words, lambda word: word == BLANK or is_cell(word, exponents)
        )
    ]
    runs = [at for at, (are_cells, group) in enumerate(groups) if are_cells and len(group) > 1]
    if len(runs) != 1:
        return []
    (at,) = runs
    cells = groups[at][1]
    beside = [group[-1] for _, group in groups[:at][-1:]]
    beside += [group[0] for _, group in groups[at + 1 :][:1]]
    # Without a frame, one number and blanks are a spreadsheet's title, as in `Score,128,,`.
    is_row = (sum(map(bool, cells)) > 1 or "|" in line) and not _is_punctuation(cells, line)
    is_row = is_row and len(cells) <= MAX_SIDE
    return cells if is_row and beside and all(map(_is_label_or_remark, beside)) else []


def row_width(line: str, exponents: bool) -> int:
    return len(labelled_row(line, exponents) or _words_of(line))


def _runs_of_numbers(line: str) -> list[list[str]]:
    """Finds the runs of numbers and marks for an empty cell, whatever parts them."""
    words = _ANY_SEPARATOR.split(_NO_CELLS.sub(" other ", line))
    groups = itertools.groupby(filter(None, words), lambda w: is_number(w) or is_marked_empty(w))
    return [list(run) for are_numbers, run in groups if are_numbers]


def holds_row(line: str, width: int, exponents: bool, *, dash_is_empty: bool = False) -> bool:
    """Tells whether a line has `width` cells, one after another."""
    for run in _runs_of_numbers(line):
        for are_cells, group in itertools.groupby(run, lambda word: is_cell(word, exponents)):
            cells = list(group)
            is_row = dash_is_empty or not _is_punctuation(cells, line)
            if are_cells and len(cells) >= width and is_row:
                return True
    return False


def resembles_row(line: str, width: int, exponents: bool) -> bool:
    """Tells whether a line may be a row with cells missing, mistyped or scattered."""
    runs = _runs_of_numbers(line)
    cell_count = sum(is_cell(word, exponents) for run in runs for word in run)
    has_blank_cells = BLANK in split_cells(line.strip()) and len(split_cells(line)) >= width
    return (
        holds_row(line, max(2, width - 1), exponents)
        or cell_count >= max(width, _FEWEST_SCATTERED_CELLS, len(line.split()) / 2)
        or (cell_count > 0 and has_blank_cells)
        or any(len(run) >= max(width, 3) for run in runs)
    )


def holds_board(line: str, exponents: bool) -> bool:
    """Tells whether a line has the cells of a whole board, whatever else it has."""
    counts = [sum(is_cell(word, exponents) for word in _words_of(row)) for row in split_rows(line)]
    return sum(counts) > MAX_SIDE or sum(count > 1 for count in counts) > 1


def without_board_label(line: str, exponents: bool) -> str:
    """Drops a label that a whole board follows, as in `Move 3: [[2, 2], [0, 4]]`."""
    label = _LEADING_LABEL.match(line)
    if label is None or holds_row(label[0], 3, exponents):
        return line
    rest = line[label.end() :]
    return rest if _OPENS_NESTED_LIST.match(rest) or holds_board(rest, exponents) else line


def is_menu(line: str, exponents: bool) -> bool:
    """Tells whether a line is an item of a numbered menu, or a program's question."""
    is_like_one = _MENU_ITEM.match(line) or _PROMPT.match(line)
    return bool(is_like_one) and not holds_row(line, 2, exponents)

"""Picks the board's columns out of a table that has others too, such as an index or a score."""

import collections
import csv
import itertools
import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tilewright.core.errors import InputError, quoted
from tilewright.twenty48.notation.board_format import BoardFormat
from tilewright.twenty48.notation.cells import (
    is_cell,
    is_counting,
    is_marked_empty,
    is_number,
    is_rule,
    normalise,
)
from tilewright.twenty48.notation.codes import is_code
from tilewright.twenty48.notation.labels import holds_board, holds_row
from tilewright.twenty48.rules import MAX_SIDE

_DELIMITERS = ",;\t|"
_QUOTED = re.compile(r'"[^"]*"')
_MAY_BE_HEADER = re.compile(r"[^\W\d_]|\b1\W+2\W+3\b|\b0\W+1\W+2\b")
_NUMBERED_NAME = re.compile(r"(\D*)([0-9]{1,2})(?:(\D+)([0-9]))?(\D*)")
_SQUARE_NAME = re.compile(r"[a-h][0-8]")
_ROW_INDEX = re.compile(r"[\W_]*(y|r|row)[\W_]*")
BOARD_NAME = re.compile(r"board[ _]?state|board|cells|grid|position|state|tiles")
_RANGE = re.compile(r"\s*(?:-|\.\.|:)\s*")
_POSITIONS = re.compile(r"[0-9]{1,4}")
_SPLITS_A_CELL = re.compile(r"[\s/,;|]")
_FEWEST_NAMES = 3


class _Table(NamedTuple):
    rows: list[list[int]]
    """The fields to take, from 0: one list for a run of cells, or one for each row of a board."""
    delimiter: str
    field_count: int


def _delimiter_of(line: str) -> str:
    bare = _QUOTED.sub("", line)
    delimiter = max(_DELIMITERS, key=bare.count)
    return delimiter if delimiter in bare else " "


def _fields(line: str, delimiter: str) -> list[str]:
    if delimiter in " |":
        line = line.strip().removeprefix("|").removesuffix("|")
    fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [field.strip() for field in fields]


def _names(line: str, delimiter: str) -> list[str]:
    """Reads the names in a header, which NumPy writes as a comment."""
    line = re.sub(r"^\s*# *(?=\w)", "", line)
    return [normalise(field).lower() for field in _fields(line, delimiter)]


def _numbered_series(names: list[str]) -> Iterator[list[list[int]]]:
    """Yields each series of names that differ only in number, as c0 to c15 or r1c1 to r4c4."""
    series: dict[tuple[str, ...], list[tuple[int, int, int]]] = collections.defaultdict(list)
    for at, name in enumerate(names):
        if match := _NUMBERED_NAME.fullmatch(name):
            before, first, between, second, after = match.groups("")
            row, column = (int(first), int(second)) if second else (0, int(first))
            if _ROW_INDEX.fullmatch(between):
                row, column = column, row
            series[before, between, after].append((row, column, at))
    for places in series.values():
        if len({place[:2] for place in places}) == len(places):
            rows = itertools.groupby(sorted(places), lambda place: place[0])
            yield [[at for *_, at in row] for _, row in rows]


def _series_in(names: list[str]) -> list[list[list[int]]]:
    """Finds each group of columns whose names belong together."""
    squares = [at for at, name in enumerate(names) if _SQUARE_NAME.fullmatch(name)]
    letters, digits = ({names[at][part] for at in squares} for part in (0, 1))
    if len(letters) > 1 and len(letters) * len(digits) == len(squares) > MAX_SIDE:
        return [[squares]]
    alphabet = itertools.takewhile(names.__contains__, map(chr, itertools.count(ord("a"))))
    found = [*_numbered_series(names), [[names.index(letter) for letter in alphabet]]]
    return [rows for rows in found if sum(map(len, rows)) >= _FEWEST_NAMES]


def _is_header(line: str, names: list[str], exponents: bool) -> bool:
    """Tells a header. Bare numbers are one only if they count up and cannot be exponents."""
    if line.lstrip().startswith("["):
        return False
    numbers = [name for name in names if is_number(name)]
    if not numbers:
        has_cells = holds_row(_QUOTED.sub("", line), 2, exponents, dash_is_empty=True)
        has_cells = has_cells or any(holds_board(name, exponents) for name in names)
        return sum(map(bool, names)) > 1 and not has_cells
    is_unlike_cells = numbers[0] == "0" and (len(numbers) > MAX_SIDE or not names[0])
    return is_counting(numbers) and (is_unlike_cells or not exponents)


def _columns_named(names: list[str], board_format: BoardFormat) -> list[list[int]] | None:
    """Finds the columns of the board, if the header leaves no doubt."""
    size, series = board_format.size, _series_in(names)

    def is_whole_board(rows: list[list[int]]) -> bool:
        count = sum(map(len, rows))
        if size is not None:
            return count == size.width * size.height
        return len(rows) > 1 or math.isqrt(count) ** 2 == count > MAX_SIDE

    boards = [rows for rows in series if is_whole_board(rows)]
    in_one_field = [[[at]] for at, name in enumerate(names) if BOARD_NAME.fullmatch(name)]
    grid_rows = [rows for rows in series if len(names) / 2 < len(rows[0]) <= MAX_SIDE]
    candidates = boards or in_one_field or grid_rows
    return candidates[0] if len(candidates) == 1 else None


def _text_of(fields: list[str], rows: list[list[int]], exponents: bool) -> str | InputError:
    columns = list(itertools.chain(*rows))
    others = [at for at in columns if fields[at] and not is_cell(normalise(fields[at]), exponents)]
    # Once the cells are joined, one such as `n/a` or `about 2` would be split in two.
    split = [at for at in others if _SPLITS_A_CELL.search(fields[at])]
    if split and 2 * len(others) < len(columns):
        return InputError(f"column {split[0] + 1}: {quoted(fields[split[0]])} is not a tile")
    taken = [[fields[at] for at in row] for row in rows]
    if len(taken) == 1 and (len(taken[0]) == 1 or not any(taken[0])):
        return "\t".join(taken[0])
    return "/".join("\t".join(cell or "." for cell in row) for row in taken)


def _under_header(line: str, table: _Table, board_format: BoardFormat) -> str | InputError:
    """Takes the board out of a line of the table. Any other line is left as it is."""
    fields, columns = _fields(line, table.delimiter), list(itertools.chain(*table.rows))
    is_regular = len(fields) >= table.field_count and not any(fields[table.field_count :])
    if len(columns) == 1:
        text = fields[columns[0]] if is_regular else ""
        is_board = holds_board(text, board_format.exponents) or is_code(text, board_format.size)
        return text if is_board else line
    if not any(fields):
        return ""
    lacks_only_others = max(columns) + 1 == len(columns) <= len(fields) < table.field_count
    if is_regular or lacks_only_others:
        is_padded_title = not any(fields[1:]) and not is_cell(fields[0], board_format.exponents)
        return line if is_padded_title else _text_of(fields, table.rows, board_format.exponents)
    if 2 * len(fields) <= table.field_count or len(columns) <= MAX_SIDE:
        return line
    return InputError(f"it has {len(fields)} columns, and the header has {table.field_count}")


def _by_header(lines: Iterable[str], board_format: BoardFormat) -> Iterator[str | InputError]:
    table = None
    for line in lines:
        if _MAY_BE_HEADER.search(line) and (delimiter := _delimiter_of(line)) != " ":
            names = _names(line, delimiter)
            if _is_header(line, names, board_format.exponents):
                rows = _columns_named(names, board_format)
                table = _Table(rows, delimiter, len(names)) if rows else None
                if table is not None:
                    yield ""
                    continue
        is_plain = table is None or is_rule(line) or line.lstrip().startswith("#")
        yield line if table is None or is_plain else _under_header(line, table, board_format)


def _spans(columns: str) -> list[list[str]]:
    spans = [_RANGE.split(part.strip().lower()) for part in columns.split(",")]
    if not all(len(ends) <= 2 and all(ends) and "0" not in ends for ends in spans):
        raise InputError(
            "columns must be names or numbers from 1, such as 2-17, c0-c15 or board, "
            f"not {quoted(columns)}"
        )
    return spans


def _positions(spans: list[list[str]], names: list[str]) -> list[int] | None:
    """Gives the columns' positions from 0, or None if a name is not among `names`."""
    positions: list[int] = []
    for ends in spans:
        if not all(_POSITIONS.fullmatch(end) or end in names for end in ends):
            return None
        first, last = (
            int(end) - 1 if _POSITIONS.fullmatch(end) else names.index(end)
            for end in (ends[0], ends[-1])
        )
        positions += range(first, last + 1) if first <= last else range(first, last - 1, -1)
    return positions


def _is_all_words(fields: list[str]) -> bool:
    """Tells whether a line is blank or all words. `x x x x` is a row of empty cells."""
    filled = list(filter(None, fields))
    return not filled or (all(map(str.isalpha, filled)) and not all(map(is_marked_empty, filled)))


def _by_choice(lines: Iterable[str], columns: str, exponents: bool) -> Iterator[str | InputError]:
    spans = _spans(columns)
    positions, header = _positions(spans, []), None
    for line in lines:
        delimiter = _delimiter_of(line)
        fields = _fields(line, delimiter)
        if positions is None or line == header:
            positions, header = _positions(spans, _names(line, delimiter)), line
            yield ""
        elif _is_all_words(fields) or is_rule(line) or line.lstrip().startswith("#"):
            yield ""
        elif max(positions) < len(fields):
            yield _text_of(fields, [positions], exponents)
        elif 2 * sum(is_cell(field, exponents) for field in fields) > len(fields):
            yield InputError(f"it has {len(fields)} columns, and no column {max(positions) + 1}")
        else:
            yield ""
    if positions is None:
        raise InputError(f"no header has the columns {quoted(columns)}")


def board_columns(lines: Iterable[str], board_format: BoardFormat) -> Iterator[str | InputError]:
    """Yields each line of a table with only the board left in it, and other lines as they are."""
    if board_format.columns is None:
        return _by_header(lines, board_format)
    return _by_choice(lines, board_format.columns, board_format.exponents)

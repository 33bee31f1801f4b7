"""Boards in brackets: JSON, and lists as Python and NumPy print them."""

import json
import re
from typing import Any

from tilewright.core.errors import InputError
from tilewright.twenty48.notation.cells import Grid, split_cells, split_rows
from tilewright.twenty48.rules import MAX_SIDE

_INNERMOST_LIST = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_BETWEEN_BOARDS = re.compile(r"(?<=\])[\s,]*\][\s,]*\[\s*(?=\[)")


def open_brackets(text: str) -> int:
    return sum(map(text.count, "[({")) - sum(map(text.count, "])}"))


def _browser_grid(state: dict[str, Any]) -> Grid:
    """The original game saves its cells by column."""
    columns = state["grid"].get("cells") if isinstance(state["grid"], dict) else None
    if not isinstance(columns, list) or not all(isinstance(each, list) for each in columns):
        raise InputError("grid.cells must be a list of columns")
    for number, column in enumerate(columns, 1):
        if len(column) != len(columns[0]):
            raise InputError(
                f"row {min(len(column), len(columns[0])) + 1}, column {number}: "
                f"the column has {len(column)} cells, but column 1 has {len(columns[0])}"
            )
    return [
        [json.dumps(cell.get("value", "") if isinstance(cell, dict) else cell) for cell in row]
        for row in zip(*columns, strict=True)
    ]


def _parsed(text: str) -> Any:
    """A browser's console shows stored JSON in quotes, or as a string within JSON."""
    text = text.strip().rstrip(",")
    if text[:1] == text[-1:] and text[:1] in "'`\"" and '\\"' not in text:
        text = text[1:-1].replace('""', '"') if text[0] == '"' else text[1:-1]
    try:
        document = json.loads(text)
        return json.loads(document) if isinstance(document, str) else document
    except RecursionError:
        raise InputError("this is nested too deeply to be a board") from None
    except ValueError:
        raise InputError("this is not valid JSON") from None


def _grids_in_item(item: Any) -> list[Grid]:
    if isinstance(item, dict) and "gameState" in item:
        state = item["gameState"]
        item = _parsed(state) if isinstance(state, str) else state
    if isinstance(item, dict):
        if "board" not in item and "grid" not in item:
            raise InputError('a JSON object needs a "board", or the browser game\'s "grid"')
        if "board" not in item and not isinstance(item["grid"], list):
            return [_browser_grid(item)]
        item = item["board"] if "board" in item else item["grid"]
    if isinstance(item, str) and "[" not in item:
        return [[split_cells(row) for line in item.splitlines() for row in split_rows(line)]]
    return _grids_in_lists(item if isinstance(item, str) else json.dumps(item))


def _grids_in_lists(text: str) -> list[Grid]:
    grids: list[Grid] = []
    for board in _BETWEEN_BOARDS.split(text):
        if re.search("[0-9]", _INNERMOST_LIST.sub("", board)):
            raise InputError("a number stands outside the rows' brackets")
        rows = [split_cells(row.strip().rstrip(",")) for row in _INNERMOST_LIST.findall(board)]
        is_board_each = len(rows) > 1 and all(len(row) > MAX_SIDE for row in rows)
        grids += [[row] for row in rows] if is_board_each else [rows]
    return grids


def grids_in_brackets(text: str) -> list[Grid]:
    """One grid for a list of cells or of rows, or for an object; more for a list of those."""
    if "{" in text:
        document = _parsed(text)
        items = document if isinstance(document, list) else [document]
        try:
            return [grid for item in items for grid in _grids_in_item(item)]
        except RecursionError:
            raise InputError("this is nested too deeply to be a board") from None
    if open_brackets(text):
        raise InputError("the brackets do not match")
    return _grids_in_lists(text)

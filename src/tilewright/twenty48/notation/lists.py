"""Boards in brackets: JSON, and lists as Python and NumPy print them."""

import json
import re

from tilewright.core.errors import InputError
from tilewright.twenty48.notation.cells import Grid, split_cells
from tilewright.twenty48.rules import MAX_SIDE

_INNERMOST_LIST = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_BETWEEN_BOARDS = re.compile(r"(?<=\])[\s,]*\][\s,]*\[\s*(?=\[)")


def open_brackets(text: str) -> int:
    return sum(map(text.count, "[({")) - sum(map(text.count, "])}"))


def _boards_in_objects(text: str) -> list[str]:
    try:
        document = json.loads(text.strip().rstrip(","))
        items = document if isinstance(document, list) else [document]
        return [json.dumps(item["board"] if isinstance(item, dict) else item) for item in items]
    except (ValueError, RecursionError):
        raise InputError("this is not valid JSON") from None
    except KeyError:
        raise InputError('a JSON object needs a "board"') from None


def grids_in_brackets(text: str) -> list[Grid]:
    """One grid for a list of cells or of rows, or an object's `board`; more for a list of those."""
    if "{" not in text and open_brackets(text):
        raise InputError("the brackets do not match")
    grids: list[Grid] = []
    for board in _boards_in_objects(text) if "{" in text else _BETWEEN_BOARDS.split(text):
        if re.search("[0-9]", _INNERMOST_LIST.sub("", board)):
            raise InputError("a number stands outside the rows' brackets")
        rows = [split_cells(row.strip().rstrip(",")) for row in _INNERMOST_LIST.findall(board)]
        is_board_each = len(rows) > 1 and all(len(row) > MAX_SIDE for row in rows)
        grids += [[row] for row in rows] if is_board_each else [rows]
    return grids

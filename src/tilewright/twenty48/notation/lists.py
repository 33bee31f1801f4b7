"""Boards in brackets: JSON, and lists as Python, NumPy and PyTorch print them."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from tilewright.core.errors import InputError
from tilewright.twenty48.notation.cells import FaceValues, Grid, split_cells, split_rows
from tilewright.twenty48.rules import MAX_SIDE

T = TypeVar("T")

_WHOLE_BOARD = re.compile(r"""[\s"']*(\[\s*\[.*\]\s*\]|\{.*"(board|grid|gameState)".*\})""")
_FLAT_LIST = re.compile(r"""[\s"']*\[[^\[\]]*\][\]\s,"']*""")
_INNERMOST_LIST = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_BETWEEN_BOARDS = re.compile(r"(?<=\])[\s,]*\][\s,]*\[\s*(?=\[)")
_ARRAY_CALL = re.compile(
    r"(?<![\w.])(?:\w+\.)*(?:\w*array|\w*tensor|matrix)\((?=\s*(?:\[|$))", re.I
)
_ARRAY_KEYWORD = re.compile(
    r",?\s?\b(?:dtype|device|shape|requires_grad|grad_fn)=(?:\([^()]*\)|<[^<>]*>|[^\s,)]*)"
)
_TYPED_NUMBER = re.compile(r"\b(?:np\.[a-z]+[0-9]*|tensor)\(([^\[\]()]*)\)")


class ArraySyntax:
    """Makes plain lists of `array([...], dtype=int32)` and the like, a line at a time."""

    def __init__(self) -> None:
        self._open_calls = 0

    def removed_from(self, line: str) -> str:
        line = _TYPED_NUMBER.sub(lambda match: _ARRAY_KEYWORD.sub("", match[1]), line)
        if not self._open_calls and not _ARRAY_CALL.search(line):
            return line
        self._open_calls = max(0, self._open_calls + line.count("(") - line.count(")"))
        return re.sub(r"[()]|(?<=\))>", "", _ARRAY_KEYWORD.sub("", _ARRAY_CALL.sub("", line)))


def open_brackets(text: str) -> int:
    return sum(map(text.count, "[({")) - sum(map(text.count, "])}"))


def _browser_grid(state: dict[str, Any]) -> Grid:
    """Reads the state of the original game, which saves its cells by column."""
    columns = state["grid"].get("cells") if isinstance(state["grid"], dict) else None
    if not isinstance(columns, list) or not all(isinstance(each, list) for each in columns):
        raise InputError("grid.cells must be a list of columns")
    for number, column in enumerate(columns, 1):
        if len(column) != len(columns[0]):
            raise InputError(
                f"row {min(len(column), len(columns[0])) + 1}, column {number}: "
                f"the column has {len(column)} cells, but column 1 has {len(columns[0])}"
            )
    return FaceValues(
        [str(cell.get("value", "?") if isinstance(cell, dict) else cell) for cell in row]
        for row in zip(*columns, strict=True)
    )


def _parsed(text: str) -> Any:
    """Parses JSON, which a browser's console may show in quotes, or as a string within JSON."""
    text = text.strip().rstrip(",")
    if text[:1] == text[-1:] and text[:1] in "'`\"" and '\\"' not in text:
        text = text[1:-1].replace('""', '"') if text[0] == '"' else text[1:-1]
    try:
        document = json.loads(text)
        return json.loads(document) if isinstance(document, str) else document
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
    if re.search(r"\.\.\.,|\s\.\.\.\s", text):
        raise InputError("the array was printed with ... in place of some of its cells")
    grids: list[Grid] = []
    for board in _BETWEEN_BOARDS.split(text):
        if re.search("[0-9]", _INNERMOST_LIST.sub("", board)):
            raise InputError("a number stands outside the rows' brackets")
        rows = [split_cells(row.strip().rstrip(",")) for row in _INNERMOST_LIST.findall(board)]
        is_board_each = len(rows) > 1 and all(len(row) > MAX_SIDE for row in rows)
        grids += [[row] for row in rows] if is_board_each else [rows]
    return grids


def is_whole_board(line: str) -> bool:
    """Tells a whole board from a part of a list that runs over several lines."""
    is_long_list = _FLAT_LIST.fullmatch(line) and len(split_cells(line.strip(" ,"))) > MAX_SIDE
    return bool(is_long_list or _WHOLE_BOARD.match(line)) and open_brackets(line) in (0, -1)


def _or_error(read: Callable[[Any], list[T]], source: Any) -> Sequence[T | InputError]:
    try:
        return read(source)
    except RecursionError:
        return [InputError("this is nested too deeply to be a board")]
    except InputError as error:
        return [error]


def _items_in(text: str) -> list[Any]:
    document = _parsed(text)
    return document if isinstance(document, list) else [document]


def grids_in_brackets(text: str) -> Iterator[Grid | InputError]:
    """Yields a grid for a list of cells or rows, or an object, and more for a list of those."""
    if "{" in text:
        for item in _or_error(_items_in, text):
            yield from [item] if isinstance(item, InputError) else _or_error(_grids_in_item, item)
    elif open_brackets(text):
        yield InputError("the brackets do not match")
    else:
        yield from _or_error(_grids_in_lists, text)

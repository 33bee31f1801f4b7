"""The design is worked on as one text. A comment before each line says where it came from."""

import functools
import itertools
import re
from collections.abc import Callable, Sequence

MARK = re.compile(r"/\*(\d+):(\d+)(:model)?\*/")


def marked(code: str, file: int) -> str:
    """Files count from 1."""
    lines = enumerate(code.split("\n"), 1)
    return "".join(f"/*{file}:{number}*/{line}\n" for number, line in lines if line.strip())


def _mark_at(text: str, offset: int) -> re.Match[str] | None:
    end = offset + 2
    while (end := text.rfind("/*", 0, end)) >= 0:
        if mark := MARK.match(text, end):
            return mark
    return None


def mark_for_model(text: str, uses: Sequence[int]) -> str:
    """One of our models counts as being at the line that uses it, if only one does."""
    places = {f"{mark[1]}:{mark[2]}" for offset in uses if (mark := _mark_at(text, offset))}
    return f"/*{places.pop() if len(places) == 1 else '0:0'}:model*/"


def is_in_a_model(text: str, offset: int) -> bool:
    return bool((mark := _mark_at(text, offset)) and mark[3])


def file_number_at(text: str, offset: int) -> int:
    """It is 0 outside the student's files."""
    return int(mark[1]) if (mark := _mark_at(text, offset)) else 0


def place_at(text: str, offset: int, names: Sequence[str]) -> str:
    """Such as `top.v:12`, or nothing outside the student's files."""
    mark = _mark_at(text, offset)
    return f"{names[int(mark[1]) - 1]}:{mark[2]}" if mark and 0 < int(mark[1]) <= len(names) else ""


def placer(file_name: str, text: str, names: Sequence[str]) -> Callable[[str], str]:
    """Finds the student's first place in what Yosys says of the file that holds the text."""
    starts = [0, *itertools.accumulate(len(line) + 1 for line in text.split("\n"))]

    @functools.cache
    def place(said: str) -> str:
        for line, column in re.findall(rf"{re.escape(file_name)}:(\d+)(?:[.:](\d+))?", said):
            offset = starts[min(int(line), len(starts)) - 1] + int(column or 1) - 1
            if found := place_at(text, offset, names):
                return found
        return ""

    return place


def at(place: str, message: str) -> str:
    return f"{place}: {message}" if place else message

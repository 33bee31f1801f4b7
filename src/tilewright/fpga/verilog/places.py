"""Traces an offset in the design's one text back to a line of the user's files.

Each line starts with a mark, a comment such as `/*3:12*/` for line 12 of the third file.
"""

import functools
import itertools
import re
from collections.abc import Callable, Sequence

MARK = re.compile(r"/\*(\d+):(\d+)(:model)?\*/")

_MOST_OF_A_KIND = 3


def with_line_marks(code: str, file: int) -> str:
    """Puts a mark before each line of the file with that number. Files count from 1."""
    lines = enumerate(code.split("\n"), 1)
    return "".join(f"/*{file}:{number}*/{line}\n" for number, line in lines if line.strip())


def mark_at(text: str, offset: int) -> re.Match[str] | None:
    """Finds the last mark before an offset. Its groups are the file, the line and `:model`."""
    end = offset + 2
    while (end := text.rfind("/*", 0, end)) >= 0:
        if mark := MARK.match(text, end):
            return mark
    return None


def mark_for_model(text: str, uses: Sequence[int]) -> str:
    """Gives the mark for one of our models: the line that uses it, if only one does."""
    places = {f"{mark[1]}:{mark[2]}" for offset in uses if (mark := mark_at(text, offset))}
    return f"/*{places.pop() if len(places) == 1 else '0:0'}:model*/"


def place_at(text: str, offset: int, names: Sequence[str]) -> str:
    """Gives a place such as `top.v:12`, or an empty string outside the user's files."""
    mark = mark_at(text, offset)
    return f"{names[int(mark[1]) - 1]}:{mark[2]}" if mark and 0 < int(mark[1]) <= len(names) else ""


def place_finder(file_name: str, text: str, names: Sequence[str]) -> Callable[[str], str]:
    """Makes a function that finds the user's first place in what Yosys says about the text."""
    starts = [0, *itertools.accumulate(len(line) + 1 for line in text.split("\n"))]

    @functools.cache
    def place(said: str) -> str:
        for line, column in re.findall(rf"{re.escape(file_name)}:(\d+)(?:[.:](\d+))?", said):
            offset = starts[min(int(line), len(starts)) - 1] + int(column or 1) - 1
            if found := place_at(text, offset, names):
                return found
        return ""

    return place


def first_few(alike: Sequence[str]) -> list[str]:
    """Keeps the first warnings of one kind, and counts the rest."""
    shown, more = list(alike[:_MOST_OF_A_KIND]), len(alike) - _MOST_OF_A_KIND
    return [*shown[:-1], f"{shown[-1]} (and {more} more like it)"] if more > 0 else shown


def with_place(place: str, message: str) -> str:
    return f"{place}: {message}" if place else message

"""Where the large tiles of an endgame on 4x4 may stand. A cell is its place in reading order."""

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from tilewright.core.errors import InputError, one_of, quoted
from tilewright.twenty48.endgame.named_formations import NAMED

SIDE = 4
CELLS = SIDE * SIDE
MOST_PLACINGS = 32

_LARGE, _ROAMING, _GOAL, _FREE = "L", "F", "G", "."
_BY_LOWER_NAME = {name.lower(): picture for name, picture in NAMED.items()}


class Placing(NamedTuple):
    large: frozenset[int]
    """The cells that must hold large tiles. Any other large tile *roams*, and may be anywhere."""
    goal_cells: frozenset[int]
    """The cells in which the goal tile counts."""

    @property
    def free(self) -> frozenset[int]:
        return frozenset(range(CELLS)) - self.large

    def arrangements(self, large_count: int) -> Iterator[frozenset[int]]:
        """Yields each set of cells that all the large tiles may then hold."""
        roaming = itertools.combinations(sorted(self.free), large_count - len(self.large))
        return map(self.large.union, roaming)

    def picture(self, large_count: int, *, marks_goal: bool) -> str:
        marks = dict.fromkeys(self.large, _LARGE)
        marks |= dict.fromkeys(self.goal_cells if marks_goal else (), _GOAL)
        cells = "".join(marks.get(cell, _FREE) for cell in range(CELLS))
        cells = cells.replace(_FREE, _ROAMING, large_count - len(self.large))
        return "/".join(cells[at : at + SIDE] for at in range(0, CELLS, SIDE))


def _placing_from(picture: str) -> tuple[Placing, int]:
    """Reads one picture, and counts its large tiles."""
    rows = ["".join(row.split()) for row in re.split(r"[/\n]", picture.upper().strip())]
    if len(rows) > SIDE or not all(re.fullmatch(r"[LFG.]{4}", row) for row in rows):
        raise InputError(
            f"formation must be {one_of([*NAMED, 'a picture'])}, not {quoted(picture.strip())}. "
            f"A picture looks like {NAMED['block']}: L is a large tile, F one that moves freely, "
            ". a free cell, and G a cell where the goal must be made"
        )
    cells = "".join(rows).ljust(CELLS, _FREE)
    large, goal_cells = (
        frozenset(cell for cell, found in enumerate(cells) if found == mark)
        for mark in (_LARGE, _GOAL)
    )
    return Placing(large, goal_cells), len(large) + cells.count(_ROAMING)


@dataclass(frozen=True)
class Formation:
    """Large tiles that never merge, and that each move must leave in one of the `placings`."""

    placings: tuple[Placing, ...]
    large_count: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads a name, or pictures joined by `+`. With no G, the goal counts in any cell."""
        if not isinstance(text, str):
            raise InputError(f"formation must be a name or a picture, not {quoted(text)}")
        pictures = _BY_LOWER_NAME.get(text.strip().lower(), text).split("+")
        if len(pictures) > MOST_PLACINGS:
            raise InputError(f"a formation has at most {MOST_PLACINGS} placings")
        drawn, counts = zip(*map(_placing_from, pictures), strict=True)
        placings, count = tuple(dict.fromkeys(drawn)), counts[0]
        if len({*counts}) > 1:
            raise InputError("every placing of a formation must have as many large tiles")
        if len({placing.large for placing in placings}) < len(placings):
            raise InputError("two placings differ only in where the goal must be made")
        if not 1 <= count <= CELLS - 2:
            raise InputError(f"a formation has 1 to {CELLS - 2} large tiles, not {count}")
        if not any(placing.goal_cells for placing in placings):
            placings = tuple(Placing(placing.large, placing.free) for placing in placings)
        return cls(placings, count)

    @property
    def has_roaming_tiles(self) -> bool:
        return any(len(placing.large) < self.large_count for placing in self.placings)

    @property
    def picture(self) -> str:
        marks_goal = any(placing.goal_cells != placing.free for placing in self.placings)
        pictures = (each.picture(self.large_count, marks_goal=marks_goal) for each in self.placings)
        return "+".join(pictures)

    @property
    def name(self) -> str | None:
        return _names().get(self)

    def __str__(self) -> str:
        return self.name or self.picture


@functools.cache
def _names() -> dict[Formation, str]:
    return {Formation.parse(name): name for name in reversed(NAMED)}

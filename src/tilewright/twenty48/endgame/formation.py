"""Where the large tiles of an endgame on 4x4 may stand. A cell is its place in reading order."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from tilewright.core.errors import InputError, one_of, quoted

SIDE = 4
CELLS = SIDE * SIDE
MOST_PLACINGS = 32

NAMED = {
    "block": "LLL./LLL./..../....",
    "snake": "LLLL/..LL/..../....",
    "block-joined": "LLL./LLLG/..G./....",
    "snake-joined": "LLLL/.GLL/..G./....",
    "block5": "LLL./LLG./..../....+LLL./.LL./..../....+LLL./..LL/..../....",
    "block5-joined": "LLL./LLG./.G../....",
    "block5-to-block": "LLL./LLG./..../....",
    "block-to-block7": "LLLG/LLLG/GGG./....",
    "snake5": "LLLL/..GL/..../....+LLLL/..L./..../....+LLLL/.L../..../....+LLLL/L.../..../....",
    "block7": "LLLL/LLL.+LLL./LLLL+LLL./LLL./L...+LLL./LLL./.L..+LLL./LLL./..L.",
}

_LARGE, _GOAL, _FREE = "L", "G", "."


class Placing(NamedTuple):
    large: frozenset[int]
    goal_cells: frozenset[int]
    """The cells in which the goal tile counts."""

    @property
    def free(self) -> frozenset[int]:
        return frozenset(range(CELLS)) - self.large

    def picture(self, *, marks_goal: bool) -> str:
        marks = dict.fromkeys(self.large, _LARGE)
        marks |= dict.fromkeys(self.goal_cells if marks_goal else (), _GOAL)
        cells = "".join(marks.get(cell, _FREE) for cell in range(CELLS))
        return "/".join(cells[at : at + SIDE] for at in range(0, CELLS, SIDE))


def _placing_from(picture: str) -> Placing:
    rows = ["".join(row.split()) for row in re.split(r"[/\n]", picture.upper().strip())]
    if len(rows) > SIDE or not all(re.fullmatch(r"[LG.]{4}", row) for row in rows):
        raise InputError(
            f"formation must be {one_of([*NAMED, 'a picture'])}, not {quoted(picture.strip())}. "
            f"A picture looks like {NAMED['block']}: L is a large tile, . a free cell, and G a "
            "cell where the goal must be made"
        )
    cells = "".join(rows).ljust(CELLS, _FREE)
    large, goal_cells = (
        frozenset(cell for cell, found in enumerate(cells) if found == mark)
        for mark in (_LARGE, _GOAL)
    )
    return Placing(large, goal_cells)


@dataclass(frozen=True)
class Formation:
    """Large tiles that never merge, and that each move must leave in one of the `placings`."""

    placings: tuple[Placing, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads a name, or pictures joined by `+`. With no G, the goal counts in any cell."""
        if not isinstance(text, str):
            raise InputError(f"formation must be a name or a picture, not {quoted(text)}")
        pictures = NAMED.get(text.strip().lower(), text).split("+")
        if len(pictures) > MOST_PLACINGS:
            raise InputError(f"a formation has at most {MOST_PLACINGS} placings")
        placings = tuple(dict.fromkeys(map(_placing_from, pictures)))
        if len({placing.large for placing in placings}) < len(placings):
            raise InputError("two placings differ only in where the goal must be made")
        if len(counts := {len(placing.large) for placing in placings}) > 1:
            raise InputError("every placing of a formation must have as many large tiles")
        if not 1 <= min(counts) <= CELLS - 2:
            raise InputError(f"a formation has 1 to {CELLS - 2} large tiles, not {min(counts)}")
        if not any(placing.goal_cells for placing in placings):
            placings = tuple(Placing(placing.large, placing.free) for placing in placings)
        return cls(placings)

    @property
    def large_count(self) -> int:
        return len(self.placings[0].large)

    @property
    def picture(self) -> str:
        marks_goal = any(placing.goal_cells != placing.free for placing in self.placings)
        return "+".join(placing.picture(marks_goal=marks_goal) for placing in self.placings)

    @property
    def name(self) -> str | None:
        return next((name for name in NAMED if self.parse(name) == self), None)

    def __str__(self) -> str:
        return self.name or self.picture

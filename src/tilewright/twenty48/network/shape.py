"""The shape of an n-tuple network. Its weights are one flat array: by stage, tuple and tiles."""

import re
from dataclasses import dataclass

from tilewright.core.errors import InputError, one_of, quoted

MOST_TUPLES = 32
MOST_CELLS = 8
MOST_STAGES = 16
STAGE_STEP = 64
SYMMETRIES = 8
RANKS = 16
"""A cell is empty, or holds a tile from 2 to 32768."""
UNITS_PER_POINT = 256
"""In training, weights are whole numbers, so that their sum is the same in any order."""

# The 6-tuples are those of Yeh et al. (4x6), Jaskowski (5x6) and Matsuzaki (6x6, 8x6).
NAMED = {
    "2x4": "0123,4567",
    "5x4": "0123,4567,0145,1256,569a",
    "4x5": "01234,45678,01245,45689",
    "4x6": "012345,456789,012456,45689a",
    "5x6": "012345,456789,89abcd,012456,45689a",
    "6x6": "012456,456789,012345,234569,01259a,345678",
    "8x6": "012456,456789,012345,234569,01259a,345678,134567,01489a",
}
USUAL_NETWORK = "4x6"


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text.lower())


def tuples_from(text: str) -> tuple[str, ...]:
    """Reads a network's name, or its tuples: a hexadecimal digit a cell, in reading order."""
    words = _words(NAMED.get(text.strip().lower(), text))
    if not words or not all(re.fullmatch("[0-9a-f]+", word) for word in words):
        raise InputError(
            f"network must be {one_of([*NAMED, 'tuples of the cells 0 to f'])}, "
            f"as in 0123,4567, not {quoted(text)}"
        )
    return tuple("".join(sorted(word)) for word in words)


def stages_from(text: str) -> tuple[int, ...]:
    """Reads where each stage after the first begins, as in `16384,16384+8192`."""
    words = _words(re.sub(r"\s*\+\s*", "+", text))
    if not all(re.fullmatch(r"[0-9]{1,9}(\+[0-9]{1,9})*", word) for word in words):
        raise InputError(f"stages must look like 16384,16384+8192, not {quoted(text)}")
    return tuple(sum(map(int, word.split("+"))) for word in words)


@dataclass(frozen=True)
class Network:
    """A network's shape. A board is in the last stage that its distinct tiles' sum has reached."""

    tuples: tuple[str, ...]
    stages: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not 1 <= len(self.tuples) <= MOST_TUPLES:
            raise InputError(f"a network has 1 to {MOST_TUPLES} tuples, not {len(self.tuples)}")
        for cells in self.tuples:
            is_text = isinstance(cells, str) and re.fullmatch(f"[0-9a-f]{{1,{MOST_CELLS}}}", cells)
            if not is_text or list(cells) != sorted(set(cells)):
                raise InputError(
                    f"a tuple must be 1 to {MOST_CELLS} different cells, not {quoted(cells)}"
                )
        starts = range(STAGE_STEP, 1 << RANKS, STAGE_STEP)
        is_valid = all(type(start) is int and start in starts for start in self.stages)
        if not is_valid or list(self.stages) != sorted(set(self.stages))[: MOST_STAGES - 1]:
            raise InputError(
                f"stages must be at most {MOST_STAGES - 1} rising multiples of {STAGE_STEP} "
                f"below {1 << RANKS}, not {quoted(list(self.stages))}"
            )

    @property
    def table_sizes(self) -> list[int]:
        return [RANKS ** len(cells) for cells in self.tuples]

    @property
    def stage_size(self) -> int:
        return sum(self.table_sizes)

    @property
    def size(self) -> int:
        return self.stage_size * (len(self.stages) + 1)

    @property
    def features(self) -> int:
        """How many weights add up to a board's value."""
        return SYMMETRIES * len(self.tuples)

    def __str__(self) -> str:
        listed = ",".join(self.tuples)
        name = next((name for name, tuples in NAMED.items() if tuples == listed), listed)
        return name + (f" with stages at {','.join(map(str, self.stages))}" if self.stages else "")

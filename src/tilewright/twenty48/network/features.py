"""The shape of a chance network. Each feature adds up a term for every cell, to index a table."""

import functools
import re
from dataclasses import dataclass
from typing import NamedTuple

from tilewright.core.errors import InputError, quoted
from tilewright.twenty48.network.shape import RANKS
from tilewright.twenty48.stretches import KINDS, LARGE_RANK, large_tiles_of

CELLS = 16
MOST_FEATURES = 64
FEATURE_GROUP = 16
"""Features are located so many at once, and each one's table has a multiple of so many weights."""

_MOST_WEIGHTS = 2**31
_STAGES = 4
# With more cells than this to spare, stretches are alike enough to share their weights.
_ROOMY_CELLS = 13

# The symbol of each rank. Merging ranks lets a tuple cover more cells, and learn from fewer games.
_ALPHABETS = {
    "small": [min(rank, LARGE_RANK) for rank in range(RANKS)],
    "middle": [0, 1, 1, 1, 1, 2, 3, 4, 5, 6, 6, 6, 6, 6, 6, 6],
    "large": [0, 1, 1, 1, 1, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9],
    "all": list(range(RANKS)),
}
# What each rank adds, in any cell: half the sum of the small tiles, and a code for their counts.
_TOTALS = {
    "sum": [1 << rank >> 1 if rank < LARGE_RANK else 0 for rank in range(RANKS)],
    "census": [0, 1, 1, 1, 8, 32, 96, 288, 864, 0, 0, 0, 0, 0, 0, 0],
}
_FEATURE = re.compile(
    rf"(?:(?P<alphabet>{'|'.join(_ALPHABETS)}):(?P<cells>[0-9a-f]{{1,8}})"
    rf"|(?P<total>{'|'.join(_TOTALS)}))(?:/(?P<staging>count|kind))?"
)


def _each(pattern: str, tuples: str) -> tuple[str, ...]:
    return tuple(pattern.format(cells) for cells in tuples.split())


# The largest tiles lie toward cell 0, so the tuples that see small tiles crowd the far corner.
FEATURES_BY_SIZE = {
    (4, 4): (
        *_each("small:{}/count", "45689a 5679ab 89acde 9abdef 2367ab 4589cd 569ade 67abef"),
        *_each("small:{}/count", "89abcd 89abef 89cdef abcdef 37abef 3789ab 4567ab 456789"),
        *_each("small:{}", "012456 123567 014589 12569a 45689a 5679ab 89acde 9abdef 2367ab"),
        *_each("small:{}", "67abef 012345 234567"),
        *_each("all:{}/count", "0123 4567 048c 159d 0145 1256 2367 4589 569a"),
        *_each("small:{}/count", "89ab cdef 37bf 26ae"),
        *("large:012456/kind", "large:123567/count", "large:45689a/count"),
        *("middle:56789ab/count", "middle:23567ab/count", "sum/kind", "census/count"),
    ),
    (4, 3): (
        *_each("small:{}/count", "012456 123567 45689a 5679ab 014589 12569a 2367ab 234567"),
        *_each("small:{}/count", "4567ab 6789ab 012367 456789 13579b 3679ab 12367b 237ab9"),
        *_each("small:{}/count", "0123 4567 89ab 2367 67ab 1256 569a"),
        *_each("all:{}/count", "0123 01458 4589 1256 01245"),
        *("large:014589/count", "middle:0124568/count", "sum/kind", "census/count"),
    ),
}


class FeatureTable(NamedTuple):
    terms: list[list[int]]
    """What each rank adds to the index, for each cell."""
    stage_of_kind: list[int]
    """Which part of the table each kind of stretch has."""

    @property
    def stage_size(self) -> int:
        return sum(map(max, self.terms)) + 1

    @property
    def size(self) -> int:
        used = self.stage_size * (max(self.stage_of_kind) + 1)
        return used + -used % FEATURE_GROUP


def _table_for(feature: str, board_cells: int) -> FeatureTable:
    if not isinstance(feature, str) or not (match := _FEATURE.fullmatch(feature)):
        raise InputError(f"{quoted(feature)} is not a feature of a chance network")
    fewest = max(board_cells - _ROOMY_CELLS, 0)
    stages = {
        None: [0] * KINDS,
        "count": [min(max(large_tiles_of(kind) - fewest, 0), _STAGES - 1) for kind in range(KINDS)],
        "kind": list(range(KINDS)),
    }[match["staging"]]
    if match["total"]:
        return FeatureTable([_TOTALS[match["total"]]] * CELLS, stages)
    symbols, terms = _ALPHABETS[match["alphabet"]], [[0] * RANKS] * CELLS
    for digit, cell in enumerate(reversed(match["cells"])):
        terms[int(cell, 16)] = [symbol * (max(symbols) + 1) ** digit for symbol in symbols]
    return FeatureTable(terms, stages)


@dataclass(frozen=True)
class ChanceNetwork:
    """A network's features, for a board that is at least as wide as it is high."""

    features: tuple[str, ...]
    width: int
    height: int

    def __post_init__(self) -> None:
        if not 0 < len(self.features) <= MOST_FEATURES or len(self.features) % FEATURE_GROUP:
            raise InputError(
                f"a chance network has 16, 32, 48 or 64 features, not {len(self.features)}"
            )
        if self.size >= _MOST_WEIGHTS:
            raise InputError(f"a chance network has fewer than {_MOST_WEIGHTS:,} weights")

    @functools.cached_property
    def tables(self) -> list[FeatureTable]:
        return [_table_for(feature, self.width * self.height) for feature in self.features]

    @property
    def size(self) -> int:
        return sum(table.size for table in self.tables)

    def __str__(self) -> str:
        return f"a chance network of {len(self.features)} features"

"""The distilled tables that come with the package."""

import functools
from collections.abc import Iterable
from pathlib import Path

from tilewright.twenty48.endgame.table import Table

SHIPPED_FOLDER = Path(__file__).with_name("tables")
SUFFIX = ".table"


def by_reach(tables: Iterable[Table]) -> tuple[Table, ...]:
    """Those that see furthest come first: the highest goal, and then the most crowded formation."""
    return tuple(sorted(tables, key=lambda t: (-(t.problem.goal or 0), -t.problem.large_count)))


@functools.cache
def shipped_tables() -> tuple[Table, ...]:
    return by_reach(map(Table, sorted(SHIPPED_FOLDER.glob(f"*{SUFFIX}"))))

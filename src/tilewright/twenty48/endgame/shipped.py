"""The distilled tables that come with the package."""

import functools
from collections.abc import Iterable
from pathlib import Path

from tilewright.twenty48.endgame.table import Table

SHIPPED_FOLDER = Path(__file__).with_name("tables")
SUFFIX = ".table"


def by_reach(tables: Iterable[Table]) -> tuple[Table, ...]:
    """Sorts tables, the furthest-seeing first: by goal, by large tiles, and by what follows."""

    def reach(table: Table) -> tuple[int, int, bool]:
        return table.problem.goal or 0, table.problem.large_count, bool(table.problem.sequel)

    return tuple(sorted(tables, key=reach, reverse=True))


@functools.cache
def shipped_tables() -> tuple[Table, ...]:
    return by_reach(map(Table, sorted(SHIPPED_FOLDER.glob(f"*{SUFFIX}"))))

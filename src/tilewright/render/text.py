"""Boards and figures as plain text."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from tilewright.twenty48.board import Board

K = TypeVar("K")

_SHORTEST_BAR = 0.08


def board_text(board: Board) -> str:
    """A grid that `hint` reads back."""
    cells = [[str(tile or ".") for tile in row] for row in board.rows]
    width = max(len(cell) for row in cells for cell in row)
    return "\n".join(" ".join(cell.rjust(width + 1) for cell in row) for row in cells)


def table_text(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, and the others to the right. Nothing is cut or wrapped."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in rows
    )


def compact(number: float) -> str:
    """Three figures and a suffix, such as 12.3M."""
    for suffix in ("", "k", "M", "G"):
        if abs(number) < 999.5:
            return f"{number:.3g}{suffix}" if abs(number) >= 0.01 else f"{number:.2f}"
        number /= 1000
    return f"{number * 1e12:.2e}"


def bar_lengths(values: Mapping[K, float]) -> dict[K, float]:
    """From 0 to 1, full for the best. A square root keeps close moves apart beside a fatal one."""
    best, worst = max(values.values(), default=0), min(values.values(), default=0)
    return {
        key: 1 - (1 - _SHORTEST_BAR) * ((best - value) / (best - worst or 1)) ** 0.5
        for key, value in values.items()
    }

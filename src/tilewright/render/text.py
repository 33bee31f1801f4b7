"""Boards and figures as plain text."""

import bisect
import collections
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from tilewright.core.reviews import Grade

if TYPE_CHECKING:
    from tilewright.twenty48.board import Board

TEXT_WIDTH = 80
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_SCALE_WIDTH = 6
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Escapes whatever a terminal would act on in a user's text."""
    return _CONTROL_CHARACTER.sub(lambda match: repr(match[0])[1:-1], text)


def board_text(board: "Board") -> str:
    """Draws a grid that `hint` reads back."""
    cells = [[str(tile or ".") for tile in row] for row in board.rows]
    width = max(len(cell) for row in cells for cell in row)
    return "\n".join(" ".join(cell.rjust(width + 1) for cell in row) for row in cells)


def board_line(board: "Board") -> str:
    return " / ".join(" ".join(str(tile or ".") for tile in row) for row in board.rows)


def significant_text(number: float, figures: int) -> str:
    return f"{float(f'{number:.{figures}g}'):,.0f}"


def table_text(rows: Sequence[Sequence[str]]) -> str:
    """Aligns the first column left and the others right. Nothing is cut or wrapped."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in rows
    )


def compact(number: float) -> str:
    """Writes a number with three figures and a suffix, such as 12.3M."""
    for suffix in ("", "k", "M", "G", "T"):
        if abs(number) < 999.5:
            return f"{number:.3g}{suffix}" if abs(number) >= 0.01 else f"{number:.2f}"
        number /= 1000
    return f"{number * 1e15:.2e}"


def chance_text(chance: float) -> str:
    """Writes a percentage, which is 0% or 100% only for what is impossible or sure."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    if chance < 0.999:
        return "<0.01%" if chance < 0.0001 else f"{chance:.2%}"
    return ">99.9999%" if chance > 0.999999 else f"{chance:.4%}"


def curve_text(points: Sequence[tuple[int, float]], width: int, height: int, unit: str) -> str:
    """Draws an area chart. Each point's value holds from the point before it."""
    if not points:
        return ""
    ends, columns = [end for end, _ in points], max(1, width - _SCALE_WIDTH - 1)
    values = [
        points[bisect.bisect_left(ends, ends[-1] * (column + 1) // columns)][1]
        for column in range(columns)
    ]
    top = max(*values, 1)
    lines = []
    for row in reversed(range(height)):
        scale = compact(top * (row + 1) / height) if (height - 1 - row) % 3 == 0 else ""
        eighths = (round(8 * (value / top * height - row)) for value in values)
        bars = "".join(_EIGHTHS[min(max(each, 0), 8)] for each in eighths)
        lines.append(f"{scale:>{_SCALE_WIDTH - 1}} {bars}")
    return "\n".join([*lines, f"{compact(ends[-1])} {unit}".rjust(_SCALE_WIDTH + columns)])


def accuracy_parts(accuracy: float | None, grades: Iterable[Grade]) -> list[str]:
    """Returns a review's paragraph on accuracy, which a game with no move lacks."""
    if accuracy is None:
        return []
    counts = collections.Counter(grades)
    return [
        f"Accuracy {accuracy:.1%}. Blunders {counts[Grade.BLUNDER]:,}, "
        f"mistakes {counts[Grade.MISTAKE]:,}, inaccuracies {counts[Grade.INACCURACY]:,}."
    ]


def other_mistakes_parts(count: int, top: int) -> list[str]:
    """Returns the paragraph that counts the mistakes beyond the `top` that are shown, if any."""
    return [f"--top {count} shows the other {count - top:,}."] if 0 < top < count else []

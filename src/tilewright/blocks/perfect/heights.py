"""How many lines a perfect clear can have."""

from tilewright.blocks.state import State
from tilewright.core.errors import require_int

MOST_LINES, MOST_COLUMNS, MOST_PIECES = 12, 10, 20


def heights_for(state: State, pieces: int, lines: int | None) -> dict[int, int]:
    """Gives the pieces needed for each height that so many suffice for, the lowest first."""
    field, most = state.field, min(MOST_LINES, state.rules.height)
    filled = sum(column.bit_count() for column in field.columns)
    heights = range(1, most + 1) if lines is None else [require_int("lines", lines, 1, most)]
    cells = {height: height * field.width - filled for height in heights}
    return {
        height: count // 4
        for height, count in cells.items()
        if height >= max(field.heights) and not count % 4 and count // 4 <= min(pieces, MOST_PIECES)
    }

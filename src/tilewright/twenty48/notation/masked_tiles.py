"""The position codes of 2048EndgameTablebase, in which `f` is any large tile, or a wall."""

from collections.abc import Callable

from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame.formation import CELLS, SIDE
from tilewright.twenty48.endgame.words import LARGE, SYMMETRIES, places_under
from tilewright.twenty48.stretches import LARGE_RANK

# A game can have two 32768s, just before they merge.
_FEWEST_MASKED = 3
# That program walls off 3x3 and 4x2 in these ways. Its walls for 4x3 look like a row of tiles.
_WALLS = ("...f...f...fffff", "fffff...f...f...", "ffff........ffff")


def _within_walls(board: Board) -> Board:
    rows = ([tile for tile in row if tile != 1 << LARGE] for row in board.rows)
    return Board.from_rows(filter(None, rows))


def _largest_first(cells: list[int]) -> list[int]:
    """Orders the cells as a player fills them: from a corner, along the fullest edge first."""
    turns = (places_under(symmetry, SIDE, SIDE) for symmetry in SYMMETRIES)
    places = min(turns, key=lambda turn: sorted(turn[cell] for cell in cells))
    ordered = sorted(cells, key=places.__getitem__)
    is_snake = [places[cell] for cell in ordered] in ([0, 1, 2, 3, 4], [0, 1, 2, 3, 4, 5])
    return ordered[:SIDE][::-1] + ordered[SIDE:] if is_snake else ordered


def unmasked(board: Board, tell: Callable[[str], None]) -> Board:
    """Gives the board that a code with many `f`s stands for, and tells how it was read."""
    cells = [cell for cell, exponent in enumerate(board.exponents) if exponent == LARGE]
    is_masked = len(cells) >= _FEWEST_MASKED and max(board.exponents) == LARGE
    if not is_masked or (board.width, board.height) != (SIDE, SIDE):
        return board
    if "".join("f" if cell in cells else "." for cell in range(CELLS)) in _WALLS:
        inner = _within_walls(board)
        tell(f"Each f was read as a wall, around a board of {inner.width}x{inner.height}.")
        return inner
    exponents = [0 if exponent == LARGE else exponent for exponent in board.exponents]
    lowest = max(LARGE_RANK, max(exponents) + 1)
    for exponent, cell in enumerate(reversed(_largest_first(cells)), lowest):
        exponents[cell] = exponent
    tell(
        f"Each f was read as a different large tile, from {1 << max(exponents)} down to "
        f"{1 << lowest}, so that no two of them merge. For real 32768s, type the rows."
    )
    return Board(SIDE, SIDE, tuple(exponents))

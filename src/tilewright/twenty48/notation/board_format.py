"""What a reader has to be told, because the text of a board cannot show it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class Size(NamedTuple):
    width: int
    height: int


@dataclass(frozen=True, kw_only=True)
class BoardFormat:
    size: Size | None = None
    """The size, needed for a run of cells that is 2x2 or not square, and for unparted grids."""
    exponents: bool = False
    """Whether a cell's number is an exponent: 1 for a 2, 2 for a 4, and so on."""
    columns: str | None = None
    """The columns of a table that hold the board, by name or counted from 1, such as `2-17`."""
    is_top_left_high: bool | None = None
    """A bitboard's order. If None, its lowest digit is the top left, and `on_bitboard` is told."""
    on_bitboard: Callable[[], None] = lambda: None
    on_masked_tiles: Callable[[str], None] = lambda _: None
    """Is told, in a sentence, how a code was read in which `f` is any large tile."""

    def expected_height(self, width: int) -> int:
        return self.size.height if self.size else width

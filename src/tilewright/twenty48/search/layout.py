"""The operations on a board that searches are written in. The board's type picks the layout.

A cell is a number below 64 that only the layout can interpret, and a set of cells is a bit mask.
"""

from typing import Any, TypeAlias

from tilewright.native.jit import by_first_argument
from tilewright.twenty48.search import bitboard, wideboard

Packed: TypeAlias = Any
"""A board in either layout."""

MOST_WORDS = wideboard.SIDE

# The board after each `Move`, in order.
successors = by_first_argument(bitboard.successors, wideboard.successors)
evaluate = by_first_argument(bitboard.evaluate, wideboard.evaluate)
empty_cells = by_first_argument(bitboard.empty_cells, wideboard.empty_cells)
nth_cell = by_first_argument(bitboard.nth_of, wideboard.nth_of)
width = by_first_argument(bitboard.side, wideboard.width)
height = by_first_argument(bitboard.side, wideboard.height)
holds = by_first_argument(bitboard.holds, wideboard.holds)
cell_at = by_first_argument(bitboard.cell_at, wideboard.cell_at)
row_and_column = by_first_argument(bitboard.row_and_column, wideboard.row_and_column)
rank_at = by_first_argument(bitboard.rank_at, wideboard.rank_at)
place = by_first_argument(bitboard.place, wideboard.place)
same = by_first_argument(bitboard.same, wideboard.same)
digest = by_first_argument(bitboard.digest, wideboard.digest)
# To and from a flat array, which needs `MOST_WORDS` for each board.
store = by_first_argument(bitboard.store, wideboard.store)
load = by_first_argument(bitboard.load, wideboard.load)
# The value of the best move after a 2, and after a 4, each summed over a set of cells.
best_replies = by_first_argument(bitboard.best_replies, wideboard.best_replies)
prefetch_replies = by_first_argument(bitboard.prefetch_replies, wideboard.prefetch_replies)

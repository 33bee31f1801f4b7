"""Where a tile can appear under `closest` and `furthest` spawns, in compiled code."""

from tilewright.native.intrinsics import lowest_bit, sixteen_zeros, without_lowest_bit
from tilewright.native.jit import Array, Record, inline, subroutine
from tilewright.twenty48.rules import MAX_SIDE, Spawn
from tilewright.twenty48.search import layout
from tilewright.twenty48.search.layout import Packed

DISTANCE_SIGN = {Spawn.CLOSEST: -1, Spawn.RANDOM: 0, Spawn.FURTHEST: 1}


@inline
def _weights_to_distances(sums: Array, first: int, count: int, total: int) -> None:
    """Works out each line's distance from all the weights, less that of the first line."""
    distance = behind = 0
    for line in range(first, first + count):
        behind += sums[line]
        sums[line] = distance
        distance += 2 * behind - total


@subroutine
def by_distance(board: Packed, model: Record, empty: int) -> int:
    # Manhattan distance splits into a part for the row and a part for the column.
    sums, total = sixteen_zeros(), 0
    for row in range(model.height):
        for column in range(model.width):
            weight = model.exponent[layout.rank_at(board, layout.cell_at(board, row, column))]
            sums[row] += weight
            sums[MAX_SIDE + column] += weight
            total += weight
    _weights_to_distances(sums, 0, model.height, total)
    _weights_to_distances(sums, MAX_SIDE, model.width, total)
    chosen, best = 0, -(2**62)
    while empty:
        cell = lowest_bit(empty)
        empty = without_lowest_bit(empty)
        row, column = layout.row_and_column(board, cell)
        distance = model.distance_sign * (sums[row] + sums[MAX_SIDE + column])
        chosen = (chosen if distance <= best else 0) | (distance >= best) << cell
        best = max(best, distance)
    return chosen

"""Looks ahead over the pieces that are shown, and averages over those that are not.

After the first, pieces are taken to drop straight down. A line of play is worth what each of its
pieces earns for how it lands, plus the features of the field at its end.
"""

from tilewright.blocks.pieces import Piece
from tilewright.blocks.search.evaluation import evaluate
from tilewright.blocks.search.state import ROWS, UNKNOWN
from tilewright.core.meter import spend
from tilewright.native.intrinsics import unsigned
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.native.simd import (
    SIXTEEN,
    bit_length,
    highest,
    load16,
    maximum,
    repeat16,
    store,
    where_equal,
)

LOSING = -(2**31)
"""The value of a placement that loses, in a batch."""
BREADTH = 5
"""Before a piece that is not shown, only placements with one of so many best values are searched.

That is several times as fast as searching them all, and measured no weaker.
"""
_PIECES = len(Piece)


@inline
def update_heights(ply: Record) -> None:
    store(ply.heights, 0, bit_length(load16(ply.columns, 0)))


@inline
def descend(search: Record, batch: Record, lane: int, ply: Record) -> None:
    """Makes one lane's field the one that `ply` starts from."""
    for x in range(search.width):
        ply.columns[unsigned(x)] = batch.columns[unsigned(x), unsigned(lane)]
    update_heights(ply)


@subroutine
def drop_everywhere(search: Record, ply: Record, piece: int) -> int:
    """Fills a batch for each rotation, with a lane for each column. Returns the best value."""
    best = repeat16(LOSING)
    for rotation in range(search.turn_counts[unsigned(piece)]):
        turn = search.turns[unsigned(piece), unsigned(rotation)]
        batch, row = ply.batches[unsigned(rotation)], repeat16(0)
        for offset in range(turn.width):
            row = maximum(row, load16(ply.heights, offset) - turn.bottoms[unsigned(offset)])
        is_out = (row + turn.height > search.ceiling) | (
            load16(search.numbers, 0) > search.width - turn.width
        )
        for x in range(search.width):
            added = where_equal(is_out, 1, 0, load16(turn.columns, SIXTEEN - x) << row)
            store(batch.columns, SIXTEEN * x, added | ply.columns[unsigned(x)])
        store(batch.for_placing, 0, row * 2 + (turn.height - 1))
        evaluate(search, ply, batch)
        values = where_equal(is_out, 1, LOSING, load16(batch.values, 0))
        best = maximum(best, store(batch.values, 0, values))
        search.nodes += search.width - turn.width + 1
    return int(highest(best))


@inline
def cutoff_for(search: Record, ply: Record, piece: int, best: int, following: int) -> int:
    """Gives the least value at first sight that earns a placement a deeper search."""
    if following != UNKNOWN or best == LOSING:
        return LOSING + 1
    for _ in range(BREADTH - 1):
        lower = repeat16(LOSING + 1)
        for rotation in range(search.turn_counts[unsigned(piece)]):
            values = load16(ply.batches[unsigned(rotation)].values, 0)
            lower = maximum(lower, where_equal(values > best - 1, 1, LOSING, values))
        best = highest(lower)
    return best


@subroutine
def value_ahead(search: Record, level: int, depth: int, taken: int, held: int) -> float:
    """Values the field of the ply `level`, once `taken` of the shown pieces are gone."""
    ply, shown = search.plies[unsigned(level)], search.shown[unsigned(taken)]
    if not spend(search, 0):
        return 0.0
    total = 0.0
    for piece in range(_PIECES) if shown == UNKNOWN else range(shown, shown + 1):
        best = float(LOSING)
        for choice in range(1 + (held != UNKNOWN and held != piece)):
            placed, kept = (held, piece) if choice else (piece, held)
            first_sight = drop_everywhere(search, ply, placed)
            if level + 1 == depth:
                best = max(best, first_sight)
                continue
            cutoff = cutoff_for(search, ply, placed, first_sight, search.shown[unsigned(taken + 1)])
            for rotation in range(search.turn_counts[unsigned(placed)]):
                batch = ply.batches[unsigned(rotation)]
                for lane in range(search.width):
                    if batch.values[unsigned(lane)] >= cutoff:
                        descend(search, batch, lane, search.plies[unsigned(level + 1)])
                        later = value_ahead(search, level + 1, depth, taken + 1, kept)
                        best = max(best, batch.for_placing[unsigned(lane)] + later)
        total += best
    return total / _PIECES if shown == UNKNOWN else total


@kernel
def value_placements(search: Record, depth: int, placements: Array, values: Array) -> None:
    """Values rows of piece, rotation, column, row, shown pieces taken, and piece held."""
    root = search.plies[0]
    batch = root.batches[0]
    for start in range(0, len(values), SIXTEEN):
        count = min(SIXTEEN, len(values) - start)
        for x in range(search.width):
            store(batch.columns, SIXTEEN * x, repeat16(root.columns[x]))
        for lane in range(count):
            piece, rotation, column, row = placements[start + lane, :4]
            turn = search.turns[piece, rotation]
            for offset in range(turn.width):
                cells = turn.columns[SIXTEEN - offset] << row
                batch.columns[column + offset, lane] |= cells & (1 << ROWS) - 1
            batch.for_placing[lane] = 2 * row + turn.height - 1
        evaluate(search, root, batch)
        search.nodes += count
        for lane in range(count):
            piece, rotation, _, row, taken, held = placements[start + lane]
            value = float(batch.values[lane])
            if row + search.turns[piece, rotation].height > search.ceiling:
                # Worse than any placement that only may lose later.
                value += 2.0 * LOSING
            elif depth > 1:
                descend(search, batch, lane, search.plies[1])
                value = batch.for_placing[lane] + value_ahead(search, 1, depth, taken, held)
            values[start + lane] = value

"""The research game, played wholly in compiled code. `blocks/research.py` is its plain twin."""

from collections.abc import Sequence
from typing import NamedTuple

from tilewright.blocks.pieces import Piece
from tilewright.blocks.search.state import UNKNOWN, integer_weights, new_search
from tilewright.blocks.search.tree import (
    LOSING,
    cutoff_for,
    descend,
    drop_everywhere,
    update_heights,
    value_ahead,
)
from tilewright.core.compiled_generator import pick
from tilewright.core.generator import Generator
from tilewright.core.meter import spend
from tilewright.native.intrinsics import lowest_bit, unsigned
from tilewright.native.jit import Record, inline, kernel
from tilewright.native.simd import SIXTEEN, load16, nonzero, repeat16, store

_PIECES = len(Piece)


@inline
def _first_with(search: Record, piece: int, value: int) -> tuple[int, int]:
    lanes = 0
    for rotation in range(search.turn_counts[unsigned(piece)]):
        values = load16(search.plies[0].batches[unsigned(rotation)].values, 0)
        lanes |= nonzero(values == value) << SIXTEEN * rotation
    return divmod(lowest_bit(lanes), SIXTEEN)


@inline
def _best_ahead(search: Record, piece: int, cutoff: int, depth: int) -> tuple[int, int]:
    best, choice = 4.0 * LOSING, (0, 0)
    for rotation in range(search.turn_counts[unsigned(piece)]):
        batch = search.plies[0].batches[unsigned(rotation)]
        for lane in range(search.width):
            if batch.values[unsigned(lane)] >= cutoff:
                descend(search, batch, lane, search.plies[1])
                later = value_ahead(search, 1, depth, 0, UNKNOWN)
                value = batch.for_placing[unsigned(lane)] + later
                if value > best:
                    best, choice = value, (rotation, lane)
    return choice


@kernel
def _play(search: Record, depth: int, most_pieces: int, most_losses: int) -> None:
    """Adds to `search.pieces`, `lines` and `losses`. After a loss the field starts empty."""
    root = search.plies[0]
    while search.pieces < most_pieces and search.losses < most_losses and spend(search, 0):
        piece = pick(search.generator, _PIECES)
        search.pieces += 1
        best = drop_everywhere(search, root, piece)
        if best == LOSING:
            search.losses += 1
            store(root.columns, 0, repeat16(0))
            update_heights(root)
            continue
        if depth == 1:
            rotation, lane = _first_with(search, piece, best)
        else:
            cutoff = cutoff_for(search, root, piece, best, UNKNOWN)
            rotation, lane = _best_ahead(search, piece, cutoff, depth)
        batch = root.batches[unsigned(rotation)]
        search.lines += batch.lines[unsigned(lane)]
        descend(search, batch, lane, root)


class ResearchTotals(NamedTuple):
    """The totals of one call's games. A piece that found no room counts in `pieces`."""

    pieces: int
    lines: int
    losses: int
    nodes: int


def run_research(
    weights: Sequence[float],
    size: tuple[int, int],
    seed: int,
    *,
    depth: int = 1,
    most_pieces: int,
    most_losses: int = 1,
) -> ResearchTotals:
    search = new_search(integer_weights(weights)[0], *size)
    search["generator"] = Generator(seed).state
    _play(search, depth, most_pieces, most_losses)
    return ResearchTotals(*(int(search[name]) for name in ResearchTotals._fields))

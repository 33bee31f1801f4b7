"""Values an afterstate at first sight: by an endgame table if one knows it, or by the network.

The value is the chance of getting through the stretch at hand. To arrive in the next one with less
than par counts as getting only so far through, which carries the cost of disorder back.
"""

import math

import numpy as np

from tilewright.native import simd
from tilewright.native.intrinsics import (
    bit_length,
    lowest_bit,
    unsigned,
    wrapping_product,
)
from tilewright.native.jit import Array, Record, inline
from tilewright.native.memory import aligned_zeros
from tilewright.twenty48.chance import moves
from tilewright.twenty48.chance.orientation import CENSUS_FIELD, fill_census
from tilewright.twenty48.endgame import book
from tilewright.twenty48.network.chance_file import ORDERS, Worths
from tilewright.twenty48.network.features import CELLS, FEATURE_GROUP, MOST_FEATURES, ChanceNetwork
from tilewright.twenty48.network.shape import RANKS
from tilewright.twenty48.search import bitboard
from tilewright.twenty48.stretches import KINDS, LARGE_RANK, MOST_LARGE, STRETCHES, kind_of

# Until an ending has been learned, each fault of order costs three tenths.
_FAULTS = np.bitwise_count(np.arange(ORDERS) % (1 << MOST_LARGE)).astype(int)
_FIRST_ENDINGS = 0.7**_FAULTS
_CORNERS = 0x1001_0000_0000_1001

MODEL = np.dtype(
    [
        # By cell and rank: what that adds to each feature's index.
        ("terms", "i4", (CELLS, RANKS, MOST_FEATURES)),
        ("starts", "i4", (KINDS, MOST_FEATURES)),
        CENSUS_FIELD,
        # By the set of large ranks that count: each rank, with those numbered in order.
        ("renumbered", "u1", (1 << MOST_LARGE, RANKS)),
        ("kind", "u1", STRETCHES),
        ("features", "i8"),
        # The address of a player's weights.
        ("weights", "i8"),
        ("par", "f8", KINDS),
        ("endings", "f8", (book.MOST_TABLES, KINDS, ORDERS)),
        *moves.MOVE_FIELDS,
    ],
    align=True,
)


def _fill_network(model: Record, network: ChanceNetwork) -> None:
    model["features"], start = len(network.features), 0
    for lane, table in enumerate(network.tables):
        model["terms"][:, :, lane] = table.terms
        model["starts"][:, lane] = start + table.stage_size * np.array(table.stage_of_kind)
        start += table.size
    for counted in range(1 << MOST_LARGE):
        below = [(counted & (1 << bit) - 1).bit_count() for bit in range(MOST_LARGE)]
        model["renumbered"][counted] = [*range(LARGE_RANK), *(LARGE_RANK + n for n in below)]


def build_model(network: ChanceNetwork, worths: Worths, tables: book.Book) -> Record:
    model = aligned_zeros(MODEL.itemsize).view(MODEL)[0]
    moves.fill_moves(model, network.height)
    fill_census(model)
    _fill_network(model, network)
    model["kind"], model["par"] = [*map(kind_of, range(STRETCHES))], worths.par
    for which, table in enumerate(tables.tables):
        model["endings"][which] = worths.endings.get(table.problem.name, _FIRST_ENDINGS)
    return model


def worths_in(model: Record, tables: book.Book) -> Worths:
    names = (table.problem.name for table in tables.tables)
    return Worths(model["par"].copy(), dict(zip(names, model["endings"].copy(), strict=False)))


@inline
def locate(model: Record, board: int, stretch: int, present: int, places: Array) -> None:
    """Writes down where the weights of a surveyed board are."""
    # Large tiles go by their order, so that stretches share weights. The tiles that the next 512
    # will make keep their places in it, so what can merge stays the same.
    counted = (present >> LARGE_RANK | stretch | stretch + 1) & STRETCHES - 1
    symbols, kind = model.renumbered[unsigned(counted)], model.kind[unsigned(stretch)]
    for first in range(0, model.features, FEATURE_GROUP):
        lanes = simd.load16(model.starts, MOST_FEATURES * kind + first)
        for cell in range(CELLS):
            row = RANKS * cell + symbols[unsigned(board >> 4 * cell & 15)]
            lanes = lanes + simd.load16(model.terms, MOST_FEATURES * row + first)
        simd.store(places, first, lanes)


@inline
def logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@inline
def order_of(board: int, count: int) -> int:
    """Numbers the order of the `count` largest tiles, which must all differ.

    There is a bit for each that is not beside the one before it, or for the first, in a corner.
    Two bits above those have the steps from the first to the last, less one. Where the smallest
    has the corner instead of the largest, its merges are hard, so that counts as two faults more.
    """
    present, beside, faults, first, here = bitboard.ranks_present(board), _CORNERS, 0, 0, 0
    for place in range(count):
        rank = bit_length(present) - 1
        present ^= 1 << rank
        here = bitboard.zero_cells(board ^ wrapping_product(rank, bitboard.EACH_CELL))
        faults |= (here & beside == 0) << place
        beside, first = bitboard.neighbours(here), first or here
    if faults & 1 and here & _CORNERS:
        faults |= 3 << count >> 2
    start, end = lowest_bit(first), lowest_bit(here)
    steps = abs((start >> 4) - (end >> 4)) + abs((start >> 2 & 3) - (end >> 2 & 3))
    return faults | min(steps - 1, 3) << MOST_LARGE


@inline
def ending_of(model: Record, index: Record, which: int, board: int, stretch: int) -> float:
    """A table cannot tell large tiles apart, but what its goal is worth depends on their order."""
    order = order_of(board, index.table[unsigned(which)].large_count)
    ending: float = model.endings[which, model.kind[unsigned(stretch)], order]
    return ending


@inline
def by_table(
    model: Record, index: Record, slots: Array, board: int, stretch: int, present: int
) -> tuple[int, float, int]:
    """Gives the table that knows an afterstate or -1, the chance, and how far its goal's sum is."""
    which, chance, to_go = book.look_up(index, slots, board, present)
    if chance < 0:
        return -1, chance, to_go
    return which, min(chance * ending_of(model, index, which, board, stretch), 1.0), to_go


@inline
def seen_from(model: Record, home: int, stretch: int, chance: float) -> float:
    """Gives the worth of a chance in `stretch` to a player who is in the stretch `home`."""
    if stretch == home:
        return chance
    share: float = chance / model.par[model.kind[unsigned(stretch)]]
    # Of two arrivals above par, the better is still a hair ahead.
    return min(share, 1 - 1e-6 * (1 - chance))

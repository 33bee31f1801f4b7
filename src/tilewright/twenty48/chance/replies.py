"""A search's memory, and its first look at a list of replies."""

import numpy as np

from tilewright.core.limit import MAX_DEPTH
from tilewright.core.meter import METER_FIELDS
from tilewright.native.intrinsics import (
    address_of,
    load_short,
    lowest_bit,
    popcount,
    prefetch,
    shift_right,
    signed,
    unsigned,
    without_lowest_bit,
    wrapping_product,
)
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.twenty48.chance import evaluation, moves
from tilewright.twenty48.chance.orientation import survey
from tilewright.twenty48.endgame import book
from tilewright.twenty48.network.chance_file import UNITS_PER_LOGIT
from tilewright.twenty48.network.features import CELLS, MOST_FEATURES
from tilewright.twenty48.search.bitboard import cells_from
from tilewright.twenty48.search.tree import ILLEGAL
from tilewright.twenty48.stretches import LARGE_RANK

# Where a chance comes from. A settled one gains nothing from a search.
BY_NETWORK, BY_TABLE, SETTLED = 0, 1, 2

LONGEST_LINE = 32
"""A selective search looks no further ahead than so many moves."""

_ENTRY_BITS = 18
_HASH_FACTOR = signed(0x9E37_79B9_7F4A_7C15)
_MOST_SPAWNS = 2 * CELLS
_MOST_REPLIES = 4 * _MOST_SPAWNS
# A table does not care how its goal is made, so within this much of that sum the search goes on.
_NEAR_GOAL = 8
_MOST_DISCOUNT = 0.015
_GOOD_ENDING = 0.9
_LEAST_DOUBT = 1e-7

_ENTRY = np.dtype(
    [
        # These stay from one search to the next. The risk is that at first sight.
        ("board", "i8"),
        ("risk", "f4"),
        ("stretch", "u1"),
        ("source", "u1"),
        # These count only during the search that wrote them.
        ("depth", "i2"),
        ("search", "i4"),
        ("budget", "f4"),
        ("chance", "f8"),
    ]
)
# The positions that follow one afterstate, and four replies to each. An illegal one has no board.
_FRAME = np.dtype(
    [
        ("position", "i8", _MOST_SPAWNS),
        ("best", "f8", _MOST_SPAWNS),
        ("board", "i8", _MOST_REPLIES),
        ("chance", "f8", _MOST_REPLIES),
        ("source", "u1", _MOST_REPLIES),
        ("is_discounted", "u1", _MOST_REPLIES),
    ]
)
WORKSPACE = np.dtype(
    [
        ("entries", _ENTRY, 1 << _ENTRY_BITS),
        ("places", "i4", (_MOST_REPLIES, MOST_FEATURES)),
        ("frames", _FRAME, MAX_DEPTH + 1),
        ("unvalued", "i8", _MOST_REPLIES),
        ("stretches", "i8", _MOST_REPLIES),
        *METER_FIELDS,
        ("search", "i8"),
        # The root's stretch, and the rank of a tile that counts as getting through, or 0.
        ("home", "i8"),
        ("goal_rank", "i8"),
        # The sum of the root's tiles from that rank up.
        ("standing", "i8"),
        ("depth", "i8"),
        ("deepest", "i8"),
        # If this is 0, a line is cut off by its probability alone, and a move by `margin`.
        ("is_selective", "i8"),
        ("margin", "f8"),
    ],
    align=True,
)


def make_selective(work: Record) -> None:
    work["is_selective"], work["margin"], work["depth"] = 1, 1, LONGEST_LINE


@inline
def entry_for(work: Record, board: int) -> Record:
    mixed = wrapping_product(board ^ shift_right(board, 29), _HASH_FACTOR)
    return work.entries[unsigned(shift_right(mixed, 64 - _ENTRY_BITS))]


@inline
def has_goal(work: Record, board: int) -> bool:
    cells, total = cells_from(board, work.goal_rank) if work.goal_rank else 0, 0
    while cells:
        total += 1 << (board >> lowest_bit(cells) & 15)
        cells = without_lowest_bit(cells)
    is_more: bool = total > work.standing
    return is_more


@inline
def list_replies(model: Record, work: Record, frame: Record, spawn: int, position: int) -> None:
    afters, frame.position[unsigned(spawn)] = moves.afterstates(model, position), position
    for move in range(4):
        frame.board[unsigned(4 * spawn + move)] = afters[move] * (afters[move] != position)
        prefetch(address_of(entry_for(work, afters[move])))


@inline
def _recall(model: Record, work: Record, frame: Record, at: int, entry: Record) -> None:
    seen = evaluation.seen_from(model, work.home, entry.stretch, 1 - np.float64(entry.risk))
    is_searched = work.is_selective and entry.search == work.search
    frame.chance[at], frame.source[at] = entry.chance if is_searched else seen, entry.source


@inline
def _note(
    model: Record, work: Record, frame: Record, at: int, stretch: int, chance: float, source: int
) -> None:
    entry = entry_for(work, frame.board[at])
    entry.board, entry.risk, entry.stretch = frame.board[at], 1 - chance, stretch
    entry.source, entry.search = source, 0
    _recall(model, work, frame, at, entry)


@subroutine
def estimate(
    model: Record, index: Record, slots: Array, work: Record, frame: Record, count: int
) -> None:
    """Gives each reply its best known chance. Weights are fetched for all before any are added."""
    unvalued = 0
    for at in range(unsigned(count)):
        after, entry = frame.board[at], entry_for(work, frame.board[at])
        if not after:
            frame.chance[at], frame.source[at] = ILLEGAL, BY_NETWORK
        elif has_goal(work, after):
            frame.chance[at], frame.source[at] = 1, SETTLED
        elif entry.board == after:
            _recall(model, work, frame, at, entry)
        else:
            board, stretch, present = survey(model, after)
            table, chance, to_go = evaluation.by_table(model, index, slots, board, stretch, present)
            if table >= 0:
                source = SETTLED if to_go > _NEAR_GOAL else BY_TABLE
                _note(model, work, frame, at, stretch, chance, source)
            else:
                places = work.places[unsigned(unvalued)]
                evaluation.locate(model, board, stretch, present, places)
                for feature in range(model.features):
                    prefetch(model.weights + 2 * places[unsigned(feature)])
                work.unvalued[unsigned(unvalued)], work.stretches[unsigned(unvalued)] = at, stretch
                unvalued += 1
    for which in range(unsigned(unvalued)):
        total = 0
        for feature in range(model.features):
            total += load_short(model.weights + 2 * work.places[which, unsigned(feature)])
        chance = evaluation.logistic(total / UNITS_PER_LOGIT)
        _note(model, work, frame, work.unvalued[which], work.stretches[which], chance, BY_NETWORK)


@kernel
def keeps_a_formation(model: Record, index: Record, slots: Array, after: int) -> bool:
    """Tells whether an afterstate keeps a table's formation, with its large tiles in good order."""
    board, stretch, present = survey(model, after)
    which = book.look_up(index, slots, board, present)[0]
    return which >= 0 and evaluation.ending_of(model, index, which, board, stretch) >= _GOOD_ENDING


@inline
def doubt_about(chance: float) -> float:
    """Gives a figure in proportion to the usual error of an estimate."""
    return chance * (1 - chance) + _LEAST_DOUBT


@inline
def discounted(frame: Record, at: int, chance: float) -> float:
    if frame.is_discounted[unsigned(at)]:
        return max(chance - min(doubt_about(chance), _MOST_DISCOUNT), 0.0)
    return chance


@inline
def _table_goals(board: int) -> int:
    """Gives a number that changes when a table's goal is made."""
    halves = popcount(cells_from(board, LARGE_RANK - 1))
    return halves + CELLS * popcount(cells_from(board, LARGE_RANK))


@inline
def discount_departures(frame: Record, spawn: int) -> None:
    """Discounts each reply that leaves a table short of its goal, where another stays in it.

    Of several estimates, the highest is likely too high, and a table's chance is not.
    """
    first, has_table = 4 * spawn, False
    for at in range(unsigned(first), unsigned(first + 4)):
        has_table |= frame.source[at] != BY_NETWORK
    for at in range(unsigned(first), unsigned(first + 4)):
        departs = has_table and frame.board[at] != 0 and frame.source[at] == BY_NETWORK
        frame.is_discounted[at] = departs and (
            _table_goals(frame.board[at]) == _table_goals(frame.position[unsigned(spawn)])
        )
        frame.chance[at] = discounted(frame, at, frame.chance[at])

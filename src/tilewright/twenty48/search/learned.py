"""The leaves of a search that has a network: the plain score, plus the score still to come."""

import numpy as np

from tilewright.native import simd
from tilewright.native.intrinsics import (
    load_short,
    lowest_bit,
    shift_right,
    signed,
    unsigned,
    without_lowest_bit,
    wrapping_product,
)
from tilewright.native.jit import Record, by_field, inline, kernel, subroutine
from tilewright.twenty48.search import bitboard, layout, ntuples

# Closing a lower gap would show the network merges that are not there, within a search's reach.
_LOWEST_GAP = 5
_LEAF_BITS = 15
_HASH_FACTOR = signed(0x9E37_79B9_7F4A_7C15)
_MOST_REPLIES = 16 * 2 * 4

# A board's future score never changes, so these stay from one search to the next. The first entry
# is never written: it stands for an illegal move, which is an empty board with nothing to come.
_LEAF = np.dtype([("board", "i8"), ("future_score", "f8")])
_REPLY = np.dtype([("board", "i8"), ("leaf", "i8"), ("stage", "i8"), ("gain", "f8")])
WORKSPACE_FIELDS = [
    ("leaves", _LEAF, 1 + (1 << _LEAF_BITS)),
    ("replies", _REPLY, _MOST_REPLIES),
    ("unknown", "i8", _MOST_REPLIES),
    # A move that the network puts more points than this behind the best is not followed.
    ("margin", "f8"),
]


@inline
def _future_score(model: Record, board: int, stage: int) -> float:
    views, total, address = ntuples.symmetries(board), 0, model.weights + 2 * stage
    for which in range(model.tuples):
        upright, turned = ntuples.indices(model, views, 0, which)
        for view in range(4):
            total += load_short(address + 2 * simd.lane(upright, view))
            total += load_short(address + 2 * simd.lane(turned, view))
    # No game loses points. Whole ones keep sums exact, whatever their order.
    return float(max(int(total * model.unit + model.offset), 0))


@subroutine
def _future_score_of(model: Record, board: int) -> float:
    """Gives the points that the network expects after a move has left this board."""
    return _future_score(model, board, ntuples.stage_of(model, board))


@inline
def _list_reply(work: Record, at: int, unknown: int, after: int, stage: int, gain: int) -> int:
    """Lists a reply, and claims its leaf. Returns how many leaves are now unknown."""
    slot = (shift_right(wrapping_product(after, _HASH_FACTOR), 64 - _LEAF_BITS) + 1) * (after != 0)
    reply, leaf = work.replies[unsigned(at)], work.leaves[unsigned(slot)]
    reply.board, reply.leaf, reply.stage, reply.gain = after, slot, stage, gain
    work.unknown[unsigned(unknown)] = at
    is_new: bool = leaf.board != after
    leaf.board = after
    return unknown + is_new


@inline
def _list_rows(model: Record, work: Record, at: int, unknown: int, board: int, idle: bool) -> int:
    left, right, gain, stage = ntuples.row_moves(model, board)
    unknown = _list_reply(work, at, unknown, left * (idle | (left != board)), stage, gain)
    return _list_reply(work, at + 1, unknown, right * (idle | (right != board)), stage, gain)


@inline
def _worth(model: Record, work: Record, at: int) -> float:
    reply = work.replies[unsigned(at)]
    leaf = work.leaves[unsigned(reply.leaf)]
    # Rarely, another reply has taken its leaf.
    worth: float = (
        leaf.future_score if leaf.board == reply.board else _future_score_of(model, reply.board)
    )
    return worth + float(reply.gain)


@inline
def _value_unknown(model: Record, work: Record, unknown: int) -> None:
    for at in range(unknown):
        reply = work.replies[unsigned(work.unknown[unsigned(at)])]
        work.leaves[unsigned(reply.leaf)].future_score = _future_score(
            model, reply.board, reply.stage
        )


@subroutine
def _promising(model: Record, position: int, work: Record, idle: bool) -> int:
    unknown = _list_rows(model, work, 0, 0, position, idle)
    unknown = _list_rows(model, work, 2, unknown, bitboard.transposed(position), idle)
    _value_unknown(model, work, unknown)
    left, right = _worth(model, work, 0), _worth(model, work, 1)
    up, down = _worth(model, work, 2), _worth(model, work, 3)
    bar: float = max(left, right, up, down) - work.margin
    return (up >= bar) | (right >= bar) << 1 | (down >= bar) << 2 | (left >= bar) << 3


@subroutine
def _best_replies(
    model: Record, board: int, work: Record, cells: int, lowest_rank: int, idle: bool
) -> tuple[float, float]:
    """Sums the best replies to each 2 and each 4, valuing each distinct board only once."""
    columns, count, unknown = bitboard.transposed(board), 0, 0
    while cells:
        cell = lowest_bit(cells)
        cells = without_lowest_bit(cells)
        turned_cell = model.spot[unsigned(cell)].turned_cell
        for rank in range(lowest_rank, 3):
            unknown = _list_rows(model, work, count, unknown, board | rank << cell, idle)
            unknown = _list_rows(
                model, work, count + 2, unknown, columns | rank << turned_cell, idle
            )
            count += 4
    _value_unknown(model, work, unknown)
    here, twos, fours = layout.evaluate(board, model), 0.0, 0.0
    for at in range(0, count, 4):
        across = max(_worth(model, work, at), _worth(model, work, at + 1))
        best = max(across, _worth(model, work, at + 2), _worth(model, work, at + 3))
        best += here
        is_four = lowest_rank == 2 or at & 4 != 0
        twos += best * (not is_four)
        fours += (best + model.four_bias) * is_four
    return twos, fours


def _replies_by_network(
    model: Record,
    board: int,
    search: Record,
    work: Record,
    cells: int,
    lowest_rank: int,
    idle: bool,
) -> tuple[float, float]:
    return _best_replies(model, board, work, cells, lowest_rank, idle)


def _replies_by_layout(
    model: Record,
    board: int,
    search: Record,
    work: Record,
    cells: int,
    lowest_rank: int,
    idle: bool,
) -> tuple[float, float]:
    # Standing still scores what a dead position keeps, and never beats a real move.
    idle = idle or model.plain_score != 0
    return layout.best_replies(board, model, search, cells, lowest_rank, idle)


def _future_score_by_network(model: Record, board: int) -> float:
    return _future_score_of(model, board)


def _no_future_score(model: Record, board: int) -> float:
    return 0.0


def _promising_by_network(model: Record, position: int, work: Record, idle: bool) -> int:
    """Gives a bit for each move that is within the margin at first sight, legal or not."""
    return _promising(model, position, work, idle)


def _every_move(model: Record, position: int, work: Record, idle: bool) -> int:
    return 0b1111


# These serve every search. Without a network they leave it as it is.
promising = by_field("weights", _promising_by_network, _every_move)
future_score = by_field("weights", _future_score_by_network, _no_future_score)
best_replies = by_field("weights", _replies_by_network, _replies_by_layout)


@inline
def downgraded(board: int, known_rank: int) -> int:
    """Halves the tiles above the highest gap, until none is above `known_rank` or no gap is left.

    What can merge stays the same, so the board is as hard as before, and the network knows it.
    """
    present = bitboard.ranks_present(board)
    for gap in range(bitboard.TOP_RANK - 1, _LOWEST_GAP - 1, -1):
        if present >> known_rank <= 1:
            break
        if present >> gap & 1 == 0 and present >> gap != 0:
            for cell in range(0, 64, 4):
                board -= ((board >> cell & 15) > gap) << cell
            present = present >> gap + 1 << gap | present & (1 << gap) - 1
    return board


@kernel
def downgrade(board: int, known_rank: int) -> int:
    return downgraded(board, known_rank)

"""Expectimax over chances. It goes deep where a line is likely, well played and in doubt.

A line spends a budget, which counts halvings of its probability. It pays for each new tile by how
unlikely that is, and for each move by how far that seems behind the best. It ends when the rest is
too little for the doubt about its chance.
"""

import math

import numpy as np

from tilewright.core.meter import spend
from tilewright.native.intrinsics import lowest_bit, popcount, unsigned, without_lowest_bit
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.twenty48.chance import moves, replies
from tilewright.twenty48.chance.orientation import survey
from tilewright.twenty48.chance.replies import SETTLED, doubt_about
from tilewright.twenty48.network.features import CELLS
from tilewright.twenty48.search.tree import FOUR_CHANCE, ILLEGAL, TWO_CHANCE

# By whether the tile is a 4, and by the number of empty cells.
_SPAWN_COSTS = -np.log2(np.outer([TWO_CHANCE, FOUR_CHANCE], 1 / np.arange(CELLS + 1).clip(1)))
# What a move costs in any case, and for each doubt that it seems behind the best.
_MOVE_COST, _LAG_COST = 0.25, 6.0
# What a line must have left to go on, for each halving of the doubt about it.
_CERTAINTY_COST = 0.6
# A result serves for a budget that is up to this much larger than its own.
_SLACK = 0.5
_FIRST_BUDGET, _BUDGET_STEP = 2.5, 2.5
# Now and then the network overlooks a jam, so its favourite is always searched to this budget.
_CHECKING_BUDGET = 5.0
# A first move is in the running while it is so many doubts behind: at first sight, after one
# search, and by this factor less after each further one.
_FIRST_GAP, _SEARCHED_GAP, _GAP_FACTOR = 2.0, 0.6, 0.85


@inline
def _likeliest(frame: Record, spawn: int, left_out: int) -> tuple[int, float]:
    """Gives the reply with the best chance, of those that have no bit in `left_out`, or -1."""
    chosen, best = -1, ILLEGAL
    for move in range(4):
        chance = ILLEGAL if left_out >> move & 1 else frame.chance[unsigned(4 * spawn + move)]
        chosen, best = (move, chance) if chance > best else (chosen, best)
    return chosen, best


@inline
def _least_budget(doubt: float) -> float:
    return -_CERTAINTY_COST * math.log2(4 * doubt)


@subroutine
def expected(
    model: Record, index: Record, slots: Array, work: Record, after: int, ply: int, budget: float
) -> float:
    """Gives an afterstate's chance: the mean over its new tiles of the best reply's chance.

    The best replies' chances are left in the frame of this ply, unless the result was known.
    """
    entry, is_selective = replies.entry_for(work, after), work.is_selective
    depth = 0 if is_selective else work.depth - ply
    is_known = entry.board == after and entry.search == work.search and entry.depth == depth
    if is_known and entry.budget + _SLACK * is_selective >= np.float32(budget):
        known: float = entry.chance
        return known
    frame, cells = work.frames[ply], moves.empty_cells(model, after)
    empty, total = popcount(cells), 0.0
    if not spend(work, 8 * empty):
        return 0.0
    work.deepest = max(work.deepest, ply + 1)
    for cell in range(empty):
        replies.list_replies(model, work, frame, 2 * cell, after | 1 << lowest_bit(cells))
        replies.list_replies(model, work, frame, 2 * cell + 1, after | 2 << lowest_bit(cells))
        cells = without_lowest_bit(cells)
    replies.estimate(model, index, slots, work, frame, 8 * empty)
    for spawn in range(2 * empty):
        replies.discount_departures(frame, spawn)
        left = budget - _SPAWN_COSTS[spawn & 1, empty] - _MOVE_COST * is_selective
        (move, chance), best, tried = _likeliest(frame, spawn, 0), 0.0, 0
        doubt, bar = doubt_about(max(chance, 0.0)), chance - work.margin
        least = _least_budget(doubt) if is_selective and left > 0 else 0.0
        while move >= 0:
            at = 4 * spawn + move
            rest = left - is_selective * _LAG_COST * max(best - chance, 0.0) / doubt
            if rest <= least or chance < bar or ply + 1 >= work.depth:
                best = max(best, chance)
                break
            if frame.source[at] != SETTLED:
                chance = expected(model, index, slots, work, frame.board[at], ply + 1, rest)
                chance = replies.discounted(frame, at, chance)
            best, tried = max(best, chance), tried | 1 << move
            move, chance = _likeliest(frame, spawn, tried)
        frame.best[spawn] = best
        total += (FOUR_CHANCE if spawn & 1 else TWO_CHANCE) * best
    if entry.board == after and not work.stopped:
        entry.search, entry.depth = work.search, depth
        entry.budget, entry.chance = budget, total / empty
    return total / empty


@inline
def begin(model: Record, work: Record, board: int) -> None:
    """Forgets what earlier searches found, so that none depends on another."""
    work.search = work.search % (2**31 - 1) + 1
    work.home, work.deepest = survey(model, board)[1], 1


@subroutine
def _look(model: Record, index: Record, slots: Array, work: Record, position: int) -> None:
    begin(model, work, position)
    replies.list_replies(model, work, work.frames[0], 0, position)
    replies.estimate(model, index, slots, work, work.frames[0], 4)
    replies.discount_departures(work.frames[0], 0)


@subroutine
def _deepen(
    model: Record, index: Record, slots: Array, work: Record, budget: float, gap: float
) -> None:
    """Searches the first moves, the likeliest first, until the next is `gap` behind the best."""
    frame, best, tried = work.frames[0], 0.0, 0
    move, chance = _likeliest(frame, 0, 0)
    while move >= 0 and best - chance <= gap:
        if frame.source[move] != SETTLED:
            chance = expected(model, index, slots, work, frame.board[move], 1, budget)
            chance = replies.discounted(frame, move, chance)
        frame.best[move], best, tried = chance, max(best, chance), tried | 1 << move
        move, chance = _likeliest(frame, 0, tried)
    for move in range(4):
        if tried >> move & 1 and not work.stopped:
            frame.chance[move] = frame.best[move]


@subroutine
def choose(
    model: Record, index: Record, slots: Array, work: Record, position: int, most: float
) -> int:
    """Deepens until one move is clearly best or the budget is `most`. Gives that move, or -1."""
    _look(model, index, slots, work, position)
    frame, gap = work.frames[0], _FIRST_GAP
    move, chance = _likeliest(frame, 0, 0)
    for steps_left in range(math.floor((most - _FIRST_BUDGET) / _BUDGET_STEP), -1, -1):
        budget, doubt = most - steps_left * _BUDGET_STEP, doubt_about(max(chance, 0.0))
        second = _likeliest(frame, 0, 1 << max(move, 0))[1]
        is_checked = budget > _CHECKING_BUDGET or frame.source[max(move, 0)] == SETTLED
        if second < 0 or work.stopped or (is_checked and chance - second > gap * doubt):
            break
        if budget > _least_budget(doubt) or not is_checked:
            _deepen(model, index, slots, work, budget, gap * doubt)
            move, chance = _likeliest(frame, 0, 0)
            gap = min(gap * _GAP_FACTOR, _SEARCHED_GAP)
    return move


@kernel
def search_to_choose(
    model: Record, index: Record, slots: Array, work: Record, position: int, budget: float
) -> None:
    """Searches only as far as a choice needs. The moves' chances are left in the first frame."""
    choose(model, index, slots, work, position, budget)


@kernel
def search_every_move(
    model: Record, index: Record, slots: Array, work: Record, position: int, budget: float
) -> int:
    """Searches all the moves alike, ever deeper. Returns the depth of the last whole search."""
    _look(model, index, slots, work, position)
    finished, most_depth, steps = 1, work.depth, work.depth - 1
    if work.is_selective and steps:
        steps = math.floor((budget - _FIRST_BUDGET) / _BUDGET_STEP) + 1
    for steps_left in range(steps - 1, -1, -1):
        if work.is_selective:
            _deepen(model, index, slots, work, budget - steps_left * _BUDGET_STEP, 1.0)
        else:
            work.depth = most_depth - steps_left
            _deepen(model, index, slots, work, budget, 1.0)
        if work.stopped:
            break
        finished = work.deepest if work.is_selective else work.depth
    return finished

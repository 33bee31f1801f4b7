"""The compiled part of expectimax.

A node is a board after a move and before its new tile. The search goes depth first, but on a batch
of nodes at a time: each stage is then a short loop with few branches, and the table's memory is
fetched while the stage before it runs.

A node's value depends only on its board, depth and budget, and sums are taken in a fixed order. So
what the table happens to hold, and which thread got there first, never change a result.
"""

import math

import numpy as np

from tilewright.core.limit import MAX_DEPTH
from tilewright.core.meter import spend
from tilewright.native.intrinsics import (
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
from tilewright.twenty48.search import layout, learned, tree
from tilewright.twenty48.search.layout import Packed
from tilewright.twenty48.search.transpositions import MISS, recall, remember, slot_of
from tilewright.twenty48.search.tree import FOUR_CHANCE, ILLEGAL, TWO_CHANCE

# A budget is how much less likely a line of play may become before it is cut off, as a logarithm.
_UNITS_PER_HALVING = 32
_UNLIMITED_BUDGET = 2**20
_MOST_CELLS = 64


def _cost(probability: float) -> int:
    return round(-_UNITS_PER_HALVING * math.log2(probability))


def budget_for(cutoff: float) -> int:
    return _cost(cutoff) if cutoff else _UNLIMITED_BUDGET


# By the number of cells where the tile can appear.
_COST_OF_TWO = np.array([0] + [_cost(TWO_CHANCE / n) for n in range(1, _MOST_CELLS + 1)])
_EXTRA_FOR_FOUR = _cost(FOUR_CHANCE / TWO_CHANCE)
# A move leaves at most one empty cell fewer, so below this every budget buys the same two moves.
_BUYS_TWO_MOVES = np.minimum(np.roll(_COST_OF_TWO, 1), _EXTRA_FOR_FOUR)
# Both in one word, to be read at once: the cost in the low 16 bits, and that bound above them.
_COSTS = _COST_OF_TWO | _BUYS_TWO_MOVES << 16

_BATCH = 256
_SEEN_BITS = 11
# The odd extra keeps the arrays from all starting in the same set of the CPU's cache.
_CAPACITY = MAX_DEPTH * (_BATCH + 8 * _MOST_CELLS) + 88
_KEY_FACTOR = signed(0x9E37_79B9_7F4A_7C15)
_SHAPE_FACTOR = signed(0xD6E8_FEB8_6659_FD93)

_SPAWN = np.dtype([("best", "f8"), ("chance", "f8"), ("bias", "f8"), ("parent", "i8")])
WORKSPACE = np.dtype(
    [
        # These are stacks: each level of the search works above the batch of the level before.
        # A node is an index into the first eight, which lie apart so that loops can be vectorised.
        ("board", "i8", _CAPACITY * layout.MOST_WORDS),
        ("cells", "i8", _CAPACITY),
        ("key", "i8", _CAPACITY),
        ("slot", "i8", _CAPACITY),
        ("value", "f8", _CAPACITY),
        # If it is negative, the next move is the last.
        ("budget", "i4", _CAPACITY),
        ("spawn", "u2", _CAPACITY),
        # The node of the same batch that stands in for an equal one.
        ("twin", "u2", _CAPACITY),
        ("spawns", _SPAWN, _CAPACITY),
        ("to_expand", "u2", _CAPACITY),
        ("to_finish", "u2", _CAPACITY),
        # Lists of the nodes to finish, by their number of cells. -1 ends a list.
        ("next_alike", "i4", _CAPACITY),
        ("alike", "i4", _MOST_CELLS),
        ("seen", "u2", 1 << _SEEN_BITS),
        ("table", "i8"),
        ("entries", "i8"),
        ("salt", "i8"),
        # Where in each list of nodes this thread starts, as a fraction.
        ("lead", "f8"),
        *learned.WORKSPACE_FIELDS,
    ],
    align=True,
)


@inline
def _indices(first: int, last: int) -> range:
    return range(unsigned(first), unsigned(last))


@inline
def _last_moves(
    board: Packed, model: Record, search: Record, work: Record, cells: int, lowest_rank: int
) -> float:
    """Sums, over a node's cells, the part of its value from new tiles of `lowest_rank` up."""
    idle = model.idle_moves != 0 and popcount(layout.empty_cells(board, model)) > 1
    twos, fours = learned.best_replies(model, board, search, work, cells, lowest_rank, idle)
    bias: float = model.four_bias * popcount(cells)
    return TWO_CHANCE * twos + FOUR_CHANCE * (fours - bias)


@inline
def _push(work: Record, end: int, after: Packed, is_kept: int, budget: int, spawn: int) -> int:
    """Pushes a node. To write it even if it is not kept is cheaper than a branch."""
    layout.store(after, work.board, end)
    work.budget[unsigned(end)], work.spawn[unsigned(end)] = budget, spawn
    return end + is_kept


@inline
def _is_legal(after: Packed, position: Packed, idle: bool) -> bool:
    return idle | (not layout.same(after, position))


@inline
def _expand(
    like: Packed, model: Record, search: Record, work: Record, node: int, end: int, spawn: int
) -> tuple[int, int]:
    """Pushes a node's spawns and their legal moves. Returns the new tops of the two stacks."""
    board = layout.load(like, work.board, node)
    fours_go_on = work.budget[node] >= _EXTRA_FOR_FOUR
    work.value[node] = (
        0 if fours_go_on else _last_moves(board, model, search, work, work.cells[node], 2)
    )
    for four in range(1 + fours_go_on):
        cells, budget = work.cells[node], work.budget[node] - four * _EXTRA_FOR_FOUR
        chance, bias = FOUR_CHANCE if four else TWO_CHANCE, four * model.four_bias
        while cells:
            position = layout.place(board, lowest_bit(cells), 1 + four)
            cells = without_lowest_bit(cells)
            entry = work.spawns[unsigned(spawn)]
            entry.best, entry.parent = tree.dead_value(position, model, search), node
            entry.chance, entry.bias = chance, bias
            idle = tree.may_idle(position, model)
            up, right, down, left = layout.successors(position, model)
            good = learned.promising(model, position, work, idle)
            end = _push(work, end, up, good & _is_legal(up, position, idle), budget, spawn)
            end = _push(
                work, end, right, good >> 1 & _is_legal(right, position, idle), budget, spawn
            )
            end = _push(work, end, down, good >> 2 & _is_legal(down, position, idle), budget, spawn)
            end = _push(work, end, left, good >> 3 & _is_legal(left, position, idle), budget, spawn)
            spawn += 1
    return end, spawn


@inline
def _identify(like: Packed, model: Record, work: Record, first: int, last: int, depth: int) -> None:
    """Charges each node for its tile, and gives it a key that is equal for equal subtrees."""
    if model.distance_sign:
        for node in _indices(first, last):
            work.cells[node] = tree.spawn_cells(layout.load(like, work.board, node), model)
    else:
        for node in _indices(first, last):
            work.cells[node] = layout.empty_cells(layout.load(like, work.board, node), model)
    is_plain = (model.distance_sign | model.goal_rank) == 0
    table, entries, salt = work.table, work.entries, work.salt
    for node in _indices(first, last):
        costs = _COSTS[unsigned(popcount(work.cells[node]))]
        # At the last depth, setting every bit makes the budget negative.
        budget = work.budget[node] - (costs & 0xFFFF) | -int(depth == 1)
        # Masks stand in for branches: `x >> 63` is all ones if x is negative, and else 0.
        one_move, two_moves = budget >> 63, (budget - (costs >> 16) * is_plain) >> 63
        # The subtree's shape is 0 for one move, 1 for two, or else its depth and budget.
        shape = ((depth << 32 | budget) & ~two_moves | 1 & two_moves) & ~one_move
        mixed = layout.digest(layout.load(like, work.board, node))
        key = wrapping_product(mixed ^ wrapping_product(shape, _SHAPE_FACTOR), _KEY_FACTOR)
        work.key[node], work.slot[node] = key ^ salt, slot_of(table, entries, key)
        work.budget[node], work.twin[node] = budget, node


@inline
def _look_up(
    like: Packed, model: Record, search: Record, work: Record, first: int, last: int, depth: int
) -> int:
    """Values the nodes that are won or in the table. Lists the others, and returns where to."""
    for node in _indices(first, last):
        prefetch(work.slot[node])
    missed, has_goal = first, model.goal_rank != 0
    for node in _indices(first, last):
        value = recall(work.slot[node], work.key[node])
        if has_goal and tree.is_won(layout.load(like, work.board, node), model):
            value = tree.won_value(search, depth)
        work.value[node] = value
        # As in `_push`: always written, and kept only if the count moves on.
        work.to_finish[unsigned(missed)] = node
        missed += value == MISS
    return missed


@inline
def _sort_misses(work: Record, first: int, missed: int, salt: int) -> tuple[int, int]:
    """Drops repeats, and splits the rest into those to expand and those to finish."""
    to_expand = to_finish = first
    for at in _indices(first, missed):
        node = work.to_finish[at]
        bucket = shift_right(work.key[node] ^ salt, 64 - _SEEN_BITS)
        # `seen` is never cleared, so its entry counts only if it is an earlier node of this batch.
        other = work.seen[bucket]
        is_new = not ((first <= other) & (other < node) & (work.key[other] == work.key[node]))
        work.twin[node] = work.seen[bucket] = node if is_new else other
        work.to_expand[unsigned(to_expand)] = work.to_finish[unsigned(to_finish)] = node
        to_expand += is_new & (work.budget[node] >= 0)
        to_finish += is_new & (work.budget[node] < 0)
    return to_expand, to_finish


@inline
def _settle(work: Record, node: int, total: float) -> None:
    work.value[node] = total / popcount(work.cells[node])
    remember(work.slot[node], work.key[node], work.value[node])


@inline
def _finish(
    like: Packed, model: Record, search: Record, work: Record, first: int, last: int
) -> None:
    # Taken in order of their number of cells, the loop over those cells has a predictable length.
    # `lists` has a bit for each list that is in use.
    lists = 0
    for at in _indices(first, last):
        node = work.to_finish[at]
        which = popcount(work.cells[node]) - 1
        # For a list not yet in use, `bit - 1` is all ones, which makes this the -1 that ends it.
        work.next_alike[node] = work.alike[unsigned(which)] | (lists >> which & 1) - 1
        work.alike[unsigned(which)] = node
        lists |= 1 << which
    while lists:
        following, count = work.alike[unsigned(lowest_bit(lists))], lowest_bit(lists) + 1
        lists = without_lowest_bit(lists)
        while following >= 0 and spend(search, 8 * count):
            current = unsigned(following)
            following = work.next_alike[current]
            ahead = unsigned(max(following, 0))
            layout.prefetch_replies(layout.load(like, work.board, ahead), model, work.cells[ahead])
            board = layout.load(like, work.board, current)
            _settle(work, current, _last_moves(board, model, search, work, work.cells[current], 1))


@inline
def _back_up(work: Record, first: int, last: int, spawns_end: int) -> None:
    for node in _indices(first, last):
        entry = work.spawns[work.spawn[node]]
        entry.best = max(entry.best, work.value[work.twin[node]])
    for spawn in range(first, spawns_end):
        entry = work.spawns[unsigned(spawn)]
        parent = unsigned(entry.parent)
        work.value[parent] += entry.chance * (entry.best - entry.bias)
        if spawn + 1 == spawns_end or work.spawns[unsigned(spawn + 1)].parent != entry.parent:
            _settle(work, parent, work.value[parent])


@subroutine
def _solve(
    like: Packed,
    model: Record,
    search: Record,
    work: Record,
    first: int,
    last: int,
    base: int,
    depth: int,
) -> bool:
    """Values a batch of nodes that have `depth` moves to go, unless the search is stopped.

    The batch runs from `first` to `last`, and the stacks are free from `base`.
    """
    if first == last:
        return True
    _identify(like, model, work, first, last, depth)
    missed = _look_up(like, model, search, work, first, last, depth)
    to_expand, to_finish = _sort_misses(work, first, missed, work.salt)
    _finish(like, model, search, work, first, to_finish)
    waiting = to_expand - first
    at = first + int(work.lead * waiting)
    while waiting and not search.stopped:
        end = spawn = base
        while waiting and max(end, spawn) < base + _BATCH:
            parent = work.to_expand[unsigned(at)]
            at = first if at + 1 == to_expand else at + 1
            waiting -= 1
            prefetch(work.slot[work.to_expand[unsigned(at)]])
            # Another thread may have finished it since the batch was looked up.
            work.value[parent] = recall(work.slot[parent], work.key[parent])
            if work.value[parent] == MISS:
                if not spend(search, 8 * popcount(work.cells[parent])):
                    return False
                end, spawn = _expand(like, model, search, work, parent, end, spawn)
        if _solve(like, model, search, work, base, end, max(end, spawn), depth - 1):
            _back_up(work, base, end, spawn)
    return not search.stopped


@kernel
def search_to_depth(
    root: Packed,
    model: Record,
    search: Record,
    work: Record,
    values: Array,
    depth: int,
    budget: int,
) -> bool:
    """Overwrites the legal moves' `values` and returns True, unless it is stopped first."""
    count = 0
    afters = layout.successors(root, model)
    good = learned.promising(model, root, work, tree.may_idle(root, model))
    for move in range(4):
        if values[move] != ILLEGAL:
            layout.store(afters[move], work.board, count)
            # Every first move needs a value, but one that is far behind needs no deep one.
            work.budget[count] = budget if good >> move & 1 else 0
            count += 1
    if not _solve(root, model, search, work, 0, count, count, depth - 1):
        return False
    count = 0
    for move in range(4):
        if values[move] != ILLEGAL:
            values[move] = work.value[work.twin[count]]
            count += 1
    return True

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
from tilewright.twenty48.search import layout, tree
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

_BATCH = 256
_SEEN_BITS = 11
_CAPACITY = MAX_DEPTH * (_BATCH + 8 * _MOST_CELLS)
_KEY_FACTOR = signed(0x9E37_79B9_7F4A_7C15)
_SHAPE_FACTOR = signed(0xD6E8_FEB8_6659_FD93)

# A negative budget means that the next move is the last. `twin` is the node of the same batch that
# stands in for an equal one.
_NODE = np.dtype(
    [
        ("key", "i8"),
        ("value", "f8"),
        ("cells", "i8"),
        ("budget", "i4"),
        ("spawn", "u2"),
        ("twin", "u2"),
    ]
)
_SPAWN = np.dtype([("best", "f8"), ("chance", "f8"), ("bias", "f8"), ("parent", "i8")])
WORKSPACE = np.dtype(
    [
        # These are stacks: each level of the search works above the batch of the level before.
        ("nodes", _NODE, _CAPACITY),
        ("spawns", _SPAWN, _CAPACITY),
        ("boards", "i8", _CAPACITY * layout.MOST_WORDS),
        ("to_expand", "i8", _CAPACITY),
        ("to_finish", "i8", _CAPACITY),
        ("seen", "i4", 1 << _SEEN_BITS),
        ("table", "i8"),
        ("entries", "i8"),
        ("salt", "i8"),
        # Where in each list of nodes this thread starts, as a fraction.
        ("lead", "f8"),
    ],
    align=True,
)


@inline
def _slot(work: Record, node: Record) -> int:
    return slot_of(work.table, work.entries, node.key)


@inline
def _last_moves(
    board: Packed, model: Record, search: Record, cells: int, lowest_rank: int
) -> float:
    """The part of a node's value, summed over its cells, that comes from `lowest_rank` up."""
    # Standing still scores what a dead position keeps, and never beats a real move.
    idle = model.plain_score != 0 or (
        model.idle_moves != 0 and popcount(layout.empty_cells(board, model)) > 1
    )
    twos, fours = layout.best_replies(board, model, search, cells, lowest_rank, idle)
    bias: float = model.four_bias * popcount(cells)
    return TWO_CHANCE * twos + FOUR_CHANCE * (fours - bias)


@subroutine
def _finish_all(board: Packed, model: Record, search: Record, cells: int) -> float:
    return _last_moves(board, model, search, cells, 1)


@subroutine
def _finish_fours(board: Packed, model: Record, search: Record, cells: int) -> float:
    return _last_moves(board, model, search, cells, 2)


@inline
def _push(
    work: Record, end: int, after: Packed, position: Packed, idle: bool, budget: int, spawn: int
) -> int:
    """Always writes the node, and keeps it if the move is legal: cheaper than a branch."""
    layout.store(after, work.boards, end)
    node = work.nodes[unsigned(end)]
    node.budget, node.spawn = budget, spawn
    return end + (idle | (not layout.same(after, position)))


@inline
def _expand(
    like: Packed, model: Record, search: Record, work: Record, parent: int, end: int, spawn: int
) -> tuple[int, int]:
    """Pushes a node's spawns and their legal moves. Returns the new tops of the two stacks."""
    node = work.nodes[unsigned(parent)]
    board = layout.load(like, work.boards, parent)
    fours_go_on = node.budget >= _EXTRA_FOR_FOUR
    node.value = 0.0 if fours_go_on else _finish_fours(board, model, search, node.cells)
    for four in range(1 + fours_go_on):
        cells, budget = node.cells, node.budget - four * _EXTRA_FOR_FOUR
        while cells:
            position = layout.place(board, lowest_bit(cells), 1 + four)
            cells = without_lowest_bit(cells)
            idle = tree.may_idle(position, model)
            up, right, down, left = layout.successors(position, model)
            end = _push(work, end, up, position, idle, budget, spawn)
            end = _push(work, end, right, position, idle, budget, spawn)
            end = _push(work, end, down, position, idle, budget, spawn)
            end = _push(work, end, left, position, idle, budget, spawn)
            entry = work.spawns[unsigned(spawn)]
            entry.best, entry.parent = tree.dead_value(position, model, search), parent
            entry.chance, entry.bias = FOUR_CHANCE if four else TWO_CHANCE, four * model.four_bias
            spawn += 1
    return end, spawn


@inline
def _identify(board: Packed, model: Record, node: Record, depth: int) -> None:
    """Charges a node for its tile, and gives it a key that is equal for equal subtrees."""
    node.cells = tree.spawn_cells(board, model)
    count = unsigned(popcount(node.cells))
    budget = node.budget - _COST_OF_TWO[count] if depth > 1 else -1
    two_moves = (budget < _BUYS_TWO_MOVES[count]) & (model.distance_sign == 0)
    shape = 0 if budget < 0 else 1 if two_moves & (model.goal_rank == 0) else depth << 32 | budget
    mixed = layout.digest(board) ^ wrapping_product(shape, _SHAPE_FACTOR)
    node.key, node.budget = wrapping_product(mixed, _KEY_FACTOR), budget


@inline
def _look_up(
    like: Packed, model: Record, search: Record, work: Record, base: int, end: int, depth: int
) -> int:
    """Values the nodes that are won or in the table. Lists the others, and returns where to."""
    for index in range(base, end):
        node = work.nodes[unsigned(index)]
        _identify(layout.load(like, work.boards, index), model, node, depth)
        node.twin = index
        prefetch(_slot(work, node))
    missed = base
    for index in range(base, end):
        node = work.nodes[unsigned(index)]
        value = recall(_slot(work, node), node.key ^ work.salt)
        if tree.is_won(layout.load(like, work.boards, index), model):
            value = tree.won_value(search, depth)
        node.value = value
        work.to_finish[unsigned(missed)] = index
        missed += value == MISS
    return missed


@inline
def _sort_misses(work: Record, base: int, missed: int) -> tuple[int, int]:
    """Drops repeats, and splits the rest into those to expand and those to finish."""
    to_expand = to_finish = base
    for at in range(base, missed):
        index = work.to_finish[unsigned(at)]
        node = work.nodes[unsigned(index)]
        bucket = shift_right(node.key, 64 - _SEEN_BITS)
        other = work.seen[bucket]
        earlier = (base <= other) & (other < index)
        is_new = not (earlier & (work.nodes[unsigned(other)].key == node.key))
        node.twin = work.seen[bucket] = index if is_new else other
        work.to_expand[unsigned(to_expand)] = work.to_finish[unsigned(to_finish)] = index
        to_expand += is_new & (node.budget >= 0)
        to_finish += is_new & (node.budget < 0)
    return to_expand, to_finish


@inline
def _finish(
    like: Packed, model: Record, search: Record, work: Record, first: int, last: int
) -> None:
    for at in range(first, last):
        index = work.to_finish[unsigned(at)]
        node = work.nodes[unsigned(index)]
        if not spend(search, 8 * popcount(node.cells)):
            return
        total = _finish_all(layout.load(like, work.boards, index), model, search, node.cells)
        node.value = total / popcount(node.cells)
        remember(_slot(work, node), node.key ^ work.salt, node.value)


@inline
def _back_up(work: Record, base: int, end: int, spawns_end: int) -> None:
    for index in range(base, end):
        node = work.nodes[unsigned(index)]
        entry = work.spawns[node.spawn]
        entry.best = max(entry.best, work.nodes[node.twin].value)
    for spawn in range(base, spawns_end):
        entry = work.spawns[unsigned(spawn)]
        work.nodes[unsigned(entry.parent)].value += entry.chance * (entry.best - entry.bias)
        if spawn + 1 == spawns_end or work.spawns[unsigned(spawn + 1)].parent != entry.parent:
            parent = work.nodes[unsigned(entry.parent)]
            parent.value /= popcount(parent.cells)
            remember(_slot(work, parent), parent.key ^ work.salt, parent.value)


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
    missed = _look_up(like, model, search, work, first, last, depth)
    to_expand, to_finish = _sort_misses(work, first, missed)
    _finish(like, model, search, work, first, to_finish)
    waiting = to_expand - first
    at = first + int(work.lead * waiting)
    while waiting and not search.stopped:
        end = spawn = base
        while waiting and max(end, spawn) < base + _BATCH:
            parent = work.to_expand[unsigned(at)]
            at = first if at + 1 == to_expand else at + 1
            waiting -= 1
            node = work.nodes[unsigned(parent)]
            # Another thread may have finished it since the batch was looked up.
            node.value = recall(_slot(work, node), node.key ^ work.salt)
            if node.value == MISS:
                if not spend(search, 8 * popcount(node.cells)):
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
    for move in range(4):
        if values[move] != ILLEGAL:
            layout.store(afters[move], work.boards, count)
            work.nodes[count].budget = budget
            count += 1
    if not _solve(root, model, search, work, 0, count, count, depth - 1):
        return False
    count = 0
    for move in range(4):
        if values[move] != ILLEGAL:
            values[move] = work.nodes[work.nodes[count].twin].value
            count += 1
    return True

"""The beam search: each ply plays every move of its nodes, and keeps the best distinct children.

A node has a reserve, which is the held piece. With an empty hold it is the piece in play, and the
next one counts as in play: the choices are the same. So all nodes of a ply have the same queue.
"""

import numpy as np

from tilewright.blocks.bot import HEIGHT, OUTPUTS, WIDTH
from tilewright.blocks.bot.features import (
    CONTEXT_FEATURES,
    FIXED_FEATURES,
    NO_PIECE,
    height_of,
    list_context,
    list_features,
)
from tilewright.blocks.bot.network import OUTPUT_SHIFT
from tilewright.blocks.bot.rewards import (
    ATTACK,
    COVERED_CELL_COST,
    COVERING_CELL_COST,
    DISCOUNTS,
    HIGH_ROW_COST,
    PRESS_COST,
    PRESSES,
    PRESSES_FOR_A_TUCK,
    RACE_PRESS_COST,
    SAFE_HEIGHT,
    SOFT_DROP_COST,
    SPEED,
    STACKING,
    SURVIVAL,
    TABLED_CHAINS,
    UNDUG_ROW_COST,
    VALUE_PER_ATTACK_LINE,
)
from tilewright.blocks.bot.workspace import BINS, MOST_CHILDREN
from tilewright.blocks.movegen import (
    FULL_SPIN,
    WALL,
    cells_at,
    cleared,
    list_moves,
    move_parts,
    set_field,
)
from tilewright.blocks.rules import MAX_COMBO
from tilewright.blocks.scoring import MOST_LINES
from tilewright.core.meter import spend
from tilewright.native.intrinsics import scramble, unsigned
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.native.simd import (
    SHORTS,
    SIXTEEN,
    Lanes,
    bit_length,
    dot,
    load16,
    load_shorts,
    maximum,
    nonzero,
    popcount,
    repeat16,
    store,
    total,
    where_equal,
)

DEAD = -(2**30)
"""The value of a move that ends the game."""
UNTRIED = DEAD - 1
CHUNK_NODES = 32
"""So many nodes share a part of the limit, whichever thread takes them."""

_BIN_SHIFT = 6
_ROWS_A_HOLE = 4
_NUMBERS = np.arange(SIXTEEN, dtype=np.int32)


@inline
def raised(columns: Lanes, hole: int) -> Lanes:
    row = where_equal(load16(_NUMBERS, 0), hole, 0, load16(_NUMBERS, 0) > -1)
    return (columns << 1 | row) & WALL


@inline
def _is_tucked(node: Record, cells: Lanes) -> bool:
    # A column that has none of the piece's cells is the larger number if it has a higher one.
    return bool(nonzero(where_equal(cells, 0, 0, load16(node.columns, 0)) > cells))


@inline
def _untidiness(columns: Lanes) -> int:
    covered = total(bit_length(columns) - popcount(columns))
    cost: int = COVERED_CELL_COST * covered + HIGH_ROW_COST * max(
        height_of(columns) - SAFE_HEIGHT, 0
    )
    return cost


@inline
def _press_count(node: Record, move: int, piece_in_play: int, cells: Lanes) -> int:
    """Estimates how many key presses' time a move takes."""
    piece, rotation, column, _, _ = move_parts(move)
    presses: int = PRESSES[piece, rotation, column] + (piece != piece_in_play)
    return presses + PRESSES_FOR_A_TUCK if _is_tucked(node, cells) else presses


@inline
def lock(
    work: Record, node: Record, move: int, piece_in_play: int
) -> tuple[Lanes, int, int, int, int]:
    """Is `State.locked` compiled, less its bonus for digging.

    It gives the field, combo, chain, attack and reward.
    """
    piece, rotation, column, row, spin = move_parts(move)
    cells = cells_at(piece, rotation, column, row) & WALL
    columns, lines = cleared(work.gen, load16(node.columns, 0) | cells)
    is_perfect = int(lines != 0 and not nonzero(columns ^ load16(work.gen.walls, 0)))
    earning = work.earnings[
        unsigned(spin),
        unsigned(min(lines, MOST_LINES)),
        unsigned(is_perfect),
        unsigned(min(node.chain, TABLED_CHAINS - 1)),
        unsigned(min(node.combo, MAX_COMBO)),
    ]
    combo, chain, surge = 0, int(node.chain), 0
    if lines and earning.chain_gain:
        combo, chain = node.combo + 1, min(chain + earning.chain_gain, work.longest_chain)
    elif lines:
        combo, chain, surge = node.combo + 1, 0, int(work.surges[unsigned(chain)])
    reward = int(earning.rewards[unsigned(work.aim)])
    if work.aim == ATTACK:
        reward += VALUE_PER_ATTACK_LINE * surge
    elif work.aim == STACKING:
        needs_drop = _is_tucked(node, cells) and not (lines and spin == FULL_SPIN)
        reward -= _untidiness(columns) + SOFT_DROP_COST * needs_drop
    elif work.aim == SPEED:
        reward -= PRESS_COST * _press_count(node, move, piece_in_play, cells)
    elif work.aim == SURVIVAL:
        reward -= VALUE_PER_ATTACK_LINE * height_of(columns) // HEIGHT
        if work.is_raced:
            reward -= RACE_PRESS_COST * _press_count(node, move, piece_in_play, cells)
    return columns, combo, chain, int(earning.attack) + surge, reward


@inline
def rows_rising(work: Record, waiting: int, combo: int) -> int:
    return 0 if combo and work.blocks_fully else min(waiting, int(work.most_rising))


@inline
def assumed_hole(columns: Array) -> int:
    """Assumes that the first hole of the garbage to come is under the highest column."""
    hole = 0
    for x in range(WIDTH):
        hole = x if columns[x] > columns[hole] else hole
    return hole


@inline
def is_lost(work: Record, columns: Lanes, move: int, next_piece: int) -> bool:
    is_blocked = nonzero(columns & load16(work.spawn_cells, SIXTEEN * next_piece)) != 0
    return bool(is_blocked or move_parts(move)[3] >= work.lock_out_row)


@subroutine
def undug_after(node: Record, move: int) -> int:
    """Counts the rows left to dig. Each has one hole, so each cell laid among them clears one."""
    piece, rotation, column, row, _ = move_parts(move)
    cells = cells_at(piece, rotation, column, row) & (1 << node.undug) - 1
    undug: int = node.undug - total(popcount(cells))
    return undug


@inline
def _dig_penalty(columns: Lanes, undug: int) -> int:
    """Prices what is left to dig: those rows, and the cells over the hole of the top one."""
    if not undug:
        return 0
    over_the_hole = where_equal(columns & 1 << undug - 1, 0, columns >> undug, repeat16(0))
    delay: int = UNDUG_ROW_COST * undug + COVERING_CELL_COST * total(popcount(over_the_hole))
    return delay


@inline
def _child(
    work: Record, node: Record, move: int, ply: int
) -> tuple[Lanes, int, int, int, int, int]:
    """Gives a child's field, reserve, combo, chain, waiting garbage and earnings."""
    in_play = work.queue[unsigned(ply)]
    columns, combo, chain, attack, reward = lock(work, node, move, in_play)
    if node.undug:
        reward -= _dig_penalty(columns, undug_after(node, move))
    garbage = max(node.garbage - attack, 0)
    if garbage:
        rising = rows_rising(work, garbage, combo)
        for row in range(rising):
            columns = raised(columns, (work.assumed_hole + row // _ROWS_A_HOLE * 3) % WIDTH)
        garbage -= rising
    reserve = node.reserve if move_parts(move)[0] == in_play else in_play
    earned = node.earned + reward * DISCOUNTS[unsigned(ply)] // VALUE_PER_ATTACK_LINE
    return columns, int(reserve), combo, chain, garbage, earned


@inline
def _summed(work: Record, hidden: Lanes, start: int, end: int) -> Lanes:
    for each in range(start, end):
        hidden += load_shorts(work.inputs, SHORTS * work.found[unsigned(each)])
    return hidden


@inline
def _context(work: Record, ply: int) -> Lanes:
    foreseen = work.queue[ply + 1 : work.plies]
    list_context(work.found, 0, work.aim, work.gen.falls_at_once, foreseen, work.bag)
    return _summed(work, load_shorts(work.inputs, SHORTS * work.found[0]), 1, CONTEXT_FEATURES)


@subroutine
def value_moves(work: Record, node: Record, moves: Array, ply: int, children: Array) -> None:
    """Notes each move and its value in `children`, and the best value in the node."""
    output = work.aim % OUTPUTS
    context, outputs = _context(work, ply), load_shorts(work.outputs, SHORTS * output)
    following = work.queue[ply + 1] if ply + 1 < work.plies else NO_PIECE
    best = DEAD
    for number in range(len(moves)):
        move = int(moves[number])
        columns, reserve, combo, chain, garbage, earned = _child(work, node, move, ply)
        value = DEAD
        if not is_lost(work, columns, move, following):
            count = list_features(work.found, columns, reserve, combo, chain, garbage)
            hidden = _summed(work, _summed(work, context, 0, FIXED_FEATURES), FIXED_FEATURES, count)
            later = (dot(maximum(hidden, 0), outputs) >> OUTPUT_SHIFT) + work.biases[output]
            value = earned + later * DISCOUNTS[unsigned(ply + 1)] // VALUE_PER_ATTACK_LINE
        children[number].move, children[number].value = move, value
        best = max(best, value)
    node.children, node.best = len(moves), best


@subroutine
def expand(work: Record, nodes: Array, children: Array, ply: int) -> None:
    """Values each node's moves, in its own row of `children`, until the meter stops it."""
    gen, in_play = work.gen, int(work.queue[ply])
    for number in range(len(nodes)):
        node = nodes[number]
        set_field(gen, load16(node.columns, 0))
        count = list_moves(gen, in_play, False, 0)
        if node.reserve != in_play and node.reserve != NO_PIECE:
            count = list_moves(gen, int(node.reserve), False, count)
        count = min(count, MOST_CHILDREN)
        if not spend(work, count):
            return
        value_moves(work, node, gen.moves[:count], ply, children[number])


@kernel
def expand_chunks(
    work: Record, nodes: Array, children: Array, ply: int, first: int, threads: int, budget: int
) -> int:
    """Expands one thread's share of the nodes, and returns how many moves it tried."""
    tried = 0
    for start in range(first * CHUNK_NODES, len(nodes), threads * CHUNK_NODES):
        chunk = slice(start, start + CHUNK_NODES)
        work.nodes = work.next_check = work.stopped = 0
        work.node_limit = budget * len(nodes[chunk]) // len(nodes)
        expand(work, nodes[chunk], children[chunk], ply)
        tried += work.nodes
    return tried


@subroutine
def make_child(work: Record, node: Record, move: int, ply: int, child: Record) -> None:
    columns, reserve, combo, chain, garbage, earned = _child(work, node, move, ply)
    store(child.columns, 0, columns)
    child.reserve, child.combo, child.chain = reserve, combo, chain
    child.garbage, child.earned, child.root = garbage, earned, node.root
    child.children, child.best = 0, UNTRIED
    child.undug = undug_after(node, move) if node.undug else 0


@inline
def _is_new(node: Record, seen: Array) -> bool:
    """Tells whether `seen` lacks a node, and adds it. That hash table's size is a power of two."""
    key = node.reserve + 8 * (node.chain + 256 * (node.combo + 64 * node.garbage))
    for x in range(0, WIDTH, 2):
        key = scramble(key ^ (int(node.columns[x]) << 32 | int(node.columns[x + 1])))
    key, slot = key | 1, key >> 32
    while seen[unsigned(slot & len(seen) - 1)] not in (0, key):
        slot += 1
    is_new: bool = seen[unsigned(slot & len(seen) - 1)] == 0
    seen[unsigned(slot & len(seen) - 1)] = key
    return is_new


@inline
def _bin_of(value: int, best: int) -> int:
    return unsigned(min(best - value >> _BIN_SHIFT, BINS - 1))


@inline
def _sort_children(work: Record, nodes: Array, children: Array, order: Array) -> int:
    """Lists the best children that fit in `order`, by a counting sort to a 64th of a line."""
    best, starts = DEAD, work.bins
    for node in nodes:
        best = max(best, node.best)
    starts[:] = 0
    for parent in range(len(nodes)):
        for child in children[parent, : nodes[parent].children]:
            starts[_bin_of(child.value, best)] += child.value != DEAD
    count, worst = 0, DEAD + 1
    for each in range(BINS):
        starts[each], count = count, count + starts[each]
        if count >= len(order) and each < BINS - 1:
            worst = max(best - (each + 1 << _BIN_SHIFT) + 1, worst)
            break
    for parent in range(len(nodes)):
        if nodes[parent].best < worst:
            continue
        for number in range(nodes[parent].children):
            value = children[parent][number].value
            if value >= worst:
                place = starts[_bin_of(value, best)]
                starts[_bin_of(value, best)] += 1
                if place < len(order):
                    order[place] = parent << 32 | number
    return min(count, len(order))


@subroutine
def select(
    work: Record, nodes: Array, children: Array, ply: int, kept: Array, order: Array, seen: Array
) -> int:
    """Fills `kept` with the best distinct children, and returns how many there are."""
    seen[:] = 0
    count = 0
    for place in range(_sort_children(work, nodes, children, order)):
        parent, number = order[place] >> 32, order[place] & 0xFFFFFFFF
        make_child(work, nodes[parent], int(children[parent][number].move), ply, kept[count])
        if not ply:
            kept[count].root = number
        count += _is_new(kept[count], seen)
        if count == len(kept):
            break
    return count


@kernel
def value_roots(work: Record, root: Array, moves: Array, children: Array) -> None:
    value_moves(work, root[0], moves, 0, children[0])


@kernel
def select_nodes(
    work: Record, nodes: Array, children: Array, ply: int, kept: Array, order: Array, seen: Array
) -> int:
    return select(work, nodes, children, ply, kept, order, seen)

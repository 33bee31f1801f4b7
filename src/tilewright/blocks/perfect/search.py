"""Tells for each of many queues whether it can fill a gap, by a search in depth with the hold.

The queues share a graph. It has a node for each gap that can be tiled, and for each piece that has
been tried there, the gaps that the piece leads to.
"""

import numpy as np

from tilewright.blocks.field import Field
from tilewright.blocks.movegen import (
    HEIGHTS,
    MOST_MOVES,
    MOVEGEN,
    WALL,
    list_moves,
    move_parts,
    set_field,
    set_rules,
)
from tilewright.blocks.perfect.gaps import (
    CACHED_TILINGS,
    after_piece,
    can_be_tiled,
    column_of,
    gap_of,
    rows_of,
    splits_evenly,
    tiles_within,
)
from tilewright.blocks.perfect.heights import MOST_COLUMNS, MOST_LINES
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import Rules
from tilewright.core.errors import InputError
from tilewright.core.limit import Limit
from tilewright.core.meter import METER_FIELDS, impose, spend
from tilewright.native.intrinsics import bit_length, scramble, unsigned
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.native.memory import aligned_record
from tilewright.native.simd import SIXTEEN, load16

NO_PIECE = len(Piece)
"""Stands for one beyond the end of a queue, which can be held but not placed."""
MOST_NODES = 1 << 23

_FIRST_NODES, _EDGES_A_NODE = 1 << 20, 8
_CACHED_ANSWERS = 1 << 20
# An answer's key has three bits for each piece, the number of its node, and the answer itself.
_LONGEST_CACHED = 11
# A search first follows only edges that have led to a clear. An answer is the way that failed.
_ANY_EDGE, _CAN = 2, 3
_PROVEN_TRIED = 4
_HEAD = 2
_FILLED = 0
"""The node of the empty gap."""

_NODE = np.dtype([("low", "i8"), ("high", "i8"), ("edges", "i4", NO_PIECE + 1)])
"""`edges` says where each piece's list is, if it has been made. The first list is empty.

A list begins with its length, and how many of its first edges have led to a clear.
"""
_WORK = np.dtype(
    [
        ("gen", MOVEGEN),
        ("columns", "i4", SIXTEEN),
        ("tilings", "i8", (CACHED_TILINGS, 2)),
        ("answers", "i8", _CACHED_ANSWERS),
        ("first_tiles", "i8", MOST_LINES + 1),
        *((name, "i8") for name in ("width", "can_hold", "used_nodes", "used_edges", "is_full")),
        *METER_FIELDS,
    ]
)
_Graph = tuple[Array, Array, Array, Array]
"""The nodes, the hash table of their numbers, the lists of edges, and the tiles."""


@subroutine
def _node_for(work: Record, graph: _Graph, low: int, high: int) -> int:
    """Finds or adds a gap's node. One that cannot be tiled gets none, and gives -1."""
    nodes, slots, _, tiles = graph
    if not low | high:
        return _FILLED
    if not splits_evenly(low, high) or not can_be_tiled(work, tiles, low, high):
        return -1
    slot = scramble(low ^ high * 0x9E3779B1)
    while slots[unsigned(slot & len(slots) - 1)]:
        number = int(slots[unsigned(slot & len(slots) - 1)])
        if nodes[number].low == low and nodes[number].high == high:
            return number
        slot += 1
    number = int(work.used_nodes)
    slots[unsigned(slot & len(slots) - 1)], work.used_nodes = number, number + 1
    node = nodes[number]
    node.low, node.high = low, high
    node.edges[:] = 0
    return number


@subroutine
def _add_edges(work: Record, graph: _Graph, node: Record, piece: int) -> None:
    nodes, _, edges, _ = graph
    if min(len(nodes) - work.used_nodes, len(edges) - work.used_edges - _HEAD) < MOST_MOVES:
        work.is_full = work.stopped = 1
        return
    low, high, gen, start = node.low, node.high, work.gen, work.used_edges
    lines, count = bit_length(rows_of(low, high)), 0
    for x in range(work.width):
        work.columns[x] = column_of(low, high, x) ^ (1 << lines) - 1
    set_field(gen, load16(work.columns, 0))
    for move in gen.moves[: list_moves(gen, piece, False, 0)]:
        _, rotation, x, y, _ = move_parts(move)
        if y + HEIGHTS[piece, rotation] <= lines:
            left = after_piece(low, high, piece, rotation, x, y)
            child = _node_for(work, graph, left[0], left[1])
            if child >= 0:
                edges[start + _HEAD + count] = child
                count += 1
    edges[start], edges[start + 1] = count, 0
    node.edges[piece], work.used_edges = start, start + _HEAD + count


@inline
def _promote(edges: Array, start: int, place: int) -> None:
    """Puts an edge that has led to a clear first, since it is likely to serve the next queue."""
    first, proven, child = start + _HEAD, edges[start + 1], edges[place]
    if place >= first + proven:
        edges[place], edges[start + 1], place = edges[first + proven], proven + 1, first + proven
    edges[place] = edges[first]
    edges[first] = child


@subroutine
def _can_fill(work: Record, graph: _Graph, number: int, coming: int, left: int, way: int) -> bool:
    """`coming` has three bits each for `left` pieces and one more. Either of two can be next."""
    if not left:
        return True
    first, second, rest = coming & 7, coming >> 3 & 7, coming >> 6
    if work.can_hold and first > second:
        first, second = second, first
    key = ((rest << 6 | second << 3 | first) * MOST_NODES + number) << 2
    slot, is_cached = unsigned(scramble(key) & _CACHED_ANSWERS - 1), 1 < left <= _LONGEST_CACHED
    known = work.answers[slot] & 3 if is_cached and work.answers[slot] & -4 == key else 0
    if known >= way:
        return bool(known == _CAN)
    if way == _ANY_EDGE and _can_fill(work, graph, number, coming, left, way - 1):
        return True
    node, edges, is_filled = graph[0][unsigned(number)], graph[2], False
    for _ in range(1 + (work.can_hold and first != second)):
        if first != NO_PIECE and not is_filled:
            if way == _ANY_EDGE and not node.edges[first]:
                _add_edges(work, graph, node, first)
            if work.stopped or not spend(work, 1):
                return False
            start = node.edges[first]
            count = edges[start] if way == _ANY_EDGE else min(edges[start + 1], _PROVEN_TRIED)
            for place in range(start + _HEAD, start + _HEAD + count):
                # Widened, since a call with other types would be to another copy of this function.
                child = np.int64(edges[unsigned(place)])
                if _can_fill(work, graph, int(child), rest << 3 | second, left - 1, way):
                    _promote(edges, start, place)
                    is_filled = True
                    break
        first, second = second, first
    if is_cached and not work.stopped:
        work.answers[slot] = key | (_CAN if is_filled else way)
    return is_filled


@kernel
def _solve(
    work: Record, graph: _Graph, low: int, high: int, needed: int, queues: Array, solved: Array
) -> int:
    """Returns how many of the queues it got through. Those already solved are passed over."""
    root = _node_for(work, graph, low, high)
    if root < 0:
        return len(queues)
    for number in range(len(queues)):
        coming = 0
        for place in range(needed, -1, -1):
            coming = coming << 3 | (queues[number, place] if place < queues.shape[1] else NO_PIECE)
        way = int(np.int64(_ANY_EDGE))
        solved[number] = solved[number] or _can_fill(work, graph, root, coming, needed, way)
        if work.stopped:
            return number
    return len(queues)


class Search:
    """One thread's search under one set of rules. It remembers what it has found."""

    def __init__(self, rules: Rules, *, can_hold: bool) -> None:
        if rules.width > MOST_COLUMNS:
            raise InputError(
                f"perfect clears are found up to {MOST_COLUMNS} wide, not {rules.width}"
            )
        self._work = work = aligned_record(_WORK)
        set_rules(work["gen"], rules)
        work["gen"]["has_spins"] = work["gen"]["has_all_spins"] = False
        work["columns"], work["width"], work["can_hold"] = WALL, rules.width, can_hold
        work["check_interval"] = 4096
        self._make_room(_FIRST_NODES)

    def _make_room(self, nodes: int) -> None:
        self._nodes, self._slots = np.empty(nodes, _NODE), np.zeros(2 * nodes, np.int32)
        self._edges = np.zeros(_EDGES_A_NODE * nodes, np.int32)
        if self._work["is_full"]:
            self._work["answers"] = 0
        self._work["used_nodes"], self._work["used_edges"], self._work["is_full"] = 1, _HEAD, 0

    def solve(self, field: Field, lines: int, queues: Array, solved: Array, limit: Limit) -> None:
        """Marks in `solved` the queues that clear so many lines, unless the limit stops it."""
        gap = gap_of(field, lines)
        work, needed = self._work, sum(word.bit_count() for word in gap) // 4
        tiles, work["first_tiles"] = tiles_within(lines)
        impose(work, limit)
        work["nodes"], done, is_afresh = 0, 0, False
        while True:
            work["stopped"] = work["next_check"] = 0
            graph = self._nodes, self._slots, self._edges, tiles
            done += (count := _solve(work, graph, *gap, needed, queues[done:], solved[done:]))
            if not work["is_full"]:
                return
            if is_afresh and not count:
                raise InputError(
                    f"one queue leads to more than {MOST_NODES:,} fields; try fewer lines"
                )
            self._make_room(min(8 * len(self._nodes), MOST_NODES))
            is_afresh = len(self._nodes) == MOST_NODES

"""Runs the beam search on a position: sizes each ply to the limit, and shares it among threads."""

import functools
import itertools
import time
from concurrent.futures import Executor

import numpy as np

from tilewright.blocks.bot import HEIGHT, Aim
from tilewright.blocks.bot.beam import (
    CHUNK_NODES,
    DEAD,
    UNTRIED,
    assumed_hole,
    expand_chunks,
    select_nodes,
    value_roots,
)
from tilewright.blocks.bot.features import NO_PIECE
from tilewright.blocks.bot.rewards import LONGEST_CHAIN, MOST_PLIES, VALUE_PER_ATTACK_LINE
from tilewright.blocks.bot.workspace import CHILD, MOST_CHILDREN, NODE, select_buffers
from tilewright.blocks.field import Field, Placement
from tilewright.blocks.motion import fall_speed
from tilewright.blocks.movegen import ROWS, SPINS, lanes_of, move_code
from tilewright.blocks.position import Position
from tilewright.blocks.rules import MAX_COMBO, Rules, counts_chains
from tilewright.core.limit import Limit
from tilewright.core.meter import UNLIMITED, impose
from tilewright.core.player import Analysis
from tilewright.native.jit import Array, Record

WIDEST_BEAM = 65_536
"""A beam of so many nodes takes 90 MB."""

# Faster than this, a piece lands on a middling stack before it can be steered to a wall.
_ROWS_A_TICK_AT_ONCE = 1.5
_USUAL_CHILDREN = 52
_MOST_GARBAGE = 1000
_FEWEST_CHUNKS_A_THREAD = 2
_LOST = -1000.0
# On a slow machine. After the first ply, the search goes by its own speed.
_USUAL_SECONDS_A_NODE = 1e-5


def _rows_to_dig(field: Field) -> int:
    """Counts the bottom rows with one hole, since a field does not say which are garbage."""
    holes = (sum(not column >> y & 1 for column in field.columns) for y in range(HEIGHT))
    return sum(1 for _ in itertools.takewhile(lambda count: count == 1, holes))


def _root_of(position: Position, rules: Rules, limit: Limit) -> tuple[Array, list[int]]:
    """Makes the root node, and lists the piece that is in play at each ply."""
    queue, reserve = [position.piece, *position.next], position.held
    if reserve is None:
        reserve, queue = position.piece, queue[1:]
    root = np.zeros(1, NODE)
    root["columns"], root["reserve"] = lanes_of(position.field), reserve
    root["combo"] = min(position.combo, MAX_COMBO)
    root["garbage"] = min(position.garbage, _MOST_GARBAGE)
    root["chain"] = min(position.chain * counts_chains(rules) + 1, LONGEST_CHAIN) * bool(
        position.back_to_back
    )
    root["undug"] = _rows_to_dig(position.field) if rules.goal_garbage else 0
    return root, [*queue[: min(limit.depth or MOST_PLIES, MOST_PLIES)]] or [NO_PIECE]


@functools.lru_cache(maxsize=8192)
def _code_of(placement: Placement) -> int:
    piece, rotation, column, row = map(int, placement[:4])
    return move_code(piece, rotation, column, min(row, ROWS - 1), SPINS.index(placement.spin))


def _falls_at_once(rules: Rules, level: int) -> bool:
    step, row_progress = fall_speed(rules, max(level, 1))
    return step >= _ROWS_A_TICK_AT_ONCE * row_progress


class Search:
    """One search. `works` has a workspace for each thread, and `threads` runs all but the first."""

    def __init__(self, works: list[Record], threads: Executor | None, limit: Limit) -> None:
        self._works, self._threads, self._limit = works, threads, limit
        self._end = time.perf_counter() + (limit.time or np.inf)
        self._seconds_a_node = _USUAL_SECONDS_A_NODE / len(works)
        self._tried = 0

    def _set_up(self, position: Position, rules: Rules, aim: Aim, queue: list[int]) -> None:
        sees_all = len(queue) >= len(position.next) + (position.held is not None)
        bag = sum(1 << piece for piece in set(position.bag or ())) if sees_all else 0
        for work in self._works:
            work["queue"][: len(queue)] = queue
            work["plies"], work["bag"], work["aim"] = len(queue), bag, [*Aim].index(aim)
            work["assumed_hole"] = assumed_hole(position.field.columns)
            work["gen"]["falls_at_once"] = _falls_at_once(rules, position.level)
            impose(work, self._limit)

    @property
    def _nodes_left(self) -> int:
        most = self._limit.nodes
        return UNLIMITED // WIDEST_BEAM if most is None else most - self._tried

    def _width(self, plies_left: int) -> int:
        by_time = (self._end - time.perf_counter()) / self._seconds_a_node / plies_left
        by_nodes = self._nodes_left / _USUAL_CHILDREN / plies_left
        return max(1, int(min(by_time, by_nodes, WIDEST_BEAM)))

    def _expand(self, nodes: Array, ply: int) -> Array:
        children, budget = np.empty((len(nodes), MOST_CHILDREN), CHILD), self._nodes_left
        count = max(1, min(len(self._works), len(nodes) // (CHUNK_NODES * _FEWEST_CHUNKS_A_THREAD)))
        own, *others = (
            (self._works[n], nodes, children, ply, n, count, budget) for n in range(count)
        )
        helpers = [self._threads.submit(expand_chunks, *share) for share in others if self._threads]
        try:
            self._tried += expand_chunks(*own)
        finally:
            self._tried += sum(helper.result() for helper in helpers)
        return children

    def run(self, position: Position, rules: Rules, aim: Aim) -> Analysis[Placement]:
        """Values each move as the best one, less how far behind it was on leaving the beam."""
        nodes, queue = _root_of(position, rules, self._limit)
        self._set_up(position, rules, aim, queue)
        moves = np.array([*map(_code_of, position.placements)])
        children, work = np.empty((1, len(moves)), CHILD), self._works[0]
        value_roots(work, nodes, moves, children)
        self._tried, values, depth = len(moves), children["value"][0].astype(np.int64), 1
        best = int(values.max())
        regrets = np.where(values == DEAD, -_LOST * VALUE_PER_ATTACK_LINE, best - values)
        while depth < len(queue) and best != DEAD and self._nodes_left > 0:
            start, kept = time.perf_counter(), np.empty(self._width(len(queue) - depth), NODE)
            buffers = select_buffers(len(kept))
            count = select_nodes(work, nodes, children, depth - 1, kept, *buffers)
            nodes = kept[:count]
            children = self._expand(nodes, depth)
            self._seconds_a_node = (time.perf_counter() - start) / len(nodes)
            values[:] = UNTRIED
            np.maximum.at(values, nodes["root"], nodes["best"].astype(np.int64))
            if values.max() <= DEAD:
                break
            best, depth = int(values.max()), depth + 1
            # One that has left the beam must not tie with the best. A later loss is the lesser.
            regrets = np.where(values == UNTRIED, np.maximum(regrets, 1), best - values)
            regrets[values == DEAD] = (-_LOST - depth) * VALUE_PER_ATTACK_LINE
        ranking = ((best if best != DEAD else 0) - regrets) / VALUE_PER_ATTACK_LINE
        by_move = dict(zip(position.placements, ranking.tolist(), strict=True))
        return Analysis(by_move, depth, self._tried)

"""Expectimax: the best move on average over where the tiles fall."""

import functools
import itertools
import os
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from tilewright.core.errors import require_number
from tilewright.core.limit import Limit
from tilewright.core.machine import MAX_JOBS, require_jobs
from tilewright.core.meter import halt
from tilewright.native.jit import Record
from tilewright.native.memory import aligned_zeros
from tilewright.twenty48.board import Board
from tilewright.twenty48.players.base import SearchPlayer, deepen
from tilewright.twenty48.search.expectation import WORKSPACE, budget_for, search_to_depth
from tilewright.twenty48.search.model import Evaluation
from tilewright.twenty48.search.position import Position
from tilewright.twenty48.search.transpositions import ENTRY_BYTES
from tilewright.twenty48.search.tree import TWO_CHANCE

CUTOFF_AT_FIXED_DEPTH = 1e-4
# Left to choose its depth, the search tightens the cut-off as it deepens. That spends the effort on
# crowded boards, where games are lost, and plays much better than a fixed depth of the same cost.
_CUTOFF_FOR_EACH_MOVE = 2**-1.5
_MOST_ENTRIES = 1 << 21
# Below this depth a search is over before another thread has woken.
_THREADED_DEPTH = 4


class OwnDepth(Limit):
    """A depth that the player chose, and searches as if deepening had ended there."""


@functools.cache
def _helper_threads(process: int) -> ThreadPoolExecutor:
    """Gives this process's pool of threads. A forked child has none of its parent's."""
    return ThreadPoolExecutor(MAX_JOBS, "expectimax")


def _longest_line(empty_cells: int, depth: int) -> int:
    """Counts the most moves that the cut-off for `depth` allows, as the board fills up."""
    likelihood, moves = 1.0, 1
    while moves < depth and likelihood >= _CUTOFF_FOR_EACH_MOVE**depth:
        likelihood *= TWO_CHANCE / max(1, empty_cells - moves + 1)
        moves += 1
    return moves


class Expectimax(SearchPlayer):
    """Expectimax on `jobs` threads. A line less likely than `cutoff` ends after its next move."""

    def __init__(
        self,
        *,
        eval: str = Evaluation.HEURISTIC,
        cutoff: float | None = None,
        jobs: int | None = None,
    ) -> None:
        super().__init__(eval=eval)
        self.cutoff = None if cutoff is None else require_number("cutoff", cutoff, 0, 1)
        jobs = require_jobs(jobs)
        self._table = aligned_zeros(_MOST_ENTRIES * ENTRY_BYTES)
        self._workspaces = [np.zeros(1, WORKSPACE)[0] for _ in range(jobs)]
        for thread, work in enumerate(self._workspaces):
            work["table"], work["lead"] = self._table.ctypes.data, thread / jobs
        self._searches = itertools.count(1)

    def default_limit(self, board: Board, *, single: bool = False) -> Limit:
        if board.width == board.height == 4 and self.cutoff is None:
            return OwnDepth(depth=9 if single else 7)
        return super().default_limit(board, single=single)

    def search(self, position: Position, limit: Limit) -> int:
        salt = next(self._searches) * 0x2545_F491_4F6C_DD1D % 2**63
        # How many nodes threads spare each other is down to timing, so a node limit gets one.
        workspaces = self._workspaces if limit.nodes is None else self._workspaces[:1]
        tightens = self.cutoff is None and (limit.depth is None or isinstance(limit, OwnDepth))
        fixed_cutoff = CUTOFF_AT_FIXED_DEPTH if self.cutoff is None else self.cutoff

        def search_to(depth: int) -> bool:
            # A tightening search is about as large as a fixed one of this depth.
            size = (depth + 3) // 2 if tightens else depth
            team = workspaces if size >= _THREADED_DEPTH else workspaces[:1]
            for work in team:
                work["salt"] = salt
                # A small search is faster in a table that stays in the CPU's cache.
                work["entries"] = min(1 << 3 * size + 2, _MOST_ENTRIES)
            cutoff = _CUTOFF_FOR_EACH_MOVE**depth if tightens else fixed_cutoff
            return _search_together(position, team, depth, budget_for(cutoff))

        depth = deepen(limit, search_to)
        return _longest_line(position.fewest_spawn_cells, depth) if tightens else depth


def _search_together(position: Position, team: list[Record], depth: int, budget: int) -> bool:
    """Has each thread search the whole tree from a place of its own, skipping what is done."""
    root, model, search = position.operands
    if len(team) == 1:
        return search_to_depth(root, model, search, team[0], position.values, depth, budget)
    helpers = [position.fork() for _ in team[1:]]
    futures = []
    try:
        for helper, work in zip(helpers, team[1:], strict=True):
            operands = root, model, helper, work, position.values.copy(), depth, budget
            futures.append(_helper_threads(os.getpid()).submit(search_to_depth, *operands))
        return search_to_depth(root, model, search, team[0], position.values, depth, budget)
    finally:
        for helper in helpers:
            halt(helper)
        wait([future for future in futures if not future.cancel()])
        search["nodes"] += sum(helper["nodes"] for helper in helpers)

"""Expectimax: the best move on average over where the tiles fall."""

import functools
import itertools
import os
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from tilewright.core.cores import MAX_JOBS, available_cores
from tilewright.core.errors import require_int, require_number
from tilewright.core.limit import Limit
from tilewright.core.meter import halt
from tilewright.native.jit import Record
from tilewright.native.memory import aligned_zeros
from tilewright.twenty48.board import Board
from tilewright.twenty48.players.base import SearchPlayer, deepen
from tilewright.twenty48.search.expectation import WORKSPACE, budget_for, search_to_depth
from tilewright.twenty48.search.model import Evaluation
from tilewright.twenty48.search.position import Position
from tilewright.twenty48.search.transpositions import ENTRY_BYTES

_MOST_ENTRIES = 1 << 21
# Below this depth a search is over before another thread has woken.
_THREADED_DEPTH = 4


@functools.cache
def _helper_threads(process: int) -> ThreadPoolExecutor:
    """One pool for each process, because a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(MAX_JOBS, "expectimax")


class Expectimax(SearchPlayer):
    """A line of play less likely than `cutoff` ends after its next move. `jobs` counts threads."""

    def __init__(
        self, *, eval: str = Evaluation.HEURISTIC, cutoff: float = 1e-4, jobs: int | None = None
    ) -> None:
        super().__init__(eval=eval)
        self._budget = budget_for(require_number("cutoff", cutoff, 0, 1))
        self._jobs = available_cores() if jobs is None else require_int("jobs", jobs, 1, MAX_JOBS)
        self._table = aligned_zeros(_MOST_ENTRIES * ENTRY_BYTES)
        self._workspaces = [self._workspace(thread) for thread in range(self._jobs)]
        self._searches = itertools.count(1)

    def _workspace(self, thread: int) -> Record:
        work = np.zeros(1, WORKSPACE)[0]
        work["table"] = self._table.ctypes.data
        work["lead"] = thread / self._jobs
        return work

    def default_limit(self, board: Board, *, single: bool = False) -> Limit:
        if board.width == board.height == 4:
            return Limit(depth=8 if single else 5)
        return super().default_limit(board, single=single)

    def search(self, position: Position, limit: Limit) -> int:
        salt = next(self._searches) * 0x2545_F491_4F6C_DD1D % 2**63
        # How many nodes threads spare each other is down to timing, so a node limit gets one.
        workspaces = self._workspaces if limit.nodes is None else self._workspaces[:1]

        def search_to(depth: int) -> bool:
            team = workspaces if depth >= _THREADED_DEPTH else workspaces[:1]
            for work in team:
                work["salt"] = salt
                # A small search is faster in a table that stays in the CPU's cache.
                work["entries"] = min(1 << 3 * depth + 2, _MOST_ENTRIES)
            return self._search_together(position, team, depth)

        return deepen(position, limit, search_to)

    def _search_together(self, position: Position, team: list[Record], depth: int) -> bool:
        """Every thread searches the whole tree from a place of its own, and skips what is done."""
        root, model, budget = position.root, position.model, self._budget
        if len(team) == 1:
            return search_to_depth(
                root, model, position.search, team[0], position.values, depth, budget
            )
        helpers = [position.fork() for _ in team[1:]]
        futures = [
            _helper_threads(os.getpid()).submit(
                search_to_depth, root, model, search, work, position.values.copy(), depth, budget
            )
            for search, work in zip(helpers, team[1:], strict=True)
        ]
        try:
            return search_to_depth(
                root, model, position.search, team[0], position.values, depth, budget
            )
        finally:
            for search in helpers:
                halt(search)
            wait([future for future in futures if not future.cancel()])
            position.search["nodes"] += sum(search["nodes"] for search in helpers)

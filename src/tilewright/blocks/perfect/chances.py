"""The share of a pattern's queues that can make a perfect clear."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tilewright.blocks.checks import check_field, check_width
from tilewright.blocks.perfect.heights import heights_for
from tilewright.blocks.perfect.patterns import Pattern, Queues
from tilewright.blocks.pieces import Piece
from tilewright.blocks.state import State
from tilewright.core.limit import Cancellation, Limit
from tilewright.core.machine import require_jobs
from tilewright.core.reviews import require_type

_BATCHES_A_THREAD = 100


@dataclass(frozen=True)
class Chance:
    """A queue is counted only as far as its pieces can matter."""

    lines: tuple[int, ...]
    """The heights that there are enough pieces for."""
    _queues: Queues
    _is_solved: NDArray[np.bool_]

    @property
    def queues(self) -> int:
        return len(self._queues)

    @property
    def solved(self) -> int:
        return int(self._is_solved.sum())

    @property
    def share(self) -> float:
        return self.solved / self.queues

    def failures(self, most: int | None = None) -> list[str]:
        """Lists the queues that cannot be solved, or the first of them."""
        letters = np.array([ord(piece.name) for piece in Piece], np.uint8)
        return [bytes(row).decode() for row in letters[self._queues[~self._is_solved][:most]]]


def chance_of_perfect_clear(
    state: State,
    pattern: str,
    *,
    lines: int | None = None,
    jobs: int | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Chance:
    """Tries each queue of the pattern in place of the state's own, knowing the whole of it.

    Without `lines`, a clear of any height counts. `on_progress` gets the share that is done.
    """
    # Imported here, since it loads Numba.
    from tilewright.blocks.perfect.search import Search

    require_type("state", state, (State,), "a State of Blocks")
    check_field(state.field)
    check_width(state.field, state.rules)
    drawn, can_hold = Pattern(pattern), state.rules.can_hold
    held = [state.held] if can_hold and state.held is not None else []
    heights = heights_for(state, drawn.length + len(held), lines)
    queues = drawn.queues(max(heights.values()) + can_hold - len(held) if heights else drawn.length)
    whole = np.hstack([np.tile(np.array(held, np.int8), (len(queues), 1)), queues])
    is_solved, threads = np.zeros(len(queues), np.bool_), require_jobs(jobs)
    size = -(-len(queues) // (threads * _BATCHES_A_THREAD))
    limit, own = Limit(cancellation=(stop := Cancellation())), threading.local()

    def solve(start: int) -> None:
        if not hasattr(own, "search"):
            own.search = Search(state.rules, can_hold=can_hold)
        batch = slice(start, start + size)
        for height in heights:
            own.search.solve(state.field, height, whole[batch], is_solved[batch], limit)

    # Compiling is left to this thread, where Ctrl-C can end it.
    solve(len(queues))
    pool, starts = ThreadPoolExecutor(threads), range(0, len(queues), size)
    try:
        for done, _ in enumerate((pool.map if threads > 1 else map)(solve, starts), 1):
            if on_progress:
                on_progress(done / len(starts))
    finally:
        stop.cancel()
        pool.shutdown(cancel_futures=True)
    return Chance(tuple(heights), queues, is_solved)

"""The ways in which one queue can make a perfect clear."""

import functools
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from tilewright.blocks.field import Placement
from tilewright.blocks.perfect.heights import heights_for
from tilewright.blocks.pieces import SHAPES, Cell, Piece
from tilewright.blocks.rules import Rules
from tilewright.blocks.state import State
from tilewright.core.limit import Limit
from tilewright.core.reviews import require_type

if TYPE_CHECKING:
    from tilewright.blocks.perfect.search import Search

Solution = tuple[Placement, ...]

_Laid = frozenset[tuple[Piece, frozenset[Cell]]]


@functools.lru_cache(maxsize=16)
def _search_under(rules: Rules, _thread: int) -> "Search":
    # Imported here, since it loads Numba.
    from tilewright.blocks.perfect.search import Search

    return Search(rules, can_hold=rules.can_hold)


def _pieces_of(state: State) -> list[Piece]:
    return [
        *([state.held] if state.rules.can_hold and state.held is not None else []),
        *state.queue,
    ]


def _can_clear(state: State, lines: int) -> bool:
    """Takes the hold to be free."""
    queues, solved = np.array([_pieces_of(state)], np.int8), np.zeros(1, np.bool_)
    search = _search_under(state.rules, threading.get_ident())
    search.solve(state.field, lines, queues, solved, Limit())
    return bool(solved[0])


def _solutions(state: State, rows: list[int], laid: _Laid, seen: set[object]) -> Iterator[Solution]:
    """`rows` has the number that each row which is still to be cleared had at first."""
    if not rows:
        yield ()
        return
    # A piece that is left alone in the hold can be swapped for whichever comes next.
    last = State(state.rules, state.field, (state.held,)) if state.held is not None else state
    at_hand = state if state.queue else last
    for placement in at_hand.placements():
        if placement.row + SHAPES[placement.piece][placement.rotation].height > len(rows):
            continue
        cells = frozenset((x, rows[y]) for x, y in placement.cells)
        after, full = at_hand.locked(placement), state.field.place(placement)[1]
        left, more = (
            [row for y, row in enumerate(rows) if y not in full],
            laid | {(placement.piece, cells)},
        )
        if (key := (more, bool(left) and tuple(sorted(_pieces_of(after)[:2])))) in seen:
            continue
        seen.add(key)
        if not left or _can_clear(after, len(left)):
            first = placement if state.queue else placement._replace(uses_hold=True)
            yield from ((first, *rest) for rest in _solutions(after, left, more, seen))


def perfect_clears(state: State, *, lines: int | None = None) -> Iterator[Solution]:
    """Yields the placements of each perfect clear that the state's pieces can make, lowest first.

    Of the orders that put the same pieces on the same cells, it gives one. Garbage is ignored.
    """
    require_type("state", state, (State,), "a State of Blocks")
    heights = heights_for(state, len(_pieces_of(state)), lines)
    for height in heights:
        if _can_clear(state, height):
            yield from _solutions(state, list(range(height)), frozenset(), set())

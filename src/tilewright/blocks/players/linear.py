"""Players that value a placement by a weighted sum of its features."""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tilewright.blocks.features import FEATURES
from tilewright.blocks.field import Placement
from tilewright.blocks.players import BuiltInPlayer
from tilewright.blocks.position import Position
from tilewright.blocks.research import ResearchGame
from tilewright.blocks.rules import Rules, ceiling_of
from tilewright.blocks.search import MAX_DEPTH
from tilewright.blocks.search.state import ROWS, UNKNOWN, integer_weights, new_search
from tilewright.blocks.search.tree import BREADTH, value_placements
from tilewright.blocks.weights import read_weights
from tilewright.core.errors import require_int
from tilewright.core.limit import Limit, effective_limit
from tilewright.core.meter import impose
from tilewright.core.player import Analysis
from tilewright.native.jit import Array, Record

_SHIPPED_WEIGHTS = Path(__file__).with_name("tuned.json")


def _row_for(placement: Placement, position: Position) -> tuple[int, ...]:
    """Gives a placement as the row that `value_placements` takes."""
    if placement.uses_hold:
        return *placement[:4], position.held is None, position.piece
    return *placement[:4], 0, UNKNOWN if position.held is None else position.held


def _values_of(search: Record, depth: int, rows: Array) -> Array:
    values = np.zeros(len(rows))
    value_placements(search, depth, rows.reshape(-1, 6), values)
    return values


class LinearPlayer(BuiltInPlayer):
    """A weighted sum of features. It looks at one piece, or up to three if the limit says so.

    Each search has memory of its own, so threads can share a player.
    """

    def __init__(self, weights: Sequence[float]) -> None:
        self.weights = [*weights, *[0.0] * (len(FEATURES) - len(weights))]
        self._integer_weights, self._scale = integer_weights(self.weights)

    def fixed_depth(self, limit: Limit) -> int | None:
        """Gives the depth that it will search, or None if that depends on nodes or time."""
        limit = effective_limit(limit, self.own_limit, Limit(depth=1))
        depth = require_int("depth", limit.depth or MAX_DEPTH, 1, MAX_DEPTH)
        return depth if limit.nodes is None and limit.time is None else None

    def prepare(self, rules: Rules, limit: Limit) -> None:
        self.fixed_depth(limit)
        self.analyse(ResearchGame(rules, 0).position, rules, Limit(nodes=1))

    def _answer(self, position: Position, rules: Rules, limit: Limit) -> Analysis[Placement]:
        limit = effective_limit(limit, self.own_limit, Limit(depth=1))
        search = new_search(self._integer_weights, position.field.width, ceiling_of(rules))
        columns = [column % (1 << ROWS) for column in position.field.columns]
        search["plies"]["columns"][0, : len(columns)] = columns
        shown = position.next[: len(search["shown"])]
        search["shown"][: len(shown)] = shown
        rows = np.array([_row_for(each, position) for each in position.placements], np.int64)
        values = first_sight = _values_of(search, 1, rows)
        cutoff = -np.inf if position.next else min(np.unique(values)[-BREADTH:], default=0)
        is_searched = first_sight >= cutoff
        finished, fixed = 1, self.fixed_depth(limit)
        impose(search, limit)
        for depth in range(max(2, fixed or 2), 1 + (fixed or limit.depth or MAX_DEPTH)):
            deeper = _values_of(search, depth, rows[is_searched])
            if search["stopped"] or not len(deeper):
                break
            # The rest keep their order, behind all that were searched.
            values, finished = first_sight - cutoff + deeper.min(), depth
            values[is_searched] = deeper
        named = dict(zip(position.placements, (values / self._scale).tolist(), strict=True))
        return Analysis(named, finished, int(search["nodes"]))


class Dellacherie(LinearPlayer):
    """Pierre Dellacherie's six features, with the weights that he set by hand."""

    def __init__(self) -> None:
        super().__init__([-1, 1, -1, -1, -4, -1])


class Bcts(LinearPlayer):
    """Thiery and Scherrer's eight, from "Building Controllers for Tetris" (2009)."""

    def __init__(self) -> None:
        super().__init__([-12.63, 6.60, -9.22, -19.77, -13.08, -10.49, -1.61, -24.04])


@functools.cache
def _shipped_weights() -> list[float]:
    return read_weights(_SHIPPED_WEIGHTS)


class Tuned(LinearPlayer):
    """The weights that `tilewright train blocks` found: ours, or those in the file `weights`."""

    def __init__(self, weights: str | None = None) -> None:
        own = None if weights is None else read_weights(Path(str(weights)).expanduser())
        super().__init__(own or _shipped_weights())

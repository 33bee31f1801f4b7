"""Players that value a placement by a weighted sum of its features."""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tilewright.blocks.features import FEATURES
from tilewright.blocks.field import Placement
from tilewright.blocks.position import Position
from tilewright.blocks.research import ResearchGame
from tilewright.blocks.rules import Rules, ceiling_of
from tilewright.blocks.search.state import MAX_DEPTH, ROWS, UNKNOWN, new_search, whole_weights
from tilewright.blocks.search.tree import value_placements
from tilewright.blocks.weights import read_weights
from tilewright.core.errors import require_int
from tilewright.core.limit import Limit, in_force
from tilewright.core.meter import impose
from tilewright.core.player import Analysis

_SHIPPED_WEIGHTS = Path(__file__).with_name("tuned.json")


def _row_for(placement: Placement, position: Position) -> tuple[int, ...]:
    """As `value_placements` takes it."""
    if placement.uses_hold:
        return *placement[:4], position.held is None, position.piece
    return *placement[:4], 0, UNKNOWN if position.held is None else position.held


class LinearPlayer:
    """It looks at one piece unless the limit says more, and at three at most."""

    own_limit: Limit | None = None

    def __init__(self, weights: Sequence[float]) -> None:
        self.weights = [*weights, *[0.0] * (len(FEATURES) - len(weights))]
        self._whole_weights, self._scale = whole_weights(self.weights)

    def fixed_depth(self, limit: Limit) -> int | None:
        """Nothing, if the depth depends on nodes or time."""
        limit = in_force(limit, self.own_limit, Limit(depth=1))
        depth = require_int("depth", limit.depth or MAX_DEPTH, 1, MAX_DEPTH)
        return depth if limit.nodes is None and limit.time is None else None

    def prepare(self, rules: Rules, limit: Limit) -> None:
        self.fixed_depth(limit)
        self.analyse(ResearchGame(rules, 0).position, rules, Limit(nodes=1))

    def analyse(
        self, position: Position, rules: Rules, limit: Limit | None = None
    ) -> Analysis[Placement]:
        limit = in_force(limit or Limit(), self.own_limit, Limit(depth=1))
        search = new_search(self._whole_weights, position.field.width, ceiling_of(rules))
        columns = [column % (1 << ROWS) for column in position.field.columns]
        search["plies"]["columns"][0, : len(columns)] = columns
        shown = position.next[: len(search["shown"])]
        search["shown"][: len(shown)] = shown
        rows = np.array([_row_for(each, position) for each in position.placements], np.int64)
        values, deeper = np.zeros(len(rows)), np.zeros(len(rows))
        finished, fixed = 0, self.fixed_depth(limit)
        impose(search, limit)
        for depth in sorted({1, fixed}) if fixed else range(1, 1 + (limit.depth or MAX_DEPTH)):
            value_placements(search, depth, rows.reshape(-1, 6), deeper)
            if search["stopped"]:
                break
            values, deeper, finished = deeper, values, depth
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

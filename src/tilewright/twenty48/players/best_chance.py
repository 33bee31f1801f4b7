"""Takes the best chance of getting through, as a chance network, tables and a search find it."""

import threading
from dataclasses import dataclass, replace

from tilewright.core.limit import Limit, is_unbounded
from tilewright.core.player import Analysis
from tilewright.twenty48.board import Board, has_stopped
from tilewright.twenty48.chance.engine import ChanceEngine
from tilewright.twenty48.network.chance_file import PlayingNetwork
from tilewright.twenty48.players.base import Searcher
from tilewright.twenty48.players.expectimax import CUTOFF_AT_FIXED_DEPTH
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.search.whole_game import Ending

# Budgets are in halvings of a line's probability.
PLAYING_BUDGET, GLANCE_BUDGET, REVIEW_BUDGET, HINT_BUDGET = 9.0, 6.0, 12.0, 14.0
# This much more makes a search about three times as large.
_BUDGET_A_STEP = 2.0
# No search under a limit of nodes or time gets so far.
_ENDLESS_BUDGET = 60.0


@dataclass(frozen=True, kw_only=True)
class _Weighing(Limit):
    """The player's own limit for a position in which every move's chance is wanted."""

    budget: float


class BestChance(Searcher):
    """At a given depth, it leaves out lines rarer than `cutoff` and moves `margin` behind."""

    def __init__(
        self, network: PlayingNetwork, deeper: int, cutoff: float | None, margin: float
    ) -> None:
        self._engine, self._turn = ChanceEngine(network), threading.Lock()
        self._more, self._margin = _BUDGET_A_STEP * deeper, margin
        self._cutoff = CUTOFF_AT_FIXED_DEPTH if cutoff is None else cutoff

    def prepare(self, board: Board, rules: Rules) -> None:
        with self._turn:
            self._engine.choose(board, 0, Limit())
            self._engine.weigh(board, 0, Limit())

    def default_limit(self, board: Board, *, single: bool = False) -> Limit:
        return _Weighing(budget=HINT_BUDGET + self._more) if single else Limit()

    def quick_and_deep_limits(self, start: Board) -> list[Limit]:
        return [_Weighing(budget=each + self._more) for each in (GLANCE_BUDGET, REVIEW_BUDGET)]

    def played_to_end(
        self, rules: Rules, seed: int, most_moves: int
    ) -> tuple[Board, Ending] | None:
        with self._turn:
            return self._engine.play(rules, seed, PLAYING_BUDGET + self._more, most_moves)

    def whole_game(self, rules: Rules, seed: int, limit: Limit, most_moves: int) -> Ending | None:
        """Plays the game of this seed to its end, if compiled code can do all of that."""
        is_usual = self.own_limit is None and is_unbounded(limit) and rules.stop_at is None
        if not is_usual or rules.width < rules.height:
            return None
        played = self.played_to_end(rules, seed, most_moves)
        return played and played[1]

    def analyse(self, board: Board, rules: Rules, limit: Limit | None = None) -> Analysis[Move]:
        if has_stopped(board, rules):
            return Analysis({})
        limit = limit or Limit()
        if self.own_limit is not None:
            limit = replace(self.own_limit, cancellation=limit.cancellation)
        with self._turn:
            if isinstance(limit, _Weighing):
                return self._engine.weigh(board, limit.budget, limit)
            if limit.depth is not None:
                return self._engine.weigh_to_depth(board, limit, self._cutoff, self._margin)
            budget = PLAYING_BUDGET + self._more if is_unbounded(limit) else _ENDLESS_BUDGET
            return self._engine.choose(board, budget, limit)

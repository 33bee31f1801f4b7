"""The strongest player for the rules at hand, as docs/benchmarks.md measures them."""

import functools

from tilewright.core.limit import Limit
from tilewright.core.player import Analysis
from tilewright.twenty48.board import Board
from tilewright.twenty48.players.base import SearchPlayer
from tilewright.twenty48.players.expectimax import Expectimax
from tilewright.twenty48.players.mcts import Mcts
from tilewright.twenty48.rules import WINNING_TILE, Move, Rules, Spawn
from tilewright.twenty48.search.model import Evaluation


class Auto:
    own_limit: Limit | None = None

    def __init__(
        self, *, eval: str = Evaluation.HEURISTIC, seed: int = 0, jobs: int | None = None
    ) -> None:
        self._expectimax = Expectimax(eval=eval, jobs=jobs)
        self._mcts = functools.cache(lambda: Mcts(eval=eval, seed=seed))

    def for_rules(self, rules: Rules) -> SearchPlayer:
        # Placed tiles leave little to chance, and a selective search then sees twice as far.
        # Where the game ends at 2048, both all but always win, so there is nothing to gain.
        is_long = rules.stop_at is None or rules.stop_at > WINNING_TILE
        player = self._mcts() if rules.spawn is not Spawn.RANDOM and is_long else self._expectimax
        player.own_limit = self.own_limit
        return player

    def analyse(self, board: Board, rules: Rules, limit: Limit | None = None) -> Analysis[Move]:
        return self.for_rules(rules).analyse(board, rules, limit)

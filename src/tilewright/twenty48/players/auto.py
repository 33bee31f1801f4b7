"""The strongest player for the rules at hand. docs/internals/measurements.md has the evidence."""

import functools

from tilewright.core.errors import InputError
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis
from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame import is_small
from tilewright.twenty48.players.base import BuiltInPlayer, SearchPlayer
from tilewright.twenty48.players.expectimax import Expectimax
from tilewright.twenty48.players.hybrid import Hybrid
from tilewright.twenty48.players.mcts import Mcts
from tilewright.twenty48.players.ntuple import Ntuple
from tilewright.twenty48.players.perfect import Perfect
from tilewright.twenty48.rules import WINNING_TILE, Move, Rules, Spawn, variants_of
from tilewright.twenty48.search.model import Evaluation


def is_classic(board: Board, rules: Rules) -> bool:
    """Tells whether the shipped networks suit a game. They do not play for a tile to stop at."""
    return board.width == board.height == 4 and rules.stop_at is None and not variants_of(rules)


class Auto(BuiltInPlayer):
    """Chooses a player for each board. `weights` asks for that network, `eval` for a search."""

    def __init__(
        self,
        *,
        eval: str | None = None,
        seed: int = 0,
        jobs: int | None = None,
        weights: str | None = None,
        tables: str | None = None,
    ) -> None:
        if eval is not None and weights is not None:
            raise InputError("give eval or weights, not both")
        evaluation = Evaluation.HEURISTIC if eval is None else eval
        self._expectimax = Expectimax(eval=evaluation, jobs=jobs)
        self._mcts = functools.cache(lambda: Mcts(eval=evaluation, seed=seed))
        self._ntuple = functools.cache(lambda: Ntuple(weights=weights, jobs=jobs))
        self._hybrid = functools.cache(lambda: Hybrid(tables=tables, weights=weights, jobs=jobs))
        self._perfect = functools.cache(lambda: Perfect(jobs=jobs))
        self._has_eval, self._has_weights = eval is not None, weights is not None
        self._learner = self._ntuple if self._has_weights and tables is None else self._hybrid
        if self._has_weights or tables is not None:
            # A bad file is refused now, and not at the first move.
            self._learner()

    def _choice(self, board: Board, rules: Rules) -> SearchPlayer:
        is_learned = self._has_weights or (not self._has_eval and is_classic(board, rules))
        if is_learned and board.width == board.height == 4:
            return self._learner()
        if is_small(board) and not self._has_eval:
            return self._perfect()
        # Placed tiles leave little to chance, and a selective search then sees twice as far.
        # Where the game ends at 2048, both all but always win, so there is nothing to gain.
        is_long = rules.stop_at is None or rules.stop_at > WINNING_TILE
        return self._mcts() if rules.spawn is not Spawn.RANDOM and is_long else self._expectimax

    def searcher(self, board: Board, rules: Rules) -> SearchPlayer:
        player = self._choice(board, rules)
        player.own_limit = self.own_limit
        return player

    def analyse(self, board: Board, rules: Rules, limit: Limit | None = None) -> Analysis[Move]:
        return self.searcher(board, rules).analyse(board, rules, limit)

"""The strongest player for the rules at hand. docs/internals/measurements.md has the evidence."""

import functools
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame import is_small
from tilewright.twenty48.network import shipped_chances_for
from tilewright.twenty48.network.chance_file import CHANCE_FORMAT
from tilewright.twenty48.players.base import Chooser, Searcher
from tilewright.twenty48.players.expectimax import Expectimax
from tilewright.twenty48.players.hybrid import Hybrid
from tilewright.twenty48.players.mcts import Mcts
from tilewright.twenty48.players.ntuple import Ntuple
from tilewright.twenty48.players.perfect import Perfect
from tilewright.twenty48.rules import WINNING_TILE, Rules, Spawn, variants_of
from tilewright.twenty48.search.model import Evaluation


def has_chance_network(board: Board, rules: Rules) -> bool:
    """Tells whether a shipped network suits a game. None plays for a tile to stop at."""
    is_its_size = shipped_chances_for(board.width, board.height) is not None
    return is_its_size and rules.stop_at is None and not variants_of(rules)


class Auto(Chooser):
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
        self._has_chances = CHANCE_FORMAT.is_format_of(Path(str(weights or "")).expanduser())
        is_ntuple = self._has_weights and not self._has_chances and tables is None
        self._learner = self._ntuple if is_ntuple else self._hybrid
        if self._has_weights or tables is not None:
            # A bad file is refused now, and not at the first move.
            self._learner()

    def _choice(self, board: Board, rules: Rules) -> Searcher | Chooser:
        if self._has_weights:
            is_learned = self._has_chances or board.width == board.height == 4
        else:
            is_learned = not self._has_eval and has_chance_network(board, rules)
        if is_learned:
            return self._learner()
        if is_small(board) and not self._has_eval:
            return self._perfect()
        # Placed tiles leave little to chance, and a selective search then sees twice as far.
        # Where the game ends at 2048, both all but always win, so there is nothing to gain.
        is_long = rules.stop_at is None or rules.stop_at > WINNING_TILE
        return self._mcts() if rules.spawn is not Spawn.RANDOM and is_long else self._expectimax

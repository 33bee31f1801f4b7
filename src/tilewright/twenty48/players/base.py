"""What the built-in players have in common."""

import abc
import functools
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from tilewright.core.errors import require_member
from tilewright.core.generator import require_seed
from tilewright.core.limit import MAX_DEPTH, Limit, effective_limit
from tilewright.core.player import Analysis
from tilewright.twenty48.board import Board, has_stopped
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.search.model import Evaluation
from tilewright.twenty48.search.position import Position

_MORE_FOR_SINGLE = 30


class BuiltInPlayer:
    """A player whose memory holds addresses, so a copy is a new one with the same settings."""

    own_limit: Limit | None = None
    """Bounds that take the place of those that `analyse` is given."""

    _make_again: Callable[[], Self]

    def __new__(cls, *arguments: Any, **settings: Any) -> Self:
        player = super().__new__(cls)
        player._make_again = functools.partial(cls, *arguments, **settings)
        return player

    def __reduce__(self) -> tuple[Callable[[], Self], tuple[()], dict[str, Any]]:
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return self._make_again, (), public


class Searcher(BuiltInPlayer, abc.ABC):
    """A player whose answer depends only on its settings, the position and the limit.

    Threads that share one take turns.
    """

    evaluation = Evaluation.SCORE

    def searcher(self, board: Board, rules: Rules) -> "Searcher":
        return self

    @abc.abstractmethod
    def analyse(self, board: Board, rules: Rules, limit: Limit | None = None) -> Analysis[Move]:
        """Gives a value for each legal move."""

    @abc.abstractmethod
    def prepare(self, board: Board, rules: Rules) -> None:
        """Loads or compiles what this position needs, so that no search is charged for it."""

    @abc.abstractmethod
    def default_limit(self, board: Board, *, single: bool = False) -> Limit:
        """Gives enough for a game in under a minute, or for a `single` position in a moment."""

    @abc.abstractmethod
    def quick_and_deep_limits(self, start: Board) -> list[Limit]:
        """Gives a review's limits: for every move of a game, and then for the doubtful ones."""


class Chooser(BuiltInPlayer, abc.ABC):
    """A player that hands each position to the one that suits it."""

    @abc.abstractmethod
    def _choice(self, board: Board, rules: Rules) -> "Searcher | Chooser":
        """Gives the player for this position."""

    def searcher(self, board: Board, rules: Rules) -> Searcher:
        player = self._choice(board, rules)
        player.own_limit = self.own_limit
        return player.searcher(board, rules)

    def analyse(self, board: Board, rules: Rules, limit: Limit | None = None) -> Analysis[Move]:
        return self.searcher(board, rules).analyse(board, rules, limit)


class SearchPlayer(Searcher):
    """A player that searches a `Position`, under any rules."""

    def __init__(self, *, eval: str = Evaluation.HEURISTIC) -> None:
        self.evaluation = require_member("eval", eval, Evaluation)
        self._loaded_layouts: set[bool] = set()
        self._turn = threading.RLock()

    def analyse(self, board: Board, rules: Rules, limit: Limit | None = None) -> Analysis[Move]:
        if has_stopped(board, rules):
            return Analysis({})
        limit = effective_limit(limit or Limit(), self.own_limit, self.default_limit(board))
        with self._turn:
            position = self.position(board, rules)
            if not position.moves:
                return Analysis({})
            if position.is_bitboard not in self._loaded_layouts:
                self.prepare(board, rules)
            position.impose(limit)
            return position.analysis(self.search(position, limit))

    def position(self, board: Board, rules: Rules) -> Position:
        return Position(board, rules, self.evaluation)

    def prepare(self, board: Board, rules: Rules) -> None:
        position = self.position(board, rules)
        if position.moves and position.is_bitboard not in self._loaded_layouts:
            limit = Limit(depth=2, nodes=1)
            position.impose(limit)
            with self._turn:
                self.search(position, limit)
            self._loaded_layouts.add(position.is_bitboard)

    def default_limit(self, board: Board, *, single: bool = False) -> Limit:
        nodes = 50_000 if board.width == board.height == 4 else 100_000 // len(board.exponents)
        return Limit(nodes=_MORE_FOR_SINGLE * nodes if single else nodes)

    def quick_and_deep_limits(self, start: Board) -> list[Limit]:
        usual = self.default_limit(start)
        if usual.depth:
            return [replace(usual, depth=usual.depth + step) for step in (-1, 1)]
        return [Limit(nodes=int(factor * (usual.nodes or 1))) for factor in (0.5, 8)]

    @abc.abstractmethod
    def search(self, position: Position, limit: Limit) -> int:
        """Improves `position.values`, and returns the depth that they now stand for."""


class SamplingPlayer(SearchPlayer):
    """A player that draws tiles of its own, from a stream made of its seed and the position."""

    def __init__(self, *, eval: str = Evaluation.HEURISTIC, seed: int = 0) -> None:
        super().__init__(eval=eval)
        self.seed = require_seed(seed)


def deepen(limit: Limit, search_to: Callable[[int], bool]) -> int:
    """Searches ever deeper until `search_to` is stopped, and returns the last depth it finished."""
    if limit.depth and limit.nodes is None and limit.time is None and limit.cancellation is None:
        # Nothing can cut this search short, so the shallower ones would be wasted.
        return limit.depth if limit.depth > 1 and search_to(limit.depth) else 1
    finished = 1
    while finished < (limit.depth or MAX_DEPTH) and search_to(finished + 1):
        finished += 1
    return finished

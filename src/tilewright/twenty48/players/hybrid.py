"""A network that has learned to reach the endgame tables, a search, and those tables."""

import os

from tilewright.core.errors import require_int
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis
from tilewright.native.jit import Array
from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame.book import shipped_book
from tilewright.twenty48.endgame.library import by_reach, open_table
from tilewright.twenty48.network import SURVIVAL_WEIGHTS
from tilewright.twenty48.network.method import SURE_SURVIVAL
from tilewright.twenty48.players.expectimax import OwnDepth
from tilewright.twenty48.players.ntuple import Ntuple
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.search import bitboard
from tilewright.twenty48.search.learned import NOISE_DISCOUNT
from tilewright.twenty48.search.position import Position
from tilewright.twenty48.search.ranks import squeezed

# Games are lost among large tiles, so the depth goes by how many differ from 128 up.
_LOWEST_LARGE = 7
_DEPTH_BY_LARGE_TILES = (3, 3, 4, 4, 5)
_MOST_DEEPER = 20
_MORE_FOR_SINGLE = 3
_REVIEW_DEPTHS = 3, 6
# Values of safe boards stray so far from each other, where true risks are a hundred times smaller.
_NOISE = 0.05 * SURE_SURVIVAL
# A move that a table does not know never passes for the best one that it does.
_MOST_FOR_UNKNOWN = 0.99


class _DepthInPlay(OwnDepth):
    """Only the move matters, so there is no search where there is no choice."""


def _in_scale(values: Analysis[Move], chances: dict[Move, float]) -> dict[Move, float]:
    """The table's best move keeps its value, and the others fall behind as their chances do."""
    best = max(chances, key=lambda move: (chances[move], values[move]))
    top = max(values[best], 1)

    def value(move: Move) -> float:
        if move not in chances:
            return min(values[move], _MOST_FOR_UNKNOWN * top)
        if chances[move] == chances[best] and move is not best:
            return values[move]
        return top * chances[move] / chances[best]

    return {move: value(move) for move in values}


class Hybrid(Ntuple):
    """A table decides wherever it knows a move with any chance. `tables` names more of them."""

    def __init__(
        self,
        *,
        tables: str | None = None,
        deeper: int = 0,
        weights: str | None = None,
        downgrade: int | None = None,
        margin: float = 100_000,
        cutoff: float | None = None,
        jobs: int | None = None,
    ) -> None:
        self._is_shipped = weights is None
        weights = str(SURVIVAL_WEIGHTS) if weights is None else weights
        super().__init__(
            weights=weights, downgrade=downgrade, margin=margin, cutoff=cutoff, jobs=jobs
        )
        self.deeper = require_int("deeper", deeper, 0, _MOST_DEEPER)
        self._survival = self._network.header.training.method.survival
        names = [] if tables is None else str(tables).split(os.pathsep)
        self._own_tables = [each for each in by_reach(map(open_table, names)) if each.problem.goal]
        self._book = shipped_book()

    def is_at_home(self, rules: Rules) -> bool:
        """Whether its strength is as measured: with the shipped network, under classic rules."""
        return self._is_shipped and self._book.applies_to(rules) and rules.stop_at is None

    def _chances(self, board: Board, rules: Rules, position: Position) -> dict[Move, float]:
        for table in self._own_tables:
            if table.problem.applies_to(rules) and any((known := table.analyse(board)).values()):
                return known
        if not self._book.applies_to(rules):
            return {}
        root = bitboard.encode(squeezed(board, bitboard.TOP_RANK))
        return self._book.chances(position.model, root)

    def prepare(self, board: Board, rules: Rules) -> None:
        super().prepare(board, rules)
        self._chances(board, rules, self.position(board, rules))

    def default_limit(self, board: Board, *, single: bool = False) -> Limit:
        if self.cutoff is not None:
            return super().default_limit(board, single=single)
        large = len({exponent for exponent in board.exponents if exponent >= _LOWEST_LARGE})
        depth = _DEPTH_BY_LARGE_TILES[min(large, len(_DEPTH_BY_LARGE_TILES) - 1)] + self.deeper
        return OwnDepth(depth=depth + _MORE_FOR_SINGLE) if single else _DepthInPlay(depth=depth)

    def quick_and_deep_limits(self, start: Board) -> list[Limit]:
        return [OwnDepth(depth=depth) for depth in _REVIEW_DEPTHS]

    def _has_choice(self, position: Position, chances: dict[Move, float]) -> bool:
        values = chances or {move: position.values[move] for move in position.moves}
        bar = max(values.values()) - (0 if chances else self.margin)
        return sum(value >= bar for value in values.values()) > 1

    def _search_discounting(self, position: Position, limit: Limit, low: float, high: float) -> int:
        for work in self._workspaces:
            work["noise_from"], work["noise_to"] = low, high
        return self.search(position, limit)

    def _search_through_noise(self, position: Position, limit: Limit) -> int:
        """The values keep their scale: the root's own, and that of a lost game, are unchanged."""
        root = max(position.values[move] for move in position.moves)
        noise = min(_NOISE, root / 2) if self._survival else 0
        depth = self._search_discounting(position, limit, root - noise, root + noise)
        if depth > 1 and noise:
            position.values[position.moves] *= root / (root - NOISE_DISCOUNT * noise)
        return depth

    def searched_values(self, position: Position, depth: int) -> Array:
        """Of the position's legal moves, with no table."""
        position.impose(limit := OwnDepth(depth=depth))
        self._search_through_noise(position, limit)
        return position.values[position.moves]

    def capped_values(self, position: Position, depth: int, cap: float) -> Array:
        """The same as a share of `cap`, above which a leaf's value counts for little."""
        at_sight = position.values.copy()
        position.impose(limit := OwnDepth(depth=depth))
        self._search_discounting(position, limit, cap, SURE_SURVIVAL)
        values, position.values = position.values[position.moves], at_sight
        return values / (cap + (1 - NOISE_DISCOUNT) * (SURE_SURVIVAL - cap))

    def answer(
        self, board: Board, rules: Rules, position: Position, limit: Limit
    ) -> Analysis[Move]:
        chances = self._chances(board, rules, position)
        may_skip = limit.depth is None or isinstance(limit, _DepthInPlay)
        is_settled = may_skip and not self._has_choice(position, chances)
        values = position.analysis(1 if is_settled else self._search_through_noise(position, limit))
        if chances:
            values.update(_in_scale(values, chances))
        return values

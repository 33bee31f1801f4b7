"""Brings a `Board` into a compiled search, and the search's values back out."""

from dataclasses import replace

import numpy as np

from tilewright.core.limit import MAX_DEPTH, Limit
from tilewright.core.meter import impose
from tilewright.core.player import Analysis, ValueKind
from tilewright.native.jit import Array, Record
from tilewright.twenty48.board import MOVES, Board
from tilewright.twenty48.rules import Move, Rules, Spawn
from tilewright.twenty48.search import bitboard, wideboard
from tilewright.twenty48.search.heuristic import Weights
from tilewright.twenty48.search.layout import Packed
from tilewright.twenty48.search.learned import downgrade
from tilewright.twenty48.search.model import Evaluation, build_model
from tilewright.twenty48.search.ranks import exponents_by_rank, squeezed
from tilewright.twenty48.search.tree import ILLEGAL, SEARCH, begin_search

# The points for larger tiles do not fit the bitboard's tables.
_TOP_EXPONENT_IN_TABLES = 17
# With gaps closed down to this, sums of points stay exact in a float.
_WIDE_TOP_RANK = 32
# Nodes between looks at the clock: some ten microseconds in either layout.
_BITBOARD_INTERVAL = 2048
_WIDE_INTERVAL = 64
_WEIGHTS = Weights()


class Position:
    """The root of a search."""

    _kind = ValueKind.RANKING

    def __init__(self, board: Board, rules: Rules, evaluation: Evaluation) -> None:
        if (board.width, board.height) != (rules.width, rules.height):
            rules = replace(rules, width=board.width, height=board.height, start_tiles=1)
        exponents = exponents_by_rank(board, MAX_DEPTH, bitboard.TOP_RANK)
        self.is_bitboard = (
            board.width == board.height == 4
            and len(exponents) == bitboard.TOP_RANK + 1
            and (evaluation is Evaluation.HEURISTIC or exponents[-1] <= _TOP_EXPONENT_IN_TABLES)
        )
        if not self.is_bitboard:
            exponents = exponents_by_rank(board, MAX_DEPTH, _WIDE_TOP_RANK)
        is_renumbered = exponents[-1] != len(exponents) - 1
        ranks = bytes(map(exponents.index, board.exponents) if is_renumbered else board.exponents)
        self.root: Packed = (
            bitboard.encode(ranks) if self.is_bitboard else wideboard.encode(ranks, board.width)
        )
        self.model = build_model(rules, evaluation, _WEIGHTS, exponents, self.is_bitboard)
        self._begin(ranks, rules)

    def _begin(self, ranks: bytes, rules: Rules) -> None:
        self.fewest_spawn_cells = ranks.count(0) if rules.spawn is Spawn.RANDOM else 1
        self.values: Array = np.empty(len(MOVES))
        """Each move's value at depth 1, until a search writes better ones."""
        self.search: Record = np.empty(1, SEARCH)[0]
        self.top_rank = max(ranks)
        interval = _BITBOARD_INTERVAL if self.is_bitboard else _WIDE_INTERVAL
        begin_search(self.root, self.model, self.search, self.values, self.top_rank, interval)
        self.moves = [
            move
            for move, value in zip(MOVES, self.values.tolist(), strict=True)
            if value != ILLEGAL
        ]

    @property
    def operands(self) -> tuple[Packed, Record, Record]:
        """The first three arguments of every search kernel."""
        return self.root, self.model, self.search

    def impose(self, limit: Limit) -> None:
        """Starts the clock."""
        impose(self.search, limit)

    def fork(self) -> Record:
        """Makes the search state for one more thread, with its own count of nodes."""
        search = self.search.copy()
        search["nodes"] = search["next_check"] = 0
        return search

    def analysis(self, depth: int) -> Analysis[Move]:
        nodes = int(self.search["nodes"])
        values, origin = self.values.tolist(), float(self.search["origin"])
        by_move = {move: values[move] - origin for move in self.moves}
        return Analysis(by_move, depth, nodes, kind=self._kind)


class LearnedPosition(Position):
    """The root of a search with a network, which knows the tiles up to `known_rank`."""

    def __init__(
        self, board: Board, rules: Rules, model: Record, known_rank: int, kind: ValueKind
    ) -> None:
        self._kind = kind
        ranks = squeezed(board, bitboard.TOP_RANK)
        self.is_bitboard, self.model = True, model
        self.root = downgrade(bitboard.encode(ranks), known_rank)
        self._begin(ranks, rules)
        if ranks.count(0) > board.exponents.count(0):
            # Sixteen different tiles do not fit in the ranks. Nor can they move.
            self.moves = []

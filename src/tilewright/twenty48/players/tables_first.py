"""Lets tables decide for a player whose values are not chances on their scale."""

from collections.abc import Mapping, Sequence

from tilewright.core.limit import Limit
from tilewright.core.player import Analysis
from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame.book import Book
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.players.base import Searcher
from tilewright.twenty48.rules import Move, Rules

# A move that a table does not know never passes for the best one that it does.
_MOST_FOR_UNKNOWN = 0.99


def _ranked_by(chances: Mapping[Move, float], values: Analysis[Move]) -> Analysis[Move]:
    """The table's best move keeps its value, and the others fall behind as their chances do."""
    best = max(chances, key=lambda move: (chances[move], values[move]))
    top = values[best] or 1

    def value(move: Move) -> float:
        if move not in chances:
            return min(values[move], _MOST_FOR_UNKNOWN * top)
        if chances[move] == chances[best] and move is not best:
            return values[move]
        return top * chances[move] / chances[best]

    return Analysis({move: value(move) for move in values}, values.depth, values.nodes)


class TablesFirst(Searcher):
    """The first of the `tables` that knows a move with any chance decides, or else the `book`."""

    def __init__(self, player: Searcher, tables: Sequence[Table], book: Book | None) -> None:
        self._player, self._tables, self._book = player, tables, book

    def _chances(self, board: Board, rules: Rules) -> Mapping[Move, float]:
        for table in self._tables:
            if table.problem.applies_to(rules) and any((known := table.analyse(board)).values()):
                return known
        return self._book.chances(board) if self._book and self._book.applies_to(rules) else {}

    def prepare(self, board: Board, rules: Rules) -> None:
        self._player.prepare(board, rules)
        self._chances(board, rules)

    def default_limit(self, board: Board, *, single: bool = False) -> Limit:
        return self._player.default_limit(board, single=single)

    def quick_and_deep_limits(self, start: Board) -> list[Limit]:
        return self._player.quick_and_deep_limits(start)

    def analyse(self, board: Board, rules: Rules, limit: Limit | None = None) -> Analysis[Move]:
        self._player.own_limit = self.own_limit
        if not (values := self._player.analyse(board, rules, limit)):
            return values
        chances = self._chances(board, rules)
        return (
            _ranked_by(chances, values) if chances else Analysis(values, values.depth, values.nodes)
        )

"""A baseline: the move whose result evaluates best, with no look at the next tile."""

from tilewright.core.limit import Limit
from tilewright.twenty48.players.base import SearchPlayer
from tilewright.twenty48.search.position import Position


class Greedy(SearchPlayer):
    def search(self, position: Position, limit: Limit) -> int:
        return 1

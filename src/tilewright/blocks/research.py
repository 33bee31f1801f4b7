"""The game of the research literature: a player says where each piece drops, from above the top."""

from tilewright.blocks.field import Placement
from tilewright.blocks.pieces import FIRST_ALIKE, SHAPES
from tilewright.blocks.position import Position
from tilewright.blocks.rules import Rules
from tilewright.blocks.stack import Stack


class ResearchGame(Stack):
    """A game that is lost when each placement of a piece sticks out of the top before clearing."""

    def __init__(self, rules: Rules, seed: int | None) -> None:
        super().__init__(rules, seed)
        self._offer()

    def _offer(self) -> None:
        piece, heights, placements = self.state.queue[0], self.field.heights, []
        for rotation in sorted(set(FIRST_ALIKE[piece])):
            shape = SHAPES[piece][rotation]
            for column in range(len(heights) - len(shape.columns) + 1):
                row = max(heights[column + x] - y for x, y in shape.cells)
                if row + shape.height <= self.rules.height:
                    placements.append(Placement(piece, rotation, column, row))
        self.position = Position(self.field, piece, self.next, None, tuple(placements))
        self.over = not placements

    def place(self, placement: Placement) -> None:
        self._lock(placement, self.state.advance(placement))
        self._offer()

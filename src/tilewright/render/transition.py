"""Where each tile goes in a move of 2048, for whatever animates it."""

from dataclasses import dataclass

from tilewright.twenty48.board import Board
from tilewright.twenty48.game import NewTile
from tilewright.twenty48.lines import journeys_of
from tilewright.twenty48.rules import Move, Movement


@dataclass(frozen=True)
class Transition:
    """One move, from the board before it."""

    before: Board
    move: Move
    movement: Movement
    new_tile: NewTile

    def journeys(self) -> dict[int, int]:
        """The cell that each tile goes to, by the cell that it comes from."""
        return journeys_of(self.before.exponents, self.before.width, self.move, self.movement)

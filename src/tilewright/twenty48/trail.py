"""The games that someone has reported so far, as moves, whole boards and corrections."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from tilewright.twenty48.board import MOVES, Board
from tilewright.twenty48.followed_games import FollowedGame
from tilewright.twenty48.rules import Rules
from tilewright.twenty48.steps import Step, step_between
from tilewright.twenty48.transcript import Transcript, with_new_tile


@dataclass(frozen=True, slots=True, eq=False)
class Trail:
    """A board, linked to all that came before it. To take a step back, keep the older trail."""

    rules: Rules
    board: Board
    step: Step | None = None
    """What led to the board, or None if a game begins with it."""
    previous: "Trail | None" = field(default=None, repr=False)

    @staticmethod
    def begun(board: Board, rules: Rules, earlier: Iterable[Transcript] = ()) -> "Trail":
        """Starts at a board. The last of the `earlier` games goes on, if it leads there."""
        trail = None
        for game in earlier:
            trail = Trail(game.rules, game.before(0).board, None, trail)
            for index in range(len(game)):
                trail = trail.after(Step(game.move(index), game.new_tile(index)))
        rules = _sized(rules, board)
        continued = trail._continued_to(board) if trail and trail.rules == rules else None
        return continued or Trail(rules, board, None, trail and trail._up_to_last_move)

    def after(self, step: Step) -> "Trail":
        slid = self.board.slide(step.move, self.rules)[0]
        return Trail(self.rules, with_new_tile(slid, step.tile), step, self)

    @property
    def _up_to_last_move(self) -> "Trail | None":
        """This trail without a last game that has no move."""
        return self if self.step else self.previous

    def _continued_to(self, board: Board) -> "Trail | None":
        if board == self.board:
            return self
        step = step_between(self.board, board, self.rules)
        return self.after(step) if step else None

    def corrected(self, board: Board) -> "Trail":
        """Mends the last step if another one gives the board, and else begins another game."""
        rules, last = _sized(self.rules, board), self._up_to_last_move
        if last and last.step and last.previous and last.rules == rules:
            moves = (last.step.move, *MOVES)
            if step := step_between(last.previous.board, board, rules, moves):
                return last.previous.after(step)
        return Trail(rules, board, None, last)

    def retyped(self, board: Board) -> "Trail":
        """Takes a whole board as the next step if it can be one, and else as a correction."""
        return self._continued_to(board) or self.corrected(board)

    def games(self) -> list[FollowedGame]:
        games: list[FollowedGame] = []
        steps: list[Step] = []
        link: Trail | None = self
        while link is not None:
            if link.step is None:
                games.append(FollowedGame(link.rules, link.board, steps[::-1]))
                steps = []
            else:
                steps.append(link.step)
            link = link.previous
        return games[::-1]


def _sized(rules: Rules, board: Board) -> Rules:
    start_tiles = min(rules.start_tiles, len(board.exponents))
    return replace(rules, width=board.width, height=board.height, start_tiles=start_tiles)

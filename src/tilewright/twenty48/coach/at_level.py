"""The chances of a level below `best`, and the move that a person of that level should make."""

from tilewright.core.player import Analysis, ValueKind
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import Chance, Chances, settled_chance, shape_of
from tilewright.twenty48.coach.fitted import fitted_level, spread_of
from tilewright.twenty48.coach.verdicts import INACCURACY
from tilewright.twenty48.levels.engine import LevelEngine
from tilewright.twenty48.levels.ladder import Level
from tilewright.twenty48.rules import Move, Rules

_LEAST_UNCERTAINTY = 0.002
# A shape is made by the tiles that are no more than so many ranks below the highest.
_SHAPING_RANKS = 3
# Between moves that cannot be told apart, tidiness counts for so much of the chance's spread.
# That makes the corner worth 3 points of an even chance.
_WORTH_OF_HABIT = 0.015


def shape_after(board: Board, move: Move) -> tuple[int, ...]:
    return shape_of(board.slide(move, Rules())[0], max(board.exponents) - _SHAPING_RANKS)


class LevelChances:
    """Estimates for one level. It serves one thread."""

    def __init__(self, level: Level) -> None:
        self.engine, self._level = LevelEngine(level), level
        # Loading the search is no part of the time that it takes.
        self.engine.outlooks(Board(4, 4, (0,) * 16))

    def _chance(self, searched: float) -> Chance:
        fit = fitted_level(self._level).calibration
        value = fit.chance_from(min(searched, 1.0))
        spread = spread_of(value)
        return Chance(value, max(fit.error * spread, _LEAST_UNCERTAINTY), fit.gap_error * spread)

    def chances(self, board: Board, rules: Rules, goal: int) -> Chances:
        outlooks = self.engine.outlooks(board).by_move
        found = {
            move: settled_chance(board, move, rules, goal) or self._chance(each.chances[goal])
            for move, each in outlooks.items()
        }
        usual = sum(each.share * found[move].value for move, each in outlooks.items())
        shapes = {move: shape_after(board, move) for move in found}

        def compared_with(best: Move) -> Chances:
            by_move = {
                move: each.behind(found[best], is_alike=shapes[move] == shapes[best])
                for move, each in found.items()
                if not each.is_exact
            }
            return Chances(goal, found | by_move, level=self._level, usual=usual, advised=best)

        first = compared_with(max(found, key=found.__getitem__))
        equals = (m for m in found if first.given_away(m) <= INACCURACY * first.top.value)
        worth = _WORTH_OF_HABIT * spread_of(first.top.value)

        def merit(move: Move) -> tuple[bool, float]:
            return found[move] == Chance(1), found[move].value + worth * outlooks[move].habit

        return compared_with(max(equals, key=merit))

    def forecast(self, board: Board, rules: Rules) -> Analysis[Move]:
        """Gives each move's further score. That is of a game that goes on until it is lost."""
        outlooks, depth, nodes = self.engine.outlooks(board)
        scores = {move: outlooks[move].further_score for move in board.legal_moves(rules)}
        kind = ValueKind.RANKING if rules.stop_at else ValueKind.POINTS
        return Analysis(scores, depth, nodes, kind=kind)

"""Each move's chance of making a goal tile, wherever a table knows it."""

from collections.abc import Sequence
from typing import NamedTuple

from tilewright.twenty48.board import Board, has_stopped
from tilewright.twenty48.endgame import is_small
from tilewright.twenty48.endgame.formation import SIDE, Formation
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.shipped import by_reach, shipped_tables
from tilewright.twenty48.endgame.small_boards import highest_tile, is_within_reach, small_boards
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.endgame.words import SYMMETRIES, places_under
from tilewright.twenty48.rules import Move, Rules


class Chances(NamedTuple):
    tile: int
    """What they are chances of making. In a formation it may be a step on the way to the goal."""
    by_move: dict[Move, float]
    """The legal moves that are known."""
    formation: Formation | None = None
    """They assume that it is kept."""
    merges_to: int | None = None
    """What the large tiles merge into once `tile` is made, if they lie in order for that."""

    def are_of(self, goal: int) -> bool:
        return goal in (self.tile, self.merges_to)


def _merges_to(board: Board, formation: Formation, tile: int) -> int | None:
    """In order, the large tiles halve along the first row, and on along the second either way.

    The smallest must then lie beside a free cell of its row, where the new tile can join it.
    """
    top = tile.bit_length() - 2 + formation.large_count
    for symmetry in SYMMETRIES:
        places = places_under(symmetry, SIDE, SIDE)
        exponents = dict(zip(places, board.exponents, strict=True))
        for placing in formation.placings:
            first = sorted(cell for cell in placing.large if cell < SIDE)
            second = sorted(placing.large.difference(first), reverse=SIDE not in placing.large)
            chain = [exponents[cell] for cell in first + second]
            if max(placing.large) < 2 * SIDE and chain == [top - n for n in range(len(chain))]:
                return 2 << top
    return None


def _from_table(table: Table, board: Board, rules: Rules) -> Chances | None:
    problem = table.problem
    if problem.goal is None or not problem.applies_to(rules):
        return None
    if not (by_move := dict(table.analyse(board))):
        return None
    if problem.formation is None:
        return Chances(problem.goal, by_move)
    merges_to = _merges_to(board, problem.formation, problem.goal)
    return Chances(problem.goal, by_move, problem.formation, merges_to)


def _on_small_board(board: Board, rules: Rules, goal: int) -> Chances | None:
    if not is_within_reach(board):
        return None
    if goal > highest_tile(board):
        return Chances(goal, dict.fromkeys(board.legal_moves(rules), 0.0))
    return Chances(goal, dict(small_boards(Problem.on_board(board, rules, goal)).analyse(board)))


def chances_on(board: Board, rules: Rules, goal: int, own: Sequence[Table] = ()) -> Chances | None:
    """Those of `goal`, or failing that of the stretch that the board's formation is in."""
    if has_stopped(board, rules) or not (legal := board.legal_moves(rules)):
        return None
    if goal > (rules.stop_at or goal):
        return Chances(goal, dict.fromkeys(legal, 0.0))
    tables = by_reach([*own, *(shipped_tables() if board.width == board.height == SIDE else ())])
    found = [each for table in tables if (each := _from_table(table, board, rules))]
    if of_goal := [each for each in found if each.are_of(goal)]:
        return of_goal[0]
    if board.max_tile >= goal:
        return Chances(goal, dict.fromkeys(legal, 1.0))
    if is_small(board):
        return _on_small_board(board, rules, goal)
    return next((each for each in found if each.formation), None)

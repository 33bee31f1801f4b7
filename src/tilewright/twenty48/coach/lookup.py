"""Each move's chance of making a goal tile, wherever a table knows it."""

from collections.abc import Sequence

from tilewright.twenty48.board import Board, has_stopped
from tilewright.twenty48.coach.chances import Chances, TableChances
from tilewright.twenty48.endgame import is_small
from tilewright.twenty48.endgame.formation import SIDE, Formation
from tilewright.twenty48.endgame.library import by_reach, shipped_tables
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.small_boards import highest_tile, is_within_reach, small_boards
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.endgame.words import SYMMETRIES, places_under
from tilewright.twenty48.rules import Rules
from tilewright.twenty48.stretches import STRETCH


def _merges_to(board: Board, formation: Formation, tile: int) -> int | None:
    """Returns what the large tiles merge into once `tile` is made, if they lie in order.

    In order, they fall along the first row, and on along the second either way. The smallest
    must then lie beside a free cell of its row, where the new tile can join it.
    """
    for symmetry in SYMMETRIES:
        places = places_under(symmetry, SIDE, SIDE)
        exponents = dict(zip(places, board.exponents, strict=True))
        for placing in formation.placings:
            first = sorted(cell for cell in placing.large if cell < SIDE)
            second = sorted(placing.large.difference(first), reverse=SIDE not in placing.large)
            chain = [1 << exponents[cell] for cell in first + second]
            is_in_order = chain == sorted({*chain}, reverse=True) and chain[-1] == tile
            if is_in_order and max(placing.large) < 2 * SIDE:
                total = sum(chain) + tile
                return total & -total
    return None


def _from_table(table: Table, board: Board, rules: Rules) -> TableChances | None:
    problem = table.problem
    if problem.goal is None or not problem.applies_to(rules):
        return None
    if problem.sequel is not None and problem.sequel.goal != problem.goal:
        return None
    by_move = dict(table.analyse(board))
    if problem.formation is None:
        return TableChances(problem.goal, by_move) if by_move else None
    # A formation that cannot be kept is no lost game.
    if not any(by_move.values()):
        return None
    tile = 2 * problem.goal if problem.sequel else problem.goal
    return TableChances(
        tile, by_move, problem.formation, _merges_to(board, problem.formation, tile)
    )


def goal_of_tables(own: Sequence[Table], board: Board, rules: Rules) -> int | None:
    """Gives the goal of the first of the user's tables that has chances for a board."""
    found = (_from_table(table, board, rules) for table in by_reach(own))
    return next((each.tile for each in found if each), None)


def why_passed_over(table: Table, board: Board, rules: Rules, chances: Chances) -> str | None:
    """Says why the `chances` are not this table's. A table of scores is only for the player."""
    if not table.problem.applies_to(rules):
        return "it was built for other rules"
    if not table.analyse(board):
        return "it does not hold this board"
    if table.problem.goal is None:
        return None
    if (own := _from_table(table, board, rules)) is None:
        return "it is for two goals in turn, or its formation cannot be kept here"
    if chances.table and chances.table.tile == own.tile:
        return None if chances.table == own else "another table for the same goal came first"
    return f"its goal is {own.tile}, so ask for that with --goal {own.tile}"


def _on_small_board(board: Board, rules: Rules, goal: int) -> TableChances | None:
    if board.max_tile >= goal:
        return TableChances(goal, dict.fromkeys(board.legal_moves(rules), 1.0))
    if not is_within_reach(board):
        return None
    if goal > highest_tile(board):
        return TableChances(goal, dict.fromkeys(board.legal_moves(rules), 0.0))
    return TableChances(
        goal, dict(small_boards(Problem.on_board(board, rules, goal)).analyse(board))
    )


def chances_on(
    board: Board, rules: Rules, goal: int, own: Sequence[Table] = ()
) -> TableChances | None:
    """Looks up the chances of `goal`, or else of the stretch that the board's formation is in."""
    if has_stopped(board, rules) or not (legal := board.legal_moves(rules)):
        return None
    if goal > (rules.stop_at or goal):
        return TableChances(goal, dict.fromkeys(legal, 0.0))
    tables = shipped_tables() if board.width == board.height == SIDE else ()
    tables = by_reach([*own, *tables]) if own else tables
    of_stretch = None
    for found in filter(None, (_from_table(table, board, rules) for table in tables)):
        if found.are_of(goal):
            return found
        of_stretch = of_stretch or (found if found.formation else None)
        # The tables that see less far can stand for no goal but their own.
        if of_stretch and not own and goal >= STRETCH:
            break
    return _on_small_board(board, rules, goal) if is_small(board) else of_stretch

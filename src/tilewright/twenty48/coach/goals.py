"""The tile to play for. A goal is made when one more tile of its size is, whatever else stands."""

from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame import LOWEST_GOAL
from tilewright.twenty48.levels.ladder import Level
from tilewright.twenty48.rules import Rules
from tilewright.twenty48.stretches import STRETCH

# By a board's sides: from this tile on, twice it is so unlikely that experts count by stages.
_FIRST_STAGE = {(4, 4): 32768, (3, 4): 4096}


def standing(board: Board, goal: int) -> int:
    """Adds up the tiles that are at least as large as the goal. Making the goal adds to that."""
    return sum(1 << each for each in board.exponents if 1 << each >= goal)


def has_made(goal: int, start: Board, board: Board) -> bool:
    return standing(board, goal) > standing(start, goal)


def _next_stage(board: Board) -> int:
    """Gives the largest tile that the chain below the highest one lacks, or else twice that one."""
    whole, tile = 2 * board.max_tile, board.max_tile // 2
    while tile >= STRETCH and standing(board, tile) == whole - tile:
        tile //= 2
    return tile if tile >= STRETCH and standing(board, tile) < whole else whole


def usual_goal(board: Board, level: Level = Level.BEST, rules: Rules | None = None) -> int:
    """Gives a goal that is in doubt at the level."""
    sides = min(board.width, board.height), max(board.width, board.height)
    if sides in _FIRST_STAGE and board.max_tile >= _FIRST_STAGE[sides]:
        return _next_stage(board)
    stop_at = rules and rules.stop_at
    return max(2 * board.max_tile, LOWEST_GOAL, min(level.tile, stop_at or level.tile))


def goal_ahead(chosen: int | None, start: Board, board: Board) -> int | None:
    """Gives the goal that the user chose for a game, until that game has made it."""
    return None if chosen is None or has_made(chosen, start, board) else chosen

"""The levels, and which of them suits a board, a game or a person."""

import enum
import statistics
from collections.abc import Sequence

from tilewright.core.errors import InputError, require_member
from tilewright.twenty48.board import Board, is_lost
from tilewright.twenty48.rules import WINNING_TILE, Rules, variants_of

GOALS = tuple(1 << rank for rank in range(9, 15))
"""The tiles of which a level below `best` knows its chance."""


class Level(enum.StrEnum):
    """Who plays on after a move: a model of a person, or for `best` the default player.

    A model is named for the tile that it makes in half its games.
    """

    MAKES_512 = "512"
    MAKES_1024 = "1024"
    MAKES_2048 = "2048"
    MAKES_4096 = "4096"
    MAKES_8192 = "8192"
    BEST = "best"

    @property
    def tile(self) -> int:
        """The tile that it is named for, or 0."""
        return 0 if self is Level.BEST else int(self)


MODELS = tuple(level for level in Level if level is not Level.BEST)


def level_named(name: object) -> Level:
    return require_member("level", str(name), Level)


def has_levels(rules: Rules, board: Board | None = None) -> bool:
    """A board's size takes the place of that in the rules."""
    return (board or rules).width == (board or rules).height == 4 and not variants_of(rules)


def why_unfit(level: Level, board: Board, rules: Rules, goal: int | None) -> str | None:
    """Says why a level has no chance to give for this board and the user's goal."""
    if level is Level.BEST:
        return None
    if not has_levels(rules, board):
        return "plays only classic 4x4, with random spawns"
    if board.max_tile >= GOALS[-1]:
        return f"plays only until {GOALS[-1]} is made"
    if rules.stop_at and rules.stop_at < max(goal or 0, GOALS[0]):
        return f"has no goal in a game that stops at {rules.stop_at}"
    if goal is not None and (goal not in GOALS or goal <= board.max_tile):
        return f"knows only goals from {GOALS[0]} to {GOALS[-1]} that are above the highest tile"
    return None


def require_fit(level: Level, board: Board, rules: Rules, goal: int | None) -> None:
    if reason := why_unfit(level, board, rules, goal):
        raise InputError(f"level {level} {reason}; use --level best")


def level_that_makes(tile: int) -> Level:
    return min(MODELS, key=lambda level: abs(level.tile.bit_length() - tile.bit_length()))


def _if_fit(level: Level, board: Board, rules: Rules, goal: int | None) -> Level:
    return Level.BEST if why_unfit(level, board, rules, goal) else level


def _next_tile(board: Board, rules: Rules) -> int:
    return max(2 * board.max_tile, rules.stop_at or WINNING_TILE)


def level_for_board(board: Board, rules: Rules, goal: int | None = None) -> Level:
    """Gives the level at which the goal is in doubt. On an early board that goal is 2048."""
    tile = goal or _next_tile(board, rules)
    return (
        Level.BEST
        if tile > MODELS[-1].tile
        else _if_fit(level_that_makes(tile), board, rules, goal)
    )


def level_for_game(start: Board, last: Board, rules: Rules, goal: int | None = None) -> Level:
    """Gives the level that ends as a lost game did. Any other game goes by the tile to come."""
    tile = goal or (last.max_tile if is_lost(last, rules) else _next_tile(last, rules))
    # No model has a goal in doubt once the highest model's tile is made.
    if level_for_board(start, rules, goal) is Level.BEST or last.max_tile >= MODELS[-1].tile:
        return Level.BEST
    return _if_fit(level_that_makes(max(tile, last.max_tile)), last, rules, None)


def level_for_results(highest_tiles: Sequence[int]) -> Level:
    """Gives the level of a person whose finished games ended with these tiles."""
    usual = statistics.median_low(highest_tiles)
    return Level.BEST if usual >= GOALS[-1] else level_that_makes(usual)

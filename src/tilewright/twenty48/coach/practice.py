"""A position that is played again and again, and the endgames that can be dealt."""

import random
from dataclasses import dataclass, replace
from typing import NamedTuple

from tilewright.core.errors import InputError, one_of, quoted
from tilewright.twenty48.board import Board, spawn_cells, with_tile
from tilewright.twenty48.coach.chances import Chances
from tilewright.twenty48.coach.goals import has_made
from tilewright.twenty48.coach.lessons import Exercise, Lesson
from tilewright.twenty48.game import Game, is_staged
from tilewright.twenty48.rules import FOUR_ONE_IN, Rules, Spawn

# The first two rows. Each is one 512 short of its goal, or one 128 where that is 2048.
ENDGAMES = {
    "2048": ((1024, 512, 256, 128), (0, 2, 4, 8)),
    "8192": ((4096, 2048, 1024, 512), (0, 2, 4, 8)),
    "block5": ((8192, 4096, 2048, 8), (1024, 512, 4, 2)),
    "snake5": ((8192, 4096, 2048, 1024), (2, 4, 8, 512)),
    "block": ((16384, 8192, 4096, 4), (2048, 1024, 512, 2)),
    "snake": ((16384, 8192, 4096, 2048), (4, 2, 512, 1024)),
    "block7": ((32768, 16384, 8192, 4096), (2048, 1024, 512, 2)),
}


def dealt(name: str, seed: int | None = None) -> Board:
    """Returns the named endgame's board, with a new tile."""
    if (rows := ENDGAMES.get(name.strip().lower())) is None:
        raise InputError(f"endgame must be {one_of(list(ENDGAMES))}, not {quoted(name)}")
    board, chance = Board.from_rows([*rows, *[[0] * 4] * 2]), random.Random(seed)
    cell = chance.choice(spawn_cells(board, Spawn.RANDOM))
    return with_tile(board, cell, 1 if chance.randrange(FOUR_ONE_IN) else 2)


def game_at(board: Board, rules: Rules, seed: int | None = None) -> Game:
    """Starts a game from a board, whose size takes the place of that in the rules."""
    start_tiles = min(rules.start_tiles, len(board.exponents))
    sized = replace(rules, width=board.width, height=board.height, start_tiles=start_tiles)
    if (game := Game(sized, seed, start=board)).over:
        raise InputError(
            "the game is over on that board" if board.max_tile else "that board has no tile"
        )
    # A seed that would have dealt this very board makes an ordinary game of it.
    return game if seed is not None or is_staged(game) else game_at(board, rules)


class Step(NamedTuple):
    """One exercise of a lesson."""

    lesson: Lesson
    number: int = 0

    @property
    def exercise(self) -> Exercise:
        return self.lesson.exercises[self.number]

    @property
    def next(self) -> "Step | None":
        return (
            Step(self.lesson, self.number + 1) if self.lesson.exercises[self.number + 1 :] else None
        )


@dataclass
class Practice:
    """The tries at one position. A lesson's `step` has a task in the place of the goal."""

    start: Board
    rules: Rules
    goal: int
    step: Step | None = None
    at_start: Chances | None = None
    """The chances of the goal at the start, or None until the coach has found them."""
    tries: int = 0
    successes: int = 0
    best_score: int = 0
    is_settled: bool = False
    """Whether the present try has been counted, or can no longer be."""
    has_succeeded: bool = False
    """Whether the latest try that was counted did."""

    def _result_of(self, game: Game) -> bool | None:
        """Tells whether a try has succeeded, or gives None while it goes on."""
        if self.step is None:
            return has_made(self.goal, self.start, game.board) or (False if game.over else None)
        exercise, boards = self.step.exercise, (self.start, game.board)
        if not exercise.is_kept(*boards):
            return False
        is_spent = game.over or game.move_count >= exercise.most_moves
        return exercise.is_done(*boards) or (False if is_spent else None)

    def follow(self, game: Game, *, is_left: bool = False) -> bool:
        """Returns whether that ended a try. One that is left after a move counts as failed."""
        self.best_score, result = max(self.best_score, game.score), self._result_of(game)
        if self.is_settled or (result is None and not (is_left and game.move_count)):
            return False
        self.is_settled, self.tries, self.has_succeeded = True, self.tries + 1, bool(result)
        self.successes += self.has_succeeded
        return True

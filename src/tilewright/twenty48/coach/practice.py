"""A position that is played again and again, and the endgames that can be dealt."""

import random
from dataclasses import dataclass, replace

from tilewright.core.errors import InputError, one_of, quoted
from tilewright.twenty48.board import Board, spawn_cells, with_tile
from tilewright.twenty48.coach.chances import Chance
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


@dataclass
class Practice:
    start: Board
    rules: Rules
    goal: int
    best_chance: Chance | None = None
    """The best move's chance at the start, or None until the coach has found it."""
    tries: int = 0
    successes: int = 0
    best_score: int = 0
    is_settled: bool = False
    """Whether the present try has been counted, or can no longer be."""

    def follow(self, game: Game, *, is_left: bool = False) -> bool:
        """Returns whether that ended a try. One that is left after a move counts as failed."""
        self.best_score = max(self.best_score, game.score)
        has_made_it = game.board.max_tile >= self.goal
        if self.is_settled or not (has_made_it or game.over or (is_left and game.move_count)):
            return False
        self.is_settled, self.tries = True, self.tries + 1
        self.successes += has_made_it
        return True

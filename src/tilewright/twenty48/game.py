"""A game: a board, its generator, and the history that undo and records need."""

import copy
from typing import NamedTuple

from tilewright.core.errors import IllegalMoveError, InputError
from tilewright.core.generator import Generator, seed_or_random
from tilewright.twenty48.board import Board, has_stopped, spawn_cells, with_tile
from tilewright.twenty48.rules import FOUR_ONE_IN, Move, Rules, Spawn, goal_of

# Undo replays from the last checkpoint, so a long game costs a few bytes a move.
_CHECKPOINT_INTERVAL = 128


class NewTile(NamedTuple):
    row: int
    column: int
    value: int


class History(NamedTuple):
    """A byte for each move, and one for each new tile: twice its cell, plus one for a 4."""

    moves: bytes
    spawns: bytes


def decode_spawn(code: int, width: int) -> NewTile:
    return NewTile(*divmod(code >> 1, width), 4 if code & 1 else 2)


class Game:
    """A game of 2048. The same rules, seed and moves always give the same one.

    Without a seed, one is drawn. `start` replaces the opening tiles with a position.
    """

    def __init__(
        self, rules: Rules | None = None, seed: int | None = None, *, start: Board | None = None
    ) -> None:
        self.rules = rules = Rules() if rules is None else rules
        if not isinstance(rules, Rules) or not isinstance(start, Board | None):
            raise TypeError("a game takes Rules, such as Rules.named('lab'), and a Board to start")
        self.seed = seed_or_random(seed)
        self.score = 0
        self.undo_used = False
        self.ai_used = False
        self._generator = Generator(self.seed)
        self._moves = bytearray()
        self._spawns = bytearray()
        self.board = Board(rules.width, rules.height, (0,) * (rules.width * rules.height))
        for _ in range(rules.start_tiles):
            self._spawn(self.board, Spawn.RANDOM)
        self._is_staged = start not in (None, self.board)
        if start is not None:
            if (start.width, start.height) != (rules.width, rules.height):
                raise InputError(
                    f"the board is {start.width}x{start.height}, "
                    f"but the rules are for {rules.width}x{rules.height}"
                )
            self.board = start
        self.start = self.board
        self._checkpoints = [(self.board, self.score, self._generator.state)]

    @property
    def move_count(self) -> int:
        return len(self._moves)

    @property
    def moves(self) -> list[Move]:
        return [Move(code) for code in self._moves]

    @property
    def spawns(self) -> list[NewTile]:
        """The tile that appeared after each move."""
        return [decode_spawn(code, self.rules.width) for code in self._spawns]

    @property
    def won(self) -> bool:
        """Whether the tile to stop at, or else 2048, has been made."""
        return self.board.max_tile >= goal_of(self.rules)

    @property
    def over(self) -> bool:
        cells = self.board.exponents
        if 0 in cells and any(cells):
            return has_stopped(self.board, self.rules)
        return not self.board.legal_moves(self.rules)

    def play(self, move: Move) -> NewTile:
        """Makes a move, and returns the tile that then appeared."""
        after, gained = self.board.slide(move, self.rules)
        unchanged = after.exponents == self.board.exponents
        may_idle = self.rules.idle_moves and 0 in after.exponents
        if has_stopped(self.board, self.rules) or (unchanged and not may_idle):
            reason = "the game is over" if self.over else "it changes nothing"
            raise IllegalMoveError(f"{Move(move).name.lower()} is illegal: {reason}")
        code = self._spawn(after, self.rules.spawn)
        self.score += gained
        self._moves.append(int(move))
        self._spawns.append(code)
        if len(self._moves) % _CHECKPOINT_INTERVAL == 0:
            self._checkpoints.append((self.board, self.score, self._generator.state))
        return decode_spawn(code, self.rules.width)

    def undo(self) -> None:
        """Takes back a move. The generator rewinds, so the same move brings the same tile."""
        if not self._moves:
            raise IllegalMoveError("there is no move to undo")
        checkpoint = (len(self._moves) - 1) // _CHECKPOINT_INTERVAL
        kept = checkpoint * _CHECKPOINT_INTERVAL
        replayed = self._moves[kept:-1]
        del self._moves[kept:], self._spawns[kept:], self._checkpoints[checkpoint + 1 :]
        self.board, self.score, self._generator.state = self._checkpoints[checkpoint]
        for code in replayed:
            self.play(Move(code))
        self.undo_used = True

    def __copy__(self) -> "Game":
        twin = object.__new__(Game)
        twin.__dict__ = self.__dict__ | {
            name: copy.copy(getattr(self, name))
            for name in ("_generator", "_moves", "_spawns", "_checkpoints")
        }
        return twin

    def _spawn(self, board: Board, spawn: Spawn) -> int:
        cells = spawn_cells(board, spawn)
        cell = cells[self._generator.pick(len(cells))]
        is_four = self._generator.pick(FOUR_ONE_IN) == 0
        self.board = with_tile(board, cell, 2 if is_four else 1)
        return 2 * cell + is_four


def is_staged(game: Game) -> bool:
    """Tells whether it began from a position, and not from its seed's opening tiles."""
    return game._is_staged


def was_helped(game: Game) -> bool:
    return game.undo_used or game.ai_used or is_staged(game)


def history_of(game: Game) -> History:
    return History(bytes(game._moves), bytes(game._spawns))


def continuation_of(game: Game) -> Game:
    """Makes a game that starts where `game` stands and draws the same tiles, with no history."""
    twin = Game(game.rules, game.seed, start=game.board)
    twin._generator.state = game._generator.state
    twin._checkpoints = [(twin.board, twin.score, twin._generator.state)]
    return twin

"""A game as it was played, here or elsewhere: each position, move and new tile."""

from collections.abc import Iterator
from typing import NamedTuple

from tilewright.core.errors import IllegalMoveError
from tilewright.twenty48.board import Board, with_tile
from tilewright.twenty48.game import Game, NewTile, decode_spawn, history_of, was_helped
from tilewright.twenty48.rules import Move, Rules

MOST_MOVES = 500_000
"""The limit for a game that is read from elsewhere, or reviewed."""
_CHECKPOINT_INTERVAL = 32


class Moment(NamedTuple):
    board: Board
    score: int


class Transcript:
    """A game's moves, counted from 0, and new tiles. Only a game of our own has a `seed`."""

    def __init__(self, rules: Rules, start: Board, seed: int | None = None) -> None:
        self.rules, self.seed, self.was_helped = rules, seed, False
        self.last = Moment(start, 0)
        self._checkpoints = [self.last]
        self._moves, self._spawns = bytearray(), bytearray()

    @classmethod
    def of(cls, game: Game) -> "Transcript":
        transcript = cls(game.rules, game.start, game.seed)
        transcript.was_helped = was_helped(game)
        for move, spawn in zip(*history_of(game), strict=True):
            transcript.add(Move(move), decode_spawn(spawn, game.rules.width))
        return transcript

    def __len__(self) -> int:
        return len(self._moves)

    def move(self, index: int) -> Move:
        return Move(self._moves[index])

    def new_tile(self, index: int) -> NewTile:
        return decode_spawn(self._spawns[index], self.rules.width)

    def _after(self, moment: Moment, move: Move, tile: NewTile) -> Moment:
        board, gained = moment.board.slide(move, self.rules)
        if board.exponents == moment.board.exponents and not self.rules.idle_moves:
            raise IllegalMoveError(f"{move.name.lower()} changes nothing")
        return Moment(with_new_tile(board, tile), moment.score + gained)

    def add(self, move: Move, tile: NewTile) -> None:
        self.last = self._after(self.last, move, tile)
        self._moves.append(move)
        self._spawns.append(2 * (tile.row * self.rules.width + tile.column) + (tile.value == 4))
        if len(self) % _CHECKPOINT_INTERVAL == 0:
            self._checkpoints.append(self.last)

    def moments(self, first: int = 0) -> Iterator[Moment]:
        """Yields each moment from just before move `first` to the end."""
        moment = self._checkpoints[first // _CHECKPOINT_INTERVAL]
        for index in range(first - first % _CHECKPOINT_INTERVAL, len(self)):
            if index >= first:
                yield moment
            moment = self._after(moment, self.move(index), self.new_tile(index))
        yield moment

    def before(self, index: int) -> Moment:
        return next(self.moments(index))

    def game_from(self, index: int) -> Game:
        """Makes a game to play on. One of ours keeps its moves, its score and its tiles."""
        if self.seed is None:
            return Game(self.rules, start=self.before(index).board)
        game = Game(self.rules, self.seed, start=self.before(0).board)
        for move in self._moves[:index]:
            game.play(Move(move))
        game.undo_used = True
        return game


def with_new_tile(board: Board, tile: NewTile) -> Board:
    cell = tile.row * board.width + tile.column
    is_inside = tile.row < board.height and tile.column < board.width
    if not is_inside or board.exponents[cell]:
        place = f"row {tile.row + 1}, column {tile.column + 1}"
        raise IllegalMoveError(
            f"the new tile's cell, {place}, is {'taken' if is_inside else 'off the board'}"
        )
    return with_tile(board, cell, tile.value.bit_length() - 1)

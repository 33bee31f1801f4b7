"""A game of Blocks, a piece at a time."""

import copy

from tilewright.blocks.game import Game, continuation_of, log_of, retrace
from tilewright.blocks.record import events_in

_CHECKPOINT_INTERVAL = 16


class Timeline:
    """A point on it is the moment that a piece appears, or last the end of the record."""

    def __init__(self, game: Game) -> None:
        self.rules, self.seed = game.rules, game.seed
        self._events = list(events_in(log_of(game)))
        self._starts = [0]
        again = Game(game.rules, game.seed)
        self._checkpoints = [continuation_of(again)]
        for done, event in enumerate(self._events, 1):
            retrace(again, [event])
            if again.pieces == len(self._starts):
                self._starts.append(done)
                if again.pieces % _CHECKPOINT_INTERVAL == 0:
                    # Dropping its log keeps each copy small.
                    again = continuation_of(again)
                    self._checkpoints.append(copy.copy(again))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def at(self, pieces: int) -> Game:
        """For looking at: it has no log."""
        game = copy.copy(self._checkpoints[pieces // _CHECKPOINT_INTERVAL])
        retrace(game, self._events[self._starts[game.pieces] : self._starts[pieces]])
        return game

    def game_from(self, pieces: int) -> Game:
        """To play on. Going back in time counts as help."""
        game = Game(self.rules, self.seed)
        retrace(game, self._events[: self._starts[pieces]])
        game.ai_used = True
        return game

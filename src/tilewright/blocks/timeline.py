"""A game of Blocks, a piece at a time."""

import bisect
import copy
from collections.abc import Iterable

from tilewright.blocks.game import Event, Game, Stall, continuation_of, retrace
from tilewright.blocks.imported import ImportedGame
from tilewright.blocks.record import events_of
from tilewright.blocks.versus import VersusGame

_CHECKPOINT_INTERVAL = 16


def _beginning_of(game: Game) -> Game:
    beginning = Game(game.rules, game.seed, start=game.start)
    beginning.is_practice = game.is_practice
    return beginning


def _retrace_to(game: Game, events: Iterable[Event], pieces: int) -> None:
    for event in events:
        if game.pieces == pieces:
            return
        retrace(game, [event])


def rewound(game: Game, pieces: int, *, is_practice: bool) -> Game:
    """Gives the game as it stood when so many pieces had locked. Practice has no opponent."""
    if isinstance(game, ImportedGame):
        return game.practice_from(pieces)
    has_rival = isinstance(game, VersusGame) and not is_practice
    earlier = VersusGame(game.rules, game.seed) if has_rival else _beginning_of(game)
    _retrace_to(earlier, events_of(game), pieces)
    earlier.ai_used, earlier.is_practice = True, is_practice
    if isinstance(earlier, VersusGame) and isinstance(game, VersusGame):
        for event in events_of(game.rival):
            is_unsent = isinstance(event, int) and earlier.rival.received == earlier.sent
            stalled = event.ticks if isinstance(event, Stall) else 0
            if is_unsent or earlier.rival.ticks + stalled >= earlier.ticks:
                break
            retrace(earlier.rival, [event])
    return earlier


class Timeline:
    """A game's moments: each one in which a piece appears, and last the end of the record.

    It has the garbage that arrives in that moment, as all of a match's does.
    """

    def __init__(self, game: Game) -> None:
        self.game, self.rules, self.seed = copy.copy(game), game.rules, game.seed
        self.rival = Timeline(game.rival) if isinstance(game, VersusGame) else None
        self._checkpoints: list[Game]
        self._events: list[Event]
        if isinstance(game, ImportedGame):
            self._checkpoints, self._interval, self._events = [*game.moments], 1, []
            self._starts, self._ticks = [0] * (game.pieces + 1), [m.ticks for m in game.moments]
        else:
            self._index(game)

    def _index(self, game: Game) -> None:
        self._events, self._interval = list(events_of(game)), _CHECKPOINT_INTERVAL
        self._starts, self._ticks = [0], [0]
        again = _beginning_of(game)
        self._checkpoints = [continuation_of(again)]
        for done, event in enumerate(self._events, 1):
            retrace(again, [event])
            is_garbage_next = done < len(self._events) and isinstance(self._events[done], int)
            if again.pieces == len(self._starts) and not is_garbage_next:
                self._starts.append(done)
                self._ticks.append(again.ticks)
                if again.pieces % _CHECKPOINT_INTERVAL == 0:
                    # Dropping its log keeps each copy small.
                    again = continuation_of(again)
                    self._checkpoints.append(copy.copy(again))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def at(self, pieces: int) -> Game:
        """Gives the game after so many pieces, to look at. It has no log."""
        if pieces == len(self):
            return continuation_of(self.game)
        game = copy.copy(self._checkpoints[pieces // self._interval])
        retrace(game, self._events[self._starts[game.pieces] : self._starts[pieces]])
        return game

    def at_tick(self, tick: int) -> Game:
        """Gives the game as it was when the piece that is in play at this tick appeared."""
        return self.at(bisect.bisect_right(self._ticks, tick) - 1)

    def game_from(self, pieces: int) -> Game:
        """Gives the game after so many pieces, to play on. Going back in time counts as help."""
        return rewound(self.game, pieces, is_practice=self.game.is_practice)

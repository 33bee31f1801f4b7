"""The request for an AI to play 2048."""

import functools
import time
from collections.abc import Iterator
from dataclasses import dataclass

from tilewright.app.play.launch import PlayerOptions
from tilewright.app.worker import Request, Task
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player
from tilewright.twenty48 import Game, Move, make_player
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.players import parse_player, prepare
from tilewright.twenty48.record import MAX_MOVES

_player_for = functools.lru_cache(maxsize=2)(make_player)


@dataclass(frozen=True)
class Decision:
    """A move of an AI, with the analysis behind it and the time that this took."""

    move: Move
    analysis: Analysis[Move]
    seconds: float


@dataclass(frozen=True)
class PlayOn(Request[Decision]):
    """Asks a player for the rest of a game, a move at a time."""

    game: Game
    player: str
    ai: PlayerOptions

    @property
    def may_hang(self) -> bool:
        return not parse_player(self.player).is_built_in

    def replies(self, task: Task) -> Iterator[Decision]:
        game, ai = self.game, self.ai
        player = _player_for(self.player, seed=game.seed, jobs=ai.jobs, weights=ai.weights)
        prepare(player, game.board, game.rules)
        return self._decisions(player, task.cancellable(ai.limit))

    def _decisions(self, player: Player, limit: Limit) -> Iterator[Decision]:
        start = time.perf_counter()
        for analysis in autoplay(self.game, player, limit, MAX_MOVES):
            assert analysis.best is not None
            yield Decision(analysis.best, analysis, time.perf_counter() - start)
            start = time.perf_counter()

"""The request for an AI to play Blocks."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

from tilewright.app.play.launch import AiOptions
from tilewright.app.worker import Request, Task
from tilewright.blocks.autoplay import plan_for
from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game
from tilewright.blocks.players import make_player, parse_player, prepare
from tilewright.blocks.reach import Plan
from tilewright.core.limit import Limit
from tilewright.core.player import Player

_player_for = functools.lru_cache(maxsize=2)(make_player)


@dataclass(frozen=True)
class Decision:
    """The placement that an AI thinks best, and the inputs and ticks that it plays."""

    best: Placement | None
    plan: Plan


@dataclass(frozen=True)
class PlayOn(Request[Decision]):
    """Asks a player for the rest of a game, a piece at a time, with an `Opponent`'s handicaps."""

    game: Game
    ai: AiOptions
    player: str
    pace: float | None
    slips: int = 0

    @property
    def may_hang(self) -> bool:
        return not parse_player(self.player).is_built_in

    def replies(self, task: Task) -> Iterator[Decision]:
        limit = task.cancellable(self.ai.limit)
        player = _player_for(self.player, seed=self.game.seed, jobs=self.ai.jobs)
        prepare(player, self.game.rules, limit)
        return self._decisions(player, limit)

    def _decisions(self, player: Player, limit: Limit) -> Iterator[Decision]:
        while not self.game.over:
            analysis, plan = plan_for(self.game, player, limit, self.pace, self.slips)
            yield Decision(analysis.best, plan)
            self.game.follow(plan)

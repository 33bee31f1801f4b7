"""The AIs of Blocks: the request for one to play, and the opponent in a versus game."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass

from tilewright.app.play.launch import PlayerOptions
from tilewright.app.worker import Job, Request, Task, Worker
from tilewright.blocks import Game, Placement, Rules, make_player
from tilewright.blocks.autoplay import plan_for
from tilewright.blocks.game import continuation_of
from tilewright.blocks.players import TBP, parse_player, prepare
from tilewright.blocks.reach import Plan
from tilewright.blocks.versus import VersusGame, opponent_in
from tilewright.core.errors import InputError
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
    ai: PlayerOptions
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


class Rival:
    """Keeps the opponent in plans, one piece at a time, since garbage may come before the next."""

    def __init__(self, command_lines_rules: Rules | None) -> None:
        self._allowed = command_lines_rules and command_lines_rules.opponent
        self.worker = Worker()
        self._thinking: tuple[VersusGame, Job[Decision]] | None = None

    def may_start(self, rules: Rules) -> bool:
        """Whether the opponent is safe. A file may name any program, so only a user starts one."""
        if rules.opponent in ("", self._allowed):
            return True
        with contextlib.suppress(InputError):
            spec = parse_player(opponent_in(rules).player)
            return spec.is_built_in and spec.name != TBP
        return False

    def update(self, game: VersusGame) -> None:
        """Raises PlayerError if the opponent has failed. The next call then starts it anew."""
        thinking, self._thinking = self._thinking, None
        self.worker.receive()
        if not game.wants_plan:
            return
        if thinking is None or thinking[0] is not game:
            request = PlayOn(continuation_of(game.rival), PlayerOptions(), *opponent_in(game.rules))
            thinking = game, self.worker.start(request, ahead=1)
        if replies := thinking[1].replies:
            game.take_plan(replies.popleft().plan)
        else:
            self._thinking = thinking
            # Garbage reaches it while it thinks.
            game.catch_up()

    def status(self, game: VersusGame) -> str | None:
        """Says why the opponent stands still, if it is late. It may have to compile first."""
        return (self.worker.wait_reason or "Thinking...") if game.is_rival_late else None

"""The AIs of Blocks: the requests for one to play or to hint, and the opponent in a versus game."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass

from tilewright.app.play.launch import Launch, PlayerOptions
from tilewright.app.play.session import PlayerChoice
from tilewright.app.worker import Job, Request, Task, Worker
from tilewright.blocks import Game, Placement, Rules, make_player
from tilewright.blocks.autoplay import plan_for
from tilewright.blocks.coach.advice import make_coach, perfect_clear_for
from tilewright.blocks.game import continuation_of
from tilewright.blocks.players import TBP, aim_of, consult, parse_player, prepare
from tilewright.blocks.reach import Plan, choices_in
from tilewright.blocks.rules import is_guideline
from tilewright.blocks.search import MAX_DEPTH
from tilewright.blocks.versus import STRENGTHS, VersusGame, opponent_in
from tilewright.core.errors import InputError, require_int
from tilewright.core.limit import Limit
from tilewright.core.player import Player

RESEARCH_PLAYERS = {
    "2": PlayerChoice("dellacherie", "Dellacherie", "only survives"),
    "3": PlayerChoice("bcts", "BCTS", "only survives"),
    "4": PlayerChoice("tuned", "Tuned", "only survives"),
}

_player_for = functools.lru_cache(maxsize=2)(make_player)
_coach_for = functools.lru_cache(maxsize=1)(make_coach)


def check_launch(launch: Launch[Rules, Game]) -> None:
    """Refuses a wrong player, opponent or depth, before any saved game is touched."""
    rules, name = Game(launch.rules).rules, parse_player(launch.player or "auto").name
    for player in filter(None, [launch.player, rules.opponent]):
        if player not in STRENGTHS:
            make_player(player)
    is_research = any(name == each.spec for each in RESEARCH_PLAYERS.values())
    if is_research or (name == "auto" and not is_guideline(rules)):
        require_int("depth", launch.limit.depth or 1, 1, MAX_DEPTH)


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


@dataclass(frozen=True)
class AskCoach(Request[Decision]):
    """Asks for a hint on the piece in play."""

    game: Game
    ai: PlayerOptions

    def replies(self, task: Task) -> Iterator[Decision]:
        limit = task.cancellable(self.ai.limit)
        coach = _coach_for("auto", self.game.rules, jobs=self.ai.jobs)
        prepare(coach, self.game.rules, limit)
        return self._hints(coach, limit)

    def _hints(self, coach: Player, limit: Limit) -> Iterator[Decision]:
        game, position = self.game, choices_in(self.game)[0]
        perfect = perfect_clear_for(game.state, aim_of(coach, game.rules), position.placements)
        yield Decision(
            perfect[0] if perfect else consult(coach, position, game.rules, limit).best, ()
        )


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

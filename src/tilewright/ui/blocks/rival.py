"""Keeps the opponent of a versus game in plans, from a process of its own."""

import contextlib

from tilewright.blocks.game import continuation_of
from tilewright.blocks.players import TBP, parse_player
from tilewright.blocks.rules import Rules
from tilewright.blocks.versus import VersusGame, opponent_in
from tilewright.core.errors import InputError
from tilewright.ui.ai_link import AiLink
from tilewright.ui.blocks.thinking import think_for_rival
from tilewright.ui.launch import Launch

_LONGEST_LAG_SECONDS = 0.5


class RivalLink:
    def __init__(self, asked: Rules | None) -> None:
        """`asked` are the rules that the command line gave."""
        self._asked = asked and asked.opponent
        self.ai = AiLink(think_for_rival, parse_player, Launch())
        self._thinks_for: VersusGame | None = None

    def may_start(self, rules: Rules) -> bool:
        """A file may name any program as its opponent, so only the command line can start one."""
        if rules.opponent in ("", self._asked):
            return True
        with contextlib.suppress(InputError):
            spec = parse_player(opponent_in(rules).player)
            return spec.is_built_in and spec.name != TBP
        return False

    def update(self, game: VersusGame) -> None:
        """Raises PlayerError if the opponent has failed. The next call then starts it anew."""
        if game.wants_plan and self._thinks_for is not game:
            self.ai.request(opponent_in(game.rules).player, continuation_of(game.rival))
            self.ai.allow(1)
        self._thinks_for = None
        self.ai.receive()
        if game.wants_plan and self.ai.answers:
            game.plan.extend(self.ai.answers.popleft().plan)
        elif game.wants_plan:
            self._thinks_for = game

    @staticmethod
    def holds_up(game: VersusGame) -> bool:
        """Whether the clock must wait. Its first plan can take seconds, if it has to compile."""
        lag = (game.ticks - game.rival.ticks) / game.rules.ticks_a_second
        return game.wants_plan and (not game.ticks or lag > _LONGEST_LAG_SECONDS)

"""Keeps the opponent of a versus game in plans, from a process of its own."""

import contextlib

from tilewright.app.play.launch import Launch
from tilewright.blocks.game import continuation_of
from tilewright.blocks.players import TBP, parse_player
from tilewright.blocks.rules import Rules
from tilewright.blocks.versus import VersusGame, opponent_in
from tilewright.core.errors import InputError
from tilewright.ui.ai_link import AiLink
from tilewright.ui.blocks.thinking import think_for_rival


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
            game.take_plan(self.ai.answers.popleft().plan)
        elif game.wants_plan:
            self._thinks_for = game
            # Garbage reaches it while it thinks.
            game.catch_up()

    def status(self, game: VersusGame) -> str | None:
        """Why the opponent stands still, if it is late. It may have to compile first."""
        return (self.ai.wait_reason or "Thinking...") if game.is_rival_late else None

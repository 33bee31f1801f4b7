"""The opponent in a versus game, which has a worker of its own."""

import contextlib

from tilewright.app.play.blocks.ai_player import Decision, PlayOn
from tilewright.app.play.launch import AiOptions
from tilewright.app.worker import Job, Worker
from tilewright.blocks.game import continuation_of
from tilewright.blocks.players import TBP, parse_player
from tilewright.blocks.rules import Rules
from tilewright.blocks.versus import VersusGame, opponent_in
from tilewright.core.errors import InputError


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
            request = PlayOn(continuation_of(game.rival), AiOptions(), *opponent_in(game.rules))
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

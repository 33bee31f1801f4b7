"""The window's end of the line to the AI's process. Nothing here ever waits for it."""

import collections
import contextlib
from collections.abc import Callable
from typing import Any

from tilewright.app.play.launch import Launch
from tilewright.core.errors import PlayerError
from tilewright.core.player_spec import PlayerSpec
from tilewright.core.processes import Child
from tilewright.core.warning import Warned, warn
from tilewright.ui.thinker import Answer, Failure, Request, Think, Waiting, serve

FLAT_OUT = float("inf")
"""As a pace: as fast as the AI can go."""


class AiLink:
    def __init__(
        self, think: Think, parse_player: Callable[[str], PlayerSpec], launch: Launch[Any]
    ) -> None:
        self._think, self._parse_player = think, parse_player
        self._launch, self.pace = launch, launch.pace
        self._child: Child | None = None
        self._number = 0
        self._owed = 0
        self._may_hang = False
        self.answers: collections.deque[Answer] = collections.deque()
        """For the latest request only, oldest first."""
        self.wait_reason: str | None = None
        """What keeps the AI from thinking, such as a compilation."""

    def request(self, player: str, game: object, *, is_hint: bool = False) -> None:
        """Drops what was asked before. The AI thinks only as far as `allow` lets it."""
        self.cancel()
        if self._child is None:
            self._child = Child(serve)
        self._may_hang = not self._parse_player(player).is_built_in
        weights, limit, jobs = self._launch.weights, self._launch.limit, self._launch.jobs
        how = limit, jobs, is_hint, self._think, self.pace
        self._send(Request(self._number, player, weights, game, *how))

    def allow(self, ahead: int) -> None:
        """Lets the AI have this many answers that the window has not used yet."""
        if (more := ahead - len(self.answers) - self._owed) > 0:
            self._owed += more
            self._send(more)

    def cancel(self) -> None:
        # A user's own player need not heed a cancellation, so it is not waited for.
        if self._may_hang and self._owed:
            self.close()
        self._send(None)
        self._number += 1
        self._owed = 0
        self.answers.clear()

    def _send(self, message: Request | int | None) -> None:
        # If the process has died, `receive` says so.
        with contextlib.suppress(OSError):
            if self._child is not None:
                self._child.connection.send(message)

    def receive(self) -> None:
        try:
            while self._child is not None and self._child.connection.poll():
                message = self._child.connection.recv()
                if isinstance(message, Waiting):
                    self.wait_reason = message.reason
                elif isinstance(message, Warned):
                    warn(message.text)
                elif message.number == self._number:
                    self._owed -= 1
                    self.wait_reason = None
                    if isinstance(message, Failure):
                        raise PlayerError(message.message)
                    self.answers.append(message)
        except (EOFError, OSError):
            self.close()
            raise PlayerError("the AI's process ended unexpectedly") from None

    def close(self) -> None:
        if self._child is not None:
            self._child.kill()
        self._child, self.wait_reason = None, None

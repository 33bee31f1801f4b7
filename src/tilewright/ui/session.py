"""What both games' windows do alike: save the game, and hand it to an AI and back."""

import abc
from collections.abc import Callable
from typing import Any, Generic

from tilewright.app.play.launch import Launch
from tilewright.core.errors import PlayerError
from tilewright.core.storage import GameFiles, GameT
from tilewright.ui.ai_link import AiLink
from tilewright.ui.ledger import Ledger
from tilewright.ui.notices import Notices
from tilewright.ui.thinker import Answer


class GameSession(abc.ABC, Generic[GameT]):
    """`player` is the AI that has the game, or None while a person plays."""

    game: GameT

    def __init__(self, files: GameFiles[GameT], ai: AiLink, warn: Callable[[str], None]) -> None:
        self._files, self.ai = files, ai
        self.notices = Notices(warn)
        self.ledger = Ledger(files, self.notices.warn)
        self.player: str | None = None
        self.paused = False

    @abc.abstractmethod
    def _position_for_ai(self) -> GameT:
        """The game without its history, which is quick to send."""

    @abc.abstractmethod
    def _on_ai_failure(self) -> None: ...

    @abc.abstractmethod
    def _advance(self, now: float) -> None:
        """A frame's worth of play."""

    def _open(
        self, launch: Launch[Any], new_game: Callable[[Any, int | None], GameT], usual_rules: object
    ) -> bool:
        """Returns whether the saved game was resumed."""
        saved = self.ledger.saved_game
        self.game = launch.game_to_play(saved, new_game, usual_rules, self._files.has_begun)
        if self.game is not saved:
            if saved is not None:
                self._leave(saved)
            self.ledger.changed(self.game, by_hand=True)
        elif self._files.has_begun(self.game):
            self.notices.say("Your game is back where you left it.")
        self._restart_ai()
        return self.game is saved

    def _leave(self, game: GameT) -> None:
        """One that is over was archived as it ended."""
        if self._files.has_begun(game) and not game.over:
            self.ledger.archive(game)

    def _replace_game(self, game: GameT) -> None:
        self._leave(self.game)
        self.game, self.paused = game, False
        self.ledger.changed(game, by_hand=True)
        self._restart_ai()

    def _note_progress(self) -> None:
        if self.game.over:
            self.ledger.archive(self.game)
        self.ledger.changed(self.game, by_hand=self.player is None or self.game.over)

    def _restart_ai(self) -> None:
        """From the present position. With a person playing, it only gets ready."""
        self.ai.request(self.player or "auto", self._position_for_ai())

    def choose_player(self, player: str | None) -> None:
        self.player, self.paused = player, False
        self._restart_ai()

    def _use_answer(self) -> Answer:
        """The AI's next one. As a move or as a hint, it counts as help."""
        self.ledger.mark_helped(self.game)
        return self.ai.answers.popleft()

    def update(self, now: float) -> None:
        try:
            self.ai.receive()
        except PlayerError as error:
            self.player = None
            self._on_ai_failure()
            self.notices.warn(f"The AI stopped: {error}.")
        self._advance(now)
        self.ledger.update(now)
        self.notices.update(now)

    def close(self) -> None:
        self.ai.close()
        self.ledger.close()

"""Keeps the window's game and best scores on disk, and plays on without them if it must."""

import copy
import functools
from collections.abc import Callable

from tilewright.core.errors import InputError
from tilewright.core.files import home
from tilewright.twenty48.board import Board
from tilewright.twenty48.game import Game
from tilewright.twenty48.storage import Storage, category_of
from tilewright.ui.saver import Saver

# A person's every move is saved at once. An AI's can be made again, and come too fast for that.
_SECONDS_BETWEEN_AI_SAVES = 0.5


class Ledger:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._saver = Saver(warn)
        self._storage: Storage | None = None
        self._best: dict[str, int] = {}
        self._unsaved: Game | None = None
        self._next_save = 0.0
        self._last_kept: tuple[int, Board] | None = None
        self.saved_game: Game | None = None
        try:
            storage = Storage(home() / "2048", warn)
            self.saved_game, self._best = storage.saved_game(), storage.best_scores()
            self._storage = storage
        except InputError as error:
            warn(f"Games will not be saved: {error}.")

    def best_score(self, game: Game) -> int:
        return max(game.score, self._best.get(category_of(game), 0))

    def changed(self, game: Game, *, by_hand: bool) -> None:
        self._unsaved = game
        if by_hand:
            self._next_save = 0.0

    def settle_score(self, game: Game) -> None:
        """Call before the score falls, or the game moves to another category."""
        if game.score > self._best.get(category_of(game), 0):
            self._best[category_of(game)] = game.score
            self._submit(Storage.note_score, game)

    def keep(self, game: Game) -> None:
        self.settle_score(game)
        if (game.seed, game.board) != self._last_kept:
            self._last_kept = game.seed, game.board
            self._submit(Storage.keep, game)

    def update(self, now: float) -> None:
        if self._unsaved is not None and now >= self._next_save and self._saver.is_idle:
            self._next_save = now + _SECONDS_BETWEEN_AI_SAVES
            self._save()

    def _save(self) -> None:
        if self._unsaved is not None:
            self._submit(Storage.save, self._unsaved)
            self.settle_score(self._unsaved)
            self._unsaved = None

    def _submit(self, write: Callable[[Storage, Game], None], game: Game) -> None:
        if self._storage is not None:
            self._saver.submit(functools.partial(write, self._storage, copy.copy(game)))

    def close(self) -> None:
        self._save()
        self._saver.close()
        if self._storage is not None:
            self._storage.close()

"""Keeps a session's game and bests on disk, and plays on without them if it must."""

import copy
import functools
from collections.abc import Callable
from typing import Generic

from tilewright.app.background import BackgroundWriter
from tilewright.core.errors import InputError
from tilewright.core.storage import GameFiles, GameT, Storage

# A person's every move is saved at once. An AI's can be made again, and come too fast for that.
_SECONDS_BETWEEN_AI_SAVES = 0.5


class Autosave(Generic[GameT]):
    def __init__(self, files: GameFiles[GameT], warn: Callable[[str], None]) -> None:
        self._files = files
        self.writer = BackgroundWriter(warn, "The game")
        self._storage: Storage[GameT] | None = None
        self._best: dict[str, int] = {}
        self._unsaved: GameT | None = None
        self._next_save = 0.0
        self._last_archived: tuple[object, ...] | None = None
        self.saved_game: GameT | None = None
        try:
            storage = Storage(files, warn)
            self.saved_game, self._best = storage.saved_game(), storage.bests()
            self._storage = storage
        except InputError as error:
            warn(f"Games will not be saved: {error}.")
            return
        # Archiving it may have failed when it ended, and the next game is about to replace it.
        if self.saved_game and self.saved_game.over and not storage.is_save_archived():
            self.archive(self.saved_game)

    def best_score(self, game: GameT) -> int:
        """Returns the highest score or lowest time of its category, with its own, or else 0."""
        result, best = self._files.result_of(game), self._best.get(self._files.category_of(game), 0)
        return result.value if result.beats(best) else best

    def changed(self, game: GameT, *, can_wait: bool = False) -> None:
        self._unsaved = game
        if not can_wait:
            self._next_save = 0.0

    def settle_result(self, game: GameT) -> None:
        """Keeps its result if that is a best. Call before its score or its category changes."""
        result, category = self._files.result_of(game), self._files.category_of(game)
        if result.beats(self._best.get(category, 0)):
            self._best[category] = result.value
            self._submit(Storage.note_result, game)

    def mark_helped(self, game: GameT) -> None:
        if not game.ai_used:
            self.settle_result(game)
            game.ai_used = True
            self.changed(game)

    def archive(self, game: GameT) -> None:
        self.settle_result(game)
        point = game.rules, game.seed, self._files.point_reached(game)
        if point != self._last_archived:
            self._last_archived = point
            self._submit(Storage.archive, game)

    def update(self, now: float) -> None:
        if self._unsaved is not None and now >= self._next_save and self.writer.is_idle:
            self._next_save = now + _SECONDS_BETWEEN_AI_SAVES
            self.save()

    def save(self) -> None:
        if self._unsaved is not None:
            self._submit(Storage.save, self._unsaved)
            self.settle_result(self._unsaved)
            self._unsaved = None

    def _submit(self, write: Callable[[Storage[GameT], GameT], None], game: GameT) -> None:
        if self._storage is not None:
            self.writer.submit(functools.partial(write, self._storage, copy.copy(game)))

    def close(self) -> None:
        self.save()
        self.writer.close()
        if self._storage is not None:
            self._storage.close()

"""The window's files: the game in progress, past games, and best scores."""

import contextlib
import dataclasses
import itertools
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from tilewright.core.errors import FileAccessError, InputError
from tilewright.core.files import (
    naming,
    read_document,
    remove_drafts,
    set_aside,
    unused_path,
    write_atomically,
)
from tilewright.twenty48.game import Game, was_helped
from tilewright.twenty48.record import read_record, write_record

T = TypeVar("T")

_SCORES_FORMAT = "tilewright-2048-scores"
_SCORES_VERSION = 1
_SCORES_MAX_BYTES = 4 << 20
_LOCK_SECONDS = 2
_SAVE_NAME = re.compile(r"current(-[0-9]+)?\.json")


def category_of(game: Game) -> str:
    """Scores compete only under the same rules, and those that undo or an AI helped stand apart."""
    fields = " ".join(f"{name}={value}" for name, value in dataclasses.asdict(game.rules).items())
    return f"{fields} {'helped' if was_helped(game) else 'unaided'}".lower()


def _read_scores(path: Path) -> dict[str, int]:
    best = read_document(path, _SCORES_FORMAT, _SCORES_VERSION, _SCORES_MAX_BYTES).get("best")
    if not isinstance(best, dict) or any(type(score) is not int for score in best.values()):
        raise InputError(f"{path}: best must give a whole number for each kind of game")
    return best


def _saves_latest_first(folder: Path) -> Iterator[Path]:
    """The saves that exist, and then without end the names for more."""
    saves = [path for path in folder.glob("current*.json") if _SAVE_NAME.fullmatch(path.name)]
    yield from sorted(saves, key=lambda path: path.lstat().st_mtime_ns, reverse=True)
    yield folder / "current.json"
    yield from (folder / f"current-{slot}.json" for slot in itertools.count(2))


class Storage:
    """One window's hold on a folder. `warn` is told of each damaged file that is set aside.

    Each open window has a save of its own, so that two never overwrite each other's game.
    """

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self._folder, self._warn = folder, warn
        self._scores_path = folder / "scores.json"
        with naming(folder, "write in"):
            (folder / "games").mkdir(parents=True, exist_ok=True)
            for path in _saves_latest_first(folder):
                self._save_path = path
                self._hold = FileLock(self._save_path.with_suffix(".lock"), thread_local=False)
                with contextlib.suppress(Timeout):
                    self._hold.acquire(blocking=False)
                    break
            remove_drafts(self._save_path)

    def close(self) -> None:
        self._hold.release()

    def _read(self, path: Path, reader: Callable[[Path], T]) -> T | None:
        if not path.exists():
            return None
        try:
            return reader(path)
        except FileAccessError:
            raise
        except InputError as error:
            cause = str(error).replace(str(path), path.name)
            self._warn(f"A damaged file was set aside as {set_aside(path)} ({cause}).")
            return None

    def saved_game(self) -> Game | None:
        return self._read(self._save_path, read_record)

    def best_scores(self) -> dict[str, int]:
        return self._read(self._scores_path, _read_scores) or {}

    def save(self, game: Game) -> None:
        write_record(game, self._save_path)

    def keep(self, game: Game) -> None:
        """Adds a finished or abandoned game to the past games."""
        with self._exclusive():
            write_record(game, unused_path(self._folder / "games", "game", ".json"))

    @contextlib.contextmanager
    def _exclusive(self) -> Iterator[None]:
        with naming(self._folder, "lock"), FileLock(self._folder / "shared.lock", _LOCK_SECONDS):
            yield

    def note_score(self, game: Game) -> None:
        with self._exclusive():
            best = self.best_scores()
            if game.score > best.get(category_of(game), 0):
                best[category_of(game)] = game.score
                document = {"format": _SCORES_FORMAT, "version": _SCORES_VERSION, "best": best}
                write_atomically(self._scores_path, json.dumps(document, indent=1).encode())

"""The window's files: the game in progress, past games, and best scores."""

import contextlib
import dataclasses
import itertools
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from filelock import FileLock, Timeout

from tilewright.core.errors import FileAccessError, InputError
from tilewright.core.files import (
    explaining_os_errors,
    home,
    read_document,
    remove_drafts,
    set_aside,
    unused_path,
    write_atomically,
)

T = TypeVar("T")

_SCORES_VERSION = 1
_SCORES_MAX_BYTES = 4 << 20
_LOCK_SECONDS = 2
_SAVE_NAME = re.compile(r"current(-[0-9]+)?\.json")


class Scored(Protocol):
    @property
    def rules(self) -> Any: ...

    @property
    def over(self) -> bool: ...

    seed: int
    score: int
    ai_used: bool


GameT = TypeVar("GameT", bound=Scored)


@dataclasses.dataclass(frozen=True)
class GameFiles(Generic[GameT]):
    """What storing needs to know of one of the games."""

    name: str
    read_record: Callable[[Path], GameT]
    write_record: Callable[[GameT, Path], None]
    was_helped: Callable[[GameT], bool]
    has_begun: Callable[[GameT], bool]
    point_reached: Callable[[GameT], object]
    """With its seed, this tells whether a game has been kept already."""

    @property
    def folder(self) -> Path:
        return home() / self.name

    @property
    def scores_format(self) -> str:
        return f"tilewright-{self.name}-scores"

    def last_played(self) -> tuple[int, Path] | None:
        """When the latest game that got under way was saved, and where."""
        with explaining_os_errors(self.folder, "read"):
            saves = filter(lambda path: _SAVE_NAME.fullmatch(path.name), self.folder.glob("*.json"))
            paths = [*saves, *self.folder.glob("games/*.json")]
            dated = sorted(((path.lstat().st_mtime_ns, path) for path in paths), reverse=True)
        return next((each for each in dated if self.has_begun(self.read_record(each[1]))), None)

    def category_of(self, game: GameT) -> str:
        """Scores compete only under the same rules, and those that had help stand apart."""
        rules = dataclasses.asdict(game.rules)
        fields = " ".join(f"{name}={value}" for name, value in rules.items())
        return f"{fields} {'helped' if self.was_helped(game) else 'unaided'}".lower()


def _read_scores(path: Path, kind: str) -> dict[str, int]:
    best = read_document(path, kind, _SCORES_VERSION, _SCORES_MAX_BYTES).get("best")
    if not isinstance(best, dict) or any(type(score) is not int for score in best.values()):
        raise InputError(f"{path}: best must give a whole number for each kind of game")
    return best


def _saves_latest_first(folder: Path) -> Iterator[Path]:
    """The saves that exist, and then without end the names for more."""
    saves = [path for path in folder.glob("current*.json") if _SAVE_NAME.fullmatch(path.name)]
    yield from sorted(saves, key=lambda path: path.lstat().st_mtime_ns, reverse=True)
    yield folder / "current.json"
    yield from (folder / f"current-{slot}.json" for slot in itertools.count(2))


class Storage(Generic[GameT]):
    """One window's hold on a folder. `warn` is told of each damaged file that is set aside.

    Each open window has a save of its own, so that two never overwrite each other's game.
    """

    def __init__(self, files: GameFiles[GameT], warn: Callable[[str], None]) -> None:
        self._files, self._warn = files, warn
        self._folder = folder = files.folder
        self._scores_path = folder / "scores.json"
        with explaining_os_errors(folder, "write in"):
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

    def saved_game(self) -> GameT | None:
        return self._read(self._save_path, self._files.read_record)

    def best_scores(self) -> dict[str, int]:
        kind = self._files.scores_format
        return self._read(self._scores_path, lambda path: _read_scores(path, kind)) or {}

    def save(self, game: GameT) -> None:
        self._files.write_record(game, self._save_path)

    def keep(self, game: GameT) -> None:
        """Adds a finished or abandoned game to the past games."""
        with self._exclusive():
            self._files.write_record(game, unused_path(self._folder / "games", "game", ".json"))

    @contextlib.contextmanager
    def _exclusive(self) -> Iterator[None]:
        with (
            explaining_os_errors(self._folder, "lock"),
            FileLock(self._folder / "shared.lock", _LOCK_SECONDS),
        ):
            yield

    def note_score(self, game: GameT) -> None:
        with self._exclusive():
            best, category = self.best_scores(), self._files.category_of(game)
            if game.score > best.get(category, 0):
                best[category] = game.score
                document = {
                    "format": self._files.scores_format,
                    "version": _SCORES_VERSION,
                    "best": best,
                }
                write_atomically(self._scores_path, json.dumps(document, indent=1).encode())

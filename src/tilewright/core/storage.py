"""The window's files: the game in progress, past games, and bests."""

import contextlib
import dataclasses
import filecmp
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from tilewright.core.errors import FileAccessError, InputError
from tilewright.core.files import (
    JsonFormat,
    explaining_os_errors,
    home,
    remove_drafts,
    set_aside,
    unused_path,
)
from tilewright.core.presets import StorableRules, fields_to_store

if TYPE_CHECKING:
    from filelock import BaseFileLock

T = TypeVar("T")

_LOCK_SECONDS = 2
_SAVE_NAME = re.compile(r"current(-[0-9]+)?\.json")
# An empty file with this suffix marks a save that is waiting to join the past games.
_UNARCHIVED = ".unarchived"


class Result(NamedTuple):
    """What a game competes with. 0 is no result, such as the time of a race not yet finished."""

    value: int
    is_time: bool = False

    def beats(self, best: int) -> bool:
        if not self.value or not best:
            return self.value > 0
        return self.value < best if self.is_time else self.value > best


def category_of(rules: StorableRules, *, was_helped: bool) -> str:
    """Gives the key of a best. Games compete under the same rules, and helped ones apart."""
    fields = " ".join(f"{name}={value}" for name, value in fields_to_store(rules).items())
    return f"{fields} {'helped' if was_helped else 'unaided'}".lower()


class Scored(Protocol):
    @property
    def rules(self) -> Any: ...

    @property
    def over(self) -> bool: ...

    seed: int
    score: int
    ai_used: bool


GameT = TypeVar("GameT", bound=Scored)


@dataclasses.dataclass(frozen=True, kw_only=True)
class GameFiles(Generic[GameT]):
    """What storing needs to know of one of the games."""

    name: str
    read_record: Callable[[Path], GameT]
    write_record: Callable[[GameT, Path], None]
    result_of: Callable[[GameT], Result]
    was_helped: Callable[[GameT], bool]
    has_begun: Callable[[GameT], bool]
    point_reached: Callable[[GameT], object]
    """With its rules and seed, this tells whether a game has been archived already."""

    @property
    def folder(self) -> Path:
        return home() / self.name

    def last_played(self) -> tuple[int, Path] | None:
        """Finds the latest game that got under way: when it was saved, and where."""
        with explaining_os_errors(self.folder, "read"):
            paths = [*_saves_in(self.folder), *self.folder.glob("games/*.json")]
            dated = sorted(((path.lstat().st_mtime_ns, path) for path in paths), reverse=True)
        return next((each for each in dated if self.has_begun(self.read_record(each[1]))), None)

    def category_of(self, game: GameT) -> str:
        return category_of(game.rules, was_helped=self.was_helped(game))

    @property
    def _bests_format(self) -> JsonFormat:
        return JsonFormat(f"tilewright-{self.name}-scores", version=1, most_bytes=4 << 20)

    def read_bests(self, path: Path) -> dict[str, int]:
        """Reads the best result of each category."""
        with self._bests_format.open(path) as document:
            best = document.get("best")
            if not isinstance(best, dict) or any(type(each) is not int for each in best.values()):
                raise InputError("best must give a whole number for each kind of game")
        return best

    def write_bests(self, path: Path, best: dict[str, int]) -> None:
        self._bests_format.write(path, best=best)


def _saves_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("current*.json") if _SAVE_NAME.fullmatch(path.name)]


def _unused_saves(folder: Path) -> Iterator[Path]:
    names = itertools.chain(["current"], (f"current-{slot}" for slot in itertools.count(2)))
    return (path for name in names if not (path := folder / f"{name}.json").exists())


def _lock_on(path: Path) -> "BaseFileLock":
    # Imported here because it adds a tenth of a second to every command's start.
    from filelock import FileLock

    return FileLock(path, _LOCK_SECONDS, thread_local=False)


@contextlib.contextmanager
def _exclusive(folder: Path) -> Iterator[None]:
    with explaining_os_errors(folder, "lock"), _lock_on(folder / "shared.lock"):
        yield


def _read_or_set_aside(
    path: Path, reader: Callable[[Path], T], warn: Callable[[str], None]
) -> T | None:
    if not path.exists():
        return None
    try:
        return reader(path)
    except FileAccessError:
        raise
    except InputError as error:
        cause = str(error).replace(str(path), path.name)
        warn(f"A damaged file was set aside as {set_aside(path)} ({cause}).")
        return None


@dataclasses.dataclass(frozen=True)
class SharedFile(Generic[T]):
    """A list or a dict in a game's folder, which several processes may change."""

    path: Path
    reader: Callable[[Path], T]
    writer: Callable[[Path, T], None]
    empty: Callable[[], T]
    warn: Callable[[str], None]

    def read(self) -> T:
        with explaining_os_errors(self.path, "read"):
            return _read_or_set_aside(self.path, self.reader, self.warn) or self.empty()

    @contextlib.contextmanager
    def changing(self) -> Iterator[T]:
        """Yields the content to be changed in place, and then writes it."""
        with explaining_os_errors(self.path.parent, "write in"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        with _exclusive(self.path.parent):
            yield (content := self.read())
            self.writer(self.path, content)


class Storage(Generic[GameT]):
    """One window's hold on a folder. `warn` is told of each damaged file that is set aside.

    Each open window has a save of its own, so that two never overwrite each other's game.
    """

    def __init__(self, files: GameFiles[GameT], warn: Callable[[str], None]) -> None:
        self._files, self._warn = files, warn
        self._folder = folder = files.folder
        self._scores_path, self._archive = folder / "scores.json", folder / "games"
        self._locks: list[BaseFileLock] = []
        self._save_path: Path | None = None
        with explaining_os_errors(folder, "write in"):
            folder.mkdir(parents=True, exist_ok=True)
            self._archive_waiting_saves()
            saves = sorted(_saves_in(folder), key=lambda path: -path.lstat().st_mtime_ns)
            self._claim(itertools.chain(saves, _unused_saves(folder)))

    def _claim(self, saves: Iterable[Path]) -> Path:
        """Takes the first of the saves that no other window holds."""
        for path in saves:
            if not path.with_suffix(_UNARCHIVED).exists():
                with contextlib.suppress(TimeoutError):
                    (lock := _lock_on(path.with_suffix(".lock"))).acquire(blocking=False)
                    remove_drafts(path)
                    self._save_path = path
                    self._locks.append(lock)
                    return path
        raise AssertionError("the names for saves have no end")

    def _own_save(self) -> Path:
        with explaining_os_errors(self._folder, "write in"):
            return self._save_path or self._claim(_unused_saves(self._folder))

    def close(self) -> None:
        self._archive_waiting_saves()
        for lock in self._locks:
            lock.release()

    def saved_game(self) -> GameT | None:
        return _read_or_set_aside(self._own_save(), self._files.read_record, self._warn)

    def save(self, game: GameT) -> None:
        self._files.write_record(game, self._own_save())

    def is_save_archived(self) -> bool:
        with contextlib.suppress(OSError):
            save, past = self._own_save(), self._archive.glob("*.json")
            return any(filecmp.cmp(save, path, shallow=False) for path in past)
        return False

    def archive(self, game: GameT) -> None:
        """Adds this window's game, finished or abandoned, to the past games.

        If that fails, its save stays as it is, and later games are saved under another name.
        """
        try:
            with _exclusive(self._folder):
                self._files.write_record(game, self._next_in_archive())
        except InputError as error:
            with contextlib.suppress(InputError):
                self.save(game)
            if (save := self._save_path) is None or not save.exists():
                raise
            self._save_path = None
            with contextlib.suppress(OSError):
                save.with_suffix(_UNARCHIVED).touch()
            self._warn(f"The last game stays in {save.name} until it can be archived: {error}.")

    def _next_in_archive(self) -> Path:
        with explaining_os_errors(self._archive, "write in"):
            self._archive.mkdir(exist_ok=True)
            return unused_path(self._archive, "game", ".json")

    def _archive_waiting_saves(self) -> None:
        """Moves marked saves to the past games, which needs no room. The rest wait longer."""
        for mark in self._folder.glob(f"current*{_UNARCHIVED}"):
            with contextlib.suppress(InputError), _exclusive(self._folder):
                if mark.exists() and (save := mark.with_suffix(".json")).exists():
                    save.rename(self._next_in_archive())
                mark.unlink(missing_ok=True)

    def bests(self) -> dict[str, int]:
        return _read_or_set_aside(self._scores_path, self._files.read_bests, self._warn) or {}

    def note_result(self, game: GameT) -> None:
        result, category = self._files.result_of(game), self._files.category_of(game)
        with _exclusive(self._folder):
            if result.beats((bests := self.bests()).get(category, 0)):
                self._files.write_bests(self._scores_path, bests | {category: result.value})

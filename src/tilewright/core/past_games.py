"""Lists the games that a window has kept."""

import collections
import contextlib
import datetime
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from tilewright.core.errors import InputError
from tilewright.core.files import explaining_os_errors

MOST_LISTED = 500

_STAMP = "game-%Y%m%d-%H%M%S"


@dataclass(frozen=True)
class Summary:
    """What a record says of its game, which is not played through as `read_record` would."""

    path: Path
    ended: datetime.datetime
    rules: Any
    seed: int
    letters: str
    """The letters of its moves, which begin with those of any earlier save of it."""
    score: int
    is_over: bool
    is_practice: bool
    was_helped: bool


SummaryT = TypeVar("SummaryT", bound=Summary)


def time_of(path: Path) -> datetime.datetime:
    """Tells when a game was saved: by its name, since a copy may lose the file's time."""
    with contextlib.suppress(ValueError):
        return datetime.datetime.strptime(path.stem.partition("_")[0], _STAMP)
    return datetime.datetime.fromtimestamp(path.lstat().st_mtime)


def list_games(
    folder: Path, summary_of: Callable[[Path], SummaryT], present: tuple[object, int, str] | None
) -> tuple[list[SummaryT], list[InputError]]:
    """Lists the games, the latest first, and the errors of those that cannot be read.

    A game that was left and then taken up again is not listed as it was left. `present` has the
    rules, the seed and the letters of the game in progress.
    """
    games, faults, later = [], [], collections.defaultdict(list)
    if present is not None:
        later[present[:2]].append(present[2])
    with explaining_os_errors(folder, "read"):
        dated = sorted((time_of(path), path) for path in folder.glob("games/*.json"))
    for _, path in dated[: -MOST_LISTED - 1 : -1]:
        try:
            game = summary_of(path)
        except InputError as error:
            faults.append(error)
            continue
        alike = later[game.rules, game.seed]
        if game.is_over or not any(each.startswith(game.letters) for each in alike):
            games.append(game)
            alike.append(game.letters)
    return games, faults

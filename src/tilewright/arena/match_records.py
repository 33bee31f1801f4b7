"""The folder of `versus --records`, which has a file for each match and loses none."""

import contextlib
from collections.abc import Callable, Container, Mapping
from pathlib import Path
from typing import Any

from tilewright.arena.games import Fixture
from tilewright.blocks import match
from tilewright.blocks.record import write_document
from tilewright.core.errors import InputError
from tilewright.core.files import explaining_os_errors, unused_path


def _stored(path: Path) -> dict[str, Any]:
    """Empty unless the file is the record of a match."""
    with contextlib.suppress(InputError), match.FORMAT.open(path) as document:
        return document
    return {}


class MatchRecords:
    def __init__(self, folder: Path, first: Fixture, say: Callable[[str], None]) -> None:
        self._folder, self._say = folder, say
        self._players = [side.player for side in first.sides]

    def require_room(self, seeds: range, played: Container[int], *, is_resumed: bool) -> None:
        """Refuses a record that stands where one of the `seeds` is yet to be written.

        A resumed run may find its own: a forfeit, or a match that its journal failed to get.
        """
        for path in self._folder.glob("match-*.json"):
            number = path.stem.removeprefix("match-")
            is_due = number.isdecimal() and int(number) in seeds and int(number) not in played
            if is_due and not (is_resumed and _stored(path).get("players") == self._players):
                raise InputError(f"{path} exists: choose another --records")

    def keep(self, seed: int, record: Mapping[str, object]) -> None:
        path = self._folder / f"match-{seed}.json"
        with explaining_os_errors(self._folder, "write"):
            self._folder.mkdir(parents=True, exist_ok=True)
            if path.exists() and not _is_superseded(_stored(path), record):
                aside = path.rename(unused_path(self._folder, f"earlier-{path.stem}", path.suffix))
                self._say(f"{path} held another match, which is now {aside}.")
        write_document(dict(record), path)


def _is_superseded(old: Mapping[str, object], new: Mapping[str, object]) -> bool:
    return old == new or old.get("forfeits", [None, None]) != [None, None]

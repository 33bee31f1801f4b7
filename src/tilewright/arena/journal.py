"""The file of `--out` in `bench` and `versus`: a line of settings, and one for each game."""

import dataclasses
import hashlib
import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from tilewright import __version__
from tilewright.arena.games import Fixture, Outcome
from tilewright.core.errors import InputError, quoted
from tilewright.core.files import (
    JsonFormat,
    explaining_os_errors,
    prefixing_errors,
    unused_path,
    write_atomically,
)
from tilewright.core.limit import Limit
from tilewright.core.presets import StorableRules, fields_to_store, stored_rules
from tilewright.core.text import decode

FORMAT = JsonFormat("tilewright-bench-games", version=2, most_bytes=1 << 30)
MOST_GAMES = 1_000_000
_LARGEST_NUMBER = 2**100
_TYPES = {each.name: each.type for each in dataclasses.fields(Outcome) if each.name != "counts"}

Key = tuple[str, int]
"""A player and a seed."""


def _digest(path: Path | None) -> str | None:
    if path is None:
        return None
    with explaining_os_errors(path, "read"), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _bounds(limit: Limit) -> dict[str, object]:
    return {"depth": limit.depth, "nodes": limit.nodes, "time": limit.time}


def _settings(game: str, first_games: Sequence[Fixture]) -> dict[str, Any]:
    sides = [side for first_game in first_games for side in first_game.sides]
    settings = {
        "game": game,
        "rules": fields_to_store(first_games[0].rules),
        "limit": _bounds(first_games[0].limit),
        "max_moves": first_games[0].max_moves,
        "pace": first_games[0].pace,
        "players": [side.player for side in sides],
        "weights": [_digest(side.weights) for side in sides],
    }
    return dict(json.loads(json.dumps(settings)))


def _every_field_of(rules: StorableRules) -> dict[str, Any]:
    """Spells the rules out, with the fields that a file leaves out."""
    return {"rules": json.loads(json.dumps(dataclasses.asdict(rules)))}


def _require_same(name: str, stored: object, wanted: object) -> None:
    if isinstance(stored, dict) and isinstance(wanted, dict):
        for key, value in wanted.items():
            _require_same(key, stored[key], value)
    elif stored != wanted:
        values = "" if name == "weights" else f" ({quoted(stored)}, not {quoted(wanted)})"
        raise InputError(
            f"its games were played with other settings: {name}{values}; choose another --out"
        )


def _game_in(line: str, players: Sequence[str]) -> tuple[Key, Outcome] | None:
    try:
        fields = json.loads(line)
        values, counts = {name: fields[name] for name in _TYPES}, fields.get("counts", {})
        key, typed = (fields["player"], fields["seed"]), [(n, int) for n in counts.values()]
    except (ValueError, RecursionError, TypeError, KeyError, AttributeError):
        return None
    for value, kind in (*zip(values.values(), _TYPES.values(), strict=True), *typed):
        kinds = (int, float) if kind is float else (kind,)
        if type(value) not in kinds or not 0 <= value < _LARGEST_NUMBER:
            return None
    outcome = Outcome(**values, counts=counts)
    return (key, outcome) if key[0] in players and type(key[1]) is int else None


def _line(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields).encode() + b"\n"


def _migrated(header: dict[str, Any], wanted_limit: object) -> dict[str, Any]:
    """Reads the first line of an older file as one of this version.

    Where no release is named, the default limit of Blocks was depth 1.
    """
    header = {"pace": None} | header
    if "release" not in header:
        header = header | {"release": None}
        was_default = header["game"] == "blocks" and header["limit"] == _bounds(Limit(depth=1))
        if was_default and wanted_limit == _bounds(Limit()):
            header["limit"] = wanted_limit
    return header


def _read(
    path: Path, settings: dict[str, Any], rules: StorableRules
) -> tuple[dict[Key, Outcome], dict[str, Any]]:
    """Returns the games, and the first line.

    It also leaves the file fit to be added to: plain UTF-8 that ends with a whole line.
    """
    with explaining_os_errors(path, "read"):
        if path.stat().st_size > FORMAT.most_bytes:
            raise InputError(f"{path} is larger than the limit of {FORMAT.most_bytes >> 30} GB")
        content = path.read_bytes()
    text = decode(content)
    numbered = [(n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    header = FORMAT.parse(numbered[0][1] if numbered else "{}", path)
    games: dict[Key, Outcome] = {}
    with prefixing_errors(path):
        # Another game's rules could not even be read.
        _require_same("game", header["game"], settings["game"])
        header = _migrated(header, settings["limit"])
        _require_same(
            "settings",
            header | _every_field_of(stored_rules(type(rules), header["rules"])),
            settings | _every_field_of(rules),
        )
        for number, line in numbered[1:]:
            if game := _game_in(line, settings["players"]):
                games.setdefault(*game)
            elif number == numbered[-1][0] and not text.endswith("\n"):
                # A crash cut it short, so that game is played again.
                numbered.pop()
            else:
                raise InputError(f"line {number} is not a game; correct it or delete it")
    if (clean := "".join(f"{line}\n" for _, line in numbered).encode()) != content:
        write_atomically(path, clean)
    return games, header


def _changed_sides(stored: object, digests: Sequence[str | None]) -> list[int]:
    """Lists the sides whose module has changed. An unknown one, as on a cluster, has not."""
    pairs = zip(stored if isinstance(stored, list) else (), digests, strict=False)
    return [side for side, (old, new) in enumerate(pairs) if old and new and old != new]


class Journal:
    """The games that a run has finished, in a file that a later run goes on with.

    `modules` has the source file of each side's player, if that is a user's own.
    """

    def __init__(
        self, path: Path, game: str, first_games: Sequence[Fixture], modules: Sequence[Path | None]
    ) -> None:
        self._path, settings = path, _settings(game, first_games)
        self.is_resumed = self._has_header = path.is_file() and path.stat().st_size > 0
        self.games: dict[Key, Outcome] = {}
        """The games that were in the file at the start, and still count."""
        header = FORMAT.head | {"release": __version__} | settings
        if self.is_resumed:
            self.games, header = _read(path, settings, first_games[0].rules)
        self.is_of_this_release = header.get("release") == __version__
        self._is_outdated = header["version"] != FORMAT.version
        digests = [*map(_digest, modules)]
        changed = _changed_sides(header.get("modules"), digests)
        self._header: dict[str, Any] = header | FORMAT.head | {"modules": digests}
        self._forgotten: set[Key] = set()
        self.changed_modules = list(dict.fromkeys(modules[side] for side in changed))
        self.backup = unused_path(path.parent, f"earlier-{path.stem}", path.suffix)
        """Where the file is copied to, before the games of a changed module leave it."""
        owners = [first.player for first in first_games for _ in first.sides]
        outdated = {owners[side] for side in changed}
        self.forget([key for key in self.games if key[0] in outdated])

    def forget(self, keys: Collection[Key]) -> None:
        """These games are to be played again. The file has them until a new game is kept."""
        self._forgotten.update(keys)
        for key in keys:
            del self.games[key]

    def begin(self) -> None:
        """Gets the file ready for a game.

        This waits for the first, so that a mistyped or a broken player changes nothing.
        """
        if self._has_header and not (self._is_outdated or self._forgotten or self.changed_modules):
            return
        with explaining_os_errors(self._path, "read"):
            content = self._path.read_bytes() if self._has_header else b""
        if self.changed_modules:
            write_atomically(self.backup, content)
        kept = [
            f"{line}\n".encode()
            for line in content.decode().splitlines()[1:]
            if (game := _game_in(line, self._header["players"])) and game[0] not in self._forgotten
        ]
        write_atomically(self._path, b"".join([_line(self._header), *kept]))
        self._has_header, self._is_outdated = True, False
        self._forgotten, self.changed_modules = set(), []

    def keep(self, fixture: Fixture, outcome: Outcome) -> None:
        self.begin()
        fields = {"player": fixture.player, "seed": fixture.seed}
        fields |= {name: getattr(outcome, name) for name in _TYPES}
        if outcome.counts:
            fields["counts"] = outcome.counts
        with explaining_os_errors(self._path, "write"), self._path.open("ab") as file:
            file.write(_line(fields))

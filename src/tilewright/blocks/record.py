"""A game as versioned JSON. Reading replays the game, so a record that opens is a true one."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tilewright.blocks.game import Event, Game, log_of, retrace
from tilewright.blocks.motion import Input
from tilewright.blocks.rules import Rules
from tilewright.blocks.stack import EMPTY, GARBAGE
from tilewright.core.errors import InputError, one_of, quoted, require_bool
from tilewright.core.files import read_fields, write_atomically
from tilewright.core.generator import require_seed
from tilewright.core.presets import fields_to_store, stored_rules

FORMAT = "tilewright-blocks-game"
VERSION = 2
# A game that met no garbage is written so that the first release reads it too.
_VERSION_WITHOUT_GARBAGE = 1
MAX_TICKS = 5_000_000
MAX_BYTES = 16 << 20
_LETTERS = (*Input, GARBAGE)
_TOKEN = re.compile(r"([0-9]+)|\S")
_MOST_DIGITS = len(str(MAX_TICKS))


def _results(game: Game) -> dict[str, object]:
    figures = {name: getattr(game, name) for name in ("score", "lines", "pieces", "ticks", "over")}
    return figures | {"field": [row for row in reversed(game.rows) if row.strip(EMPTY)]}


def to_document(game: Game) -> dict[str, object]:
    log = log_of(game)
    if game.ticks > MAX_TICKS:
        raise InputError(f"a record holds at most {MAX_TICKS:,} ticks")
    return {
        "format": FORMAT,
        "version": VERSION if GARBAGE in log else _VERSION_WITHOUT_GARBAGE,
        "rules": fields_to_store(game.rules),
        "seed": game.seed,
        "ai_used": game.ai_used,
        **_results(game),
        "inputs": log,
    }


def write_document(document: dict[str, object], path: str | os.PathLike[str]) -> None:
    content = f"{json.dumps(document, indent=1)}\n".encode()
    if len(content) > MAX_BYTES:
        raise InputError(f"a record holds at most {MAX_BYTES >> 20} MB")
    write_atomically(Path(path), content)


def write_record(game: Game, path: str | os.PathLike[str]) -> None:
    write_document(to_document(game), path)


def read_record(path: str | os.PathLike[str]) -> Game:
    return read_fields(Path(path), FORMAT, VERSION, MAX_BYTES, from_document)


def _events_of(token: re.Match[str]) -> list[Event]:
    if token[1]:
        return [None] * int(token[1])
    return [1 if token[0] == GARBAGE else Input(token[0])]


def events_in(log: str) -> Iterator[Event]:
    return (event for token in _TOKEN.finditer(log) for event in _events_of(token))


def replay(rules: Rules, seed: int, log: object) -> Game:
    if not isinstance(log, str):
        raise InputError(f"inputs must be text, not {quoted(log)}")
    if stray := re.search(rf"[^{''.join(_LETTERS)}0-9\s]", log := log.upper()):
        raise InputError(
            f"character {stray.start() + 1} of inputs must be a digit, {one_of(_LETTERS)}, "
            f"not {quoted(stray[0])}"
        )
    runs = re.findall("[0-9]+", log)
    if any(len(run) > _MOST_DIGITS for run in runs) or sum(map(int, runs)) > MAX_TICKS:
        raise InputError(f"it has more than the limit of {MAX_TICKS:,} ticks")
    game = Game(rules, seed)
    for token in _TOKEN.finditer(log):
        if game.over:
            raise InputError(f"the game is over before character {token.start() + 1} of inputs")
        retrace(game, _events_of(token))
    return game


def from_document(document: dict[str, Any]) -> Game:
    rules, seed = stored_rules(Rules, document["rules"]), require_seed(document["seed"])
    game = replay(rules, seed, document["inputs"])
    game.ai_used = require_bool("ai_used", document["ai_used"])
    for name, result in _results(game).items():
        if document[name] != result:
            raise InputError(f"its seed and inputs do not lead to its {name}")
    return game

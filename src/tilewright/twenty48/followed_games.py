"""Games that were played elsewhere, as versioned JSON. With no seed, each new tile is stored."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tilewright.core.errors import InputError, quoted
from tilewright.core.files import JsonFormat, prefixing_errors, require_size, write_atomically
from tilewright.core.presets import fields_to_store, stored_rules
from tilewright.twenty48.board import Board
from tilewright.twenty48.game import NewTile
from tilewright.twenty48.record import moves_and_spawns
from tilewright.twenty48.rules import Rules
from tilewright.twenty48.steps import Step, require_move_count, transcript_of
from tilewright.twenty48.transcript import Transcript

FORMAT = JsonFormat("tilewright-2048-followed", version=1)


class FollowedGame(NamedTuple):
    rules: Rules
    start: Board
    steps: Sequence[Step]


def _fields_of(game: FollowedGame) -> dict[str, object]:
    require_move_count(len(game.steps))
    return {
        "rules": fields_to_store(game.rules),
        "start": game.start.rows,
        "moves": "".join(step.move.name[0] for step in game.steps),
        "spawns": [step.tile for step in game.steps],
    }


def write_followed_games(games: Iterable[FollowedGame], path: Path) -> None:
    with prefixing_errors(path):
        document = FORMAT.head | {"games": [_fields_of(game) for game in games]}
    content = f"{json.dumps(document)}\n".encode()
    require_size(path, len(content), FORMAT.most_bytes)
    write_atomically(path, content)


def read_followed_games(path: Path) -> list[Transcript]:
    with FORMAT.open(path) as document:
        return from_document(document)


def _new_tile(spawn: object, number: int) -> NewTile:
    match spawn:
        case [int(row), int(column), int(2 | 4 as value)] if min(row, column) >= 0:
            return NewTile(row, column, value)
    raise InputError(
        f"move {number}: a new tile must be a row, a column and 2 or 4, not {quoted(spawn)}"
    )


def _transcript(fields: dict[str, Any]) -> Transcript:
    rules, start = stored_rules(Rules, fields["rules"]), Board.from_rows(fields["start"])
    if (start.width, start.height) != (rules.width, rules.height):
        raise InputError("its first board does not have the size that its rules give")
    steps = [Step(move, _new_tile(spawn, n)) for n, move, spawn in moves_and_spawns(fields)]
    return transcript_of(rules, start, steps)


def from_document(document: dict[str, Any]) -> list[Transcript]:
    games, transcripts = document["games"], []
    if not (games and isinstance(games, list) and all(isinstance(each, dict) for each in games)):
        raise InputError("games must be a list of one or more objects")
    for number, fields in enumerate(games, 1):
        with prefixing_errors(f"game {number}"):
            transcripts.append(_transcript(fields))
    return transcripts

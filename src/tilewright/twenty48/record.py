"""A game as versioned JSON. Reading replays the game, so a record that opens is a true one."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tilewright.core.errors import IllegalMoveError, InputError, quoted, require_bool
from tilewright.core.files import JsonFormat, write_atomically
from tilewright.core.generator import require_seed
from tilewright.core.presets import fields_to_store, stored_rules
from tilewright.twenty48.board import Board
from tilewright.twenty48.game import Game, decode_spawn, history_of
from tilewright.twenty48.rules import Move, Rules

FORMAT = JsonFormat("tilewright-2048-game", version=1, most_bytes=128 << 20)
MAX_MOVES = 2_000_000

_MOVE_OF_LETTER = {move.name[0]: move for move in Move}
_LETTERS = "".join(_MOVE_OF_LETTER).encode().ljust(256)
_SPAWNS_A_LINE = 12


def write_record(game: Game, path: str | os.PathLike[str]) -> None:
    if game.move_count > MAX_MOVES:
        raise InputError(f"a record holds at most {MAX_MOVES:,} moves, not {game.move_count:,}")
    history = history_of(game)
    fields = FORMAT.head | {
        "rules": fields_to_store(game.rules),
        "seed": game.seed,
        "undo_used": game.undo_used,
        "ai_used": game.ai_used,
        "score": game.score,
        "start": game.start.rows,
        "board": game.board.rows,
        "moves": history.moves.translate(_LETTERS).decode(),
    }
    # Written by hand, since one call to `json` on a long game would hold up the window's thread.
    tiles = ["[{},{},{}]".format(*decode_spawn(code, game.rules.width)) for code in range(128)]
    spawns = ",\n  ".join(
        ",".join([tiles[code] for code in history.spawns[start : start + _SPAWNS_A_LINE]])
        for start in range(0, game.move_count, _SPAWNS_A_LINE)
    )
    head = "".join(f' "{name}": {json.dumps(value)},\n' for name, value in fields.items())
    write_atomically(Path(path), f'{{\n{head} "spawns": [\n  {spawns}\n ]\n}}\n'.encode())


def read_record(path: str | os.PathLike[str]) -> Game:
    with FORMAT.open(Path(path)) as document:
        return from_document(document)


def moves_and_spawns(fields: dict[str, Any]) -> Iterator[tuple[int, Move, object]]:
    """Yields each move's number, the move, and its entry of `spawns`, which is not checked."""
    moves, spawns = fields["moves"], fields["spawns"]
    if not isinstance(moves, str) or not isinstance(spawns, list) or len(moves) != len(spawns):
        raise InputError("moves must be text with a letter for each entry of the list spawns")
    if len(moves) > MAX_MOVES:
        raise InputError(f"it has more than the limit of {MAX_MOVES:,} moves")
    for number, (letter, spawn) in enumerate(zip(moves.upper(), spawns, strict=False), 1):
        if letter not in _MOVE_OF_LETTER:
            raise InputError(f"move {number} must be U, R, D or L, not {quoted(letter)}")
        yield number, _MOVE_OF_LETTER[letter], spawn


def from_document(document: dict[str, Any]) -> Game:
    seed = require_seed(document["seed"])
    game = Game(
        stored_rules(Rules, document["rules"]), seed, start=Board.from_rows(document["start"])
    )
    game.undo_used = require_bool("undo_used", document["undo_used"])
    game.ai_used = require_bool("ai_used", document["ai_used"])
    for number, move, spawn in moves_and_spawns(document):
        try:
            tile = list(game.play(move))
        except IllegalMoveError as error:
            raise InputError(f"move {number}: {error}") from None
        if tile != spawn:
            raise InputError(f"move {number}: the seed gives the tile {tile}, not {quoted(spawn)}")
    if (document["score"], document["board"]) != (game.score, game.board.rows):
        raise InputError("its moves do not lead to its score and board")
    return game

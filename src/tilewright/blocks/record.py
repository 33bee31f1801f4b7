"""A game as versioned JSON. Reading replays the game, so a record that opens is a true one."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tilewright.blocks.finesse import Touch
from tilewright.blocks.game import Event, Game, Stall, log_of, retrace, touches_of
from tilewright.blocks.imported import ImportedGame
from tilewright.blocks.motion import Input
from tilewright.blocks.rules import Rules
from tilewright.blocks.start import EMPTY, GARBAGE, Start
from tilewright.blocks.versus import VersusGame
from tilewright.core.errors import InputError, one_of, quoted, require_bool
from tilewright.core.files import JsonFormat, prefixing_errors, write_atomically
from tilewright.core.generator import MAX_SEED, require_seed
from tilewright.core.presets import fields_to_store, stored_rules

FORMAT = JsonFormat("tilewright-blocks-game", version=3)
MAX_TICKS = 5_000_000
_LETTERS = (*Input, GARBAGE)
_STALL = re.compile(r"\(([0-9]+)\)")
_TOKEN = re.compile(rf"([0-9]+)|{_STALL.pattern}|{GARBAGE}+|\S")
_MOST_DIGITS = len(str(MAX_TICKS))


def _results(game: Game) -> dict[str, object]:
    figures = {name: getattr(game, name) for name in ("score", "lines", "pieces", "ticks", "over")}
    figures |= {"won": True} if game.won else {}
    return figures | {"field": [row for row in reversed(game.rows) if row.strip(EMPTY)]}


def to_document(game: Game) -> dict[str, object]:
    if isinstance(game, ImportedGame):
        raise InputError("a game from another program has no record of ours; keep its own file")
    if game.ticks > MAX_TICKS:
        raise InputError(f"a record holds at most {MAX_TICKS:,} ticks")
    added: dict[str, object] = {"practice": True} if game.is_practice else {}
    if game.start is not None:
        added["start"] = game.start.to_document()
    if isinstance(game, VersusGame):
        added["rival"] = to_document(game.rival)
    if (touches := touches_of(game)).strip(Touch.UNKNOWN):
        added["keys"] = touches
    return {
        **FORMAT.head,
        "rules": fields_to_store(game.rules),
        "seed": game.seed,
        "ai_used": game.ai_used,
        **_results(game),
        "inputs": log_of(game),
        **added,
    }


def write_document(document: dict[str, object], path: str | os.PathLike[str]) -> None:
    content = f"{json.dumps(document, indent=1)}\n".encode()
    if len(content) > FORMAT.most_bytes:
        raise InputError(f"a record holds at most {FORMAT.most_bytes >> 20} MB")
    write_atomically(Path(path), content)


def write_record(game: Game, path: str | os.PathLike[str]) -> None:
    write_document(to_document(game), path)


def read_record(path: str | os.PathLike[str]) -> Game:
    with FORMAT.open(Path(path)) as document:
        return from_document(document)


def _events_in(log: str, touches: str, by_attack: bool) -> Iterator[tuple[int, Event]]:
    """Yields the events of a log, each with its place there. Garbage may come by the attack."""
    marks = iter(touches)
    for token in _TOKEN.finditer(log):
        if token[1]:
            yield from [(token.start(), None)] * int(token[1])
        elif token[2]:
            yield token.start(), Stall(int(token[2]))
        elif token[0].startswith(GARBAGE):
            attacks = [len(token[0])] if by_attack else [1] * len(token[0])
            yield from ((token.start(), rows) for rows in attacks)
        else:
            while (mark := next(marks, Touch.UNKNOWN)) == Touch.IDLE:
                yield token.start(), (None, Touch.IDLE)
            yield token.start(), (Input(token[0]), Touch(mark))
    # Only idle presses are left. The game may have ended after them, which counts no keys.
    yield from ((len(log), (None, Touch.IDLE)) for _ in marks)


def events_of(game: Game) -> Iterator[Event]:
    events = _events_in(log_of(game), touches_of(game), game.rules.holes_by_attack)
    return (event for _, event in events)


def _checked_log(log: object, may_stall: bool) -> str:
    if not isinstance(log, str):
        raise InputError(f"inputs must be text, not {quoted(log)}")
    log = log.upper()
    unstalled = _STALL.sub(lambda stall: " " * len(stall[0]), log) if may_stall else log
    if stray := re.search(rf"[^{''.join(_LETTERS)}0-9\s]", unstalled):
        raise InputError(
            f"character {stray.start() + 1} of inputs must be a digit, {one_of(_LETTERS)}, "
            f"not {quoted(stray[0])}"
        )
    runs = re.findall("[0-9]+", log)
    if any(len(run) > _MOST_DIGITS for run in runs) or sum(map(int, runs)) > MAX_TICKS:
        raise InputError(f"it has more than the limit of {MAX_TICKS:,} ticks")
    return log


def replay(game: Game, log: object, touches: object = "", *, may_stall: bool = False) -> Game:
    """Plays a log in a new `game`. Only an opponent may stall."""
    log = _checked_log(log, may_stall)
    if not isinstance(touches, str) or set(touches) - set(Touch):
        raise InputError(f"keys must have only {one_of(Touch)}, not {quoted(touches)}")
    if touches and len(touches) - touches.count(Touch.IDLE) != sum(map(log.count, Input)):
        raise InputError("keys must have a mark for each input")
    for place, event in _events_in(log, touches, game.rules.holes_by_attack):
        if game.over and place < len(log):
            raise InputError(f"the game is over before character {place + 1} of inputs")
        retrace(game, [event])
    return game


def require_one_match(first: Game, second: Game) -> None:
    if (second.rules, second.seed) != (first.rules, MAX_SEED - first.seed):
        raise InputError("its two games do not have the rules and the seeds of one match")
    if first.received > second.sent or second.received > first.sent:
        raise InputError("one side receives more garbage than the other sends")


def _replayed(document: dict[str, Any], kind: type[Game], *, may_stall: bool = False) -> Game:
    rules, seed = stored_rules(Rules, document["rules"]), require_seed(document["seed"])
    start = Start.from_document(document["start"]) if "start" in document else None
    new = Game(rules, seed, start=start) if kind is Game else kind(rules, seed)
    game = replay(new, document["inputs"], document.get("keys", ""), may_stall=may_stall)
    game.ai_used = require_bool("ai_used", document["ai_used"])
    game.is_practice |= require_bool("practice", document.get("practice", False))
    return game


def _require_results(document: dict[str, Any], game: Game) -> Game:
    for name, result in _results(game).items():
        if document[name] != result:
            raise InputError(f"its seed and inputs do not lead to its {name}")
    return game


def from_document(document: dict[str, Any]) -> Game:
    game = _replayed(document, VersusGame if "rival" in document else Game)
    if isinstance(game, VersusGame):
        if not isinstance(rival := document["rival"], dict) or not game.rules.opponent:
            raise InputError("rival must be the game of an opponent that the rules name")
        with prefixing_errors("rival"):
            game.rival = _require_results(rival, _replayed(rival, Game, may_stall=True))
        require_one_match(game, game.rival)
        if game.rival.ticks > game.ticks:
            raise InputError("its rival's clock is ahead of its own")
        game.settle_outcome()
    return _require_results(document, game)

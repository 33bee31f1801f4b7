"""Reads Jstris's replays of sprints and cheese races, which must come out as won."""

import base64
import json
import re
from typing import Annotated

from msgspec import Meta, Struct, field

from tilewright.blocks.imported import MOST_PIECES, ImportedGame, Source
from tilewright.blocks.jstris.actions import Kind, actions_in
from tilewright.blocks.jstris.chance import pieces_for
from tilewright.blocks.jstris.lz_string import unpacked
from tilewright.blocks.jstris.playback import SOFT_DROP_SPEEDS, Playback
from tilewright.blocks.modes import Mode, with_mode
from tilewright.blocks.rules import Rules
from tilewright.core.errors import InputError
from tilewright.core.shapes import shaped

MOST_BYTES = 1 << 20

_START = re.compile(r'\s*(N4Ig|\{\s*"c"\s*:\s*\{)')
_FIRST_VERSION, _SPARE_PIECES = 3, 14
_MODES = {
    **{2: "free play", 4: "survival", 5: "ultra", 6: "maps", 7: "20TSD", 8: "PC mode"},
    **{9: "user modes", 100: "live games"},
}
# By the mode, of which old sprints have none, and its variant.
_SPRINTS = {(mode, n): lines for mode in (0, 1) for n, lines in enumerate((40, 20, 100, 1000), 1)}
_CHEESE_RACES = {(3, n): rows for n, rows in enumerate((10, 18, 100), 1)}
_ATTACK = {"mini_attack": (0, 4), "combo_attack": (0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5)}


class _Settings(Struct):
    version: float = field(name="v")
    seed: Annotated[str, Meta(max_length=100)]
    mode: int = field(name="m")
    soft_drop: Annotated[int, Meta(ge=0, lt=SOFT_DROP_SPEEDS)] = field(name="softDropId", default=2)
    ruleset: int = field(name="r", default=0)
    randomizer: int = field(name="rnd", default=0)
    block_set: int = field(name="bbs", default=0)


class _Document(Struct):
    settings: _Settings = field(name="c")
    actions: str = field(name="d")


def holds_replay(start: str) -> bool:
    return bool(_START.match(start))


def _rules_of(settings: _Settings) -> Rules:
    if settings.version < _FIRST_VERSION:
        raise InputError(f"we read Jstris's replays from version 3, not {settings.version:g}")
    for name in ("ruleset", "randomizer", "block_set"):
        if value := getattr(settings, name):
            raise InputError(f"we do not model its {name.replace('_', ' ')}, number {value}")
    rules, mode = Rules.named("modern", **_ATTACK), divmod(settings.mode, 1 << 16)
    if mode in _SPRINTS:
        return with_mode(rules, Mode.SPRINT, goal_lines=_SPRINTS[mode])
    if mode in _CHEESE_RACES:
        return with_mode(rules, Mode.DIG, goal_garbage=_CHEESE_RACES[mode])
    name = _MODES.get(mode[0], f"mode {settings.mode}")
    raise InputError(f"we read Jstris's sprints and cheese races, not its {name}")


def read_replay(text: str) -> ImportedGame:
    """Reads a replay code, or the JSON that is packed in one."""
    text = text if text.lstrip().startswith("{") else unpacked(text, MOST_BYTES)
    try:
        document = shaped(json.loads(text), _Document, "the replay")
        actions = [*actions_in(base64.b64decode(document.actions))]
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not a whole replay of Jstris: {error}") from None
    settings, drops = document.settings, sum(each.kind is Kind.HARD_DROP for each in actions)
    rules, count = _rules_of(settings), min(drops, MOST_PIECES) + _SPARE_PIECES
    is_sprint = bool(rules.goal_lines)
    pieces = pieces_for(settings.seed, count, is_sprint=is_sprint, version=settings.version)
    playback = Playback(game := ImportedGame(rules, pieces, Source("Jstris")), settings.soft_drop)
    for action in actions:
        playback.follow(action)
    if not game.won or game.pieces != drops:
        cleared, goal = (
            (game.lines, rules.goal_lines) if is_sprint else (game.dug, rules.goal_garbage)
        )
        raise InputError(
            f"its actions do not win the race with the last piece: {game.pieces:,} of its "
            f"{drops:,} pieces clear {cleared:,} of {goal:,} rows"
        )
    return game

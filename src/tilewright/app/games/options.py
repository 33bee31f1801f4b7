"""The options of the commands, for any game. None is an option that was not given."""

import re
from pathlib import Path
from typing import NamedTuple

from tilewright.core.errors import InputError, quoted
from tilewright.core.limit import Limit
from tilewright.twenty48.endgame import require_goal
from tilewright.twenty48.notation import Size
from tilewright.twenty48.rules import MAX_SIDE, MIN_SIDE

USUAL_GAMES = 100
_LARGEST_BOARD = Size(MAX_SIDE, MAX_SIDE)


class RuleOptions(NamedTuple):
    """The options that choose rules."""

    name: str | None = None
    size: str | None = None
    spawn: str | None = None
    stop_at: int | None = None
    level: int | None = None
    mode: str | None = None
    lines: int | None = None
    opponent: str | None = None
    opponent_pps: float | None = None


class PositionOptions(NamedTuple):
    """The options that say how to read a position, or that change it."""

    queue: str | None = None
    hold: str | None = None
    page: int | None = None
    combo: int | None = None
    back_to_back: bool | None = None
    garbage: int | None = None
    endgame: str | None = None
    nibbles: str | None = None
    exponents: bool | None = None
    columns: str | None = None
    follow: bool | None = None


class PlayerOptions(NamedTuple):
    """The options that make a player or a coach."""

    player: str = "auto"
    weights: Path | None = None
    limit: Limit = Limit()
    jobs: int = 1
    goal: int | None = None
    table: list[str] | None = None
    seed: int = 0


def refuse(given: NamedTuple, names: str, reason: str) -> None:
    """Raises an error if any of the named options was given."""
    for name in names.split():
        if getattr(given, name) is not None:
            raise InputError(f"--{name.replace('_', '-')} is for {reason}")


def goal_from(goal: int | None) -> int | None:
    return None if goal is None else require_goal(goal)


def size_from(text: str, smallest: int = MIN_SIDE, largest: Size = _LARGEST_BOARD) -> Size:
    side = "([0-9]{1,2})"
    match = re.fullmatch(rf"\s*{side}(?:\s*[xX*\N{{MULTIPLICATION SIGN}}]\s*{side})?\s*", text)
    size = Size(int(match[1]), int(match[2] or match[1])) if match else None
    if size is None or not all(
        smallest <= n <= most for n, most in zip(size, largest, strict=True)
    ):
        raise InputError(
            f"size must be WxH, from {smallest}x{smallest} to {largest.width}x{largest.height}, "
            f"not {quoted(text)}"
        )
    return size

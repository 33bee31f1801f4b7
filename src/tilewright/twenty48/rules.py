"""The fields that make a set of 2048 rules, and the presets."""

import enum
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from tilewright.core.errors import InputError, quoted, require_bool, require_int, require_member
from tilewright.core.presets import preset_fields

MIN_SIDE = 2
MAX_SIDE = 8
WINNING_TILE = 2048
FOUR_ONE_IN = 10
_LOWEST_GOAL = 8


class Move(enum.IntEnum):
    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3


class Movement(enum.StrEnum):
    SLIDE = "slide"
    STEP = "step"


class Spawn(enum.StrEnum):
    CLOSEST = "closest"
    RANDOM = "random"
    FURTHEST = "furthest"


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """A set of rules for 2048. The defaults are the `classic` preset.

    With `idle_moves`, a move that changes nothing counts, and spawns, while a cell is empty.
    With `stop_at`, the game ends, won, when that tile is made.
    """

    ALWAYS_STORED: ClassVar[tuple[str, ...]] = (
        "width", "height", "start_tiles", "movement", "idle_moves", "spawn", "stop_at",
    )  # fmt: skip
    """The fields that every stored file has. Never change this list: see `core/presets.py`."""

    width: int = 4
    height: int = 4
    start_tiles: int = 2
    movement: Movement = Movement.SLIDE
    idle_moves: bool = False
    spawn: Spawn = Spawn.RANDOM
    stop_at: int | None = None

    def __post_init__(self) -> None:
        width = require_int("width", self.width, MIN_SIDE, MAX_SIDE)
        height = require_int("height", self.height, MIN_SIDE, MAX_SIDE)
        checked = {
            "width": width,
            "height": height,
            "start_tiles": require_int("start_tiles", self.start_tiles, 1, width * height),
            "movement": require_member("movement", self.movement, Movement),
            "spawn": require_member("spawn", self.spawn, Spawn),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        require_bool("idle_moves", self.idle_moves)
        goal = self.stop_at
        if goal is not None and (
            not isinstance(goal, int) or goal < _LOWEST_GOAL or goal.bit_count() != 1
        ):
            raise InputError(
                f"the tile to stop at must be a power of two from {_LOWEST_GOAL} up, "
                f"not {quoted(goal)}"
            )

    @classmethod
    def named(cls, name: str, **changes: Any) -> Self:
        """Makes a preset, `classic` or `lab`, with any fields changed."""
        return cls(**preset_fields(PRESETS, name) | changes)


PRESETS: dict[str, dict[str, Any]] = {
    "classic": {},
    "lab": {
        "start_tiles": 1,
        "movement": Movement.STEP,
        "idle_moves": True,
        "stop_at": WINNING_TILE,
    },
}


VARIANTS: dict[str, tuple[str, object]] = {
    "step": ("movement", Movement.STEP),
    "idle": ("idle_moves", True),
    "closest": ("spawn", Spawn.CLOSEST),
    "furthest": ("spawn", Spawn.FURTHEST),
}
"""Each way in which tiles can move or appear unlike the classic game's, by its field and value."""


def variants_of(rules: Rules) -> tuple[str, ...]:
    """Names the variants in force. What is known of a board holds wherever these are the same."""
    return tuple(word for word, (name, value) in VARIANTS.items() if getattr(rules, name) == value)


def goal_of(rules: Rules) -> int:
    """Gives the tile that wins."""
    return rules.stop_at or WINNING_TILE


def preset_of(rules: Rules) -> str:
    """Names the preset that `rules` is, apart from size, spawn and goal, or else `custom`."""
    bare = replace(rules, width=MAX_SIDE, height=MAX_SIDE, spawn=Spawn.RANDOM, stop_at=None)
    for name in PRESETS:
        if bare == Rules.named(name, width=MAX_SIDE, height=MAX_SIDE, stop_at=None):
            return name
    return "custom"


def describe(rules: Rules) -> str:
    goal = f", stop at {rules.stop_at}" if rules.stop_at else ""
    return f"{preset_of(rules)} {rules.width}x{rules.height}, {rules.spawn} spawns{goal}"


def flags_for(rules: Rules) -> list[str]:
    """Lists the options that ask for these rules, but for their size."""
    usual = Rules.named(preset := preset_of(rules).replace("custom", "classic"))
    flags = [] if preset == "classic" else ["--rules", preset]
    flags += [] if rules.spawn == usual.spawn else ["--spawn", rules.spawn]
    return flags + (
        [] if rules.stop_at == usual.stop_at else ["--stop-at", str(rules.stop_at or 0)]
    )

"""The fields that make a set of Blocks rules, and the presets."""

import enum
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from tilewright.blocks.field import MAX_HEIGHT, MAX_WIDTH, MIN_SIDE
from tilewright.blocks.pieces import BOX_SIDE, SHAPES, Cell, Piece
from tilewright.core.errors import (
    InputError,
    quoted,
    require_bool,
    require_int,
    require_member,
    require_number,
)
from tilewright.core.presets import preset_fields

MAX_ATTACK = 100
MAX_COMBO = 31
"""The longest combo that the attack tables tell apart."""
MAX_START_LEVEL = 20
MAX_GOAL = 10_000
PACES = 0.1, 30
"""The least and the most pieces a second that an AI can be set to."""
MODE_FIELDS = (
    "lines_a_level", "perfect_clear_points", "goal_lines", "goal_garbage", "goal_ticks",
    "opponent", "opponent_pace",
)  # fmt: skip
_MOST_POINTS = 100_000
_LONGEST_NAME = 1000
# A piece appears in two rows.
_PIECE_ROWS = 2


class Dealing(enum.StrEnum):
    BAG = "bag"
    UNIFORM = "uniform"


class Turning(enum.StrEnum):
    KICKS = "kicks"
    ANTICLOCKWISE = "anticlockwise"
    SRS_PLUS = "srs+"


class Spins(enum.StrEnum):
    T = "t"
    ALL_MINI = "all-mini+"


class Combos(enum.StrEnum):
    ADDED = "added"
    MULTIPLIED = "multiplied"


class Chains(enum.StrEnum):
    FLAT = "flat"
    GROWING = "growing"


class Gravity(enum.StrEnum):
    CURVE = "curve"
    LINEAR = "linear"
    TIMED = "timed"
    NONE = "none"


class Scoring(enum.StrEnum):
    FULL = "full"
    LINES = "lines"


class Blocking(enum.StrEnum):
    LIMITED = "limited"
    FULL = "full"


_RANGES = {
    "width": (MIN_SIDE, MAX_WIDTH),
    "height": (MIN_SIDE, MAX_HEIGHT),
    "hidden_rows": (0, 20),
    "ticks_a_second": (1, 1000),
    "lock_ticks": (0, 1000),
    "lock_resets": (0, 1000),
    "previews": (0, 5),
    "start_level": (1, MAX_START_LEVEL),
    "lines_a_level": (0, 1000),
    "back_to_back_attack": (0, MAX_ATTACK),
    "perfect_clear_attack": (0, MAX_ATTACK),
    "most_rising": (1, 20),
    "messiness": (0, 100),
    "spawn_rows": (2, 3),
    "surge_from": (0, MAX_ATTACK),
    "surge_base": (0, MAX_ATTACK),
    "perfect_clear_chain": (0, 10),
    "opener_pieces": (0, 1000),
    "digging_attack": (0, MAX_ATTACK),
    "garbage_ticks": (0, 1000),
    "goal_lines": (0, MAX_GOAL),
    "goal_garbage": (0, MAX_GOAL),
    "goal_ticks": (0, 1_000_000),
}
_KINDS = {
    "dealing": Dealing,
    "turning": Turning,
    "gravity": Gravity,
    "scoring": Scoring,
    "blocking": Blocking,
    "spins": Spins,
    "combos": Combos,
    "chains": Chains,
}
_FLAGS = ("can_hold", "locks_out", "perfect_clear_adds", "holes_by_attack", "attack_grows")
# The fewest and the most entries, and the largest one.
_TABLES = {
    "line_attack": (4, 4, MAX_ATTACK),
    "mini_attack": (2, 4, MAX_ATTACK),
    "spin_attack": (3, 3, MAX_ATTACK),
    "combo_attack": (1, MAX_COMBO + 1, MAX_ATTACK),
    "perfect_clear_points": (4, 4, _MOST_POINTS),
}


def _table(name: str, table: object, shortest: int, longest: int, most: int) -> tuple[int, ...]:
    if not isinstance(table, tuple | list) or not shortest <= len(table) <= longest:
        count = shortest if shortest == longest else f"{shortest} to {longest}"
        raise InputError(f"{name} must be {count} whole numbers, not {quoted(table)}")
    return tuple(require_int(f"each of {name}", each, 0, most) for each in table)


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """A set of rules for Blocks. The defaults are the `modern` preset.

    With no `lock_ticks`, a piece locks when gravity finds it blocked. With no gravity there are no
    inputs either: that is the research game, in which a player only says where a piece drops.
    """

    ALWAYS_STORED: ClassVar[tuple[str, ...]] = (
        "width", "height", "hidden_rows", "dealing", "turning", "gravity", "ticks_a_second",
        "lock_ticks", "lock_resets", "previews", "can_hold", "scoring", "start_level",
    )  # fmt: skip
    """The fields that every stored file has. Never change this list: see `core/presets.py`."""

    width: int = 10
    height: int = 20
    hidden_rows: int = 20
    dealing: Dealing = Dealing.BAG
    turning: Turning = Turning.KICKS
    gravity: Gravity = Gravity.CURVE
    ticks_a_second: int = 60
    lock_ticks: int = 30
    lock_resets: int = 15
    previews: int = 5
    can_hold: bool = True
    scoring: Scoring = Scoring.FULL
    start_level: int = 1
    lines_a_level: int = 10
    """The lines that raise the level, or 0 if it never rises."""
    line_attack: tuple[int, ...] = (0, 1, 2, 4)
    mini_attack: tuple[int, ...] = (0, 1)
    spin_attack: tuple[int, ...] = (2, 4, 6)
    back_to_back_attack: int = 1
    combo_attack: tuple[int, ...] = (0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5)
    perfect_clear_attack: int = 10
    blocking: Blocking = Blocking.LIMITED
    most_rising: int = 10
    messiness: int = 30
    """The chance, in percent, that a row of garbage draws its hole anew."""
    spawn_rows: int = 2
    """How far above the field a new piece reaches."""
    locks_out: bool = True
    """Whether a piece that locks wholly above the field ends the game."""
    spins: Spins = Spins.T
    combos: Combos = Combos.ADDED
    chains: Chains = Chains.FLAT
    surge_from: int = 0
    """The back-to-back count from which breaking it sends a surge, or 0 for no surges."""
    surge_base: int = 3
    perfect_clear_adds: bool = False
    """Whether its attack is added to that of the clear, and not sent in its place."""
    perfect_clear_chain: int = 0
    """What a perfect clear adds to the back-to-back count. With 0, it counts as its lines do."""
    opener_pieces: int = 0
    """The first pieces, whose attack cancels twice as much."""
    digging_attack: int = 0
    """What a quad or a spin earns besides, if it clears a row of garbage."""
    holes_by_attack: bool = False
    """Whether each attack draws a hole of its own, which its rows keep until all have risen."""
    garbage_ticks: int = 0
    """How long garbage travels before it can rise."""
    attack_grows: bool = False
    """Whether attack is multiplied more and more after three minutes."""
    perfect_clear_points: tuple[int, ...] = (0, 0, 0, 0)
    goal_lines: int = 0
    goal_garbage: int = 0
    goal_ticks: int = 0
    """The game is won at any of these three that is not 0."""
    opponent: str = ""
    opponent_pace: float = 0.0
    """The opponent's pieces a second, or 0 if it keeps its own pace."""

    def __post_init__(self) -> None:
        for name, bounds in _RANGES.items():
            object.__setattr__(self, name, require_int(name, getattr(self, name), *bounds))
        for name, kind in _KINDS.items():
            object.__setattr__(self, name, require_member(name, getattr(self, name), kind))
        for name, limits in _TABLES.items():
            object.__setattr__(self, name, _table(name, getattr(self, name), *limits))
        for name in _FLAGS:
            require_bool(name, getattr(self, name))
        if not isinstance(self.opponent, str) or len(self.opponent) > _LONGEST_NAME:
            raise InputError(f"opponent must be a player's name, not {quoted(self.opponent)}")
        if self.opponent_pace != 0:
            pace = require_number("the opponent's pace", self.opponent_pace, *PACES)
            object.__setattr__(self, "opponent_pace", pace)

    @classmethod
    def named(cls, name: str, **changes: Any) -> Self:
        """Makes a preset, such as `modern` or `tetrio`, with any fields changed."""
        return cls(**preset_fields(PRESETS, name) | changes)


_PLAIN = {"hidden_rows": 0, "dealing": Dealing.UNIFORM, "lock_ticks": 0, "lock_resets": 0}
_TETRIO = {
    "turning": Turning.SRS_PLUS,
    "gravity": Gravity.TIMED,
    "lines_a_level": 0,
    "spawn_rows": 3,
    "locks_out": False,
    "combos": Combos.MULTIPLIED,
    "perfect_clear_adds": True,
    "blocking": Blocking.FULL,
    "most_rising": 8,
    "messiness": 0,
    "holes_by_attack": True,
    "garbage_ticks": 20,
    "attack_grows": True,
}
PRESETS: dict[str, dict[str, Any]] = {
    "modern": {},
    "versus": {"lines_a_level": 0},
    "tetrio": {
        **_TETRIO,
        "spins": Spins.ALL_MINI,
        "mini_attack": (0, 1, 2, 10),
        "surge_from": 4,
        "perfect_clear_attack": 5,
        "perfect_clear_chain": 1,
        "opener_pieces": 14,
        "digging_attack": 1,
    },
    "tetrio-s1": {**_TETRIO, "chains": Chains.GROWING},
    "lab": {
        **_PLAIN,
        "height": 22,
        "turning": Turning.ANTICLOCKWISE,
        "gravity": Gravity.LINEAR,
        "ticks_a_second": 50,
        "previews": 1,
        "scoring": Scoring.LINES,
    },
    "research": {
        **_PLAIN,
        "height": 10,
        "gravity": Gravity.NONE,
        "previews": 0,
        "can_hold": False,
        "scoring": Scoring.LINES,
    },
}


def is_research(rules: Rules) -> bool:
    return rules.gravity is Gravity.NONE


def has_spins(rules: Rules) -> bool:
    return rules.scoring is Scoring.FULL


def has_all_spins(rules: Rules) -> bool:
    return has_spins(rules) and rules.spins is Spins.ALL_MINI


def has_kicks(rules: Rules) -> bool:
    return rules.turning is not Turning.ANTICLOCKWISE


def counts_chains(rules: Rules) -> bool:
    """Tells whether the length of a back-to-back chain matters."""
    return rules.chains is Chains.GROWING or rules.surge_from > 0


def is_guideline(rules: Rules) -> bool:
    """Tells whether the field and the controls are those that bots are made for."""
    is_usual_field = (rules.width, rules.height) == (10, 20) and rules.hidden_rows >= BOX_SIDE
    has_usual_controls = has_kicks(rules) and rules.can_hold
    return is_usual_field and has_usual_controls and has_spins(rules) and not is_research(rules)


def spawn_top(rules: Rules) -> int:
    """Gives the top row of the box in which a piece appears."""
    return rules.height + min(rules.hidden_rows, rules.spawn_rows) - 1


def spawn_place(rules: Rules, piece: Piece) -> Cell:
    """Gives the leftmost column and the lowest row of a new piece."""
    left, bottom = SHAPES[piece][0].corner
    return (rules.width - BOX_SIDE) // 2 + left, spawn_top(rules) + bottom


def ceiling_of(rules: Rules) -> int:
    """Says how high a stack may be, and not be in the way of a new piece."""
    return rules.height if is_research(rules) else spawn_top(rules) + 1 - _PIECE_ROWS


def preset_of(rules: Rules) -> str:
    """Names the preset that `rules` is, apart from size and level, or else `custom`."""
    free: dict[str, Any] = {
        "width": rules.width,
        "height": rules.height,
        "start_level": rules.start_level,
    }
    return next((name for name in PRESETS if rules == replace(Rules.named(name), **free)), "custom")


def describe_preset(rules: Rules) -> str:
    level = f", from level {rules.start_level}" if rules.start_level > 1 else ""
    return f"{preset_of(rules)} {rules.width}x{rules.height}{level}"

"""What a locked piece earns: points, and lines of attack."""

from typing import NamedTuple

from tilewright.blocks.pieces import Spin
from tilewright.blocks.rules import Rules, Scoring

SOFT_DROP_POINTS, HARD_DROP_POINTS = 1, 2
MOST_LINES = 4
PLAIN_POINTS = (0, 100, 300, 500, 800)
"""The points for 0, 1, 2 lines and so on."""
_POINTS = {Spin.NONE: PLAIN_POINTS, Spin.MINI: (100, 200, 400), Spin.FULL: (400, 800, 1200, 1600)}
_COMBO_POINTS = 50
_NAMES = (None, "single", "double", "triple", "quad")
_PREFIXES = {Spin.NONE: "", Spin.MINI: "mini_t_spin_", Spin.FULL: "t_spin_"}

KINDS_OF_CLEAR = {
    (spin, lines): f"{_PREFIXES[spin]}{_NAMES[lines]}"
    for spin in Spin
    for lines in range(1, len(_POINTS[spin]))
}


class Clear(NamedTuple):
    """What a piece did as it locked."""

    lines: int = 0
    spin: Spin = Spin.NONE
    combo: int = 0
    """The pieces just before it that also cleared lines."""
    is_back_to_back: bool = False
    is_perfect: bool = False
    attack: int = 0
    sent: int = 0
    """What was left of the attack after cancelling."""
    holes: tuple[int, ...] = ()
    """The holes of the rows of garbage that then rose."""


def is_difficult(lines: int, spin: Spin) -> bool:
    """Tells whether such a clear keeps a back-to-back chain going."""
    return lines == MOST_LINES or spin is not Spin.NONE


def points_for(clear: Clear, rules: Rules, level: int) -> int:
    if rules.scoring is Scoring.LINES:
        return PLAIN_POINTS[clear.lines] * level
    points = _POINTS[clear.spin][clear.lines] * level
    if clear.is_back_to_back:
        points += points // 2
    if clear.is_perfect:
        points += rules.perfect_clear_points[clear.lines - 1] * level
    return points + _COMBO_POINTS * clear.combo * level


def attack_for(clear: Clear, rules: Rules) -> int:
    if not clear.lines:
        return 0
    if clear.is_perfect:
        return rules.perfect_clear_attack
    tables = {
        Spin.NONE: rules.line_attack,
        Spin.MINI: rules.mini_attack,
        Spin.FULL: rules.spin_attack,
    }
    attack = tables[clear.spin][clear.lines - 1]
    if clear.is_back_to_back:
        attack += rules.back_to_back_attack
    return attack + rules.combo_attack[min(clear.combo, len(rules.combo_attack) - 1)]

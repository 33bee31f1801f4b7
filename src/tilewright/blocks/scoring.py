"""What a locked piece earns: points, and lines of attack."""

import math
from typing import NamedTuple

from tilewright.blocks.pieces import Spin
from tilewright.blocks.rules import Chains, Combos, Rules, Scoring

SOFT_DROP_POINTS, HARD_DROP_POINTS = 1, 2
MOST_LINES = 4
PLAIN_POINTS = (0, 100, 300, 500, 800)
"""The points for 0, 1, 2 lines and so on."""
_POINTS = {
    Spin.NONE: PLAIN_POINTS,
    Spin.MINI: (100, 200, 400, 800, 1600),
    Spin.FULL: (400, 800, 1200, 1600),
}
_COMBO_POINTS = 50
_NAMES = (None, "single", "double", "triple", "quad")
_PREFIXES = {Spin.NONE: "", Spin.MINI: "mini_t_spin_", Spin.FULL: "t_spin_"}

_MOST_LINES_BY_A_T = {Spin.NONE: 4, Spin.MINI: 2, Spin.FULL: 3}
_GROWTH_AFTER_SECONDS, _GROWTH_A_SECOND = 180, 0.008

KINDS_OF_CLEAR = {
    (spin, lines): f"{_PREFIXES[spin]}{_NAMES[lines]}"
    for spin, most in _MOST_LINES_BY_A_T.items()
    for lines in range(1, most + 1)
}
"""Those of any rules with spins."""
KINDS_OF_ALL_SPIN = ("mini_t_spin_triple", *(f"spin_{name}" for name in _NAMES[1:]))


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
    chain: int = 0
    """The back-to-back count that it made, or that it broke. Some rules keep no count."""
    is_all_spin: bool = False
    """Whether it was a spin by another piece than the T."""
    attacks: tuple[int, ...] = ()
    """`sent`, in the parts in which it goes."""


def kind_of(clear: Clear) -> str | None:
    """Names a clear, as in `t_spin_double`."""
    prefix = "spin_" if clear.is_all_spin else _PREFIXES[clear.spin]
    return f"{prefix}{_NAMES[clear.lines]}" if clear.lines else None


def is_difficult(lines: int, spin: Spin) -> bool:
    """Tells whether such a clear keeps a back-to-back chain going."""
    return lines == MOST_LINES or spin is not Spin.NONE


def chain_gain(clear: Clear, rules: Rules) -> int:
    """Says how much longer a clear makes a back-to-back chain. With 0, it breaks it."""
    of_perfect = rules.perfect_clear_chain * clear.is_perfect
    return of_perfect or int(is_difficult(clear.lines, clear.spin))


def points_for(clear: Clear, rules: Rules, level: int) -> int:
    if rules.scoring is Scoring.LINES:
        return PLAIN_POINTS[clear.lines] * level
    points = _POINTS[clear.spin][clear.lines] * level
    if clear.is_back_to_back:
        points += points // 2
    if clear.is_perfect:
        points += rules.perfect_clear_points[clear.lines - 1] * level
    return points + _COMBO_POINTS * clear.combo * level


def attack_multiplier(rules: Rules, ticks: int) -> float:
    late_seconds = max(ticks / rules.ticks_a_second - _GROWTH_AFTER_SECONDS, 0)
    return 1 + _GROWTH_A_SECOND * late_seconds * rules.attack_grows


def _chain_bonus(clear: Clear, rules: Rules) -> float:
    if not clear.is_back_to_back or rules.chains is Chains.FLAT:
        return rules.back_to_back_attack * clear.is_back_to_back
    level = math.log1p(0.8 * clear.chain)
    return rules.back_to_back_attack * (int(1 + level) + (clear.chain > 1) * (1 + level % 1) / 3)


def _own_attack(clear: Clear, rules: Rules) -> float:
    tables = {
        Spin.NONE: rules.line_attack,
        Spin.MINI: rules.mini_attack,
        Spin.FULL: rules.spin_attack,
    }
    attack = tables[clear.spin][: clear.lines][-1] + _chain_bonus(clear, rules)
    if rules.combos is Combos.ADDED:
        return attack + rules.combo_attack[min(clear.combo, len(rules.combo_attack) - 1)]
    return max(attack * (1 + clear.combo / 4), math.log1p(1.25 * clear.combo) * (clear.combo > 1))


def surge_of(chain: int, rules: Rules) -> int:
    """Gives the rows that go when a chain with this back-to-back count is broken."""
    is_charged = 0 < rules.surge_from <= chain
    return is_charged * (chain - rules.surge_from + rules.surge_base + 1)


def attacks_for(
    clear: Clear, rules: Rules, multiplier: float = 1, *, digs: bool = False
) -> tuple[int, ...]:
    """Gives a clear's attack, in the parts in which it goes. `digs` says that it clears garbage."""
    if not clear.lines:
        return ()
    perfect = int(multiplier * rules.perfect_clear_attack) * clear.is_perfect
    if clear.is_perfect and not rules.perfect_clear_adds:
        return (perfect,) * bool(perfect)
    surge = 0 if chain_gain(clear, rules) else int(multiplier * surge_of(clear.chain, rules))
    third, own = round(surge / 3), int(multiplier * _own_attack(clear, rules))
    own += rules.digging_attack * (digs and is_difficult(clear.lines, clear.spin))
    return tuple(filter(None, (third, third, surge - 2 * third, own, perfect)))

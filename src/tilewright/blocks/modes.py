"""The modes. Each is a few fields of the rules, so it has its own records and bests."""

import enum
from dataclasses import replace
from typing import Any

from tilewright.blocks.rules import MODE_FIELDS, Rules, describe_preset, is_research
from tilewright.core.errors import InputError

USUAL_LINES, USUAL_SECONDS, USUAL_GARBAGE, USUAL_OPPONENT = 40, 120, 10, "easy"

# For 1 to 4 lines.
_PERFECT_CLEAR_POINTS = (800, 1200, 1800, 2000)


class Mode(enum.StrEnum):
    MARATHON = "marathon"
    SPRINT = "sprint"
    ULTRA = "ultra"
    DIG = "dig"
    VERSUS = "versus"


def mode_of(rules: Rules) -> Mode:
    goals = {
        Mode.VERSUS: rules.opponent,
        Mode.SPRINT: rules.goal_lines,
        Mode.DIG: rules.goal_garbage,
        Mode.ULTRA: rules.goal_ticks,
    }
    return next((mode for mode, goal in goals.items() if goal), Mode.MARATHON)


def is_race(rules: Rules) -> bool:
    """Tells whether the best game is the quickest one that was won."""
    return mode_of(rules) not in (Mode.MARATHON, Mode.ULTRA)


def with_mode(rules: Rules, mode: Mode, **changes: Any) -> Rules:
    """Gives the same field and controls in another mode, with `changes` to the mode's fields."""
    plain = {name: getattr(Rules(), name) for name in MODE_FIELDS}
    if mode is Mode.MARATHON:
        return rules if mode_of(rules) is mode else replace(rules, **plain)
    if is_research(rules):
        raise InputError(f"the research game has no clock, and so no {mode}")
    own: dict[Mode, dict[str, Any]] = {
        Mode.SPRINT: {"goal_lines": USUAL_LINES},
        Mode.ULTRA: {"goal_ticks": USUAL_SECONDS * rules.ticks_a_second},
        Mode.DIG: {"goal_garbage": USUAL_GARBAGE},
        Mode.VERSUS: {"opponent": USUAL_OPPONENT},
    }
    shared: dict[str, Any] = {"lines_a_level": 0, "perfect_clear_points": _PERFECT_CLEAR_POINTS}
    return replace(rules, **plain | shared | own[mode] | changes)


def describe_mode(rules: Rules) -> str:
    pace = f" at {rules.opponent_pace:g} a second" if rules.opponent_pace else ""
    return {
        Mode.MARATHON: "marathon",
        Mode.SPRINT: f"sprint of {rules.goal_lines}",
        Mode.ULTRA: f"ultra of {rules.goal_ticks / rules.ticks_a_second:g} s",
        Mode.DIG: f"dig of {rules.goal_garbage}",
        Mode.VERSUS: f"versus {rules.opponent}{pace}",
    }[mode_of(rules)]


def describe(rules: Rules) -> str:
    preset = describe_preset(with_mode(rules, Mode.MARATHON))
    return preset if mode_of(rules) is Mode.MARATHON else f"{describe_mode(rules)}, {preset}"

"""Chances and verdicts in words, for the terminal and the window alike."""

from tilewright.render.text import chance_text
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import Chance, Chances
from tilewright.twenty48.coach.findings import Verdict
from tilewright.twenty48.rules import Move

_LEAST_ESTIMATED_RISK = 1e-4
_LEAST_RISK = 1e-6


def _decimals(chance: Chance) -> int:
    return sum(chance.uncertainty < step for step in (0.015, 0.0015))


def rounded_text(chance: Chance) -> str:
    """Rounds to the figures that are known. An estimate never shows as sure or impossible."""
    if chance.is_exact:
        return chance_text(chance.value)
    decimals = _decimals(chance)
    step = 10 ** -(2 + decimals)
    if step <= chance.value <= 1 - step:
        return f"{chance.value:.{decimals}%}"
    return f"<{step:.{decimals}%}" if chance.value < step else f">{1 - step:.{decimals}%}"


def about_text(chance: Chance) -> str:
    """Words a chance for use in a sentence, as in "about 40%"."""
    text = rounded_text(chance)
    words = {"<": "under ", ">": "over "}.get(text[0], "" if chance.is_exact else "about ")
    return words + text.lstrip("<>")


def _one_in(risk: float) -> str:
    return f"1 in {float(f'{1 / risk:.2g}'):,.0f}"


def _risk_text(chance: Chance) -> str:
    risk = 1 - chance.value
    if chance.is_exact:
        return _one_in(risk) if risk >= _LEAST_RISK else f"under {_one_in(_LEAST_RISK)}"
    if risk < max(_LEAST_ESTIMATED_RISK, chance.uncertainty / 20):
        return f"under {_one_in(max(_LEAST_ESTIMATED_RISK, chance.uncertainty))}"
    return f"about {_one_in(risk)}"


def figures_of(chances: Chances, plus_minus: str) -> dict[Move, str]:
    """Writes each move's chance, or its risk where all are all but sure."""

    def figure(chance: Chance) -> str:
        if chances.is_all_but_sure:
            return "none" if chance == Chance(1) else _risk_text(chance)
        spread = f" {plus_minus}{max(100 * chance.uncertainty, 0.01):.{_decimals(chance)}f}"
        return rounded_text(chance) + ("" if chance.is_exact else spread)

    return {move: figure(chance) for move, chance in chances.by_move.items()}


def goal_text(goal: int) -> str:
    return str(goal) if goal < 10**9 else f"2^{goal.bit_length() - 1}"


def title_of(chances: Chances, board: Board) -> str:
    is_another = chances.table and chances.table.formation and chances.goal <= board.max_tile
    tile = f"{'another ' if is_another else ''}{goal_text(chances.goal)}"
    return f"risk of missing {tile}" if chances.is_all_but_sure else f"chance of {tile}"


def grade_text(verdict: Verdict) -> str:
    return {"good": "good", "inaccuracy": "an inaccuracy"}.get(verdict.grade, f"a {verdict.grade}")

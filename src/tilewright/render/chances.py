"""Chances and verdicts in words, for the terminal and the window alike."""

from tilewright.render.text import chance_text, significant_text
from tilewright.twenty48.coach.chances import Chance, Chances
from tilewright.twenty48.coach.reasons import Habit, Reason
from tilewright.twenty48.coach.verdicts import Verdict
from tilewright.twenty48.levels.ladder import Level
from tilewright.twenty48.rules import Move

_LEAST_ESTIMATED_RISK = 1e-4
_LEAST_RISK = 1e-6
_MOST_NAMED_TILES = 3

HABIT_NAMES = {
    Habit.CORNER: "Losing the corner",
    Habit.ROW: "Loosening the row of large tiles",
    Habit.FORCED: "Risking a forced move",
    Habit.BURYING: "Burying small tiles",
    Habit.MERGES: "Passing up merges",
    Habit.CHAIN: "Breaking the chain",
    Habit.CROWDING: "Letting the board jam",
}
HABIT_TIPS = {
    Habit.CORNER: "Keep your largest tile in one corner, and bring it back at once if it leaves.",
    Habit.ROW: "Fill the row of your largest tile with different tiles, so that it cannot shift.",
    Habit.FORCED: "Before you move, see that a new tile cannot leave only the move that you avoid.",
    Habit.BURYING: "Keep small tiles on the open side of large ones, where they can still merge.",
    Habit.MERGES: "When two large tiles can meet, merge them before they drift apart.",
    Habit.CHAIN: "Keep each large tile beside its double, so that one merge leads to the next.",
    Habit.CROWDING: "On a full board, choose the move that leaves a merge whatever tile comes.",
}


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
    return f"1 in {significant_text(1 / risk, 2)}"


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


def aim_text(goal: int, beside: int) -> str:
    """Names a goal. Beside larger tiles it is a stage, as in "32768+16384", or else one more."""
    tiles = [1 << bit for bit in reversed(range(beside.bit_length())) if beside >> bit & 1]
    if tiles and tiles != [goal << n for n in range(len(tiles), 0, -1)]:
        return f"another {goal_text(goal)}"
    names = [*map(goal_text, [*tiles, goal])]
    return "+".join(names if len(names) <= _MOST_NAMED_TILES else [names[0], "...", names[-1]])


def aim_of(chances: Chances) -> str:
    # A small board's table takes a tile that stands as made.
    return aim_text(chances.goal, 0 if chances.is_of_small_board else chances.beside)


def title_of(chances: Chances) -> str:
    return f"{'risk of missing' if chances.is_all_but_sure else 'chance of'} {aim_of(chances)}"


def level_text(level: Level) -> str:
    """Says who a level is."""
    if level is Level.BEST:
        return "our strongest AI"
    return f"a model of a person who makes {level} in half their games"


def reasons_text(reasons: list[Reason], most: int = 2) -> str:
    """Joins the first reasons into a sentence, or gives nothing if there is none."""
    text = ", and ".join(reason.text for reason in reasons[:most])
    return text and f"{text[0].upper()}{text[1:]}."


def grade_text(verdict: Verdict) -> str:
    return {"good": "good", "inaccuracy": "an inaccuracy"}.get(verdict.grade, f"a {verdict.grade}")

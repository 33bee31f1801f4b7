"""The coach of 2048: advice on a board, and the review of a game.

Each move gets its chance of a goal tile, for a player of some level.
Numba loads only when the coach is first asked.
"""

from tilewright.core.reviews import Grade
from tilewright.twenty48.coach.advice import Advice, advise
from tilewright.twenty48.coach.chances import Chance, Chances
from tilewright.twenty48.coach.findings import Review
from tilewright.twenty48.coach.notebook import keep_findings
from tilewright.twenty48.coach.past_games import with_earlier_games
from tilewright.twenty48.coach.reasons import Habit, Reason
from tilewright.twenty48.coach.reviewer import review
from tilewright.twenty48.coach.verdicts import Verdict
from tilewright.twenty48.levels.ladder import Level

__all__ = [
    "Advice",
    "Chance",
    "Chances",
    "Grade",
    "Habit",
    "Level",
    "Reason",
    "Review",
    "Verdict",
    "advise",
    "keep_findings",
    "review",
    "with_earlier_games",
]

"""The coach of 2048: advice on a board, and the review of a game.

Each move gets its chance of a goal tile, from a table where one knows it, and else estimated.
Numba loads only when the coach is first asked.
"""

from tilewright.core.reviews import Grade
from tilewright.twenty48.coach.advice import Advice, advise
from tilewright.twenty48.coach.chances import Chance, Chances
from tilewright.twenty48.coach.findings import Review, Verdict
from tilewright.twenty48.coach.notebook import keep_findings
from tilewright.twenty48.coach.reviewer import review

__all__ = [
    "Advice",
    "Chance",
    "Chances",
    "Grade",
    "Review",
    "Verdict",
    "advise",
    "keep_findings",
    "review",
]

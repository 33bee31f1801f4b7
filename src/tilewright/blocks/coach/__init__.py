"""The coach of Blocks: advice on a position, and the review of a game.

Numba loads only when the coach is first asked.
"""

from tilewright.blocks.coach.advice import Advice, Planned, advise
from tilewright.blocks.coach.findings import Habit, Review, Verdict
from tilewright.blocks.coach.reasons import Reason
from tilewright.blocks.coach.reviewer import review
from tilewright.blocks.coach.setup import Setup
from tilewright.core.reviews import Grade

__all__ = [
    "Advice",
    "Grade",
    "Habit",
    "Planned",
    "Reason",
    "Review",
    "Setup",
    "Verdict",
    "advise",
    "review",
]

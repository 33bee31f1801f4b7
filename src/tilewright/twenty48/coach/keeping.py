"""Keeps what a review has found: its accuracy, and its worst mistakes."""

from collections.abc import Callable

from tilewright.core import warning
from tilewright.core.errors import InputError
from tilewright.twenty48.coach.findings import Review
from tilewright.twenty48.coach.notebook import Notebook, cards_from
from tilewright.twenty48.coach.past_games import keep_accuracy


def keep_findings(
    review: Review,
    *,
    tell: Callable[[str], None] | None = None,
    warn: Callable[[str], None] = warning.warn,
) -> None:
    """Stores the accuracy and puts the worst mistakes in the notebook. A failure only warns."""
    try:
        # Accuracies are plotted together, so all must be measured alike.
        if review.is_by_chance and review.goal is None and review.transcript.seed is not None:
            keep_accuracy(review, warn)
        added = Notebook(warn).add(cards_from(review))
    except InputError as error:
        warn(f"The review's findings are not kept: {error}.")
        return
    if added and tell:
        count = "A mistake is" if added == 1 else f"{added} mistakes are"
        tell(f"{count} now in your notebook: N in the game's window.")

"""What is kept of a review."""

from collections.abc import Callable

from tilewright.core.errors import InputError
from tilewright.twenty48.coach.notebook import Notebook, cards_from
from tilewright.twenty48.coach.past_games import keep_accuracy
from tilewright.twenty48.coach.review import Review
from tilewright.twenty48.coach.reviewer import Reviewer


def keep_findings(
    review: Review, reviewer: Reviewer, tell: Callable[[str], None], warn: Callable[[str], None]
) -> None:
    """A failure to keep them costs the review nothing."""
    try:
        # Accuracies are plotted together, so all must be measured alike.
        if review.is_by_chance and reviewer.goal is None and review.transcript.seed is not None:
            keep_accuracy(review, warn)
        added = Notebook(warn).add(cards_from(review))
    except InputError as error:
        warn(f"The review's findings are not kept: {error}.")
        return
    if added:
        count = "A mistake is" if added == 1 else f"{added} mistakes are"
        tell(f"{count} now in your notebook: N in the game's window.")

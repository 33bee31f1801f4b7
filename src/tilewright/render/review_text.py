"""A review's findings in words, for the terminal and the window alike."""

import collections
from collections.abc import Callable
from typing import Any, TypeVar

from tilewright.blocks.coach import Review as BlocksReview
from tilewright.core.reviews import Grade
from tilewright.render.chances import about_text, fall_text, goal_text
from tilewright.twenty48.coach.findings import Account, Downfall, Review
from tilewright.twenty48.coach.verdict import Verdict

ReviewT = TypeVar("ReviewT", Review, BlocksReview)


def accuracy_parts(review: Review | BlocksReview) -> list[str]:
    """Returns the paragraph of the accuracy, which a game with no move lacks."""
    grades = collections.Counter(verdict.grade for verdict in review.verdicts)
    if review.accuracy is None:
        return []
    return [
        f"Accuracy {review.accuracy:.1%}. Blunders {grades[Grade.BLUNDER]:,}, "
        f"mistakes {grades[Grade.MISTAKE]:,}, inaccuracies {grades[Grade.INACCURACY]:,}."
    ]


def mistake_parts(review: ReviewT, top: int, describe: Callable[[ReviewT, Any], str]) -> list[str]:
    """Returns a paragraph for each of the worst mistakes, and one that counts the rest."""
    parts = [describe(review, verdict) for verdict in review.mistakes[:top]]
    if top and (more := len(review.mistakes) - top) > 0:
        parts.append(f"--top {top + more} shows the other {more:,}.")
    return parts


def cost_text(review: Review, verdict: Verdict) -> str:
    """Says what a move of 2048 cost, in a sentence without its stop."""
    if review.is_by_chance:
        return f"The {fall_text(review.chances[verdict.turn], verdict)}"
    share = f"{verdict.share:.0%} of what was at stake"
    return (
        f"It cost {f'{verdict.cost:,.0f} expected points, ' if review.is_in_points else ''}{share}"
    )


def account_text(review: Review, account: Account) -> str:
    luck = f"{'brought' if account.luck >= 0 else 'took'} {abs(account.luck):.0%}"
    return (
        f"From move {account.turns[0] + 1:,} the goal was {goal_text(account.goal)}, with a chance "
        f"of {about_text(review.chances[account.turns[0]].top)}. In all, the moves gave away "
        f"{account.given_away:.0%}, and the new tiles {luck}."
    )


def downfall_text(review: Review, fall: Downfall) -> str:
    tile, chances = review.transcript.new_tile(fall.turn), review.chances[fall.turn]
    played = review.transcript.move(fall.turn).name.lower()
    if fall.is_own_fault and chances.best is not None:
        cause = f"{played} was played, and {chances.best.name.lower()} was better"
    else:
        cause = (
            f"after {played}, a {tile.value} came in row {tile.row + 1}, column {tile.column + 1}"
        )
    text = f"The game was lost at move {fall.turn + 1:,}: {cause}."
    if review.accounts[-1].end:
        return text
    later = max((each.top for each in review.chances[fall.turn + 1 :]), default=None)
    after = f"never again more than {about_text(later)}" if later and later.value else "then none"
    goal = goal_text(chances.goal)
    return f"{text} Before it the chance of {goal} was {about_text(chances.top)}, and {after}."

"""A review's findings in words, for the terminal and the window alike."""

from tilewright.twenty48.review import Downfall, Review, Verdict


def cost_text(review: Review, verdict: Verdict) -> str:
    share = f"{verdict.share:.0%} of what was at stake"
    return f"{verdict.cost:,.0f} expected points, {share}" if review.is_in_points else share


def downfall_text(review: Review, fall: Downfall) -> str:
    verdict, tile = review.verdicts[fall.turn], review.transcript.new_tile(fall.turn)
    played = verdict.played.name.lower()
    if fall.is_own_fault:
        cause = f"{played} was played, and {verdict.best.name.lower()} was better"
    else:
        cause = (
            f"after {played}, a {tile.value} came in row {tile.row + 1}, column {tile.column + 1}"
        )
    text = f"The game was lost at move {fall.turn + 1:,}: {cause}."
    if not review.is_in_points:
        return text
    later = f"never again more than {fall.after:,.0f}" if fall.after else "then none"
    return f"{text} Before it {fall.before:,.0f} more points were expected, and {later}."

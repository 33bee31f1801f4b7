"""The sentences of a review of 2048, from made-up chances."""

import pytest

from tests.boards import TRAP
from tilewright.render.twenty48_review import account_text
from tilewright.twenty48 import Move, Rules
from tilewright.twenty48.coach.chances import Chance, Chances
from tilewright.twenty48.coach.findings import Account, Assessment, Review
from tilewright.twenty48.transcript import Transcript


@pytest.mark.parametrize(
    ("given_away", "end", "ending"),
    [
        (0.25, 1, "lowered that to about 55 games in 100."),
        (0.7, 1, "lowered that to about 10 games in 100. So the new tiles were kind."),
        (0.7, 0, "lowered that to about 10 games in 100."),
        (0.0, 0, "were as good. So the new tiles were unkind."),
        (-0.1, 1, "raised that to about 90 games in 100."),
    ],
)
def test_luck_is_named_where_the_moves_do_not_explain_the_result(given_away, end, ending):
    start = Assessment(Chances(1024, {Move.DOWN: Chance(0.8, 0.1)}), 0)
    review = Review(Transcript(Rules(), TRAP), (start,))
    assert account_text(review, Account(1024, range(1), 0.8, given_away, end)) == (
        "From move 1 the goal was 1024. Our AI makes it from there in about 80 games in 100, "
        f"and your moves {ending}"
    )

"""The sentences of a review of 2048, from made-up chances."""

import pytest

from tests.boards import TRAP
from tilewright.render.twenty48_text import account_text
from tilewright.twenty48 import Move, Rules
from tilewright.twenty48.coach.chances import Chance, Chances
from tilewright.twenty48.coach.findings import Account, Assessment, Review
from tilewright.twenty48.transcript import Transcript


@pytest.mark.parametrize(("end", "luck"), [(1, "brought 45%"), (0, "took 55%")])
def test_luck_is_the_change_that_the_moves_do_not_explain(end, luck):
    start = Assessment(Chances(1024, {Move.DOWN: Chance(0.8, 0.1)}), 0)
    review = Review(Transcript(Rules(), TRAP), (start,))
    assert account_text(review, Account(1024, range(1), 0.8, 0.25, end)) == (
        "From move 1 the goal was 1024, with a chance of about 80%. "
        f"In all, the moves gave away 25%, and the new tiles {luck}."
    )

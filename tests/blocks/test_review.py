import pytest

from tests.blocks.staging import LAB, MODERN
from tilewright import InputError, Limit
from tilewright.blocks import Game, Input, Piece, Spin, choices_in, coach, make_player
from tilewright.blocks.coach.findings import Review, Verdict
from tilewright.blocks.start import Start
from tilewright.render.blocks_text import marked_rows, plan_marks


def holes_in(field):
    return sum(column.bit_length() - column.bit_count() for column in field.columns)


def game_with_misdrops(rules, turns, pieces=24):
    """At those turns the piece goes where it leaves the most holes."""
    game, player = Game(rules, 5), make_player()
    while game.pieces < pieces:
        position, plans = choices_in(game)
        best = player.analyse(position, rules).best
        worst = max(plans, key=lambda each: holes_in(position.field.place(each)[0]))
        game.follow(plans[worst if game.pieces in turns else best])
    return game


def review_of(game):
    progress = []
    review = coach.review(game, on_progress=progress.append)
    assert progress[-1] == 1
    return review


@pytest.mark.parametrize("rules", [MODERN, LAB])
def test_the_coachs_own_game_is_clean_and_planted_misdrops_are_found(rules):
    own = review_of(game_with_misdrops(rules, ()))
    assert (own.accuracy, own.mistakes, own.faults) == (1, (), ())
    spoilt = review_of(game_with_misdrops(rules, (9, 18)))
    assert sorted(each.turn for each in spoilt.mistakes) == [9, 18]
    assert spoilt.unit == ("lines of attack" if rules is MODERN else None)


def test_grades_and_accuracy_follow_from_the_shares_as_the_manual_says():
    shares = [0, 0.24, 0.25, 0.49, 0.5, 0.99, 1, 3]
    verdicts = tuple(Verdict(n, None, (), share, None, None) for n, share in enumerate(shares))
    grades = ["good", "inaccuracy", "mistake", "blunder"]
    assert [each.grade for each in verdicts] == [each for each in grades for _ in range(2)]
    review = Review(None, verdicts, None, ())
    assert [each.turn for each in review.mistakes] == [7, 6, 5, 4]
    assert review.accuracy == pytest.approx(1 - 4.47 / 8)


def test_a_game_with_no_piece_has_no_accuracy():
    review = coach.review(Game(LAB))
    assert (review.accuracy, review.mistakes) == (None, ())


def test_a_bot_without_values_cannot_judge():
    with pytest.raises(InputError, match="no values"):
        coach.review(Game(), player="tbp:anything")


def test_a_plan_is_drawn_on_the_field_as_it_stands_before_any_clear():
    start = Start(("GG.GGGGGGG", "G...GGGGGG", "GG........"), (Piece.T, Piece.O))
    plan = coach.advise(start.state_under(MODERN)).plan
    assert (plan[0].placement.spin, plan[0].clear.attack) == (Spin.FULL, 4)
    rows = marked_rows(start.rows, 10, plan_marks(plan))
    assert rows[-2:] == ["#111######", "##1#######"]
    assert ("".join(rows).count("2"), "".join(rows).count("#")) == (4, 18)


@pytest.mark.parametrize("has_held", [False, True])
def test_a_hold_that_was_used_before_the_start_is_no_part_of_the_first_move(has_held):
    game = Game(MODERN, 1, start=Start((), (Piece.T, Piece.O), Piece.S, has_held=has_held))
    game.follow([Input.HOLD, Input.HARD_DROP] * 2)
    review = coach.review(game, limit=Limit(nodes=50))
    played = [(each.played.piece, each.played.uses_hold) for each in review.verdicts]
    expected = [(Piece.T, False), (Piece.S, True)], [(Piece.S, True), (Piece.T, True)]
    assert played == expected[not has_held]

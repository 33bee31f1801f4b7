"""Reasons, checked by plain code that reads their words, and the habits that they add up to."""

import itertools

import pytest

from tests.boards import crowded_boards, random_game
from tests.twenty48.coach.plain_reasons import is_true
from tilewright.formats import read_boards
from tilewright.twenty48 import Move, Rules, coach
from tilewright.twenty48.coach import Habit, Level, Reason, Verdict
from tilewright.twenty48.coach.habits import CostlyHabit, GameFigures, habits_in, trend_of
from tilewright.twenty48.coach.reasons import reasons_for
from tilewright.twenty48.transcript import Transcript


def reasons(board, played, best, rules=None):
    return reasons_for(board, rules or Rules(), Verdict(played, best, 0.1, 0.1))


@pytest.mark.parametrize("rules", [Rules(), Rules(width=5, height=3)], ids=str)
def test_whichever_move_is_the_better_every_reason_is_true(rules):
    games = (Transcript.of(random_game(rules, seed, 200)) for seed in range(3))
    boards = [each.board for game in games for each in [*game.moments()][::4]]
    habits = set()
    for board in [*boards, *crowded_boards(rules, 40)]:
        for played, best in itertools.permutations(board.legal_moves(rules), 2):
            for reason in reasons(board, played, best, rules):
                assert is_true(reason.text, board.rows, played.name.lower(), best.name.lower()), (
                    reason
                )
                assert reason.cells
                habits.add(reason.habit)
    assert habits == {*Habit, None}


@pytest.mark.parametrize(
    ("board", "moves", "text", "cells"),
    [
        (
            "1024 4 2 8 / 2 . . . / . . . . / . . . .",
            "DOWN RIGHT",
            "it lifts your 1024 out of the corner",
            (0,),
        ),
        (
            "512 . 8 2 / 2 256 4 . / 4 2 . . / . . . .",
            "DOWN RIGHT",
            "it buries a 2 behind the 256",
            (4, 5),
        ),
        (
            "512 256 64 16 / 128 32 8 2 / . 4 8 2 / 2 . . .",
            "LEFT UP",
            "it parts the two 8s, which up would merge",
            (6, 10),
        ),
    ],
)
def test_a_reason_names_and_marks_its_tiles(board, moves, text, cells):
    found = reasons(next(read_boards(text=board)), *(Move[name] for name in moves.split()))
    assert (found[0].text, found[0].cells) == (text, cells)


def test_the_plain_code_refuses_what_is_not_so():
    rows = [[1024, 4, 2, 0], [2, 0, 0, 0], [0] * 4, [0] * 4]
    assert is_true("it lifts your 1024 out of the corner", rows, "down", "right")
    assert not is_true("it lifts your 512 out of the corner", rows, "down", "right")
    assert not is_true("1 new tile in 5 then ends the game", rows, "down", "right")


def test_a_good_move_has_no_reason():
    board = next(crowded_boards(Rules(), 1))
    played, best = board.legal_moves(Rules())[:2]
    assert reasons_for(board, Rules(), Verdict(played, best, 0.001, 0.001)) == []


def test_habits_are_ranked_by_their_cost_and_not_by_their_count():
    kinds = [Habit.CORNER, None, Habit.MERGES, Habit.MERGES]
    mistakes = [
        Verdict(Move.UP, Move.LEFT, 0, share, True, n)
        for n, share in enumerate([0.5, 0.2, 0.2, 0.1])
    ]
    found = habits_in(mistakes, lambda n: [Reason(kinds[n], "", (), (), 0)] if kinds[n] else [])
    assert found == [
        (Habit.CORNER, 1, pytest.approx(0.5), 0),
        (Habit.MERGES, 2, pytest.approx(0.3), 2),
    ]


@pytest.mark.parametrize(("times", "direction"), [(2, "fading"), (9, "steady"), (25, "growing")])
def test_a_trend_allows_for_the_games_lengths_and_for_chance(times, direction):
    game = GameFigures(game="", level=Level.BEST, accuracy=1, moves=1000, habits={Habit.ROW: 20})
    costly = CostlyHabit(Habit.ROW, times, 1, 0)
    assert trend_of(costly, 500, [game] * 3) == (direction, 3, pytest.approx(10))
    assert trend_of(costly, 500, []) is None


def test_a_review_is_compared_only_with_other_games_at_its_level():
    first, second = (random_game(Rules(), seed, 1000) for seed in range(2))
    for game, level in (first, 512), (first, 1024), (second, 512):
        coach.keep_findings(coach.review(game, level=level))
    (earlier,) = coach.with_earlier_games(coach.review(second, level=512)).earlier_games
    assert (earlier.level, earlier.moves) == ("512", first.move_count)
    assert coach.with_earlier_games(coach.review(second, level=2048)).earlier_games == ()

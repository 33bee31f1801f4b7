import collections

import pytest

from tests.boards import SAMPLE, random_game
from tilewright import InputError, Limit, PlayerError
from tilewright.twenty48 import Move, Rules, make_player
from tilewright.twenty48.players import consult


def test_a_users_class_gets_its_settings():
    for spec, best in (("Leftmost", Move.LEFT), ("Leftmost:sign=-1", Move.UP)):
        player = make_player(f"tests.own_players:{spec}")
        assert consult(player, SAMPLE, Rules(), Limit()).best is best


def test_a_players_own_limit_replaces_the_one_it_is_given():
    assert make_player(" Minimax : depth = 2 ").analyse(SAMPLE, Rules(), Limit(depth=4)).depth == 2


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        (Rules(), "hybrid"),
        (Rules(spawn="closest"), "mcts"),
        (Rules.named("lab", spawn="closest"), "expectimax"),
    ],
)
def test_auto_follows_the_rules(rules, name):
    auto, named = (make_player(f"{each}:nodes=2000", seed=1) for each in ("auto", name))
    assert auto.analyse(SAMPLE, rules, Limit()) == named.analyse(SAMPLE, rules, Limit())


def test_a_wide_beams_own_limit_has_room_for_a_pass():
    board = random_game(Rules(width=8, height=8), 1).board
    assert make_player("beam:width=200").analyse(board, Rules(), Limit()).depth == 6


def test_random_picks_each_move_about_as_often():
    picks = collections.Counter(
        make_player("random", seed=seed).analyse(SAMPLE, Rules(), Limit()).best
        for seed in range(2000)
    )
    assert all(420 < picks[move] < 580 for move in Move)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("nobody", "player must be auto, hybrid"),
        ("", "player must be"),
        ("beam:wdth=3", "no setting 'wdth'; it takes eval, width"),
        ("beam:width=0", "width must be a whole number from 1"),
        ("beam:width", "name=value"),
        ("beam:width=1,width=2", "twice"),
        ("beam:depth=x", "depth must be"),
        ("mcts:eval=luck", "eval must be heuristic or score"),
        ("expectimax:cutoff=nan", "cutoff must be"),
        ("no.such:Thing", "no module named 'no'"),
        ("tests.own_players:Missing", "no class named 'Missing'"),
        ("collections:Counter", "analyse"),
    ],
)
def test_a_bad_spec_is_named(spec, message):
    with pytest.raises(InputError, match=message):
        make_player(spec)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Raises", r"ZeroDivisionError.*own_players\.py, line \d+"),
        ("Forgets", "must give the legal move UP a finite number, not None"),
        ("NotANumber", "not nan"),
        ("AnswersAMove", "must return a dict"),
    ],
)
def test_a_bad_answer_is_named(name, message):
    with pytest.raises(PlayerError, match=message):
        consult(make_player(f"tests.own_players:{name}"), SAMPLE, Rules(), Limit())

from dataclasses import replace
from pathlib import Path

import pytest

from tests.boards import MIDDLE, crowded_boards
from tests.twenty48.training import plain
from tilewright import InputError, Limit
from tilewright.arena.games import Fixture
from tilewright.arena.twenty48 import play_fixture
from tilewright.native.jit import kernel
from tilewright.twenty48 import Board, Game, Move, Rules, make_player
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.network import SHIPPED_WEIGHTS
from tilewright.twenty48.network.quantised import load_quantised
from tilewright.twenty48.players.best_chance import BestChance
from tilewright.twenty48.players.ntuple import Ntuple
from tilewright.twenty48.search import learned

OWN = Path(__file__).parents[2] / "samples" / "weights-v1.safetensors"
RULE_SETS = [Rules(), Rules(spawn="furthest"), Rules.named("lab", stop_at=None, spawn="closest")]


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize(
    ("weights", "depth"), [(SHIPPED_WEIGHTS, 1), (SHIPPED_WEIGHTS, 2), (OWN, 3)]
)
def test_values_are_those_of_a_plain_search(rules, weights, depth):
    player = make_player("ntuple:cutoff=0,margin=1e9,downgrade=32768", weights=weights)
    for board in crowded_boards(rules, 3):
        expected = plain.expectimax(load_quantised(weights), board.rows, rules, depth)
        assert player.analyse(board, rules, Limit(depth=depth)) == pytest.approx(expected)


def test_the_margin_leaves_out_only_replies_that_look_worse():
    player = make_player("ntuple:cutoff=0,margin=50,downgrade=32768", weights=OWN)
    whole = make_player("ntuple:cutoff=0,margin=1e9,downgrade=32768", weights=OWN)
    for board in crowded_boards(Rules(), 3):
        best = player.analyse(board, Rules(), Limit(depth=1)).best
        found = player.analyse(board, Rules(), Limit(depth=3))
        expected = plain.expectimax(load_quantised(OWN), board.rows, Rules(), 3, margin=50)
        assert found[best] == pytest.approx(expected[best])
    narrow, wide = (each.analyse(MIDDLE, Rules(), Limit(depth=4)) for each in (player, whole))
    assert narrow.nodes < wide.nodes / 2


def test_code_compiled_for_the_plain_evaluation_is_never_used_for_a_network():
    @kernel
    def future_score(model, board):
        return learned.future_score(model, board)

    players = make_player("expectimax"), make_player("ntuple")
    positions = [player.position(MIDDLE, Rules()) for player in players]
    caller = kernel(lambda model, board: future_score(model, board))
    assert [caller(each.model, each.root) > 0 for each in positions] == [False, True]


def test_threads_change_nothing():
    one, three = (make_player("ntuple", jobs=jobs) for jobs in (1, 3))
    assert one.analyse(MIDDLE, Rules(), Limit(depth=5)) == three.analyse(
        MIDDLE, Rules(), Limit(depth=5)
    )


@pytest.mark.parametrize("doublings", [1, 2, 60])
def test_larger_tiles_are_played_as_the_known_ones_are(doublings):
    def board(factor):
        top = [16384 * factor, 8192 * factor, 512, 256]
        return Board.from_rows([top, [16, 32, 64, 128], [4, 2, 0, 0], [2, 0, 0, 0]])

    player = make_player("ntuple:downgrade=16384")
    known = player.analyse(board(1), Rules(), Limit(depth=1))
    larger = player.analyse(board(2**doublings), Rules(), Limit(depth=1))
    assert larger == known


def test_the_shipped_network_plays_for_32768():
    rows = [[16384, 8192, 4096, 2048], [2, 4, 2, 0], [0] * 4, [0] * 4]
    games = [Game(seed=seed, start=Board.from_rows(rows)) for seed in range(12)]
    for game in games:
        for _ in autoplay(game, make_player("ntuple", jobs=1), Limit(depth=3), 1000):
            pass
    assert sum(game.board.max_tile == 32768 for game in games) >= 2


def test_sixteen_different_tiles_have_no_move():
    rows = [[4 << 4 * row + column for column in range(4)] for row in range(4)]
    assert make_player("ntuple").analyse(Board.from_rows(rows), Rules(), Limit()) == {}


def test_two_tiles_of_32768_are_merged():
    board = Board.from_rows([[32768, 32768, 4, 2], [2, 4, 8, 16], [4, 2, 4, 0], [2, 4, 2, 0]])
    assert make_player("ntuple").analyse(board, Rules(), Limit(depth=2)).best is not Move.DOWN


@pytest.mark.parametrize("rules", [*RULE_SETS, Rules(stop_at=256, start_tiles=5)])
@pytest.mark.parametrize(("spec", "cap"), [("ntuple", 700), ("ntuple:downgrade=64", 10_000)])
def test_the_compiled_game_is_the_plain_one(rules, spec, cap):
    game = Game(rules, 9)
    for _ in autoplay(game, make_player(spec), Limit(depth=1), cap):
        pass
    outcome = play_fixture(Fixture(spec, 9, rules, Limit(depth=1), cap))
    assert (outcome.score, outcome.milestone) == (game.score, game.board.max_tile)
    assert (outcome.moves, outcome.won, outcome.capped) == (
        game.move_count,
        game.won,
        not game.over,
    )


@pytest.mark.slow
def test_the_shipped_weights_score_what_the_benchmarks_say():
    # One game varies by 120,000, so the mean of these varies by 6,000.
    first, games = Fixture("ntuple", 0, Rules(), Limit(depth=1), 100_000), 400
    total = sum(play_fixture(replace(first, seed=seed)).score for seed in range(games))
    assert total / games == pytest.approx(226_300, abs=12_000)


@pytest.mark.parametrize(
    ("spec", "weights", "rules", "is_learned"),
    [
        ("auto", None, Rules(), True),
        ("auto:eval=heuristic", None, Rules(), False),
        ("auto", None, Rules(stop_at=2048), False),
        ("auto", None, Rules(spawn="closest"), False),
        ("auto", None, Rules(width=5), False),
        ("auto", OWN, Rules.named("lab"), True),
        ("auto", OWN, Rules(width=5), False),
    ],
)
def test_auto_uses_a_network_where_it_fits(spec, weights, rules, is_learned):
    searcher = make_player(spec, weights=weights).searcher(Game(rules, 0).board, rules)
    assert isinstance(searcher, Ntuple | BestChance) == is_learned


def test_another_size_is_refused():
    with pytest.raises(InputError, match="plays 4x4, not 3x4"):
        make_player("ntuple").analyse(Game(Rules(width=3), 0).board, Rules(), Limit())

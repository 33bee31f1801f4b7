"""The search over chances, its rollouts and its whole games, against plain twins."""

import random
from pathlib import Path

import numpy as np
import pytest

from tests import reference
from tests.boards import TRAP, crowded_boards
from tests.twenty48.chance import plain
from tilewright import InputError, Limit
from tilewright.twenty48 import Board, Game, Move, Rules, make_player
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.chance.engine import ChanceEngine
from tilewright.twenty48.network import SHIPPED_CHANCES
from tilewright.twenty48.network.chance_file import load_chance_network
from tilewright.twenty48.players import searcher_of
from tilewright.twenty48.tables import open_table

SAMPLE = Path(__file__).parents[2] / "samples" / "chances-packed-v1.safetensors"
EXHAUSTIVE = "hybrid:cutoff=0,margin=1e9"
CROWDED = [[16384, 8192, 4096, 32], [2048, 1024, 512, 16], [16, 4, 2, 0], [8, 0, 0, 2]]


def boards_with_large_tiles(height, count):
    chance = random.Random(height)
    for board in crowded_boards(Rules(height=height), count):
        cells = list(board.exponents)
        for cell in chance.sample(range(len(cells)), chance.randrange(7)):
            cells[cell] = chance.randint(7, 9 + height)
        if (board := Board(4, height, tuple(cells))).legal_moves(Rules()):
            yield board


@pytest.mark.parametrize("height", [3, 4])
@pytest.mark.parametrize(("depth", "count"), [(1, 300), (3, 6)])
def test_an_exhaustive_search_finds_what_the_plain_one_does(height, depth, count):
    network = load_chance_network(SHIPPED_CHANCES[4, height])
    engine = ChanceEngine(network, has_tables=False)
    for board in boards_with_large_tiles(height, count):
        found = engine.weigh_to_depth(board, Limit(depth=depth), 0, 1)
        assert found == pytest.approx(plain.expectimax(network, board.rows, depth), abs=2e-6)
        assert found.depth == depth


def test_a_selective_search_nears_the_deep_one_as_its_budget_grows():
    engine = ChanceEngine(load_chance_network(SHIPPED_CHANCES[4, 3]))
    boards = list(boards_with_large_tiles(3, 25))
    deep = [engine.weigh_to_depth(board, Limit(depth=7), 1e-3, 1) for board in boards]

    def error_with(budget):
        found = [engine.weigh(board, budget, Limit()) for board in boards]
        pairs = zip(found, deep, strict=True)
        return np.mean([abs(own[move] - true[move]) for own, true in pairs for move in true])

    assert error_with(8) < 0.6 * error_with(0)


def test_the_chance_of_survival_is_that_of_the_plain_recursion():
    engine = ChanceEngine(load_chance_network(SAMPLE))

    def survival(after, tiles):
        def best(position):
            replies = reference.legal_results(position, Rules()).values()
            return max((survival(each, tiles - 1) for each, _ in replies), default=0)

        return plain.after_new_tile(after, best) if tiles else 1

    afters = [each for each in boards_with_large_tiles(3, 40) if 0 in each.exponents]
    expected = [survival(each.rows, 2) for each in afters]
    assert [engine.survival(each, 2) for each in afters] == pytest.approx(expected)
    assert min(expected) < 0.9 < max(expected)


def test_a_board_on_its_side_has_the_same_chances():
    player = make_player(EXHAUSTIVE)
    turned = {Move.UP: Move.LEFT, Move.LEFT: Move.UP, Move.DOWN: Move.RIGHT, Move.RIGHT: Move.DOWN}
    for board in boards_with_large_tiles(3, 10):
        upright = Board.from_rows(list(zip(*board.rows, strict=True)))
        wide, high = (player.analyse(each, Rules(), Limit(depth=2)) for each in (board, upright))
        assert {turned[move]: chance for move, chance in wide.items()} == high


def test_a_tables_chance_counts_for_less_where_the_large_tiles_are_out_of_order():
    scrambled = [[512, 16384, 2048, 32], [4096, 1024, 8192, 16], *CROWDED[2:]]
    exact = open_table("shipped:block-512").analyse(Board.from_rows(CROWDED))
    tidy, untidy = (
        make_player().analyse(Board.from_rows(rows), Rules(), Limit(depth=1))[exact.best]
        for rows in (CROWDED, scrambled)
    )
    assert untidy < 0.8 * tidy
    assert 0.96 * exact[exact.best] < tidy <= 1.01 * exact[exact.best]


def test_an_answer_does_not_depend_on_what_was_searched_before():
    boards, used = list(boards_with_large_tiles(4, 20)), make_player()
    answers = [used.analyse(board, Rules()) for board in boards * 2][len(boards) :]
    for board, answer in zip(boards, answers, strict=True):
        fresh = make_player().analyse(board, Rules())
        assert (answer, answer.nodes, answer.depth) == (fresh, fresh.nodes, fresh.depth)


def test_it_searches_more_where_the_risk_is_high_and_when_asked_to():
    opening = Game(Rules(), 0).board
    risky = Board.from_rows([[16384, 2, 4096, 64], [512, 8192, 4, 2048], [8, 1024, 0, 0], [0] * 4])
    nodes = [make_player().analyse(board, Rules()).nodes for board in (opening, risky)]
    assert 3 * nodes[0] < nodes[1] < make_player("hybrid:deeper=2").analyse(risky, Rules()).nodes


def test_a_move_that_loses_at_once_has_no_chance():
    analysis = make_player().analyse(TRAP, Rules(), Limit(depth=2))
    assert (analysis.best, analysis[Move.LEFT]) == (Move.DOWN, 0)


@pytest.mark.parametrize(("height", "most_moves"), [(3, 100_000), (4, 1500)])
def test_a_compiled_game_is_the_game_that_is_played_move_by_move(height, most_moves):
    weights = SAMPLE if height == 3 else None
    game, player = Game(Rules(height=height), 5), make_player(weights=weights)
    searches = list(autoplay(game, player, Limit(), most_moves))
    ending = searcher_of(player, game.board, game.rules).whole_game(
        game.rules, 5, Limit(), most_moves
    )
    assert ending[:4] == (game.score, game.board.max_tile, game.move_count, game.over)
    assert ending[4:] == (sum(s.nodes for s in searches), sum(s.depth for s in searches))


def test_rollouts_are_unbiased_even_with_a_poor_network():
    network, rules = load_chance_network(SAMPLE), Rules(height=3)
    after = [[128, 64, 32, 16], [4, 8, 2, 8], [2, 4, 2, 0]]

    def true_chance(after, moves_left):
        def by_greedy_play(position):
            if not (values := plain.expectimax(network, position, 1)):
                return 0
            if not moves_left:
                return max(values.values())
            best = reference.legal_results(position, rules)[max(values, key=values.get)][0]
            return true_chance(best, moves_left - 1)

        return plain.after_new_tile(after, by_greedy_play)

    engine = ChanceEngine(network)
    outcomes, luck, _ = engine.rollouts(Board.from_rows(after), 0, lambda _: 1, 0, 4, range(4000))
    results = outcomes - luck
    error = results.std() / len(results) ** 0.5
    assert 0 < error < 0.005
    assert results.mean() == pytest.approx(true_chance(after, 4), abs=3 * error)


@pytest.mark.parametrize(
    ("spec", "rules", "message"),
    [
        ("ntuple", Rules(), "is a chance network, which auto and hybrid play"),
        ("auto", Rules(), "plays only classic 4x3"),
        ("hybrid", Rules(height=3, spawn="closest"), "plays only classic 4x3"),
    ],
)
def test_a_chance_network_plays_only_its_own_game(spec, rules, message):
    with pytest.raises(InputError, match=message):
        make_player(spec, weights=SAMPLE).analyse(Game(rules, 0).board, rules)

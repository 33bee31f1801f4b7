import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import reference
from tests.boards import any_rules, random_game
from tilewright import IllegalMoveError
from tilewright.twenty48 import Board, Game, Move, Rules, read_record, write_record
from tilewright.twenty48.game import continuation_of


@given(any_rules, st.integers(0, 2**32 - 1))
def test_a_game_follows_the_reference_tile_for_tile(rules, seed):
    game, generator, chance = Game(rules, seed), reference.Xoshiro(seed), random.Random(seed)
    rows, score = [[0] * rules.width for _ in range(rules.height)], 0
    for _ in range(rules.start_tiles):
        rows = reference.spawned(rows, "random", generator)
    for _ in range(40):
        results = reference.legal_results(rows, rules)
        assert (game.board.rows, game.score, game.over) == (rows, score, not results)
        assert game.board.legal_moves(rules) == list(results)
        move = chance.choice(list(Move))
        if move in results:
            game.play(move)
            rows = reference.spawned(results[move][0], rules.spawn, generator)
            score += results[move][1]
        else:
            with pytest.raises(IllegalMoveError):
                game.play(move)


def test_undo_retraces_a_long_game_and_rewinds_the_generator():
    rules = Rules(width=6, height=6)
    moves = random_game(rules, 5, most_moves=300).moves
    game, states = Game(rules, 5), []
    for move in moves:
        states.append((game.board, game.score))
        game.play(move)
    end = (game.board, game.score, game.spawns)
    for state in reversed(states):
        game.undo()
        assert (game.board, game.score) == state
    with pytest.raises(IllegalMoveError, match="no move to undo"):
        game.undo()
    for move in moves:
        game.play(move)
    assert (game.board, game.score, game.spawns) == end
    assert game.undo_used


@pytest.mark.parametrize(("name", "is_over"), [("classic", False), ("lab", True)])
def test_2048_wins_and_ends_only_lab(name, is_over):
    start = Board.from_rows([[1024, 1024, 0, 0], *[[0] * 4] * 3])
    game = Game(Rules.named(name), 1, start=start)
    assert not game.won
    game.play(Move.LEFT)
    assert (game.won, game.over, game.score) == (True, is_over, 2048)


def test_numpys_integers_serve_as_seeds_sizes_and_moves(tmp_path):
    game = Game(Rules.named("lab", width=np.int64(3)), np.uint32(1))
    game.play(np.int64(Move.LEFT))
    write_record(game, tmp_path / "game.json")
    assert read_record(tmp_path / "game.json").moves == [Move.LEFT]


def test_a_continuation_draws_the_same_tiles():
    game = random_game(Rules.named("lab"), 2, most_moves=10)
    twin = continuation_of(game)
    assert [twin.play(move) for move in Move] == [game.play(move) for move in Move]

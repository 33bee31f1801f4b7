"""The tables and the network that come with the package, and the player made of them."""

import random
from pathlib import Path

import numpy as np
import pytest

from tilewright import Limit
from tilewright.twenty48 import Board, Game, Rules, make_player
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.endgame.book import Book, shipped_book
from tilewright.twenty48.endgame.library import shipped_tables
from tilewright.twenty48.endgame.words import LARGE, ranks_of
from tilewright.twenty48.tables import build_table, open_table, verify_table

SAMPLES = Path(__file__).parents[2] / "samples"
EMPTY = [0, 0, 0, 0]
BLOCK = [[16384, 8192, 4096, 4], [2048, 1024, 512, 2], EMPTY, EMPTY]
CROWDED = [[16384, 8192, 4096, 32], [2048, 1024, 512, 16], [16, 4, 2, 0], [8, 0, 0, 2]]


def name_of(table):
    return table.path.stem


@pytest.mark.parametrize("table", shipped_tables(), ids=name_of)
def test_each_is_sound(table):
    assert verify_table(table, boards=100).boards >= 100


def test_the_block_has_the_value_that_a_plain_program_found():
    table = open_table("shipped:block-512")
    assert table.value(Board.from_rows(BLOCK)) == pytest.approx(0.833615, abs=1e-4)


def real_positions(table, chance):
    """Boards of the table with a new tile, at some scale and turned some way."""
    lowest = table.problem.goal.bit_length() - (table.problem.sequel is None)
    for tile_sum in chance.sample(table.sums, 25):
        ranks = ranks_of(int(chance.choice(table.layer(tile_sum)[0])), table.problem.places)
        large = chance.sample(range(lowest, 16), ranks.count(LARGE))
        cells = [large.pop() if rank == LARGE else rank for rank in ranks]
        cells[chance.choice([at for at, rank in enumerate(cells) if not rank])] = 1
        grid = np.rot90(np.reshape(cells, (4, 4)), chance.randrange(4))
        yield Board(4, 4, tuple((grid.T if chance.random() < 0.5 else grid).ravel().tolist()))


@pytest.mark.parametrize("table", shipped_tables(), ids=name_of)
def test_compiled_code_finds_what_the_plain_lookup_finds(table):
    book, known = Book([table]), 0
    for board in real_positions(table, random.Random(0)):
        expected = table.analyse(board)
        found = book.chances(board)
        assert found == pytest.approx(expected if any(expected.values()) else {}, abs=1e-6)
        known += bool(found)
    assert known > 10


@pytest.mark.parametrize("scale", [1, 2, 2**30])
def test_the_table_decides_at_every_scale(scale):
    rows = [[tile * scale if tile >= 512 else tile for tile in row] for row in CROWDED]
    board = Board.from_rows(rows)
    chances = open_table("shipped:block-512").analyse(board)
    assert make_player("auto").analyse(board, Rules(), Limit()).best is chances.best is not None


def test_a_users_own_table_comes_first():
    table = build_table(formation="LLLL/LLLL/LL..", goal=32)
    rows = [[2**15, 2**14, 8192, 4096], [256, 512, 1024, 2048], [128, 64, 4, 2], [2, 2, 8, 2]]
    board = Board.from_rows(rows)
    chances = table.analyse(board)
    values = make_player(f"auto:tables={table.problem.name}").analyse(board, Rules(), Limit())
    assert len({*chances.values()}) > 1
    for move, chance in chances.items():
        assert values[move] / values[values.best] == pytest.approx(chance / chances[chances.best])


def test_a_sequel_is_played_for_only_where_the_goal_will_stay_a_large_tile():
    def best_chance(scale):
        rows = [[tile * scale if tile >= 512 else tile for tile in row] for row in BLOCK[:2]]
        board = Board.from_rows([*rows, [0, 2, 0, 0], EMPTY])
        return max(shipped_book().chances(board).values())

    assert [best_chance(1), best_chance(2)] == pytest.approx([0.83, 0.11], abs=0.01)


def test_most_blocks_become_32768():
    """Of 40 games that each have a chance of 0.8, fewer than 25 win once in 300 tries."""
    player, start, made = make_player("auto", jobs=1), [*BLOCK[:3], [0, 0, 0, 2]], 0
    for seed in range(40):
        game = Game(Rules(), seed, start=Board.from_rows(start))
        made += any(game.board.max_tile == 32768 for _ in autoplay(game, player, Limit(), 400))
    assert made >= 25


def test_with_a_network_of_points_the_tables_decide():
    board, weights = Board.from_rows(CROWDED), SAMPLES / "weights-survival-v2.safetensors"
    chances = open_table("shipped:block-512").analyse(board)
    values = make_player("hybrid", weights=weights).analyse(board, Rules(), Limit(depth=2))
    for move, chance in chances.items():
        assert values[move] / values[values.best] == pytest.approx(chance / chances[chances.best])

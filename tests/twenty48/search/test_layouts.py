import itertools
import random

import numpy as np
import pytest

from tests import reference
from tests.boards import RULE_SETS, crowded_boards
from tilewright import Limit
from tilewright.twenty48 import Board, Move, Movement, Rules, make_player
from tilewright.twenty48.search import bitboard
from tilewright.twenty48.search.model import Evaluation
from tilewright.twenty48.search.position import Position
from tilewright.twenty48.search.ranks import exponents_by_rank

EMPTY = [0, 0, 0, 0]


@pytest.mark.parametrize("movement", Movement)
def test_the_bitboard_moves_every_row_as_the_reference_does(movement):
    board = Board.from_rows([[2, 0, 0, 0]] * 4)
    moved = Position(board, Rules(movement=movement), Evaluation.SCORE).model["moved"].tolist()

    def tiles(line):
        return [(1 << (line >> shift & 15)) & ~1 for shift in (0, 4, 8, 12)]

    for line in range(1 << 16):
        row = tiles(line)
        if row.count(32768) < 2:
            assert tiles(moved[line][0]) == reference.move_row_left(row, movement)[0]
            assert tiles(moved[line][1])[::-1] == reference.move_row_left(row[::-1], movement)[0]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_evaluation_matches_its_plain_twin(rules):
    greedy = make_player("greedy")
    for board in crowded_boards(rules, 30):
        expected = reference.Exhaustive(board.rows, rules, by_score=False).expectimax(1)
        assert greedy.analyse(board, rules, Limit()) == expected


@pytest.mark.parametrize("evaluation", Evaluation)
def test_no_sum_of_lines_overflows_or_passes_for_a_win(evaluation):
    board = Board.from_rows([[32768, 0, 0, 0], EMPTY, EMPTY, [0, 0, 0, 2]])
    position = Position(board, Rules(), evaluation)
    assert position.is_bitboard
    largest_board = 8 * int(np.abs(position.model["line_value"]).max())
    stake = position.model["stake"][bitboard.TOP_RANK]
    # A goal tile adds 2**26 to each of its two lines, and 16 values are summed in 32 bits.
    assert largest_board + position.model["ceiling"] + stake < 2**27


def test_two_32768s_stay_on_the_bitboard_and_merge():
    board = Board.from_rows([[32768, 32768, 2, 0], [4, 8, 0, 0], EMPTY, EMPTY])
    assert Position(board, Rules(), Evaluation.SCORE).is_bitboard
    values = make_player("greedy:eval=score").analyse(board, Rules(), Limit())
    assert values == {Move.RIGHT: 65536, Move.DOWN: 0, Move.LEFT: 65536}


def test_closing_gaps_never_makes_a_false_merge():
    chance = random.Random(1)
    for _ in range(300):
        exponents = [
            chance.choice([0, chance.randint(1, 6), chance.randint(9, 30)]) for _ in range(16)
        ]
        board = Board(4, 4, tuple(exponents))
        kept = exponents_by_rank(board, 64, 15)
        assert set(exponents) <= set(kept)
        for below, above in itertools.pairwise(kept):
            if above > below + 1:
                smaller = sum(1 << e for e in exponents if 0 < e <= below) + 4 * 64
                assert smaller < 2 ** (below + 1)
        assert board.tile_sum + 4 * 64 < 2 ** (kept[-1] + 1)

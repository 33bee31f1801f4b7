import itertools

import numpy as np
import pytest

from tests import reference
from tests.boards import DEAD
from tilewright import InputError
from tilewright.twenty48 import Board, Move, Movement, Rules, Spawn
from tilewright.twenty48.board import spawn_cells


def moved_left(row, movement):
    after, gained = Board.from_rows([row, [0] * len(row)]).slide(
        Move.LEFT, Rules(movement=movement)
    )
    return after.rows[0], gained


@pytest.mark.parametrize(
    ("row", "slid", "stepped"),
    [
        ([2, 2, 0, 0], [4, 0, 0, 0], [4, 0, 0, 0]),
        ([2, 0, 0, 2], [4, 0, 0, 0], [0, 0, 4, 0]),
        ([2, 2, 2, 2], [4, 4, 0, 0], [4, 0, 4, 0]),
        ([2, 2, 2, 0], [4, 2, 0, 0], [4, 2, 0, 0]),
        ([0, 2, 0, 4], [2, 4, 0, 0], [2, 0, 4, 0]),
        ([4, 2, 2, 8], [4, 4, 8, 0], [4, 4, 8, 0]),
        ([2, 4, 8, 16], [2, 4, 8, 16], [2, 4, 8, 16]),
    ],
)
def test_the_documented_rows(row, slid, stepped):
    assert moved_left(row, Movement.SLIDE)[0] == slid
    assert moved_left(row, Movement.STEP)[0] == stepped


@pytest.mark.parametrize("movement", Movement)
def test_every_short_row_matches_the_reference(movement):
    for length in range(2, 7):
        for row in itertools.product([0, 2, 4, 8], repeat=length):
            assert moved_left(row, movement) == reference.move_row_left(row, movement)


@pytest.mark.parametrize("tile", [32768, 65536, 2**64, 2**300])
def test_tiles_are_exact_at_any_value(tile):
    assert moved_left([tile, tile], Movement.SLIDE) == ([2 * tile, 0], 2 * tile)


def test_distance_weighs_tiles_by_their_exponent():
    board = Board.from_rows([[1024, 0, 0], [0, 0, 0], [0, 0, 2]])
    assert spawn_cells(board, Spawn.CLOSEST) == [1, 3]
    assert spawn_cells(board, Spawn.FURTHEST) == [5, 7]


def test_idle_moves_need_an_empty_cell():
    lab, stuck = Rules.named("lab"), Board.from_rows([[2, 0], [0, 0]])
    assert stuck.legal_moves(Rules()) == [Move.RIGHT, Move.DOWN]
    assert stuck.legal_moves(lab) == list(Move)
    assert Board.from_rows([[2, 2], [4, 8]]).legal_moves(lab) == [Move.RIGHT, Move.LEFT]
    assert DEAD.legal_moves(lab) == []


def test_a_numpy_array_is_a_board():
    assert Board.from_rows(np.array([[2, 0], [0, 4]])).rows == [[2, 0], [0, 4]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[2, 2], [2, 3]], "row 2, column 2: 3 is not a tile"),
        ([[1, 2], [2, 2]], "row 1, column 1: 1 is not a tile"),
        ([[2, -2], [2, 2]], "row 1, column 2"),
        ([[2, "2"], [2, 2]], "row 1, column 2"),
        ([[2, 2, 2], [2, 2]], "row 2, column 3: the row has 2 cells"),
        ([[2] * 9] * 2, "not 9x2"),
        ([], "not 0x0"),
        ([2, 2, 2, 2], "list of rows"),
    ],
)
def test_a_bad_board_is_named(rows, message):
    with pytest.raises(InputError, match=message):
        Board.from_rows(rows)


@pytest.mark.parametrize(
    "fields",
    [{"width": 1}, {"height": 9}, {"start_tiles": 17}, {"spawn": "near"}, {"stop_at": 1000}],
)
def test_bad_rules_are_refused(fields):
    with pytest.raises(InputError, match="must be"):
        Rules.named("classic", **fields)

import pytest

from tests.boards import SAMPLE, TRAP
from tilewright import TilewrightError
from tilewright.twenty48 import Move, Rules
from tilewright.twenty48.coach.following import Follower

LEFT = [[4, 0, 0, 0], [4, 0, 0, 0], [16, 4, 0, 0], [2, 8, 16, 2]]
DOWN = [[2, 0, 0, 0], [4, 0, 0, 0], [16, 4, 2, 0], [2, 8, 16, 2]]


def followed(*lines, board=SAMPLE):
    follower = Follower(board, Rules())
    for line in lines:
        follower.take(line, Move.LEFT)
    return follower.board.rows


def plus(rows, row, column, tile):
    return [
        [tile if (y, x) == (row, column) else t for x, t in enumerate(r)]
        for y, r in enumerate(rows)
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        *(([line], plus(LEFT, 2, 3, 2)) for line in ("d3", " D3 ", "d 3", "3 4", "d3 2", "l d3")),
        *(([line], plus(LEFT, 1, 2, 4)) for line in ("c2 4", "c24", "4c2", "4 c2", "2,3,4")),
        *(([line], plus(DOWN, 0, 3, 2)) for line in ("down d1", "d d1", "D 1 4")),
        (["down", "d1"], plus(DOWN, 0, 3, 2)),
        (["down", "back", "d1"], plus(LEFT, 0, 3, 2)),
        (["d1", "d1", "undo", "z"], SAMPLE.rows),
        *(([line], plus(SAMPLE.rows, 2, 0, 32)) for line in ("a3=32", "a3 = 32", "set a3 32")),
        (["a3=."], plus(SAMPLE.rows, 2, 0, 0)),
        (["d1", "1100200041101341"], SAMPLE.rows),
    ],
)
def test_what_can_be_typed(lines, expected):
    assert followed(*lines) == expected


def test_with_one_cell_free_the_value_is_enough():
    assert followed("4", board=TRAP)[3] == [32, 8, 512, 4]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a1", "after left, a1 is taken"),
        ("e1", "off the board"),
        ("d1 8", "a 2 or a 4"),
        ("2", "say where"),
        ("a1=3", "3 is not a tile"),
        ("2,2,0,0,4,0,0,0,16", "9 cells"),
        ("back", "no step"),
        ("what", "type help"),
        ("2 2 0 0 / 4 0 0 / 0 0 0 0", "row 2"),
    ],
)
def test_a_bad_line_changes_nothing(line, message):
    follower = Follower(SAMPLE, Rules())
    with pytest.raises(TilewrightError, match=message):
        follower.take(line, Move.LEFT)
    assert (follower.board, follower.named_move) == (SAMPLE, None)

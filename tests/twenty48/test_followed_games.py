import json
from pathlib import Path

import pytest

from tests.boards import SAMPLE
from tilewright import InputError, formats
from tilewright.twenty48 import Board, Move, Rules
from tilewright.twenty48.coach.following import Follower
from tilewright.twenty48.followed_games import read_followed_games, write_followed_games

FROZEN = Path(__file__).parents[1] / "samples" / "followed-v1.json"
AFTER_LEFT = "4 0 0 0 / 4 0 0 0 / 16 4 0 2 / 2 8 16 2"
AFTER_DOWN = "2 0 0 0 / 4 0 0 2 / 16 4 2 0 / 2 8 16 2"
OTHER = "2 0 0 0 / 0 0 0 0 / 0 0 0 0 / 0 0 0 2"


def saved(path, *lines, board=SAMPLE, rules=None, earlier=()):
    """Follows the lines, and gives each stored game's moves and new tiles."""
    follower = Follower(board, rules or Rules(), earlier=earlier)
    for line in lines:
        follower.take(line, Move.LEFT)
    write_followed_games(follower.games(), path)
    assert read_followed_games(path)[-1].last.board == follower.board
    return [(game["moves"], game["spawns"]) for game in json.loads(path.read_text())["games"]]


def test_the_frozen_sample():
    first, second = formats.read_games(FROZEN)
    assert (first.before(0).board, len(first), first.last.score) == (SAMPLE, 2, 20)
    assert first.last.board.rows == [[4, 0, 0, 0], [8, 0, 0, 0], [16, 4, 0, 0], [2, 8, 16, 4]]
    assert second.last.board.rows == [[2, 0, 0, 2], [0] * 4, [0] * 4, [0, 0, 0, 2]]


@pytest.mark.parametrize(
    ("lines", "games"),
    [
        ([], [("", [])]),
        (["d3", "down"], [("L", [[2, 3, 2]])]),
        (["d3", "down a1", "back"], [("L", [[2, 3, 2]])]),
        (["d3", "d3=4"], [("L", [[2, 3, 4]])]),
        (["d3", "d3=0", "c1=2"], [("L", [[0, 2, 2]])]),
        (["d3", "c1=2", "d3=0", "back", "back"], [("L", [[2, 3, 2]])]),
        ([AFTER_LEFT, AFTER_LEFT], [("L", [[2, 3, 2]])]),
        (["d3", AFTER_DOWN], [("D", [[1, 3, 2]])]),
        (["a3=32", "d3"], [("L", [[2, 3, 2]])]),
        (["d3", "a3=32", "down a1"], [("L", [[2, 3, 2]]), ("D", [[0, 0, 2]])]),
        (["d3", OTHER, "right a1"], [("L", [[2, 3, 2]]), ("R", [[0, 0, 2]])]),
        (["d3", OTHER, "back"], [("L", [[2, 3, 2]])]),
    ],
)
def test_what_each_kind_of_step_stores(tmp_path, lines, games):
    assert saved(tmp_path / "a", *lines) == games


def test_following_again_goes_on_or_adds_a_game(tmp_path):
    path, left, down = tmp_path / "a", [2, 3, 2], [0, 0, 2]
    saved(path, "d3")
    earlier = read_followed_games(path)
    last, small = earlier[0].last.board, Board.from_rows([[0, 2], [0, 0]])
    assert saved(path, "down a1", board=last, earlier=earlier) == [("LD", [left, down])]
    assert saved(path, "b1", board=small, earlier=earlier) == [("L", [left]), ("L", [[0, 1, 2]])]
    lab = Rules.named("lab")
    assert saved(path, board=last, rules=lab, earlier=earlier) == [("L", [left]), ("", [])]
    assert [game.rules for game in read_followed_games(path)] == [Rules(), lab]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"moves": "U"}, "game 2: move 1: the new tile's cell, row 1, column 1, is taken"),
        ({"moves": "X"}, "game 2: move 1 must be U, R, D or L"),
        ({"spawns": [[-1, 0, 2]]}, "game 2: move 1: a new tile must be"),
        ({"spawns": [[0, 0, 8]]}, "game 2: move 1: a new tile must be"),
        ({"start": [[2, 0], [0, 0]]}, "game 2: its first board does not have the size"),
    ],
)
def test_damage_is_placed(change, message):
    document = json.loads(FROZEN.read_text())
    document["games"][1] |= change
    with pytest.raises(InputError, match=message):
        list(formats.read_games(text=json.dumps(document)))

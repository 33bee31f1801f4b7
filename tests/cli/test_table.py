"""`tilewright table`, and what `hint` and `review` make of tables."""

import subprocess
import sys
import time

import pytest

from tests.twenty48.endgame.plain import PerfectPlay
from tilewright.twenty48 import Board, Game, Move, Rules, write_record
from tilewright.twenty48.notation import read_boards
from tilewright.twenty48.tables import open_table

BUILD_BLOCK = "table", "build", "--formation", "block", "--goal", 512
BLOCK = "16384 8192 4096 32 / 2048 1024 512 16 / 16 4 2 . / 8 . . 2"


def by_name(values):
    named = {move.name.lower(): value for move, value in values.items()}
    return {name: named.get(name) for name in ("up", "right", "down", "left")}


def test_a_table_from_its_estimate_to_its_removal(tilewright, home):
    build = "table", "build", "--size", "2x3", "--json"
    (estimate,) = tilewright(*build, "--estimate").objects
    assert not list(home.glob("tables/*"))
    (built,) = tilewright(*build).objects
    assert 0.7 < estimate["boards"] / built["boards"] < 3
    assert built["opening_value"] == pytest.approx(480.2583, abs=1e-4)
    listed = {each["name"]: each for each in tilewright("table", "list", "--json").objects}
    assert listed["3x2-score"]["boards"] == built["boards"]
    assert not listed["shipped:block-512"]["complete"]
    assert "is sound" in tilewright("table", "verify", "3x2-score", "--boards", 200).out
    assert tilewright("table", "remove", "3x2-score").code == 0
    assert "3x2-score" not in tilewright("table", "list").out


@pytest.mark.slow
def test_a_killed_build_goes_on(tilewright, tmp_path):
    build = ["table", "build", "--size", "4x2", "--goal", "256", "--json", "--out", tmp_path / "t"]
    valued = tmp_path / ".t.valued"
    with subprocess.Popen([sys.executable, "-m", "tilewright", *build]) as process:
        while process.poll() is None and not (valued.exists() and valued.stat().st_size > 10**5):
            time.sleep(0.005)
        assert process.poll() is None
        process.kill()
    assert "unfinished" in tilewright("table", "verify", tmp_path / "t").err
    assert tilewright(*build).objects[0]["opening_value"] == pytest.approx(0.869756, abs=1e-6)


def test_a_small_board_gets_exact_scores_and_chances(tilewright):
    rules, rows = Rules(width=2, height=2), ((2, 0), (4, 8))
    (advice,) = tilewright("hint", "2 . / 4 8", "--json").objects
    assert (advice["goal"], advice["exact"], advice["values_are_scores"]) == (16, True, True)
    assert advice["moves"] == pytest.approx(by_name(PerfectPlay(rules).moves(rows)), abs=1e-4)
    assert advice["chances"] == pytest.approx(by_name(PerfectPlay(rules, 16).moves(rows)), abs=1e-6)


def test_a_goal_chooses_the_move(tilewright):
    board = "2 16 2 / 4 2 2"
    (usual,), (aimed,) = (
        tilewright("hint", board, "--json", *goal).objects for goal in ([], ["--goal", 32])
    )
    chances = {move: chance for move, chance in aimed["chances"].items() if chance is not None}
    assert usual["best"] != aimed["best"] == max(chances, key=chances.get)


def test_a_formations_chances_say_what_they_assume(tilewright):
    (advice,) = tilewright("hint", BLOCK, "--json").objects
    assert (advice["goal"], advice["exact"]) == (32768, True)
    true = open_table("shipped:block-512").analyse(next(read_boards([BLOCK])))
    assert advice["chances"][advice["best"]] == max(true.values()) < 1
    assert advice["uncertainties"]["down"] > 0 == advice["uncertainties"][advice["best"]]
    assert "large tiles keep their formation" in " ".join(tilewright("hint", BLOCK).out.split())


def test_an_estimate_is_marked_and_a_ranking_is_not_shown(tilewright):
    board = "2 2 . . / 4 . . . / 16 2 2 . / 2 8 16 2"
    (advice,) = tilewright("hint", board, "--goal", 2048, "--level", "best", "--json").objects
    assert not advice["exact"]
    assert min(advice["chances"].values()) > 0.99 > 0 < min(advice["uncertainties"].values())
    text = tilewright("hint", board, "--goal", 2048, "--player", "expectimax").out
    assert ("is an estimate" in text, "1 in" in text, "score" in text) == (True, True, False)


def test_a_users_table_gives_hints_and_reviews_their_chances(tilewright, tmp_path):
    board = "65536 32768 16384 8192 / 512 1024 2048 4096 / 256 128 4 2 / 2 2 8 2"
    path = tmp_path / "mine"
    tilewright("table", "build", "--formation", "LLLL/LLLL/LL..", "--goal", 32, "--out", path)
    assert "of another" not in tilewright("hint", board).out
    used, unused = (tilewright("hint", each, "--table", path) for each in (board, BLOCK))
    assert ("of another 32" in used.out, "not from" in used.err) == (True, False)
    assert f"not from {path}: it does not hold this board" in unused.err
    (hint,) = tilewright("hint", board, "--table", path, "--json").objects
    game = Game(seed=0, start=Board.from_rows(hint["board"]))
    game.play(Move[hint["best"].upper()])
    write_record(game, record := tmp_path / "game.json")
    (review,) = tilewright("review", record, "--table", path, "--json").objects
    assert "55.07%" in used.out
    (goal,) = review["goals"]
    assert (goal["goal"], goal["start"]) == (32, pytest.approx(0.5507, abs=1e-4))


def test_a_perfect_game_has_no_mistake(tilewright, tmp_path):
    game = tmp_path / "game.json"
    assert tilewright("solve", "--size", "3x2", "--seed", 1, "--out", game).code == 0
    (review,) = tilewright("review", game, "--json").objects
    assert (review["accuracy"], review["mistakes"]) == (1, [])
    assert "your moves were as good" in " ".join(tilewright("review", game).out.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["table", "build"], "give a --size"),
        (["table", "build", "--size", "4x4"], "needs"),
        ([*BUILD_BLOCK, "--then", "shipped:block7-512"], "is distilled"),
        (["table", "verify", "README.md"], "not a Tilewright table"),
        (["table", "remove", "nothing"], "there is no table"),
        (["hint", BLOCK, "--goal", 1000], "power of two"),
        (["hint", BLOCK, "--table", "README.md"], "not a Tilewright table"),
        (["bench", "--own-limit", "--depth", 2], "not both"),
    ],
)
def test_bad_input(tilewright, arguments, message):
    result = tilewright(*arguments)
    assert (result.code, result.out) == (2, "")
    assert message in result.err

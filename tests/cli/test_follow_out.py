"""`hint --follow --out`."""

from pathlib import Path

import pytest

from tilewright import formats
from tilewright.core.outputs import sole_writer

SAMPLES = Path(__file__).parents[1] / "samples"
FOLLOWED, BOARD = SAMPLES / "followed-v1.json", SAMPLES / "board.txt"
QUICK = ("--player", "greedy", "--depth", 1, "--json")


def test_a_game_is_saved_and_goes_on_another_day(tilewright, tmp_path):
    follow = ("hint", "--follow", *QUICK, "--out", out := tmp_path / "game.json")
    other = "2 0 0 0 / 0 0 0 0 / 0 0 0 0 / 0 0 0 2"
    assert tilewright(*follow, BOARD, stdin="left d3").code == 0
    assert tilewright(*follow, out, stdin=f"down a1 4\n{other}").code == 0
    assert tilewright(*follow, out, stdin="right a1").code == 0
    assert out.read_text() == FOLLOWED.read_text()
    assert [len(game) for game in formats.read_games(out)] == [2, 1]
    assert list(tmp_path.iterdir()) == [out]


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (BOARD.read_bytes(), ["hint", "--follow", "a"], "it is the input"),
        (BOARD.read_bytes(), ["hint", BOARD], "needs --follow"),
        ((SAMPLES / "notebook-v1.json").read_bytes(), ["hint", "--follow", BOARD], "a notebook"),
        (FOLLOWED.read_bytes()[:-9], ["hint", "--follow", BOARD], "not valid JSON"),
        (FOLLOWED.read_bytes(), ["solve", "--player", "greedy"], "games that were followed"),
    ],
    ids=["input", "no-follow", "notebook", "damaged", "solve"],
)
def test_nothing_of_worth_is_replaced(tilewright, tmp_path, content, arguments, message):
    (out := tmp_path / "a").write_bytes(content)
    run = tilewright(*arguments, "--out", "a", cwd=tmp_path)
    assert (run.code, message in run.err, out.read_bytes()) == (2, True, content)


def test_two_dialogues_cannot_share_a_file(tilewright, tmp_path):
    with sole_writer(out := tmp_path / "a"):
        run = tilewright("hint", "--follow", BOARD, "--out", out)
    assert (run.code, "another run is writing it" in run.err) == (2, True)

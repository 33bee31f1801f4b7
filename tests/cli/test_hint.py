import pytest

from tests.boards import DEAD, SAMPLE, TRAP


@pytest.mark.parametrize(
    "words",
    [
        ["2 2 . . / 4 . . . / 16 2 2 . / 2 8 16 2"],
        ["2 2 0 0", "4 0 0 0", "16 2 2 0", "2 8 16 2"],
        ["2", "2", "-", "-", "4", "-", "-", "-", "16", "2", "2", "-", "2", "8", "16", "2"],
        [str(SAMPLE.rows)],
    ],
)
def test_a_typed_board_gets_every_moves_value(tilewright, words):
    (hint,) = tilewright("hint", *words, "--player", "greedy:eval=score", "--json").objects
    assert hint["board"] == SAMPLE.rows
    assert (hint["best"], hint["moves"]) == ("right", {"up": 4, "right": 8, "down": 4, "left": 8})


def test_a_board_may_begin_with_a_dash(tilewright):
    (hint,) = tilewright("hint", "- - 2/- 4 -", "--player", "random", "--json").objects
    assert hint["board"] == [[0, 0, 2], [0, 4, 0]]


def test_a_file_is_answered_past_its_bad_lines(tilewright, tmp_path):
    text = f"{TRAP.rows}\r\n2 3/4 4\r\n{DEAD.rows}\r\n"
    (tmp_path / "boards").write_bytes(text.encode("utf-16"))
    run = tilewright("hint", tmp_path / "boards", "--json")
    trap, dead = run.objects
    assert (trap["best"], trap["moves"]["up"], trap["moves"]["left"]) == ("down", None, 0)
    assert (dead["best"], set(dead["moves"].values())) == (None, {None})
    assert run.code == 2
    assert "line 2: row 1, column 2" in run.err


def test_the_text_shows_the_board_and_the_moves_best_first(tilewright):
    lines = tilewright("hint", "-", stdin=str(TRAP.rows)).out.splitlines()
    assert lines[3].split() == [".", "32", "8", "512"]
    assert lines[4].startswith("Best move: down")
    assert [line.split()[0] for line in lines[6:10]] == ["down", "left", "up", "right"]

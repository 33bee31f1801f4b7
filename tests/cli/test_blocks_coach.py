import os
from pathlib import Path

import py_fumen_py
import pytest

from tilewright.blocks import read_record

SAMPLES = Path(__file__).parents[1] / "samples"
SLOT = "XX........ / X...XXXXXX / XX.XXXXXXX"


def test_a_hint_finds_the_spin_from_rows_and_from_its_own_fumen(tilewright):
    (typed,) = tilewright("hint", "blocks", SLOT, "--queue", "OI", "--hold", "T", "--json").objects
    assert [each["clear"] for each in typed["plan"]].count("t_spin_double") == 1
    assert tilewright("hint", "--json", stdin=typed["fumen"]).objects == [typed]


def test_a_comment_stays_text(tilewright):
    page = py_fumen_py.Page(py_fumen_py.Field(), comment="[red]a\x1b[2Jb[/red]")
    shown = tilewright("hint", py_fumen_py.encode([page]), "--queue", "T").out
    assert ("[red]a" in shown, "b[/red]" in shown, "\x1b" in shown) == (True, True, False)


def test_a_review_names_the_finesse_faults_and_a_replay_gives_a_fumen(tilewright):
    path = SAMPLES / "blocks-game-practice-v2.json"
    (review,) = tilewright("review", path, "--json").objects
    assert review["finesse_faults"][0] == {
        "move": 2,
        "piece": "O",
        "keys": ["left"] * 4,
        "shorter": ["hold left"],
    }
    assert "Shorter: hold left" in tilewright("review", path).out
    pages = py_fumen_py.decode(tilewright("replay", path, "--fumen").out.strip())
    assert len(pages) - 1 == len(review["placements"]) == read_record(path).pieces


def test_a_mode_is_played_to_its_own_end(tilewright):
    options = (
        "blocks",
        "--mode",
        "sprint",
        "--lines",
        410,
        "--player",
        "bcts",
        "--seed",
        1,
        "--json",
    )
    (solved,) = tilewright("solve", *options).objects
    assert (solved["won"], solved["capped"], solved["pieces"] > 1000) == (True, False, True)
    (benched,) = tilewright("bench", *options, "--games", 1, "--jobs", 1).objects
    assert (benched["wins"], benched["mean_ticks"]) == (1, solved["ticks"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("hint v115@bhI8Ke --queue T", "cut short"),
        ("hint blocks XX........", "--queue"),
        (f"hint blocks {os.devnull} --queue T", "holds no position"),
        ("hint blocks --queue TQ", "letters of IJLOSTZ"),
        ("solve blocks --mode zen", "mode must be"),
        ("solve blocks --mode ultra --lines 5", "--mode sprint or dig"),
        ("solve blocks --opponent esay", "opponent must be"),
        ("solve blocks --pps 0", "pps must be"),
        ("solve --mode sprint", "blocks"),
    ],
)
def test_bad_input_exits_2(tilewright, arguments, cause):
    run = tilewright(*arguments.split())
    assert (run.code, run.out, cause in run.err) == (2, "", True), run.err

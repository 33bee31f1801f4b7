import os
from pathlib import Path

import pytest

from tests.blocks.staging import play
from tilewright.blocks import Game, Rules, read_record, write_record
from tilewright.blocks.fumen.pasted import pages_in
from tilewright.blocks.modes import Mode, with_mode

SAMPLES = Path(__file__).parents[1] / "samples"
SLOT = "XX........ / X...XXXXXX / XX.XXXXXXX"


def test_a_hint_finds_the_spin_from_rows_and_from_its_own_fumen(tilewright):
    (typed,) = tilewright("hint", "blocks", SLOT, "--queue", "OI", "--hold", "T", "--json").objects
    assert [each["clear"] for each in typed["plan"]].count("t_spin_double") == 1
    assert tilewright("hint", "--json", stdin=typed["fumen"]).objects == [typed]


def test_a_hint_clears_full_rows_and_says_so(tilewright):
    shown = tilewright("hint", "v115@9gB8HeA8ywH8wwL8AeD8JeAgH", "--queue", "IOL").out
    assert shown.startswith("2 full rows were cleared.\nQueue IOL\n")


def test_the_options_of_a_hint_count_and_replace_what_a_fumen_says(tilewright):
    def hinted(*words):
        (hint,) = tilewright("hint", *words, "--json").objects
        return hint

    quad = "blocks", "X......... / " + " / ".join(["XXXXXXXXX."] * 4), "--queue", "i,"
    plain, chained = hinted(*quad), hinted(*quad, "--combo", 4, "--back-to-back", "--garbage", 19)
    assert (chained["plan"][0]["attack"], chained["garbage"]) == (4 + 1 + 2, 19)
    assert hinted(chained["fumen"]) == chained
    assert hinted(chained["fumen"], "--combo", 0, "--no-back-to-back", "--garbage", 0) == plain


@pytest.mark.slow
def test_a_hint_agrees_with_the_review_that_its_fumen_is_from(tilewright, tmp_path):
    fast, options = tmp_path / "fast.json", ("--nodes", 2000, "--json")
    write_record(play(Game(with_mode(Rules(start_level=15), Mode.DIG), 1), "XLXRX"), fast)
    for path, count in (SAMPLES / "blocks-game-combos-v2.json", 5), (fast, 2):
        (review,) = tilewright("review", path, *options).objects
        assert len(review["mistakes"]) >= count
        for mistake in review["mistakes"][:count]:
            (hint,) = tilewright("hint", mistake["fumen"], *options).objects
            assert (hint["best"], hint["fumen"]) == (mistake["best"], mistake["fumen"])


def test_a_comment_stays_text(tilewright):
    fumen = "v115@vhAAgWdAl/8VEF3EHBEyk5ACYfzBSfNTAVjSVEF3EH?BkAAAA"
    shown = tilewright("hint", fumen, "--queue", "T").out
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
    assert "Shorter: long-press left" in tilewright("review", path).out
    pages = pages_in(tilewright("replay", path, "--fumen").out.strip())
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
        ("hint blocks --queue T --hold TI", "one piece"),
        ("hint blocks --queue T --combo=-1", "combo must be"),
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

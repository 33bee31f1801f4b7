import json
from pathlib import Path

import pytest

from tests.blocks.test_tbp import plain
from tilewright.blocks import read_match, read_record

SAMPLES = Path(__file__).parents[1] / "samples"
DUELS = "versus", "--player", "bcts", "--player", "bot", "--nodes", 2000
QUICK = "versus", "--max-pieces", 5, "--jobs", 1, "--json", "--player", "dellacherie"
FLAKY = """
import os
from tilewright.blocks import make_player

class Flaky:
    def __init__(self, seed):
        is_broken = seed % 2 and os.path.exists("broken")
        self.analyse = (lambda *_: 1 / 0) if is_broken else make_player("bcts").analyse
"""


def untimed(run):
    return [each | {"ms_per_piece": 0} for each in run.objects]


@pytest.mark.slow
def test_the_figures_are_those_of_the_records_on_any_cores_and_when_resumed(tilewright, tmp_path):
    kept = "--records", tmp_path / "records", "--out", tmp_path / "duels.jsonl"
    assert "100% (34-100)" in tilewright(*DUELS, "--games", 2, "--jobs", 1, *kept).out
    resumed = tilewright(*DUELS, "--games", 3, "--json", *kept)
    assert "has 2 of the 3" in resumed.err
    assert untimed(resumed) == untimed(tilewright(*DUELS, "--games", 3, "--json", "--jobs", 1))
    matches = [read_match(tmp_path / "records" / f"match-{seed}.json") for seed in range(3)]
    for side, figures in enumerate(resumed.objects):
        games = [match.games[side] for match in matches]
        assert figures["wins"] == sum(match.winner == side for match in matches) == 3 * side
        assert figures["attack_per_piece"] == sum(g.attack for g in games) / sum(
            g.pieces for g in games
        )
    assert "choose another --records" in tilewright(*DUELS, *kept[:2]).err
    assert (
        "other settings: players"
        in tilewright("versus", "--player", "bcts", "--nodes", 2000, *kept).err
    )
    replay = (
        "replay",
        tmp_path / "records" / "match-0.json",
        "--gif",
        tmp_path / "a.gif",
        "--end",
        3,
    )
    assert "--game N" in tilewright(*replay).err
    assert tilewright(*replay, "--game", 2).code == 0


@pytest.mark.slow
def test_a_failing_bot_forfeits_and_a_capped_match_is_a_draw(tilewright, tmp_path):
    run = tilewright("versus", "--player", plain("dies", tmp_path / "log"), "--games", 2, "--json")
    assert [(each["wins"], each["forfeits"]) for each in run.objects] == [(0, 2), (2, 0)]
    assert (run.code, run.err.count("out of cheese")) == (0, 1)
    capped = tilewright(*DUELS, "--games", 1, "--max-pieces", 5, "--json").objects
    assert [(each["wins"], each["losses"], each["draws"]) for each in capped] == [(0, 0, 1)] * 2


def test_a_run_goes_on_after_its_journal_failed_to_get_a_match(tilewright, tmp_path):
    out, folder = tmp_path / "duels.jsonl", tmp_path / "records"
    command = *QUICK, "--player", "tuned", "--games", 3, "--out", out, "--records", folder
    whole = tilewright(*command)
    records = {each.name: each.read_bytes() for each in folder.iterdir()}
    out.write_bytes(out.read_bytes()[:-40])
    assert untimed(tilewright(*command)) == untimed(whole) != []
    assert {each.name: each.read_bytes() for each in folder.iterdir()} == records

    out.write_bytes(out.read_bytes()[:-40])
    (folder / "match-2.json").write_bytes(records["match-0.json"])
    assert "held another match" in tilewright(*command).err
    assert [each.read_bytes() for each in folder.glob("earlier-*")] == [records["match-0.json"]]

    out.write_bytes(out.read_bytes()[:-40])
    (folder / "match-2.json").write_bytes((SAMPLES / "blocks-match-v1.json").read_bytes())
    assert "choose another --records" in tilewright(*command).err


def test_the_forfeits_of_a_bot_are_played_again_once_it_is_mended(tilewright, tmp_path):
    (tmp_path / "flaky.py").write_text(FLAKY, "utf-8")
    (tmp_path / "broken").touch()
    command = *QUICK, "--player", "flaky:Flaky", "--games", 4, "--out", "out", "--records", "all"
    assert tilewright(*command, cwd=tmp_path).objects[1]["forfeits"] == 2
    (tmp_path / "broken").unlink()
    mended = tilewright(*command, cwd=tmp_path)
    assert (mended.objects[1]["forfeits"], "has 2 of the 4" in mended.err) == (0, True)
    assert len((tmp_path / "out").read_text("utf-8").splitlines()) == 1 + 4
    assert [read_match(each).forfeits for each in tmp_path.glob("all/*")] == [[None, None]] * 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("versus --player a:A --player b:B --player c:C", "two players, not 3"),
        ("versus --rules research --jobs 1", "research game"),
        ("versus --player tbp:no-such-bot --jobs 1", "cannot start"),
        ("tbp --player bot:aim=fun", "aim must be"),
        ("train blocks --rules lab", "research for weights"),
        ("train blocks --beam 3", "--beam is for"),
        ("train blocks --rules versus --out bot.json", ".safetensors"),
    ],
)
def test_bad_input_exits_2(tilewright, arguments, cause):
    run = tilewright(*arguments.split())
    assert (run.code, run.out, cause in run.err) == (2, "", True)


@pytest.mark.slow
def test_bench_counts_the_attack_of_the_games_that_solve_plays(tilewright, tmp_path):
    options = "blocks", "--rules", "modern", "--seed", 4, "--max-pieces", 60
    tilewright("solve", *options, "--out", tmp_path / "game.json")
    game = read_record(tmp_path / "game.json")
    (result,) = tilewright("bench", *options, "--games", 1, "--json").objects
    assert result["attack_per_piece"] == game.attack / 60 > 0.4
    assert {kind: count for kind, count in result["clears"].items() if count} == +game.clears
    assert "T-spin doubles in 1,000" in tilewright("bench", *options, "--games", 1).out


def test_a_file_of_the_first_release_is_gone_on_with(tilewright, tmp_path):
    (tmp_path / "old.jsonl").write_bytes((SAMPLES / "bench-games-blocks-v1.jsonl").read_bytes())
    options = "--rules", "modern", "--max-pieces", 20, "--out", tmp_path / "old.jsonl"
    run = tilewright("bench", "blocks", *options, "--games", 3, "--jobs", 1, "--json")
    assert (run.objects[0]["games"], "has 2 of the 3" in run.err) == (3, True)


@pytest.mark.slow
def test_the_bot_learns_resumes_and_packs_the_same_on_any_cores(tilewright, tmp_path):
    command = "train", "blocks", "--rules", "versus", "--beam", 1, "--seed", 1, "--json"
    one, two, packed = (tmp_path / f"{name}.safetensors" for name in ("one", "two", "packed"))
    for jobs, path in enumerate((one, two), 1):
        (first,) = tilewright(*command, "--generations", 1, "--jobs", jobs, "--out", path).objects
    assert one.read_bytes() == two.read_bytes()
    resume = "train", "blocks", "--resume", "--out"
    *_, last = tilewright(*resume, one, "--generations", 3, "--pack", packed, "--json").objects
    assert (last["generation"], last["losses"] < first["losses"] / 2) == (4, True)
    assert "no training to resume" in tilewright(*resume, packed).err
    assert "only a packed network" in tilewright(*resume, one, "--pack", two).err
    assert "this same training" in tilewright(*resume, two, "--pack", packed).err
    solved = tilewright(
        "solve", "blocks", "--player", packed, "--max-pieces", 50, "--seed", 1, "--json"
    )
    assert json.loads(solved.out)["lines"] > 10

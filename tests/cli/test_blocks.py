import json
import subprocess
import sys

import pytest

from tests.blocks.test_tbp import plain
from tests.systems import Interruptible
from tilewright.blocks import read_record

TIMES = ("seconds", "pieces_per_second")


def untimed(run):
    return [{key: each[key] for key in each if key not in TIMES} for each in run.objects]


def test_solve_writes_a_record_of_a_capped_game(tilewright, tmp_path):
    command = "solve", "tetris", "--seed", 3, "--max-pieces", 30
    (result,) = tilewright(*command, "--out", tmp_path / "game.json", "--json").objects
    game = read_record(tmp_path / "game.json")
    assert (result["seed"], result["pieces"], result["capped"]) == (3, 30, True)
    assert (game.score, game.lines, game.ai_used) == (result["score"], result["lines"], True)
    assert f"Capped by --max-pieces.\nScore {game.score:,}" in tilewright(*command).out


@pytest.mark.parametrize("player", ["bcts", "tests.own_players:Lowest"])
def test_bench_and_solve_play_the_same_research_game(tilewright, player):
    options = "--size", "10x6", "--seed", 5, "--player", player, "--json"
    (solved,) = tilewright("solve", "blocks", "--rules", "research", *options).objects
    (benched,) = tilewright("bench", "blocks", "--games", 1, *options).objects
    assert (benched["mean_lines"], benched["mean_pieces"]) == (solved["lines"], solved["pieces"])
    assert (benched["capped"], solved["capped"]) == (0, False)


@pytest.mark.slow
def test_the_published_players_clear_the_published_lines(tilewright):
    players = "--player", "dellacherie", "--player", "bcts", "--player", "tuned"
    dellacherie, bcts, tuned = tilewright(
        "bench", "blocks", *players, "--games", 300, "--json"
    ).objects
    # As measured with MDPTetris.
    for result, mean, interval in ((dellacherie, 2550, 340), (bcts, 4190, 470)):
        assert abs(result["mean_lines"] - mean) < (interval**2 + result["ci95"] ** 2) ** 0.5
    assert tuned["mean_lines"] - tuned["ci95"] > 5500


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["research", "lab"])
def test_bench_reports_capped_games_whatever_the_jobs(tilewright, rules):
    command = "bench", "blocks", "--rules", rules, "--games", 3, "--max-pieces", 20, "--depth", 2
    one, two = (untimed(tilewright(*command, "--jobs", jobs, "--json")) for jobs in (1, 2))
    assert (one, one[0]["capped"], one[0]["mean_pieces"]) == (two, 3, 20)
    assert "capped" in tilewright(*command).out


@pytest.mark.slow
def test_a_resumed_training_equals_an_unbroken_one_whatever_the_jobs(tilewright, tmp_path):
    whole, parts = tmp_path / "whole.json", tmp_path / "parts.json"
    command = "train", "blocks", "--size", "6x6", "--seed", 1, "--json"
    unbroken = tilewright(*command, "--out", whole, "--generations", 4, "--jobs", 2)
    first = tilewright(*command, "--out", parts, "--generations", 2, "--jobs", 1)
    assert "add --resume" in tilewright(*command, "--out", parts).err
    rest = tilewright("train", "blocks", "--resume", "--out", parts, "--generations", 2, "--json")
    assert untimed(first) + untimed(rest) == untimed(unbroken)
    assert whole.read_bytes() == parts.read_bytes()
    (solved,) = tilewright(
        "solve", "blocks", "--player", whole, "--max-pieces", 5, "--json"
    ).objects
    assert solved["pieces"] == 5


@pytest.mark.slow
def test_ctrl_c_keeps_the_training(tmp_path):
    command = [sys.executable, "-m", "tilewright", "train", "blocks", "--minutes", "5", "--json"]
    with Interruptible(command, stdout=subprocess.PIPE, cwd=tmp_path) as training:
        training.stdout.readline()
        training.press_ctrl_c()
        assert training.wait(60) == 130
    assert json.loads((tmp_path / "blocks-weights.json").read_text())["training"]["generation"] > 0


@pytest.mark.slow
def test_a_bot_that_mislabels_spins_plays_the_same_game_with_one_warning(tilewright, tmp_path):
    games = "bench blocks --rules versus --games 2 --jobs 2 --max-pieces 15 --time-ms 1 --json"
    honest, boasting = (
        tilewright(*games.split(), "--player", plain(fault, tmp_path / "log"))
        for fault in ("none", "boasts")
    )
    assert [run.err.count("mislabels spins") for run in (honest, boasting)] == [0, 1]
    assert boasting.objects[0]["mean_lines"] == honest.objects[0]["mean_lines"] > 0

import json
import subprocess
import sys

import pytest

from tests.systems import Interruptible
from tilewright.twenty48.network.chance_file import read_chance_header
from tilewright.twenty48.network.weights_file import read_header

SMALL = ["train", "2048", "--network", "2x4", "--jobs", "1", "--seed", "4"]
BOARD = "2 2 . . / 4 . . . / 16 2 2 . / 2 8 16 2"


def test_train_resume_pack_and_play(tilewright, tmp_path):
    out, packed, plot = tmp_path / "my, own", tmp_path / "small", tmp_path / "curve.png"
    (total,) = tilewright(*SMALL, "--games", 300, "--out", out, "--json").objects[-1:]
    assert (total["games"], total["total"]) == (300, True)
    assert total["moves"] > 300 * 100
    assert total["mean_score"] > 3000
    tilewright(*SMALL, "--games", 300, "--out", tmp_path / "twin")
    assert (tmp_path / "twin").read_bytes() == out.read_bytes()
    assert "--resume" in tilewright(*SMALL, "--out", out).err
    more = "--resume", "--games", 200, "--pack", packed, "--plot", plot, "--json"
    assert tilewright("train", "--out", out, *more).objects[-1]["all_games"] == 500
    assert plot.read_bytes().startswith(b"\x89PNG")
    own, same, ours = (
        tilewright("hint", BOARD, "--depth", 2, "--json", *weights).objects[0]
        for weights in (["--weights", out], ["--weights", packed], [])
    )
    assert own["moves"] == same["moves"] != ours["moves"]
    assert (
        "replaces only a packed" in tilewright(*SMALL, "--out", tmp_path / "new", "--pack", out).err
    )
    assert "packed for play" in tilewright("train", "--out", packed, "--resume").err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--chance --size 5x5", "plays classic 4x4 or 4x3"),
        ("--chance --rules lab", "plays classic 4x4 or 4x3"),
        ("--size 4x3", "one with --chance also plays 4x3"),
    ],
)
def test_a_game_that_no_network_plays_is_refused(tilewright, tmp_path, flags, message):
    run = tilewright("train", "2048", *flags.split(), "--out", tmp_path / "w")
    assert (run.code, message in run.err, (tmp_path / "w").exists()) == (2, True, False)


def test_a_chance_network_trains_resumes_packs_and_plays(tilewright, tmp_path):
    out, packed = tmp_path / "w", tmp_path / "packed"
    begun = tilewright("train", "--chance", "--size", "3x4", "--games", 30, "--out", out)
    assert "--size 4x3 --depth 1" in begun.err
    more = "--resume", "--games", 20, "--alpha", 0.5, "--pack", packed, "--json"
    assert tilewright("train", "--out", out, *more).objects[-1]["all_games"] == 50
    assert read_chance_header(packed).training.method.alpha == 0.5
    own, same = (
        tilewright("hint", "256 64 4 2 / 128 16 8 . / 32 2 . .", "--weights", each, "--json")
        for each in (out, packed)
    )
    assert own.objects[0]["moves"] == pytest.approx(same.objects[0]["moves"], abs=0.01)
    further = tilewright("train", "--out", packed, "--resume", "--games", 5, "--json")
    assert further.objects[-1]["all_games"] == 55


def test_the_suggested_command_has_the_rules_that_were_trained_for(tilewright, tmp_path):
    rules = "--rules lab --spawn closest --stop-at 64"
    run = tilewright(*SMALL, *rules.split(), "--games", 1, "--out", tmp_path / "w")
    assert f"{rules} --depth 1" in run.err


@pytest.mark.slow
@pytest.mark.parametrize("how", ["press_ctrl_c", "kill"])
def test_a_stopped_run_goes_on(tilewright, tmp_path, how):
    out = tmp_path / "w"
    command = [sys.executable, "-m", "tilewright", *SMALL, "--out", out, "--checkpoint", "0.1"]
    with Interruptible([*command, "--json"], stdout=subprocess.PIPE) as process:
        while not out.exists():
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
        second = tilewright("train", "--out", out, "--resume", "--games", 5)
        assert (second.code, "another run is writing it" in second.err) == (2, True)
        getattr(process, how)()
        lines = process.communicate()[0].splitlines()
    games = read_header(out).training.games
    if how == "press_ctrl_c":
        assert (process.returncode, json.loads(lines[-1])["games"]) == (130, games)
    resumed = tilewright("train", "--out", out, "--resume", "--games", 5, "--json")
    assert resumed.objects[-1]["all_games"] == games + 5
    assert [path.name for path in tmp_path.iterdir() if path.name != "home"] == ["w"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train --network 4x9", "network must be"),
        ("train --size 5x5", "plays 4x4"),
        ("train --lambda 2", "lambda must be"),
        ("train --resume --out missing", "cannot read missing"),
        ("train blocks --network 4x6", "for training 2048"),
        ("solve --weights README.md", "not a safetensors file"),
        ("solve --weights x --player beam", "not used by beam"),
        ("bench --weights x --size 5x5", "for 4x4"),
        ("bench blocks --weights x", "for 2048"),
    ],
)
def test_bad_input(tilewright, arguments, message):
    run = tilewright(*arguments.split())
    assert (run.code, run.out) == (2, "")
    assert message in run.err

import json
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from tilewright import InputError, Limit
from tilewright.arena.games import Fixture
from tilewright.arena.journal import Journal
from tilewright.blocks import Rules

SAMPLES = Path(__file__).parents[1] / "samples"
BENCH = ["bench", "--player", "greedy", "--player", "random", "--jobs", "1", "--json"]
OWN_PLAYER = """class Mine:
    def analyse(self, board, rules, limit):
        return {{move: {} * move for move in board.legal_moves(rules)}}
"""


def games_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()[1:]]


def untimed(run):
    assert run.code == 0, run.err
    return [{k: v for k, v in each.items() if "second" not in k} for each in run.objects]


@pytest.fixture
def out(tmp_path):
    """Three games of each player."""
    return Path(shutil.copy(SAMPLES / "bench-games-v1.jsonl", tmp_path))


def test_a_rerun_plays_only_what_is_missing(tilewright, out):
    before = games_in(out)
    lines = out.read_text().splitlines(keepends=True)
    out.write_text("".join(lines[:2] + lines[3:]) + lines[2][:30])
    run = tilewright(*BENCH, "--games", 5, "--out", out)
    assert "has 5 of the 10 games" in run.err
    assert "Another release played those" in run.err
    assert untimed(run) == untimed(tilewright(*BENCH, "--games", 5))
    assert games_in(out)[:5] == before[:1] + before[2:]
    assert len({(game["player"], game["seed"]) for game in games_in(out)}) == 10
    assert len(games_in(out)) == 10
    header = json.loads(out.read_text().splitlines()[0])
    assert (header["version"], header["release"]) == (2, None)
    assert "Another release played those" in tilewright(*BENCH, "--games", 6, "--out", out).err


def test_games_of_this_release_go_on_without_a_warning(tilewright, tmp_path):
    tilewright(*BENCH, "--games", 1, "--out", tmp_path / "games")
    notes = tilewright(*BENCH, "--games", 2, "--out", tmp_path / "games").err
    assert ("has 2 of the 4" in notes, "Another release" in notes) == (True, False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_goes_on(tilewright, out, encoding):
    before = games_in(out)
    out.write_bytes(out.read_text().strip().replace("\n", "\r\n\r\n").encode(encoding))
    assert tilewright(*BENCH, "--games", 4, "--out", out).code == 0
    assert (games_in(out)[:6], len(games_in(out))) == (before, 8)


@pytest.mark.parametrize(
    ("other", "name"),
    [
        ("--depth 2", "depth"),
        ("--size 3x3", "width"),
        ("--rules lab", "start_tiles"),
        ("--player beam", "players"),
        ("--max-moves 50", "max_moves"),
    ],
)
def test_other_settings_are_refused(tilewright, out, other, name):
    before = out.read_bytes()
    run = tilewright(*BENCH, *other.split(), "--out", out)
    assert (run.code, out.read_bytes()) == (2, before)
    assert f"other settings: {name}" in run.err


def test_another_pace_is_refused(tmp_path):
    first = Fixture("bcts", 0, Rules(), Limit(), 10, pace=2)
    Journal(tmp_path / "out", "blocks", [first], [None]).begin()
    assert Journal(tmp_path / "out", "blocks", [first], [None]).is_resumed
    with pytest.raises(InputError, match="other settings: pace"):
        Journal(tmp_path / "out", "blocks", [replace(first, pace=3)], [None])


@pytest.mark.slow
def test_other_weights_under_the_same_name_are_refused(tilewright, tmp_path):
    weights = tmp_path / "w"
    command = "bench", "--weights", weights, "--depth", 1, "--games", 2, "--out", tmp_path / "out"
    shutil.copy(SAMPLES / "weights-v1.safetensors", weights)
    assert tilewright(*command).code == 0
    shutil.copy(SAMPLES / "weights-packed-v1.safetensors", weights)
    assert "other settings: weights" in tilewright(*command).err


def test_the_games_of_a_module_that_has_changed_are_played_again(tilewright, tmp_path):
    def run(*options):
        command = "bench", "--player", "greedy", "--player", "mine:Mine", "--games", 2, "--jobs", 1
        return tilewright(*command, "--json", *options, cwd=tmp_path)

    out = Path(shutil.copy(SAMPLES / "bench-games-v2.jsonl", tmp_path))
    before = out.read_bytes()
    (tmp_path / "mine.py").write_bytes(OWN_PLAYER.format("1").encode())
    assert "has 4 of the 4" in run("--out", out).err
    (tmp_path / "mine.py").write_bytes(OWN_PLAYER.format("1 / 0").encode())
    assert (run("--out", out).code, out.read_bytes()) == (2, before)
    (tmp_path / "mine.py").write_bytes(OWN_PLAYER.format("-1").encode())
    changed = run("--out", out)
    assert (untimed(changed), "has 2 of the 4" in changed.err) == (untimed(run()), True)
    assert [each.read_bytes() for each in tmp_path.glob("earlier-*")] == [before]
    assert ("has 4 of the 4" in run("--out", out).err, len(games_in(out))) == (True, 4)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"moves"', '"mves"', "line 2 is not a game"), ("bench-games", "x", "is not a tilewright")],
)
def test_a_damaged_or_foreign_file_is_left_alone(tilewright, out, old, new, message):
    out.write_text(text := out.read_text().replace(old, new, 1))
    assert message in tilewright(*BENCH, "--out", out).err
    assert out.read_text() == text


def test_a_second_run_on_the_same_file_is_refused(tilewright, tmp_path):
    out, endless = tmp_path / "out", ["--games", "1000000", "--jobs", "1"]
    command = [sys.executable, "-m", "tilewright", "bench", "--player", "random", *endless]
    with subprocess.Popen([*command, "--out", out], stderr=subprocess.DEVNULL) as running:
        try:
            while not out.exists():
                assert running.poll() is None
                time.sleep(0.02)
            second = tilewright(*command[3:], "--out", out)
        finally:
            running.kill()
    assert (second.code, "another run is writing it" in second.err) == (2, True)
    assert tilewright(*command[3:], "--games", 2, "--out", out).code == 0

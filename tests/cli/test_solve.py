import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tilewright.twenty48 import read_record
from tilewright.twenty48.notation import read_boards


def test_a_seed_gives_one_game_for_any_jobs_and_its_record(tilewright, tmp_path):
    results = []
    for jobs in (1, 3):
        options = f"--seed 5 --depth 4 --stop-at 2048 --jobs {jobs} --json".split()
        (result,) = tilewright("solve", "2048", *options, "--out", tmp_path / "game.json").objects
        assert result.pop("seconds") > 0
        results.append(result)
    assert results[0] == results[1]
    game = read_record(tmp_path / "game.json")
    assert (game.seed, game.score, game.move_count) == (5, result["score"], result["moves"])
    assert (result["board"], result["max_tile"], result["won"]) == (game.board.rows, 2048, True)


def test_piped_output_is_a_plain_summary_that_says_when_it_was_capped(tilewright):
    run = tilewright("solve", "--player", "random", "--size", "5x3", "--max-moves", 7)
    assert "Capped" in run.out
    assert "\x1b" not in run.out
    (board,) = read_boards(run.out.splitlines())
    assert (board.width, board.height) == (5, 3)


def test_ctrl_c_keeps_the_game_and_a_players_prints_stay_out_of_the_json(tilewright, tmp_path):
    player = "tests.own_players:Tires:moves=6"
    run = tilewright("solve", "--player", player, "--seed", 1, "--json", "--out", tmp_path / "g")
    assert (run.code, run.objects[0]["moves"], run.objects[0]["interrupted"]) == (130, 6, True)
    assert read_record(tmp_path / "g").move_count == 6
    assert "thinking aloud" in run.err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_the_live_board(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "tilewright", "solve", "--player", "random", "--seed", "1"]
    shown = b""
    with subprocess.Popen(command, stdout=theirs), contextlib.suppress(OSError):
        os.close(theirs)
        while chunk := os.read(ours, 65536):
            shown += chunk
    os.close(ours)
    assert b"moves 1\r\n" in shown
    assert b"48;" in shown
    assert b"Lost: no move is left" in shown


def test_the_record_is_written_when_a_player_fails(tilewright, tmp_path):
    run = tilewright("solve", "--player", "tests.own_players:Exits", "--out", tmp_path / "game")
    assert (run.code, read_record(tmp_path / "game").move_count) == (2, 0)
    assert "SystemExit" in run.err


def test_the_record_is_written_when_nobody_reads_the_output(tmp_path):
    options = ["--player", "random", "--json", "--out", tmp_path / "game"]
    command = [sys.executable, "-m", "tilewright", "solve", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert read_record(tmp_path / "game").over


@pytest.mark.parametrize(
    ("sample", "name", "words"),
    [
        ("weights-v1.safetensors", "w", "solve --weights {} --out {}"),
        ("weights-v1.safetensors", "w", "solve --player ntuple:weights={} --out {}"),
        ("weights-v1.safetensors", "w", "solve --player random --out {}"),
        ("weights-v1.safetensors", "w.png", "bench --weights {} --plot {}"),
        ("weights-v1.safetensors", "w", "bench --weights {} --out {}"),
        ("blocks-weights-v1.json", "w.json", "solve blocks --player {} --out {}"),
        ("blocks-weights-v1.json", "w.json", "solve blocks --out {}"),
    ],
)
def test_no_output_replaces_weights(tilewright, tmp_path, sample, name, words):
    weights = Path(__file__).parents[1] / "samples" / sample
    copy = Path(shutil.copy(weights, tmp_path / name))
    run = tilewright(*(word.format(copy) for word in words.split()))
    assert (run.code, "cannot write" in run.err) == (2, True)
    assert copy.read_bytes() == weights.read_bytes()

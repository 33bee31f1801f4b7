"""Of the current folder, a command runs only the module that the user names, and its imports."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

MODULE = [sys.executable, "-m", "tilewright"]
SCRIPT = [Path(sysconfig.get_path("scripts"), "tilewright")]
# Libraries try the first three in vain. The others would hide what a new Python needs.
STRAYS = "coverage", "cffi", "winreg", "numpy", "numbers", "random", "pickle", "wasmtime"
PLAYER = """
import os
import numba
from helpers.values import worth

class Mine:
    def analyse(self, board, rules, limit):
        import late
        assert not os.environ.get("PYTHONSAFEPATH"), "a script that it starts would fail"
        return {move: late.SIGN * worth(move) for move in board.legal_moves(rules)}
"""


@pytest.fixture
def folder(tmp_path):
    for name in STRAYS:
        (tmp_path / f"{name}.py").write_text(f"open('{name}.ran', 'w').close()", "utf-8")
    for name in "helpers", "bots":
        (tmp_path / name).mkdir()
    files = {
        "mine.py": PLAYER,
        "helpers/values.py": "worth = int",
        "late.py": "SIGN = -1",
        "bots/__init__.py": "",
        "bots/best.py": "from .base import Mine",
        "bots/base.py": PLAYER,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def run_in(folder, command, *arguments):
    finished = subprocess.run([*command, *arguments], cwd=folder, capture_output=True, text=True)
    assert [each.stem for each in folder.glob("*.ran")] == []
    return finished


@pytest.mark.parametrize(("command", "player"), [(SCRIPT, "mine:Mine"), (MODULE, "bots.best:Mine")])
def test_a_named_player_has_its_own_files_in_every_worker(folder, command, player):
    options = "--games", "2", "--jobs", "2", "--max-moves", "3", "--json"
    finished = run_in(folder, command, "bench", "--player", player, *options)
    assert finished.returncode == 0, finished.stderr
    assert json.loads(finished.stdout)["mean_moves"] == 3


def test_the_python_that_amaranth_starts_ignores_the_folder(folder, monkeypatch):
    monkeypatch.setenv("AMARANTH_USE_YOSYS", "builtin")
    design = """
from amaranth import Elaboratable, Module, Signal
class Dark(Elaboratable):
    btn_up = Signal()
    def elaborate(self, platform):
        return Module()
"""
    (folder / "dark.py").write_text(design, "utf-8")
    finished = run_in(folder, MODULE, "fpga", "verilog", "--design", "dark:Dark")
    assert "module Dark" in finished.stdout, finished.stderr


def test_a_file_that_an_installed_module_hides_is_explained(folder):
    finished = run_in(folder, MODULE, "solve", "--player", "random_:Mine")
    assert "there is no module named 'random_'" in finished.stderr
    finished = run_in(folder, MODULE, "solve", "--player", "numbers:Mine")
    assert (finished.returncode, "so rename yours" in finished.stderr) == (2, True)

"""Ctrl-C ends a review whose judge would never come back."""

import subprocess
import sys
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[1] / "samples"
# It presses Ctrl-C itself, and then is as deaf as the compiler or a long search on another thread.
STUCK = """
import contextlib, signal, threading

class Stuck:
    def analyse(self, position, rules, limit):
        if {on_any_thread} or threading.current_thread() is not threading.main_thread():
            with contextlib.suppress(KeyboardInterrupt):
                signal.raise_signal(signal.SIGINT)
            threading.Event().wait()
        return dict.fromkeys(position.legal_moves(rules), 0)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "on_any_thread"), [("game-v1.json", False), ("blocks-game-modern-v1.json", True)]
)
def test_a_review_ends_with_130(tmp_path, game, on_any_thread):
    (tmp_path / "stuck.py").write_text(STUCK.format(on_any_thread=on_any_thread), "utf-8")
    command = [sys.executable, "-m", "tilewright", "review", SAMPLES / game]
    finished = subprocess.run(
        [*command, "--player", "stuck:Stuck"], cwd=tmp_path, capture_output=True, timeout=300
    )
    assert (finished.returncode, b"Traceback" in finished.stderr) == (130, False)

"""Drills, handling, and others' replays in the window of Blocks."""

from pathlib import Path

import pygame
import pytest

from tests.blocks.staging import MODERN
from tests.ui.test_blocks_window import letters, opened, run_for
from tilewright.blocks import choices_in
from tilewright.blocks.storage import FILES
from tilewright.ui import shell


def test_a_drill_keeps_a_tally_of_first_tries_and_no_past_games():
    with opened(rules=MODERN, seed=1) as window:
        window.press("space", "t", "d", "p")
        drilling = window.session.drilling
        window.wait_for(lambda: drilling.task)
        while drilling.verdict is None:
            for step in choices_in(window.game, pause=0)[1][drilling.task.hint(window.game)]:
                window.session.press(0, step, 0)
                window.session.release(0, 0)
        assert (drilling.verdict, drilling.solved, drilling.tried) == (True, 1, 1)
        first = drilling.task
        window.press("r", *["space"] * 4)
        assert (drilling.task, drilling.verdict, drilling.tried) == (first, False, 1)
        window.press("space")
        window.wait_for(lambda: drilling.task is not first)
        window.press("h")
        assert window.session.hint == drilling.task.hint(window.game)
        window.press(*["space"] * 4)
        assert drilling.tally == "1 of 2 solved unaided"
        window.press("m", "return")
        assert window.session.drilling is None
    assert len([*(FILES.folder / "games").glob("*.json")]) == 1


def test_an_opener_needs_a_fumen(monkeypatch):
    monkeypatch.setattr(shell, "clipboard", lambda: "hello")
    with opened(rules=MODERN, seed=1) as window:
        window.press("t", "d", "o")
        assert "not a fumen" in window.session.notices.current.text


@pytest.mark.parametrize(("seconds", "pieces"), [(0.05, 1), (0.2, 2)])
def test_a_drop_just_after_a_piece_locks_by_itself_is_ignored(seconds, pieces):
    with opened(rules=MODERN, seed=1) as window:
        window.screen.press(pygame.K_DOWN, window.session._clock)
        while not window.game.pieces:
            run_for(window, 1 / 60)
        window.screen.press(pygame.K_SPACE, window.session._clock + seconds)
        assert (window.game.pieces, letters(window.game).count("X")) == (pieces, pieces - 1)


def test_a_dropped_match_offers_its_games_and_comes_back_to_them():
    with opened(rules=MODERN, seed=1) as window:
        window.post(
            pygame.DROPFILE, file=str(Path(__file__).parents[2] / "examples" / "match.ttrm")
        )
        window.wait_for(lambda: window.session.menu.is_open)
        window.press("down", "return")
        window.wait_for(lambda: window.session.front() is not window.session)
        assert window.session.front().timeline.game.source[1:] == ("Right", 1)
        window.press("escape")
        window.wait_for(lambda: window.session.menu.is_open)
        assert window.session.menu.selected == 1

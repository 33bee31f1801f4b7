"""The real window and the real AI process, on SDL's dummy screen."""

import functools
import multiprocessing
import subprocess
import sys
import time

import pygame
import pytest

from tests.ui.driver import PATIENCE_SECONDS, driven
from tilewright import Limit
from tilewright.render import palette
from tilewright.twenty48 import Move, Rules
from tilewright.ui import shell
from tilewright.ui.page import TALL_DESIGN, WIDE_DESIGN
from tilewright.ui.twenty48.window import game_window

opened = functools.partial(driven, game_window)


def test_every_key_of_a_burst_counts():
    with opened(rules=Rules.named("lab"), seed=7) as window:
        window.press("up", "right", "down", "left", "w", "d", "s", "a")
        assert window.game.moves == list(Move) * 2
        assert window.session.last_move.move is Move.LEFT
        window.press("u", "r", "b")
        assert (window.game.seed, window.game.move_count) == (7, 7)


def test_a_game_survives_a_kill(home):
    script = """
import os, pathlib
from tests.ui.test_window import Rules, opened
if __name__ == "__main__":
    with opened(rules=Rules.named("lab"), seed=7) as window:
        window.press("left", "up", "left")
        path = pathlib.Path(os.environ["TILEWRIGHT_HOME"], "2048", "current.json")
        window.wait_for(lambda: path.exists() and '"LUL"' in path.read_text())
        os._exit(9)
"""
    # Waiting for the pipe to close also shows that the AI's process did not outlive the window.
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 9
    with opened() as window:
        assert window.game.moves == [Move.LEFT, Move.UP, Move.LEFT]


def test_a_damaged_save_is_announced_on_screen(home):
    (home / "2048").mkdir(parents=True)
    (home / "2048" / "current.json").write_text("{")
    with opened() as window:
        assert window.warnings == [window.session.notices.current.text]
        picture = window.window.get_surface()
        assert pygame.mask.from_threshold(picture, palette.WARNING, (1,) * 3).count() > 1000


def test_the_menu_by_keys_and_by_mouse():
    with opened() as window:
        window.press("m", "right", "down", "left", "down", "right", "down", "right", "return")
        assert window.game.rules == Rules.named("lab", width=5, height=3, spawn="furthest")
        window.click_button("m")
        window.click(window.screen.menu.list.arrow_of(0, 1))
        window.click(window.screen.menu.buttons[0].box)
        assert window.game.rules.width == 6
        window.press("m", "left", "escape")
        assert (window.game.rules.width, window.screen.is_open) == (6, True)


def test_players_change_in_mid_game_and_pause_holds_them():
    with opened(rules=Rules.named("lab"), seed=4, limit=Limit(nodes=500)) as window:
        for key, name in zip("2347", ["minimax", "beam", "mcts", "expectimax"], strict=True):
            window.press(key)
            window.wait_for(lambda: window.session.last_decision)
            assert window.session.player == name
        window.press("space")
        count = window.game.move_count
        for _ in range(20):
            next(window.frames)
        assert window.game.move_count == count
        window.press("left")
        assert (window.session.player, window.game.move_count) == (None, count + 1)
        window.press(*"6" * 9)
        assert window.session.pace == 1


@pytest.mark.slow
@pytest.mark.parametrize("player", ["minimax:depth=60", "tests.own_players:Hangs"])
def test_an_endless_search_blocks_neither_another_player_nor_closing(player):
    with opened(player=player, limit=Limit(depth=2)) as window:
        for _ in range(90):
            next(window.frames)
        window.press("7")
        window.wait_for(lambda: window.game.move_count)
        window.session.choose_player(player)
        window.press("escape")
        assert not window.screen.is_open
    for child in multiprocessing.active_children():
        child.join(PATIENCE_SECONDS)
    assert not multiprocessing.active_children()


def test_a_slow_start_can_be_closed():
    with shell.open_window("test", WIDE_DESIGN, pygame.Surface((8, 8))) as window:
        assert shell.while_loading(window, (9, 9), lambda: time.sleep(0.3) or 5) == 5
        pygame.event.post(pygame.Event(pygame.QUIT))
        with pytest.raises(shell.ClosedEarlyError):
            shell.while_loading(window, (9, 9), lambda: time.sleep(60))


@pytest.mark.parametrize("size", [(340, 240), (500, 1000), (2400, 1300)])
def test_the_board_fills_a_window_of_any_size(size):
    with opened() as window:
        window.window.size = size
        window.press("h")
        cells = pygame.mask.from_threshold(
            window.window.get_surface(), palette.EMPTY_CELL, (1,) * 3
        )
        width, height = TALL_DESIGN if size[0] < size[1] else WIDE_DESIGN
        scale = min(size[0] / width, size[1] / height)
        assert cells.count() == pytest.approx(14 * (124.7 * scale) ** 2, rel=0.07)

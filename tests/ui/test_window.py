"""The real window and the real AI process, on SDL's dummy screen."""

import functools
import multiprocessing
import subprocess
import sys
import time

import pygame
import pytest

from tests.boards import random_game
from tests.ui.driver import PATIENCE_SECONDS, driven
from tilewright import Limit
from tilewright.render import palette
from tilewright.twenty48 import Board, Game, Move, Rules, make_player, read_record, write_record
from tilewright.twenty48.autoplay import autoplay
from tilewright.ui import shell
from tilewright.ui.ai_link import FLAT_OUT
from tilewright.ui.twenty48 import layout
from tilewright.ui.twenty48.window import game_window

opened = functools.partial(driven, game_window)


def save(home, game):
    (home / "2048").mkdir(parents=True)
    write_record(game, home / "2048" / "current.json")


def kept_games(home):
    return [read_record(path) for path in sorted((home / "2048" / "games").iterdir())]


def test_every_key_of_a_burst_counts():
    with opened(rules=Rules.named("lab"), seed=7) as window:
        window.press("up", "right", "down", "left", "w", "d", "s", "a")
        assert window.game.moves == list(Move) * 2
        assert window.session.animation(time.perf_counter())[0].move is Move.LEFT


def test_a_game_resumes_with_its_undo_history_and_best_score():
    with opened(rules=Rules.named("lab"), seed=7) as window:
        window.press(*["left", "down"] * 10)
        board, score = window.game.board, window.game.score
    with opened() as window:
        assert (window.game.board, window.game.score) == (board, score)
        window.press("u")
        assert window.game.move_count == 19
        window.press("r")
        assert (window.game.score, window.session.ledger.best_score(window.game)) == (0, score)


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


def test_a_new_game_loses_nothing(home):
    save(home, random_game(Rules(), 1, 9))
    with opened(seed=2) as window:
        assert (window.game.seed, window.game.move_count) == (2, 0)
        window.press("u")
        assert (window.game.seed, window.game.move_count) == (1, 9)
        assert window.session.notices.current is not None
        window.press(window.game.board.legal_moves(Rules())[0].name.lower())
        assert window.session.notices.current is None
    assert [game.seed for game in kept_games(home)] == [1]


def test_a_won_game_ends_and_is_kept(home):
    start = Board.from_rows([[1024, 1024, 0, 0], *[[0] * 4] * 3])
    save(home, Game(Rules.named("lab"), 1, start=start))
    with opened() as window:
        window.press("left", "right")
        assert (window.game.over, window.game.won, window.game.move_count) == (True, True, 1)
    with opened() as window:
        assert (window.game.rules, window.game.move_count) == (Rules.named("lab"), 0)
    assert [game.score for game in kept_games(home)] == [2048]


def test_the_winners_card_goes_away_and_does_not_come_back(home):
    save(home, Game(Rules(), 1, start=Board.from_rows([[1024, 1024, 0, 0], *[[0] * 4] * 3])))
    with opened(limit=Limit(depth=2)) as window:
        window.press("left")
        assert window.session.won_at is not None
        window.press("space", "down")
        assert (window.session.won_at, window.game.move_count) == (None, 2)
        window.press("u", "u", "7")
        window.wait_for(lambda: window.game.won)
        window.press("1")
        assert window.session.won_at is None


def test_an_ai_takes_over_no_unaided_game_and_a_slip_of_r_can_be_undone(home, monkeypatch):
    monkeypatch.setattr("tilewright.ui.twenty48.session.NOTICE_SECONDS", PATIENCE_SECONDS)
    save(home, random_game(Rules(), 1, 9))
    with opened(player="random") as window:
        window.wait_for(lambda: window.game.move_count)
        seed = window.game.seed
        window.press("r")
        window.wait_for(lambda: window.game.move_count)
        window.press("u", "r", "u")
        assert window.game.seed == seed != 1
    assert [(game.seed, game.ai_used) for game in kept_games(home)] == [(1, False), (seed, True)]


def test_a_newer_releases_files_are_left_alone(home):
    (home / "2048").mkdir(parents=True)
    newer = '{"format": "tilewright-2048-game", "version": 2}'
    (home / "2048" / "current.json").write_text(newer)
    with opened(rules=Rules.named("lab")) as window:
        window.press("left")
        assert "needs a newer Tilewright" in window.warnings[0]
    assert (home / "2048" / "current.json").read_text() == newer


def test_a_damaged_save_is_announced_on_screen(home):
    (home / "2048").mkdir(parents=True)
    (home / "2048" / "current.json").write_text("{")
    with opened() as window:
        assert window.warnings == [window.session.notices.current.text]
        picture = window.window.get_surface()
        assert pygame.mask.from_threshold(picture, palette.WARNING, (1,) * 3).count() > 1000


def test_play_goes_on_where_nothing_can_be_saved(home):
    home.write_text("a file where the folder should be")
    with opened(rules=Rules.named("lab")) as window:
        window.press("left")
        assert window.game.move_count == 1
        assert "will not be saved" in window.warnings[0]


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


def test_the_ai_plays_the_game_that_solve_would():
    limit = Limit(nodes=500)
    with opened(rules=Rules(stop_at=128), seed=4, player="beam", limit=limit) as window:
        window.press(*"5" * 9)
        assert window.session.pace == FLAT_OUT
        window.wait_for(lambda: window.game.over)
        expected = Game(Rules(stop_at=128), 4)
        list(autoplay(expected, make_player("beam", seed=4), limit, 1000))
        assert (window.game.moves, window.game.ai_used) == (expected.moves, True)


def test_players_change_in_mid_game_and_pause_holds_them():
    with opened(rules=Rules.named("lab"), seed=4, limit=Limit(nodes=500)) as window:
        for key, name in zip("2347", ["minimax", "beam", "mcts", "expectimax"], strict=True):
            window.press(key)
            window.wait_for(lambda: window.session.last_answer)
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


def test_a_hint_is_for_the_board_on_screen_and_counts_as_help():
    with opened(rules=Rules.named("lab"), seed=4, limit=Limit(depth=3)) as window:
        window.press("h", "left", "up", "h")
        assert not window.game.ai_used
        window.wait_for(lambda: window.session.hint)
        assert window.session.hint.analysis == make_player().analyse(
            window.game.board, window.game.rules, Limit(3)
        )
        assert window.game.ai_used
        window.press("left")
        assert window.session.hint is None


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
    with shell.open_window("test", layout.WIDE.design, pygame.Surface((8, 8))) as window:
        assert shell.while_loading(window, (9, 9), lambda: time.sleep(0.3) or 5) == 5
        pygame.event.post(pygame.Event(pygame.QUIT))
        with pytest.raises(shell.ClosedEarlyError):
            shell.while_loading(window, (9, 9), lambda: time.sleep(60))


@pytest.mark.parametrize(("name", "cause"), [("Raises", "ZeroDivision"), ("Dies", "unexpectedly")])
def test_a_failing_player_hands_the_game_back(name, cause):
    with opened(player=f"tests.own_players:{name}", limit=Limit(depth=2)) as window:
        window.wait_for(lambda: window.warnings)
        assert cause in window.warnings[0]
        assert window.session.player is None
        window.press("h")
        window.wait_for(lambda: window.session.hint)


@pytest.mark.parametrize("size", [(340, 240), (500, 1000), (2400, 1300)])
def test_the_board_fills_a_window_of_any_size(size):
    with opened() as window:
        window.window.size = size
        window.press("h")
        cells = pygame.mask.from_threshold(
            window.window.get_surface(), palette.EMPTY_CELL, (1,) * 3
        )
        width, height = (layout.TALL if size[0] < size[1] else layout.WIDE).design
        scale = min(size[0] / width, size[1] / height)
        assert cells.count() == pytest.approx(14 * (124.7 * scale) ** 2, rel=0.07)

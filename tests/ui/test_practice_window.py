"""Practice, the coach, the notebook and past games, in the real window."""

import functools
from pathlib import Path

import pygame
import pytest

from tests.boards import MIDDLE, SAMPLE, TRAP, random_game
from tests.ui.driver import driven
from tilewright.render.tiles import TileGrid
from tilewright.twenty48 import Board, Game, Move, Rules, write_record
from tilewright.twenty48.coach.notebook import Notebook
from tilewright.twenty48.game import was_helped
from tilewright.ui.replay import ReplayPage
from tilewright.ui.twenty48.page import WIDE
from tilewright.ui.twenty48.window import game_window

opened = functools.partial(driven, game_window)
SAMPLES = Path(__file__).parents[1] / "samples"
PAIR = Board.from_rows([[256, 256, 0, 0], *[[0] * 4] * 3])


def test_a_graded_mistake_is_asked_again_from_the_notebook():
    with opened(game=Game(start=TRAP)) as window:
        window.press("left")
        coaching = window.session.coaching
        window.wait_for(lambda: Notebook(pytest.fail).cards())
        assert (coaching.last_grade.verdict.grade, coaching.accuracy) == ("blunder", 0)
        window.press("n")
        quiz = window.session.front()
        assert sorted(quiz.card.board.exponents) == sorted(TRAP.exponents)
        window.press(quiz.card.chances.best.name.lower())
        assert (quiz.right, Notebook(pytest.fail).cards()[0].streak) == (1, 1)
        window.press("p")
        assert window.game.board == quiz.card.board
        window.press("n")
        assert window.session.front().card is None


def test_every_move_of_a_burst_is_graded_and_hints_can_stay_on():
    with opened(rules=Rules(width=3, height=2, idle_moves=True), seed=1) as window:
        window.press("c", "left", "return", "left", "up", "right")
        window.wait_for(lambda: not window.session.coaching.is_grading)
        assert [each.played for each in window.session.coaching.verdicts] == window.game.moves != []
        assert (window.session.hint, was_helped(window.game)) == (None, True)
        window.press("c", "left", "escape")
        for _ in range(2):
            window.wait_for(lambda: window.session.hint)
            assert window.session.hint.board == window.game.board
            window.press(window.session.hint.best.name.lower())


def test_a_position_is_set_up_with_the_mouse():
    with opened() as window:
        window.press("p", "e", "x", "return")
        editor = window.screen.cover
        window.click(editor.brushes()[8])
        for cell in 0, 5, 1, 5:
            window.click(TileGrid(WIDE.board, PAIR).cell(cell))
        window.press("=", "down", "up", "delete", "return")
        assert (window.game.board, window.session.practice.goal) == (PAIR, 512)


def test_what_is_pasted_or_dropped(monkeypatch, tmp_path):
    with opened() as window:
        for text in "no board", str(MIDDLE.rows):
            monkeypatch.setattr(pygame.scrap, "get_text", lambda text=text: text)
            window.post(pygame.KEYDOWN, key=pygame.K_v, mod=pygame.KMOD_LCTRL)
            window.wait_for(
                lambda: getattr(window.session.notices.current, "text", "") != "Opening..."
            )
            assert (window.game.board == MIDDLE) == (text != "no board")
        window.post(pygame.DROPFILE, file=str(tmp_path / "missing"))
        window.wait_for(lambda: "cannot read" in window.session.notices.current.text)
        window.post(pygame.DROPFILE, file=str(SAMPLES / "replay-new.txt"))
        window.wait_for(lambda: window.screen.cover)
        window.press("end", "r")
        assert (window.game.board, window.session.practice.start) == (SAMPLE, SAMPLE)


@pytest.mark.slow
def test_past_games_are_reviewed_replayed_and_carried_on(home):
    (folder := home / "2048" / "games").mkdir(parents=True)
    write_record(random_game(Rules(), 0, 1000), folder / "game-20260101-000000.json")
    write_record(unfinished := random_game(Rules(), 1, 9), folder / "game-20260102-000000.json")
    with opened() as window:
        window.press("l")
        history = window.session.front()
        window.wait_for(lambda: len(history.accuracies) == 2)
        assert min(history.accuracies.values()) < 0.9
        window.press("down", "c", "return")
        window.wait_for(lambda: isinstance(window.screen.cover, ReplayPage))
        window.press("escape")
        window.wait_for(lambda: window.session.front().games)
        assert window.session.front().accuracies == history.accuracies
        window.press("up", "c")
        window.wait_for(lambda: window.game.seed == 1)
        assert (window.game.moves, was_helped(window.game)) == (unfinished.moves, False)


@pytest.mark.parametrize("rules", [Rules(), Rules(stop_at=512)])
def test_escape_puts_the_winners_card_away_first(rules):
    with opened(game=Game(rules, start=PAIR)) as window:
        window.press("left", "escape")
        assert (window.session.won_at, window.screen.is_open) == (None, True)
        window.press("escape")
        assert not window.screen.is_open


def test_a_swipe_is_one_move():
    with opened(rules=Rules.named("lab")) as window:
        for points in (
            [(300, 300), (310, 250), (300, 100)],
            [(300, 300), (305, 304)],
            [(99, 300), (260, 290)],
            [(5, 100), (5, 200)],
            [(800, 400), (700, 400)],
        ):
            window.post(pygame.MOUSEBUTTONDOWN, button=1, pos=points[0])
            for point in points[1:]:
                window.post(pygame.MOUSEMOTION, pos=point, buttons=(1, 0, 0))
            window.post(pygame.MOUSEBUTTONUP, button=1, pos=points[-1])
        assert window.game.moves == [Move.UP, Move.RIGHT, Move.DOWN, Move.LEFT]


def test_a_long_list_scrolls_to_its_selection():
    with opened() as window:
        window.press("p")
        rows = window.screen.menu.list
        rows.box.height = 100
        for key, selected in (pygame.K_END, 10), (pygame.K_DOWN, 0), (pygame.K_PAGEDOWN, 8):
            rows.press(key)
            assert rows.menu.selected == selected
            assert rows.box.contains(rows.box_of(selected))
        window.press("5")
        assert (window.game.board.max_tile, window.session.practice.goal) == (16384, 32768)


def test_a_lesson_and_a_tile_by_hand_are_reached_by_keys():
    with opened() as window:
        window.press("t", "2", "up")
        assert window.session.has_succeeded
        window.press("space")
        assert window.session.practice.step.number == 1
        window.press("p", "h", "left", "4")
        assert window.session.front().board.tile_sum == window.game.board.tile_sum + 4

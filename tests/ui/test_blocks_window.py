import functools
import shutil
from pathlib import Path

import pygame
import pytest

from tests.blocks.staging import LAB, MODERN, stage
from tests.ui.driver import driven
from tilewright import InputError, Limit
from tilewright.blocks import Game, Rules, make_player, read_record
from tilewright.blocks.autoplay import autoplay
from tilewright.blocks.game import log_of
from tilewright.blocks.storage import FILES
from tilewright.render.canvas import Canvas
from tilewright.ui import chooser
from tilewright.ui.blocks import view
from tilewright.ui.blocks.window import game_window
from tilewright.ui.page import WIDE_DESIGN

opened = functools.partial(driven, game_window)


def letters(game):
    return "".join(filter(str.isalpha, log_of(game)))


def run_for(window, seconds):
    """On a clock of its own, so that a busy machine changes nothing."""
    start = window.session._clock
    for frame in range(1, round(60 * seconds) + 1):
        window.screen.update(start + frame / 60)


def test_every_key_of_a_burst_counts():
    with opened(rules=MODERN, seed=1) as window:
        window.press("left", "right", "down", "up", "x", "z", "c", "space")
        window.click(view.ACTION_BUTTONS["hard_drop"])
        assert letters(window.game) == "LRDCCAHXX"
        window.press("m", "up", "left", "return", "up", "z")
        assert (window.game.rules, letters(window.game)) == (LAB, "AA")


def test_the_clock_runs_at_the_rules_pace():
    for rules in (MODERN, LAB):
        with opened(rules=rules) as window:
            window.press("left")
            ticks = window.game.ticks
            run_for(window, 2)
            assert window.game.ticks - ticks == pytest.approx(2 * rules.ticks_a_second, abs=1)


def test_held_drop_keys_do_not_slam_the_next_piece():
    with opened(rules=MODERN, seed=1) as window:
        window.screen.press(pygame.K_DOWN, window.session._clock)
        run_for(window, 1.5)
        assert (window.game.pieces, window.game.piece.row) == (1, 20)
        window.screen.press(pygame.K_SPACE, window.session._clock)
        run_for(window, 0.6)
        assert window.game.pieces == 2


def test_losing_focus_pauses_and_lets_go_of_the_keys():
    with opened(rules=MODERN, seed=1) as window:
        window.post(pygame.KEYDOWN, key=pygame.K_LEFT)
        window.post(pygame.WINDOWFOCUSLOST)
        log = log_of(window.game)
        window.press("space")
        run_for(window, 1)
        assert (window.session.paused, log_of(window.game)) == (True, log)
        window.screen.press(pygame.K_p, 0)
        run_for(window, 1)
        assert letters(window.game) == log.strip("0123456789")
        assert log_of(window.game) != log


def test_a_direction_held_in_a_pause_counts_and_a_held_drop_does_not_reach_a_new_game():
    with opened(rules=MODERN, seed=1) as window:
        window.press("p")
        for key in (pygame.K_LEFT, pygame.K_p):
            window.screen.press(key, window.session._clock)
        run_for(window, 2)
        assert window.game.piece.column == 0
        for key in (pygame.K_DOWN, pygame.K_r):
            window.screen.press(key, window.session._clock)
        run_for(window, 2)
        assert "D" not in letters(window.game)


def test_only_digits_and_letters_that_are_not_latin_count_by_their_place():
    with opened(rules=MODERN, seed=1) as window:
        window.post(pygame.KEYDOWN, key=pygame.K_COMMA, scancode=pygame.KSCAN_M)
        window.post(
            pygame.KEYDOWN, key=ord("\N{CYRILLIC SMALL LETTER ES}"), scancode=pygame.KSCAN_C
        )
        window.post(pygame.KEYDOWN, key=pygame.K_LEFTPAREN, scancode=pygame.KSCAN_5)
        assert (window.game.seed, letters(window.game), window.session.speed) == (1, "H", 1)


def test_a_game_resumes_paused_and_a_finished_one_is_kept_with_its_score():
    with opened(rules=Rules(start_level=3), seed=4) as window:
        window.press("left", "space", "c", "z")
        left = window.game
    with opened() as window:
        assert (window.session.paused, log_of(window.game)) == (True, log_of(left))
        window.press("p", *["space"] * 30)
        assert window.game.over
        score = window.game.score
    with opened() as window:
        assert (window.game.pieces, window.session.autosave.best_score(window.game)) == (0, score)
    assert [read_record(path).score for path in (FILES.folder / "games").iterdir()] == [score]


def test_a_cleared_line_flashes_and_then_the_stack_falls():
    with opened(rules=MODERN, seed=1) as window:
        stage(window.game, "J......... ###....###", "I")
        window.screen.press(pygame.K_SPACE, 0)
        pictures = []
        for now in (0.01, 0.1, 0.2, 0.5, 0.6):
            surface = pygame.Surface(WIDE_DESIGN)
            window.screen.draw(Canvas(surface, WIDE_DESIGN), now)
            pictures.append(pygame.image.tobytes(surface.subsurface(view.FIELD), "RGB"))
        assert [pictures.index(picture) for picture in pictures] == [0, 1, 2, 3, 3]


@pytest.mark.slow
def test_an_ai_plays_the_game_that_solve_plays_and_hands_it_back():
    with opened(rules=MODERN, seed=2, player="bcts") as window:
        window.press(*"555555")
        window.wait_for(lambda: window.game.pieces > 20)
        window.press("1")
        game = Game(MODERN, 2)
        list(autoplay(game, make_player("bcts"), Limit(), 20))
        assert log_of(window.game).startswith(log_of(game))
        assert (window.session.player, window.game.ai_used) == (None, True)
        pieces = window.game.pieces
        window.press("2")
        window.wait_for(lambda: window.game.pieces > pieces + 2)
        window.press("space")
        assert window.session.player is None


def test_a_hint_follows_the_piece_and_marks_the_game_as_helped():
    with opened(rules=MODERN, seed=2) as window:
        window.press("p", "h")
        window.wait_for(lambda: window.session.hint)
        hint, game = window.session.hint, window.game
        assert hint.piece is (game.next[0] if hint.uses_hold else game.piece.piece)
        assert (game.ai_used, letters(game)) == (True, "")
        window.press("p", "c", "p")
        window.wait_for(lambda: window.session.hint)
        assert (window.session.hint.piece, window.session.hint.uses_hold) == (game.piece.piece, 0)


def test_the_keys_file_is_used_and_a_mistake_in_it_is_named():
    FILES.folder.mkdir(parents=True)
    sample = Path(__file__).parents[1] / "samples" / "blocks-keys-v1.ini"
    path = Path(shutil.copy(sample, FILES.folder / "keys.ini"))
    with opened() as window:
        window.press("c", "left", "tab")
        assert letters(window.game) == "LH"
    path.write_text("hold = tabb")
    with pytest.raises(InputError, match=r"keys\.ini, line 1"), opened():
        pass


@pytest.mark.parametrize(
    ("keys", "choice"),
    [("return", "2048"), ("right space", "blocks"), ("2", "blocks"), ("escape", None)],
)
def test_the_first_window_offers_both_games(monkeypatch, keys, choice):
    def press_the_keys(_screen, _now):
        for name in keys.split():
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.key.key_code(name)))
        return False

    monkeypatch.setattr(
        chooser.Chooser, "update", lambda s, now: s.is_open and press_the_keys(s, now)
    )
    assert chooser.choose_game() == choice

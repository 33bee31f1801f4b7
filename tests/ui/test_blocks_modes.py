"""The modes, practice, the coach and the settings, in the window."""

from dataclasses import replace

import pygame
import pytest

from tests.blocks.staging import MODERN, play
from tests.ui.test_blocks_window import letters, opened, run_for
from tilewright import Limit
from tilewright.app.play.blocks.settings import read_settings, settings_path
from tilewright.app.play.replay import Replay
from tilewright.blocks import Game, make_player, read_record, write_record
from tilewright.blocks.autoplay import autoplay
from tilewright.blocks.modes import Mode, mode_of, with_mode
from tilewright.blocks.storage import FILES
from tilewright.ui import shell
from tilewright.ui.blocks.settings import VOCABULARY
from tilewright.ui.blocks.sound import TUNES, Sounds, samples_of


def test_the_menu_starts_each_mode():
    with opened() as window:
        for mode in [*Mode][1:]:
            window.press("m", "right", "return")
            assert window.game.rules == with_mode(MODERN, mode)


def test_one_stray_key_does_not_end_a_long_game():
    game = Game(MODERN, 1)
    list(autoplay(game, make_player("bcts"), Limit(), 12))
    with opened(game=game) as window:
        window.press("r", "m", "escape", "m", "m")
        assert window.game.pieces == 12
        window.screen.press(pygame.K_r, window.session._clock + 10)
        window.screen.release(pygame.K_r, 0)
        assert window.game.pieces == 12
        window.screen.press(pygame.K_r, window.session._clock + 11)
        assert window.game.pieces == 0
    assert [read_record(path).pieces for path in FILES.folder.glob("games/*")] == [12]


@pytest.mark.slow
def test_an_opponent_attacks_and_the_game_resumes_with_it():
    with opened(rules=with_mode(MODERN, Mode.VERSUS, opponent="hard", opponent_pace=8)) as window:
        window.wait_for(lambda: window.game.received)
        left = window.game
    with opened() as window:
        assert (window.game.rival.rows, window.game.received) == (left.rival.rows, left.received)
        window.press("p")
        window.wait_for(lambda: window.game.rival.pieces > left.rival.pieces or window.game.over)
        window.press(*["space"] * 30)
        assert (window.game.over, window.game.won, window.warnings) == (True, False, [])


def test_practice_from_the_clipboard_has_undo_and_no_gravity_unless_asked(monkeypatch):
    monkeypatch.setattr(shell, "clipboard", lambda: "v115@bhI8KeAgWCAouBAA")
    with opened() as window:
        window.press("t", "v")
        window.wait_for(lambda: window.game.is_practice)
        start = window.game.rows, window.game.piece
        run_for(window, 3)
        window.press("space", "left", "space", "u", "u")
        assert (window.game.rows, window.game.piece) == start
        window.press("t", "down", "down", "down", "right", "escape")
        run_for(window, 3)
        assert window.game.piece.row < start[1].row


def test_a_past_game_is_reviewed_copied_and_taken_over(monkeypatch):
    monkeypatch.setattr(shell, "copy", (copied := []).append)
    (FILES.folder / "games").mkdir(parents=True)
    game = play(Game(replace(MODERN, start_level=2), 1), "XXLRX" + "X" * 20)
    write_record(game, FILES.folder / "games" / "game-20260101-120000.json")
    with opened() as window:
        window.press("l")
        window.wait_for(lambda: window.session.front().games)
        window.press("return")
        window.wait_for(lambda: isinstance(window.session.front(), Replay))
        replay = window.session.front()
        window.wait_for(lambda: replay.review)
        assert replay.step == replay.review.mistakes[0].turn
        window.press("home", "f", "c", "t")
        assert (window.game.pieces, window.game.ai_used, copied[0][:5]) == (2, True, "v115@")
        assert mode_of(window.game.rules) is Mode.MARATHON


def test_settings_act_at_once_and_are_written():
    with opened(rules=MODERN, seed=1) as window:
        window.press("n", "o", "right", *["down"] * 9, "return")
        window.press("end", "home", *["down"] * 17, "return", "z", "escape", "p", "z")
        assert letters(window.game) == "L"
    keys = read_settings(settings_path(), VOCABULARY)
    assert (keys.has_sound, keys.times["repeat_delay_ms"]) == (False, 170)
    assert (keys.key_names["anticlockwise"], keys.colours["I"]) == (["ctrl"], (0, 208, 228))


@pytest.mark.parametrize(("driver", "has_device"), [("dummy", True), ("none-such", False)])
def test_sounds_play_or_are_silent(monkeypatch, capfd, driver, has_device):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    sounds = Sounds()
    if has_device:
        sounds._sounds.result()
    sounds.play("won", 0.25)
    assert bool(pygame.mixer.get_init() and pygame.mixer.get_busy()) == has_device
    if has_device:
        assert sounds._sounds.result()["won"].get_volume() == 0.25
    sounds.close()
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("name", TUNES)
def test_a_sound_is_short_and_has_no_click(name):
    samples = samples_of(name)
    assert len(samples) < 22_050 / 2
    assert max(samples) > 1000 > 10 * max(abs(samples[0]), abs(samples[-1]))


def test_a_key_is_added_and_removed_and_escape_cancels_unless_it_is_for_pausing():
    with opened() as window:
        window.press("o", "=", "end", "[+]", "f5", "return", "escape")
        assert window.session.settings.key_names["close"] == ["q", "f5"]
        window.press("delete", *["up"] * 5, "return", "escape")
        keys = window.session.settings.key_names
        assert ("close" in keys, keys["pause"]) == (False, ["escape"])

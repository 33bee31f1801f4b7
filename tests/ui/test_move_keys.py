"""2048's keys on other layouts than QWERTY."""

import collections
import string

import pygame
import pytest

from tests.ui.driver import driven
from tilewright.twenty48 import Board, Game, Move, Rules
from tilewright.ui import move_keys
from tilewright.ui.twenty48.window import game_window

PLACES = [
    getattr(pygame, f"KSCAN_{name}")
    for name in (*"QWERTYUIOPASDFGHJKL", "SEMICOLON", *"ZXCVBNM", "COMMA", "PERIOD", "SLASH")
]
# The three rows of letters, and the four keys that move.
LAYOUTS = {
    "qwerty": ("qwertyuiop asdfghjkl; zxcvbnm,./", "WASD"),
    "azerty": ("azertyuiop qsdfghjklm wxcvbn,;:!", "ZQSD"),
    "dvorak": ("',.pyfgcrl aoeuidhtns ;qjkxbmwvz", ",AOE"),
    "colemak": ("qwfpgjluy; arstdhneio zxcvbkm,./", "WARS"),
    "neo": ("xvlcwkhgfq uiaeosnrtd üöäpzbm,.j", "VUIA"),
    "russian": ("йцукенгшщз фывапролдж ячсмитьбю.", "WASD"),
}


@pytest.fixture(params=LAYOUTS)
def layout(request, monkeypatch):
    rows, moves = LAYOUTS[request.param]
    scancodes = dict(zip(map(ord, rows.replace(" ", "")), PLACES, strict=True))
    monkeypatch.setattr(move_keys, "_SCANCODE_OF", collections.defaultdict(int, scancodes))
    return scancodes, moves


def test_the_keys_that_are_shown_move_and_no_command_does(layout):
    scancodes, moves = layout

    def press(name):
        place = scancodes.get(ord(name.lower())) or getattr(pygame, f"KSCAN_{name}")
        key = next(key for key in scancodes if scancodes[key] == place)
        window.post(pygame.KEYDOWN, key=key, scancode=place)

    with driven(game_window, rules=Rules.named("lab")) as window:
        assert window.screen.buttons()[0].key_name == f"Arrows, {moves}"
        for name in moves:
            press(name)
        assert window.game.moves == [Move.UP, Move.LEFT, Move.DOWN, Move.RIGHT]
        press(move_keys.shown_key("U"))
        assert window.game.move_count == 3
        press(move_keys.shown_key("R"))
        assert window.game.move_count == 0


def test_every_command_has_a_key_of_its_own_and_only_four_keys_move(layout):
    scancodes, _ = layout
    meant = {chr(key).upper(): move_keys.key_meant(key, place) for key, place in scancodes.items()}
    assert sorted(key for key in meant.values() if chr(key) in "wasd") == [*b"adsw"]
    for name in {*string.ascii_uppercase} & {*meant} - {*"WASD"}:
        assert meant[move_keys.shown_key(name)] == ord(name.lower())


def test_the_virtual_board_is_sent_the_letters_of_qwerty():
    assert move_keys.letter_meant(pygame.K_w, ",") == "w"
    assert move_keys.letter_meant(pygame.K_r, "\N{CYRILLIC SMALL LETTER KA}") == "r"
    assert move_keys.letter_meant(pygame.K_UNKNOWN, "w") == ""
    assert move_keys.letter_meant(pygame.K_3, "#") == "#"


@pytest.mark.parametrize(
    ("key", "place", "tile"),
    [
        ("-", pygame.KSCAN_MINUS, 4),
        ("-", pygame.KSCAN_6, 4),
        ("6", pygame.KSCAN_6, 4),
        ("=", pygame.KSCAN_EQUALS, 16),
        ("+", pygame.KSCAN_1, 16),
    ],
)
def test_the_editors_signs_act_wherever_they_lie(key, place, tile):
    board = Board.from_rows([[8, 0], [0, 2]])
    with driven(game_window, game=Game(Rules(width=2, height=2), start=board)) as window:
        window.session.edit()
        window.post(pygame.KEYDOWN, key=ord(key), scancode=place)
        assert window.session.front().board.rows[0][0] == tile

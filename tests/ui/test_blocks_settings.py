"""The file keys.ini, with Pygame's names for keys and colours."""

import functools
from pathlib import Path

import pygame
import pytest

from tilewright import InputError
from tilewright.app.play.blocks import settings
from tilewright.ui.blocks.settings import VOCABULARY

parse_keys = functools.partial(settings.parse_settings, vocabulary=VOCABULARY)
read_keys = functools.partial(settings.read_settings, vocabulary=VOCABULARY)
FROZEN = Path(__file__).parents[1] / "samples" / "blocks-keys-v1.ini"


def keys_for(action, keys):
    return {code for code, its_action in keys.action_of_key.items() if its_action == action}


def test_the_file_that_is_written_reads_as_the_usual_keys(tmp_path):
    usual = read_keys(tmp_path / "new" / "keys.ini")
    assert read_keys(tmp_path / "new" / "keys.ini") == usual
    assert (usual.times["repeat_delay_ms"], usual.times["repeat_rate_ms"]) == (167, 33)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_frozen_sample_opens(tmp_path, encoding):
    (tmp_path / "keys.ini").write_text(FROZEN.read_text(), encoding, newline="\r\n")
    keys = read_keys(tmp_path / "keys.ini")
    assert keys_for("hold", keys) == {pygame.K_TAB, pygame.K_LALT}
    assert keys.times["repeat_delay_ms"] == 120


def test_the_frozen_sample_of_version_2_opens():
    keys = read_keys(FROZEN.with_name("blocks-keys-v2.ini"))
    assert keys_for("half_turn", keys) == {pygame.K_s}
    assert (keys.has_sound, keys.volume, keys.times["countdown_ms"]) == (False, 30, 500)
    assert (keys.colours["I"], keys.colours["T"]) == ((0, 255, 255), (0xAC, 0x48, 0xD4))


def test_the_frozen_sample_of_version_3_opens():
    times = read_keys(FROZEN.with_name("blocks-keys-v3.ini")).times
    assert (times["repeat_cut_ms"], times["safe_lock_ms"], times["repeat_delay_ms"]) == (17, 0, 167)


def test_an_old_file_keeps_a_key_that_a_new_action_would_take():
    keys = parse_keys(["version = 1", "left = a", "hold = v"])
    assert (keys.action_of_key[pygame.K_a], keys.action_of_key[pygame.K_v]) == ("left", "hold")
    assert keys_for("half_turn", keys) == keys_for("review", keys) == set()


@pytest.mark.parametrize("text", ["#00ffff", "0ff", "'#0FF' # mine", "Cyan"])
def test_a_colour_as_people_type_it(text):
    assert parse_keys([f"color_i = {text}"]).colours["I"] == (0, 255, 255)


@pytest.mark.parametrize("key", [pygame.K_z, pygame.K_COMMA, pygame.K_HASH, pygame.K_KP_4, 0x4FFF])
def test_a_change_keeps_the_comments_and_any_key_survives_the_file(key):
    pygame.display.init()
    keys = parse_keys(["# Mine", "hold = tab  # the thumb's", "soft_drop_ms = 5"])
    keys = keys.changed(keys.rebinding("hold", key, adds=True))
    assert (keys.lines[0], keys.lines[1].endswith("  # the thumb's")) == ("# Mine", True)
    assert keys_for("hold", parse_keys(keys.lines)) == {pygame.K_TAB, key}
    assert keys.times["soft_drop_ms"] == 5


@pytest.mark.parametrize(
    ("line", "names"), [("hold = #", "#"), ("hold = #, v # mine", "#v"), ("hold = # none", "")]
)
def test_a_hash_can_be_a_key(line, names):
    assert keys_for("hold", parse_keys([line])) == set(map(ord, names))


def test_any_value_may_be_in_quotes():
    lines = ['version = "1"', 'soft_drop_ms = "10"', 'hold = "v, b"', """hint = "n", "'" """]
    keys = parse_keys(lines)
    assert keys.times["soft_drop_ms"] == 10
    assert keys_for("hold", keys) == {pygame.K_v, pygame.K_b}
    assert keys_for("hint", keys) == {pygame.K_n, pygame.K_QUOTE}


def test_lines_as_people_type_them():
    keys = parse_keys(
        ["Hard Drop: 'Up Arrow', Numpad 8  # mine", "repeat-rate-ms = 0 ms", "hint ="]
    )
    assert keys_for("hard_drop", keys) == {pygame.K_UP, pygame.K_KP_8}
    assert (keys_for("clockwise", keys), keys_for("hint", keys)) == ({pygame.K_x}, set())
    assert keys.times["repeat_rate_ms"] == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nhold = shfit", "line 2: there is no key named 'shfit'"),
        ("hodl = c", "line 1: a setting must be .* not 'hodl'"),
        ("hold = 1", "one of the AI's keys"),
        ("hold c", "must look like"),
        ("hold = c\nhold = v", "line 2: hold is set twice"),
        ("hold = c\nleft = C", "already the key for hold"),
        ("repeat_rate_ms = fast", "repeat_rate_ms must be"),
        ("repeat_delay_ms = -1", "repeat_delay_ms must be"),
        ("version = 4", "reads up to version 3"),
        ("colour_i = bluish", "colour_i must be a colour"),
        ("sound = loud", "on or off"),
        ("volume = 101", "volume must be"),
        ("#\n" * 2000, "the limit is 1,000 lines"),
        (f"hold{' ' * 500_000}c", "a line must look like"),
    ],
    ids=range(14),
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_keys(text.splitlines())

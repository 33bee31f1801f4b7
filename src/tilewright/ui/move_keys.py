"""The four letter keys that move. They go by position: W A S D on QWERTY, and Z Q S D on AZERTY.

Commands go by their letter. One whose letter lies on those four keys, as R does on Colemak, takes
the one of W, A, S and D that the layout has elsewhere.
"""

import string
from collections.abc import Sequence

import pygame

ACROSS = {pygame.K_LEFT: -1, pygame.K_a: -1, pygame.K_RIGHT: 1, pygame.K_d: 1}
DOWNWARDS = {pygame.K_UP: -1, pygame.K_w: -1, pygame.K_DOWN: 1, pygame.K_s: 1}

_MOVE_KEY_AT = {
    pygame.KSCAN_W: pygame.K_w,
    pygame.KSCAN_A: pygame.K_a,
    pygame.KSCAN_S: pygame.K_s,
    pygame.KSCAN_D: pygame.K_d,
}
_COMMAND_KEYS = [key for key in map(ord, string.ascii_lowercase) if chr(key) not in "wasd"]
# A keyboard for another alphabet has QWERTY's letters on it too.
_LATIN_KEYS = range(ord("!"), 0x250)
# Pygame indexes this by the scancode that a key has in the present layout.
_SCANCODE_OF: Sequence[int] = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]


def _letter_for(command: int) -> int:
    letter = command
    while _SCANCODE_OF[letter] in _MOVE_KEY_AT:
        letter = _MOVE_KEY_AT[_SCANCODE_OF[letter]]
    return letter


def key_meant(key: int, scancode: int) -> int:
    """The key that does on QWERTY what this one does on the user's layout."""
    if scancode in _MOVE_KEY_AT:
        return _MOVE_KEY_AT[scancode]
    if scancode and key in _MOVE_KEY_AT.values():
        return next((each for each in _COMMAND_KEYS if _letter_for(each) == key), pygame.K_UNKNOWN)
    return key


def letter_meant(key: int, text: str) -> str:
    """What a key writes on QWERTY, from its `key_meant` and the text that it wrote."""
    if pygame.K_a <= key <= pygame.K_z and (text.isalpha() or key in _MOVE_KEY_AT.values()):
        return chr(key)
    return "" if text.isalpha() else text


def shown_key(name: str) -> str:
    """What to press for the command that has this name on QWERTY, such as "R" or "Esc"."""
    is_command = len(name) == 1 and ord(name.lower()) in _COMMAND_KEYS
    return chr(_letter_for(ord(name.lower()))).upper() if is_command else name


def shown_move_keys() -> str:
    """For up, left, down and right, such as "ZQSD"."""
    keys = (
        next((key for key in _LATIN_KEYS if _SCANCODE_OF[key] == scancode), usual)
        for scancode, usual in _MOVE_KEY_AT.items()
    )
    return "".join(map(chr, keys)).upper()

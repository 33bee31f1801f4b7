"""Where the keys of the real keyboard go: to buttons and switches, to PS/2, or to the UART."""

import enum
import functools
from collections.abc import Callable

import pygame

from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.fpga.virtual.scan_codes import MAKE_CODES

KEY_NAMES = {place: place for place in ("up", "right", "down", "left")}
KEY_NAMES |= {"centre": "space", "reset": "home"}
"""For each place that a button can have."""
SWITCH_KEYS = [getattr(pygame, f"K_F{number}") for number in range(1, 11)]
"""With Shift, they are the next ten switches."""
_ARROWS = {
    pygame.K_UP: b"\x1b[A",
    pygame.K_DOWN: b"\x1b[B",
    pygame.K_RIGHT: b"\x1b[C",
    pygame.K_LEFT: b"\x1b[D",
}


class Target(enum.StrEnum):
    BUTTONS = "Buttons"
    PS2 = "PS/2"
    UART = "UART"


class KeyRouter:
    """While the target is the buttons, the keys that they leave go to both of the others."""

    def __init__(self, board: VirtualBoard, ask: Callable[[Callable[[], object]], None]) -> None:
        self._board, self._ask = board, ask
        needs = {Target.PS2: "ps2_clock_line", Target.UART: "uart_rx"}
        self.targets = [Target.BUTTONS, *(each for each in needs if needs[each] in board.parts)]
        # A design with ports for both has most often kept them from its maker's template.
        self.target = Target.PS2 if self.targets[1:] == [Target.PS2] else Target.BUTTONS
        places, pins = board.description.button_places, board.pins_of("buttons")
        self._buttons = {
            pygame.key.key_code(KEY_NAMES[place]): label
            for place, pin, label in zip(places, pins, board.labels("buttons"), strict=True)
            if pin in board.used_pins
        }
        # Pygame's own state of Shift and Ctrl may be ahead of the event in hand.
        self._down: set[int] = set()
        self.is_typing = False
        """Whether what the last key writes goes to the UART."""

    @property
    def has_ctrl(self) -> bool:
        return bool(self._down & {pygame.K_LCTRL, pygame.K_RCTRL})

    def next_target(self) -> None:
        self.target = self.targets[(self.targets.index(self.target) + 1) % len(self.targets)]

    def reaches(self, target: Target) -> bool:
        return target in self.targets and self.target in (target, Target.BUTTONS)

    def _switch_of(self, key: int) -> int | None:
        if key not in SWITCH_KEYS:
            return None
        is_shifted = bool(self._down & {pygame.K_LSHIFT, pygame.K_RSHIFT})
        number = SWITCH_KEYS.index(key) + len(SWITCH_KEYS) * is_shifted
        pins = self._board.pins_of("switches")
        return number if number < len(pins) and pins[number] in self._board.used_pins else None

    def press(self, key: int) -> None:
        self.is_typing = False
        self._down.add(key)
        if (switch := self._switch_of(key)) is not None:
            self._ask(functools.partial(self._board.flip, switch))
        elif self.target is Target.BUTTONS and key in self._buttons:
            self._ask(functools.partial(self._board.press, self._buttons[key]))
        else:
            self._pass_on(key)

    def _pass_on(self, key: int) -> None:
        if self.reaches(Target.PS2) and (name := pygame.key.name(key)) in MAKE_CODES:
            self._ask(functools.partial(self._board.keyboard.press, name))
        self.is_typing = self.reaches(Target.UART)
        if self.is_typing and key in _ARROWS:
            self._ask(functools.partial(self._board.send, _ARROWS[key]))

    def release(self, key: int) -> None:
        """Of whatever it holds down, since the target may have changed."""
        self._down.discard(key)
        if key in self._buttons:
            self._ask(functools.partial(self._board.release, self._buttons[key]))
        self._ask(functools.partial(self._board.keyboard.release, pygame.key.name(key)))

    def type(self, text: str) -> None:
        if self.is_typing:
            self._ask(functools.partial(self._board.send, text.encode(errors="ignore")))

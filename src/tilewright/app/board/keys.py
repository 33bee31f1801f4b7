"""Where the keys of the real keyboard go: to buttons and switches, to PS/2, or to the UART."""

import enum
import string
from collections.abc import Callable, Mapping

from tilewright.core.errors import InputError, quoted
from tilewright.fpga.parts.keyboard import MAKE_CODES
from tilewright.fpga.virtual.board import VirtualBoard

_PLACE_KEYS = {"centre": "space", "reset": "home"}
_NAMED_KEYS = "up,down,left,right,space,return,tab,backspace,home,end,insert,delete"
_FREE_KEYS = (*string.ascii_lowercase, *string.digits, *_NAMED_KEYS.split(","))
SWITCH_KEYS = [f"f{number}" for number in range(1, 11)]
"""The keys of the first ten switches. With Shift, they are those of the next ten."""
_ARROWS = {"up": b"\x1b[A", "down": b"\x1b[B", "right": b"\x1b[C", "left": b"\x1b[D"}


def require_key(name: str) -> str:
    if (key := "return" if name == "enter" else name) not in _FREE_KEYS:
        named = _NAMED_KEYS.replace(",", ", ")
        raise InputError(f"--key takes a letter, a digit or one of {named}, not {quoted(name)}")
    return key


def button_keys(board: VirtualBoard, chosen: Mapping[str, str]) -> dict[str, str]:
    """Gives the key of each used button, by its label. A chosen key leaves its old button."""
    buttons = board.buttons
    usual = {
        label: _PLACE_KEYS.get(place, place)
        for place, label, is_used in zip(buttons.places, buttons.labels, buttons.used, strict=True)
        if is_used
    }
    return {label: key for label, key in usual.items() if key not in chosen.values()} | dict(chosen)


class Target(enum.StrEnum):
    BUTTONS = "Buttons"
    PS2 = "PS/2"
    UART = "UART"


class KeyRouter:
    """Gives each key, by the name that SDL has for it, to the part that is the `target`.

    While that is the buttons, the keys that they leave go to both of the others.
    """

    def __init__(
        self, board: VirtualBoard, ask: Callable[..., None], chosen: Mapping[str, str]
    ) -> None:
        """`ask` has a function called with some arguments, in the board's own thread."""
        self._board, self._ask = board, ask
        is_wired = {Target.PS2: board.keyboard.is_wired, Target.UART: board.uart.has_rx}
        self.targets = [Target.BUTTONS, *(each for each in is_wired if is_wired[each])]
        # A design with ports for both has most often kept them from its maker's template.
        self.target = Target.PS2 if self.targets[1:] == [Target.PS2] else Target.BUTTONS
        self._buttons = {key: label for label, key in button_keys(board, chosen).items()}
        # A front end's own state of Shift and Ctrl may be ahead of the event in hand.
        self._down: set[str] = set()
        self.is_typing = False
        """Whether what the last key writes goes to the UART."""

    def is_down(self, modifier: str) -> bool:
        return not self._down.isdisjoint((f"left {modifier}", f"right {modifier}"))

    def next_target(self) -> None:
        self.target = self.targets[(self.targets.index(self.target) + 1) % len(self.targets)]

    def reaches(self, target: Target) -> bool:
        return target in self.targets and self.target in (target, Target.BUTTONS)

    def _switch_of(self, key: str) -> int | None:
        if key not in SWITCH_KEYS:
            return None
        number = SWITCH_KEYS.index(key) + len(SWITCH_KEYS) * self.is_down("shift")
        used = self._board.switches.used
        return number if number < len(used) and used[number] else None

    def press(self, key: str) -> None:
        self.is_typing = False
        self._down.add(key)
        if (switch := self._switch_of(key)) is not None:
            self._ask(self._board.switches.flip, switch)
        elif self.target is Target.BUTTONS and key in self._buttons:
            self._ask(self._board.buttons.press, self._buttons[key])
        else:
            self._pass_on(key)

    def _pass_on(self, key: str) -> None:
        if self.reaches(Target.PS2) and key in MAKE_CODES:
            self._ask(self._board.keyboard.press, key)
        self.is_typing = self.reaches(Target.UART)
        if self.is_typing and key in _ARROWS:
            self._ask(self._board.uart.send, _ARROWS[key])

    def release(self, key: str) -> None:
        """Lets go of whatever the key holds down, since the target may have changed."""
        self._down.discard(key)
        if key in self._buttons:
            self._ask(self._board.buttons.release, self._buttons[key])
        self._ask(self._board.keyboard.release, key)

    def type(self, text: str) -> None:
        if self.is_typing:
            self._ask(self._board.uart.send, text.encode(errors="ignore"))

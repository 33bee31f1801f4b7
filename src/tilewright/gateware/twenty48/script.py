"""The screen's text, as the contents of a ROM."""

import enum
from typing import NamedTuple

from tilewright.gateware.twenty48.payloads import SIDE, WINNING_EXPONENT, Placement, Status

IS_MARK = 0x80


class Mark(enum.IntEnum):
    """In the ROM, a byte with its top bit set is one of these, and not a character."""

    # Numbers to write. A draft's seed is left out while it has none.
    SUM = 0
    SEED = 1
    DRAFT_SEED = 2
    # The end of a phrase that was put into another, and the end of the screen.
    RETURN = 4
    END = 5
    # Each of these puts in one of its phrases, chosen by the state of the game.
    CELL = 8
    FOOT = 9
    RULES = 10
    PLACEMENT = 11
    STATUS = 12


Phrase = list[str | Mark]

# A screen overwrites the one before and erases only what is beyond its own text: no flicker.
_BEGIN = "\x1b[?25l\x1b[H"
_NEW_LINE = "\x1b[K\r\n"
_FINISH: Phrase = [_NEW_LINE, "\x1b[J\x1b[?25h", Mark.END]
_CELL_WIDTH = 6
# From 8 up: cyan, green, yellow, magenta and red, of the eight colours that every terminal has.
_TILE_COLOURS = (None, None, None, 6, 6, 2, 2, 3, 3, 5, 5, 1)


def _cell(exponent: int) -> str:
    face = str(1 << exponent if exponent else ".").rjust(_CELL_WIDTH - 1) + " "
    colour = _TILE_COLOURS[exponent]
    return face if colour is None else f"\x1b[7;3{colour}m{face}\x1b[m"


def _inserts(texts: list[str]) -> list[Phrase]:
    return [[text, Mark.RETURN] for text in texts]


_BORDER = ("+" + "-" * _CELL_WIDTH) * SIDE + "+" + _NEW_LINE
_CELL_PLACE: Phrase = ["|", Mark.CELL]
_ROW: Phrase = [*_CELL_PLACE * SIDE, "|" + _NEW_LINE + _BORDER]
_SCREEN: Phrase = [_BEGIN + _BORDER, *_ROW * SIDE, Mark.FOOT]
_SETTINGS: Phrase = [_NEW_LINE, "Rules: ", Mark.RULES, "  Difficulty: ", Mark.PLACEMENT, _NEW_LINE]
_STATUSES = {
    Status.PLAYING: "Arrows or WASD: move  R: reset  #: seed",
    Status.WON: "You won!  R: new game  #: seed",
    Status.LOST: "You lost.  R: new game  #: seed",
}
# There is one return address, so a foot, which has phrases put into it, ends the screen itself.
_GAME_FOOT: Phrase = ["Sum: ", Mark.SUM, "  Seed: ", Mark.SEED, *_SETTINGS, Mark.STATUS, *_FINISH]
_WAITING_FOOT: Phrase = ["Press a button or an arrow to start", _NEW_LINE, "#: seed", *_FINISH]
_DRAFT_FOOT: Phrase = [
    "Type a seed, or none: ",
    Mark.DRAFT_SEED,
    *_SETTINGS,
    f"I: classic  L: lab{_NEW_LINE}C: closest  N: random  F: furthest{_NEW_LINE}",
    "Enter: start  Backspace: clear",
    *_FINISH,
]
_CHOICES: dict[Mark, list[Phrase]] = {
    Mark.CELL: _inserts([_cell(exponent) for exponent in range(WINNING_EXPONENT + 1)]),
    Mark.FOOT: [_GAME_FOOT, _WAITING_FOOT, _DRAFT_FOOT],
    Mark.RULES: _inserts(["classic", "lab"]),
    Mark.PLACEMENT: _inserts([placement.name.lower() for placement in Placement]),
    Mark.STATUS: _inserts([_STATUSES.get(status, "") for status in Status]),
}


class Script(NamedTuple):
    rom: bytes
    """A screen starts at address 0."""
    addresses: dict[Mark, list[int]]
    """Where each of a mark's phrases starts."""


def assemble() -> Script:
    rom = bytearray()

    def append(phrase: Phrase) -> int:
        start = len(rom)
        for part in phrase:
            rom.extend(part.encode() if isinstance(part, str) else [IS_MARK | part])
        return start

    append(_SCREEN)
    addresses = {mark: list(map(append, phrases)) for mark, phrases in _CHOICES.items()}
    return Script(bytes(rom), addresses)

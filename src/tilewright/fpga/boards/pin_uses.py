"""Says what each pin of a board is for."""

from typing import NamedTuple

from tilewright.fpga.parts import SIGNALS
from tilewright.fpga.pinout import Board


class Use(NamedTuple):
    """What one of a board's pins is for."""

    direction: str
    meaning: str
    """What is on the pin, such as "button BTNU"."""


def uses_of_pins(board: Board) -> dict[str, Use]:
    uses = {
        pin: Use("input", f"the {hz / 1e6:g} MHz oscillator")
        for pin, hz in board.oscillators.items()
    }
    for name, signal in board.signals.items():
        kind = SIGNALS[name]
        for bit, pin in enumerate(signal.pins):
            if signal.labels:
                meaning = f"{kind.noun} {signal.labels[bit]}"
            elif kind.bit_names:
                meaning = f"{kind.bit_names[bit]} of {kind.noun}"
            else:
                meaning = f"bit {bit} of {kind.noun}" if kind.widths[-1] > 1 else kind.noun
            uses[pin] = Use(kind.direction, meaning)
    return uses

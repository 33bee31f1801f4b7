"""What a design, and not its board, adds to the board's picture."""

import dataclasses
import re
from collections.abc import Mapping
from typing import NamedTuple

from tilewright.fpga.pinout import Board, PortBit, Signal

FEWEST_IN_A_CROSS = 5
_LONGEST_CAPTION = 9
_DIRECTION = re.compile(r"up|right|down|left", re.IGNORECASE)
_RESET = re.compile(r"rst|reset|clr|clear", re.IGNORECASE)


class Legend(NamedTuple):
    """The words that a design adds to the picture of its board."""

    name: str
    captions: Mapping[str, str] = {}
    """What to print in the place of some of the board's labels."""
    hint: str = ""
    moves_by_position: bool = False
    """Whether the design moves by the letters W, A, S and D on its serial line."""


def _named_contacts(board: Board, part: str, pins: Mapping[str, PortBit]) -> dict[str, str]:
    """Returns, for each label, the port that is on that contact alone."""
    signal = board.signals.get(part, Signal(()))
    wired = zip(signal.labels, signal.pins, strict=True)
    ports = {label: pins[pin].port for label, pin in wired if pin in pins}
    return {label: port for label, port in ports.items() if [*ports.values()].count(port) == 1}


def with_places_by_port(board: Board, pins: Mapping[str, PortBit]) -> Board:
    """Gives buttons in a row, which point nowhere, the places of ports such as `go_up` or `rst`."""
    if not 0 < len(board.button_places) < FEWEST_IN_A_CROSS:
        return board
    labels, places = board.signals["buttons"].labels, list(board.button_places)
    for label, port in _named_contacts(board, "buttons", pins).items():
        direction = _DIRECTION.search(port)
        if wanted := "reset" if _RESET.search(port) else direction and direction[0].lower():
            given_up = places[at := labels.index(label)]
            places = [given_up if place == wanted else place for place in places]
            places[at] = wanted
    return dataclasses.replace(board, button_places=tuple(places))


def legend_for(top: str, board: Board, pins: Mapping[str, PortBit]) -> Legend:
    """Labels buttons by their ports, and points out a reset switch, which may hold the design."""
    buttons, switches = (_named_contacts(board, part, pins) for part in ("buttons", "switches"))
    captions = {
        label: f"{label} {port}"
        for label, port in buttons.items()
        if len(port) <= _LONGEST_CAPTION and port.lower() not in label.lower()
    }
    hints = (
        f"{port} is switch {label}." for label, port in switches.items() if _RESET.search(port)
    )
    return Legend(top, captions, " ".join(hints))

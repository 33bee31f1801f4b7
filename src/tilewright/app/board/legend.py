"""What a design, and not its board, adds to the board's picture."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tilewright.fpga.boards.guessing import place_named_in
from tilewright.fpga.pinout import Board, PortBit, Signal

FEWEST_IN_A_CROSS = 5
_LONGEST_CAPTION = 9


class Legend(NamedTuple):
    """The words that a design adds to the picture of its board."""

    name: str
    captions: Mapping[str, str] = {}
    """What to print in the place of some of the board's labels."""
    hint: str = ""
    moves_by_position: bool = False
    """Whether the design moves by the letters W, A, S and D on its serial line."""
    keys: Mapping[str, str] = {}
    """The key that the user has chosen for each of some buttons, by their labels."""
    remarks: Sequence[str] = ()
    """What has been said of the wiring."""
    warnings: Sequence[str] = ()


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
        if (wanted := place_named_in(port)) and label != port:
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
        f"{port} is switch {label}."
        for label, port in switches.items()
        if place_named_in(port) == "reset" and label != port
    )
    return Legend(top, captions, " ".join(hints))

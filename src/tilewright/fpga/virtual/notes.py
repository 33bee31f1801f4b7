"""What a build finds out, beside its program."""

from dataclasses import dataclass
from typing import Any

from tilewright.fpga.boards.wires import Wire
from tilewright.fpga.pinout import Board, PortBit


@dataclass(frozen=True, kw_only=True)
class Notes:
    board: Board
    """The board with the parts that wires have added."""
    ports: dict[str, PortBit]
    indices: dict[str, int | None]
    """For each used pin, the index with which its bit is declared."""
    wires: list[Wire]
    guessed: list[Wire]
    unwired: list[str]
    """The ports that the design uses, and that no guess has a part for."""
    remarks: list[str]
    switches_up: int
    switch_to_raise: int | None
    """The switch that holds the design in reset while it is down."""
    warnings: list[str]
    fatal: list[str]
    recorded: list[str]
    """The ports and probes that were asked for."""
    probed: list[str]
    signals: str
    """What an `Inspector` needs."""
    references: list[Any]

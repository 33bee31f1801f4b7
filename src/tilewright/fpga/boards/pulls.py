"""The level of a pin that nothing drives: one with a pull resistor, or one with no port."""

import fnmatch
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tilewright.fpga.pinout import Board, Port, PortBit

_RANGE = re.compile(r"(.+)\[(\d{1,9})(?:\.\.|:)(\d{1,9})\]")
# Later families of Altera's pull unused pins up, and Xilinx's pull them down.
_GROUNDS_UNUSED_PINS = re.compile(r"EP[12][CS]|EPM|5M", re.IGNORECASE)


class Pull(NamedTuple):
    """What a pin file says of the resistors on some ports."""

    ports: str
    """A name, such as `key`, `key[0]` or `key[3..0]`, in which `*` and `?` are wild."""
    level: int | None
    """1 pulls up, 0 pulls down, and None takes the resistor away."""
    minds_case: bool = False


def _bits_named(pull: Pull, ports: Mapping[str, Port]) -> Iterable[PortBit]:
    pattern, wanted = pull.ports, None
    if ranged := _RANGE.fullmatch(pattern):
        low, high = sorted(map(int, ranged.groups()[1:]))
        pattern, wanted = ranged[1], range(low, high + 1)
    flags = 0 if pull.minds_case else re.IGNORECASE
    matches = re.compile(fnmatch.translate(pattern.replace("[", "[[]")), flags).match
    for name, port in ports.items():
        is_whole = matches(name)
        for bit, index in enumerate(port.indices):
            if (is_whole or matches(f"{name}[{index}]")) and (wanted is None or index in wanted):
                yield PortBit(name, bit)


def pulled_levels(pulls: Iterable[Pull], ports: Mapping[str, Port]) -> dict[PortBit, int]:
    """Gives the level of each bit that has a resistor. A later pull overrides an earlier one."""
    levels = {bit: pull.level for pull in pulls for bit in _bits_named(pull, ports)}
    return {bit: level for bit, level in levels.items() if level is not None}


def unused_level(board: Board, setting: str | None) -> int | None:
    """Gives the level of a pin with no port, by the project's setting or the family's default.

    A pin that floats has none.
    """
    if setting is None:
        fpga = board.fpga
        return int(
            bool(fpga and fpga.vendor == "altera" and not _GROUNDS_UNUSED_PINS.match(fpga.chip))
        )
    words = re.sub(r"[^a-z]", "", setting.lower())
    return 1 if "pullup" in words else 0 if re.search("ground|pulldown", words) else None

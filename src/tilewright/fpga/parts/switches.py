"""Slide switches."""

import re
from typing import ClassVar

from tilewright.core.errors import InputError
from tilewright.fpga.parts.lib.contacts import Contacts
from tilewright.fpga.parts.lib.part import Action, SignalKind, Step, StepKind

_LEVELS = {"on": "1", "up": "1", "off": "0", "down": "0"}
_VERILOG_BASES = {"b": "0b", "h": "0x", "d": ""}


def _number_in(text: str, step: Step) -> int:
    digits = _LEVELS.get(text := text.strip().lower(), text)
    digits = re.sub(r"^\d*'([bhd])", lambda match: _VERILOG_BASES[match[1]], digits)
    try:
        return int(digits, 0)
    except ValueError:
        raise InputError(f"{step}: a value must look like 1, 12, 0x0c or 0b1100") from None


class Switches(Contacts):
    """The board's switches. `levels` has a high bit for each that is up, or is about to be."""

    signals: ClassVar = {"switches": SignalKind("input", "switch", range(1, 33), label_stem="SW")}
    steps: ClassVar = {"switch": StepKind(starts_at_power_up=True)}
    levels = 0

    def set_all(self, levels: int) -> None:
        """Sets all the switches at once, with no bounce."""
        self.levels = levels
        self.bench.set_input(self.bench.hand.reserve(4), self.name, levels)

    def flip(self, number: int) -> None:
        self.levels ^= 1 << number
        start, level = self.bench.hand.reach_for(self.name), self.levels >> number & 1
        self._move(self.name, number, level, start, self.bench.settings.rest_ms)

    def prepare(self, step: Step) -> Action:
        name, has_value, text = step.subject.partition("=")
        if not has_value:
            name, text = ("sw", name) if name[:1].isdigit() else (name, "1")
        bits = self._bits_named(name, step, {"sw": {at: at for at in range(len(self.pins))}})
        if not 0 <= (value := _number_in(text, step)) < (limit := 2 << max(bits)):
            raise InputError(f"{step}: the value must be from 0 to {limit - 1:,}")
        mask = sum(1 << at for at in bits.values())
        levels = sum((value >> bit & 1) << at for bit, at in bits.items())
        return lambda: self.set_all(self.levels & ~mask | levels)

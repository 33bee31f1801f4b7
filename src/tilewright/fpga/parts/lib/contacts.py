"""What buttons and switches share: contacts that bounce, and the names that a script gives them."""

import re

from tilewright.core.errors import InputError, one_of
from tilewright.fpga.parts.lib.part import LabelledPart, Step
from tilewright.fpga.parts.lib.pins import Pins

Bits = dict[int, int]
"""For each bit of a value, the number of the contact that it goes to."""


def _plain(name: str) -> str:
    return re.sub(r"[\s_]", "", name).lower().replace("center", "centre")


class Contacts(LabelledPart):
    """A row of contacts. They are one input of the circuit, with a high bit for each closed one."""

    @classmethod
    def drive_pins(cls, pins: Pins) -> None:
        (name,) = cls.signals
        pins.drive(name, pins.add_input(name))

    def _move(self, contact: str, bit: int, level: int, start: int, stay_ms: float) -> None:
        """Moves a contact, with its bounces, and keeps the hand from moving it again too soon."""
        bench = self.bench
        is_clean = bench.description.signals[self.name].is_debounced
        bounce_ms = 0 if is_clean else min(bench.settings.bounce_ms, stay_ms / 4)
        for number, tick in enumerate(bench.hand.bounces(start, bounce_ms)):
            bench.set_input(tick, self.name, -(level ^ number & 1), mask=1 << bit)
        # A synchroniser takes a few cycles more, which count when the times are tiny.
        bench.hand.busy_until[contact] = start + 4 + bench.ticks_in(stay_ms)

    def _bits_named(self, name: str, step: Step, aliases: dict[str, Bits]) -> Bits:
        """Finds contacts by a port's name, or else by an alias or the board's label."""
        step.require_port(self.is_wired, f"the board's {self.name}")
        ports, indices = self.bench.ports, self.bench.indices
        wired = {at: ports[pin] for at, pin in enumerate(self.pins) if pin in ports}
        port_names = dict.fromkeys(each.port for each in wired.values())
        names = {_plain(self.labels[at]): {0: at} for at in wired} | aliases
        for port in port_names:
            names[_plain(port)] = {each.bit: at for at, each in wired.items() if each.port == port}
        for at, each in wired.items():
            names[_plain(f"{each.port}[{indices.get(self.pins[at])}]")] = {0: at}
        if _plain(name) not in names:
            known = one_of(self.labels[at] for at in wired)
            raise InputError(
                f"{step}: of the {self.name}, the design uses only {known}, "
                f"as {', '.join(port_names)}"
            )
        return names[_plain(name)]

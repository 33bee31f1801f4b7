"""What a hand does to a board: its buttons and switches, which bounce, and its serial line."""

import collections
import functools
import random
from collections.abc import Collection
from typing import NamedTuple

from tilewright.fpga.pinout import Board
from tilewright.fpga.sim.simulation import Simulation
from tilewright.fpga.virtual.serial_line import FRAME_BITS, edges_of
from tilewright.fpga.virtual.timeline import Timeline

DEFAULT_BOUNCE_MS = 1.0
_MOST_BOUNCES = 3
_IDLE_LEVELS = {"buttons": 0, "switches": 0, "uart_rx": 1}


class Hand(NamedTuple):
    """All are the board's own times, so a tap is long enough however slowly the board runs."""

    bounce_ms: float
    press_ms: float = 100
    """The shortest."""
    rest_ms: float = 40
    """The shortest from letting go to the next press."""
    turn_ms: float | None = None
    """For a hand that does one thing at a time: how long a design takes to see a press."""


class Controls(Timeline):
    """What is done to a contact takes effect in order, as soon as a hand could have done it."""

    def __init__(
        self,
        simulation: Simulation,
        description: Board,
        used_pins: Collection[str],
        tick_hz: int,
        baud: int,
        hand: Hand,
    ) -> None:
        super().__init__(simulation, tick_hz)
        self.description, self.used_pins, self.baud, self.hand = description, used_pins, baud, hand
        self._levels = {
            part: level
            for part, level in _IDLE_LEVELS.items()
            if any(pin in used_pins for pin in self.pins_of(part))
        }
        self.parts = {*simulation.widths, *self._levels}
        """The signals that the design has a port on."""
        self._set_inputs()
        self.switches = 0
        self.held: set[str] = set()
        self.unanswered = 0
        """The presses and bytes since the board last settled."""
        self._free_from = 0
        self._contact_free_from: dict[str, int] = collections.defaultdict(int)
        self._bounces = random.Random(0)

    def _set_input(self, part: str, levels: int) -> None:
        self.simulation[part] = levels

    def _set_inputs(self) -> None:
        for part, levels in self._levels.items():
            self._set_input(part, levels)

    def power_cycle(self) -> None:
        """A press that stopped the design must be over before it starts again."""
        self.power_up_at(self.done_at)
        self._set_inputs()

    def pins_of(self, part: str) -> tuple[str, ...]:
        signal = self.description.signals.get(part)
        return signal.pins if signal else ()

    def labels(self, part: str) -> tuple[str, ...]:
        """Of the board's buttons, switches or LEDs, the lowest bit first."""
        signal = self.description.signals.get(part)
        return signal.labels if signal else ()

    @property
    def backlog(self) -> int:
        """The ticks until all that the player has done has reached the pins."""
        return max(0, self._free_from - self.now)

    @property
    def done_at(self) -> int:
        """The tick by which the last contact will have been let go, too."""
        return max([self._free_from, *self._contact_free_from.values()])

    def _set_bits(self, part: str, mask: int, levels: int) -> None:
        if part in self._levels:
            self._levels[part] = self._levels[part] & ~mask | levels & mask
            self._set_input(part, self._levels[part])

    def _drive_bits(self, part: str, mask: int, levels: int, tick: int) -> None:
        self.at(tick, functools.partial(self._set_bits, part, mask, levels))

    def drive(self, button: str, level: int, tick: int) -> None:
        """With no bounce."""
        self._drive_bits("buttons", 1 << self.labels("buttons").index(button), -level, tick)

    def _reserve(self, ticks: int, earliest: int = 0) -> int:
        """The start of the next `ticks` for which the hand is free."""
        start = max(self.now, earliest, 0 if self.hand.turn_ms is None else self._free_from)
        self._free_from = max(self._free_from, start + ticks)
        return start

    def _reserve_for(self, contact: str) -> int:
        until_seen = 8 + self.ticks_in(self.hand.turn_ms or 0)
        return self._reserve(until_seen, self._contact_free_from[contact])

    def _move_contact(self, part: str, bit: int, level: int, start: int, stay_ms: float) -> int:
        """Returns the tick from which it may move again."""
        is_clean = self.description.signals[part].is_debounced
        bounce_ms = 0 if is_clean else min(self.hand.bounce_ms, stay_ms / 4)
        moments = range(start, start + self.ticks_in(bounce_ms))
        edges = 1 + 2 * self._bounces.randint(0, min(_MOST_BOUNCES, (len(moments) - 1) // 2))
        for number, tick in enumerate(sorted(self._bounces.sample(moments, edges))):
            self._drive_bits(part, 1 << bit, -(level ^ number & 1), tick)
        # A synchroniser takes a few cycles more, which count when the times are tiny.
        return start + 4 + self.ticks_in(stay_ms)

    def _move_button(self, button: str, level: int, start: int, stay_ms: float) -> None:
        bit = self.labels("buttons").index(button)
        self._contact_free_from[button] = self._move_contact("buttons", bit, level, start, stay_ms)

    def press(self, button: str, least_ms: float | None = None) -> None:
        if button not in self.held:
            self.held.add(button)
            self.unanswered += 1
            self._move_button(button, 1, self._reserve_for(button), least_ms or self.hand.press_ms)

    def release(self, button: str, rest_ms: float | None = None) -> None:
        if button in self.held:
            self.held.remove(button)
            start = max(self.now, self._contact_free_from[button])
            self._move_button(button, 0, start, rest_ms or self.hand.rest_ms)

    def tap(self, button: str) -> None:
        self.press(button)
        self.release(button)

    def set_switches(self, switches: int) -> None:
        """All at once, and with no bounce."""
        self.switches = switches
        self._drive_bits("switches", -1, switches, self._reserve(4))

    def flip(self, switch: int) -> None:
        self.unanswered += 1
        self.switches ^= 1 << switch
        level, start = self.switches >> switch & 1, self._reserve_for("switches")
        end = self._move_contact("switches", switch, level, start, self.hand.rest_ms)
        self._contact_free_from["switches"] = end

    def send(self, message: bytes) -> None:
        self.unanswered += len(message)
        ticks_a_bit = self.tick_hz / self.baud
        ticks = round(FRAME_BITS * len(message) * ticks_a_bit)
        start = self._reserve(ticks, self._contact_free_from["uart_rx"])
        self._contact_free_from["uart_rx"] = start + ticks
        for offset, level in edges_of(message, ticks_a_bit):
            self._drive_bits("uart_rx", 1, level, start + offset)

"""A board: a design's pins, wired to buttons, switches, a display and a serial terminal."""

import heapq
import itertools
import random
from collections.abc import Callable, Sequence

from amaranth.lib import wiring

from tilewright.gateware.timing import Timing
from tilewright.gateware.twenty48.ports import BUTTONS, DIGITS
from tilewright.virtual.display import PERSISTENCE_MS, Display
from tilewright.virtual.serial_line import FRAME_BITS, SerialListener, edges_of
from tilewright.virtual.simulation import Changes, Simulation
from tilewright.virtual.terminal import Terminal

# In debounce times: how long a contact bounces, and how long a finger takes to press or let go.
_BOUNCE, _SHORTEST_STAY = 0.2, 3
_MOST_BOUNCES = 3
_QUIET_MS = PERSISTENCE_MS + 4
_LONGEST_ANSWER_FRAMES = 1000


class VirtualBoard:
    """What a player does takes effect in the order done, as soon as a hand could have done it."""

    def __init__(self, design: wiring.Component, timing: Timing, probes: Sequence[str] = ()):
        self.simulation = Simulation(design, probes)
        self.timing = timing
        self.display = Display(timing.clock_hz, DIGITS)
        self.terminal = Terminal()
        self.listener = SerialListener(timing.clock_hz / timing.baud)
        self.switches = 0
        self.held: set[str] = set()
        self.unanswered = 0
        """The presses and bytes since the board last settled."""
        self.on_bytes: list[Callable[[bytes], None]] = [self.terminal.feed]
        self.on_changes: list[Callable[[Changes], None]] = []
        self._schedule: list[tuple[int, int, str, int]] = []
        self._order = itertools.count()
        self._free_from = 0
        self._button_free_from = dict.fromkeys(BUTTONS, 0)
        self._bounces = random.Random(0)
        for pin in (*BUTTONS, "sw", "rx"):
            self.simulation[pin] = pin == "rx"
        self.simulation.report_all()

    @property
    def cycle(self) -> int:
        return self.simulation.cycle

    @property
    def leds(self) -> int:
        return self.simulation["led"]

    @property
    def backlog(self) -> int:
        """The cycles until all that the player has done has reached the pins."""
        return max(0, self._free_from - self.cycle)

    def cycles_in(self, milliseconds: float) -> int:
        return max(1, round(milliseconds * self.timing.clock_hz / 1000))

    def drive(self, pin: str, value: int, cycle: int) -> None:
        heapq.heappush(self._schedule, (cycle, next(self._order), pin, value))

    def _turn(self, cycles: int, earliest: int = 0) -> int:
        """The start of the next `cycles` in which the player does nothing else."""
        start = max(self.cycle, self._free_from, earliest)
        self._free_from = start + cycles
        return start

    def _move_contact(self, button: str, level: int, start: int) -> None:
        debounce_ms = self.timing.debounce_ms
        moments = range(start, start + self.cycles_in(_BOUNCE * debounce_ms))
        edges = 1 + 2 * self._bounces.randint(0, min(_MOST_BOUNCES, (len(moments) - 1) // 2))
        for number, cycle in enumerate(sorted(self._bounces.sample(moments, edges))):
            self.drive(button, level ^ number & 1, cycle)
        # The synchroniser takes a few cycles more, which count when the debounce time is tiny.
        self._button_free_from[button] = start + 4 + self.cycles_in(_SHORTEST_STAY * debounce_ms)

    def press(self, button: str) -> None:
        if button not in self.held:
            self.held.add(button)
            self.unanswered += 1
            until_seen = 8 + self.cycles_in((1 + _BOUNCE) * self.timing.debounce_ms)
            self._move_contact(button, 1, self._turn(until_seen, self._button_free_from[button]))

    def release(self, button: str) -> None:
        if button in self.held:
            self.held.remove(button)
            self._move_contact(button, 0, max(self.cycle, self._button_free_from[button]))

    def tap(self, button: str) -> None:
        self.press(button)
        self.release(button)

    def set_switches(self, switches: int) -> None:
        self.switches = switches
        self.drive("sw", switches, self._turn(4))

    def send(self, message: bytes) -> None:
        self.unanswered += len(message)
        cycles_a_bit = self.timing.clock_hz / self.timing.baud
        start = self._turn(round(FRAME_BITS * len(message) * cycles_a_bit))
        for offset, level in edges_of(message, cycles_a_bit):
            self.drive("rx", level, start + offset)

    def run(self, cycles: int) -> None:
        until = self.cycle + cycles
        while self._schedule and self._schedule[0][0] < until:
            cycle, _, pin, value = heapq.heappop(self._schedule)
            if cycle > self.cycle:
                self._run_until(cycle)
            self.simulation[pin] = value
        self._run_until(until)
        if received := self.listener.take(self.cycle):
            for receive in self.on_bytes:
                receive(received)

    def _run_until(self, cycle: int) -> None:
        for changes in self.simulation.changes_until(cycle):
            self.listener.watch(changes.cycles, changes.of("tx"))
            self.display.watch(changes.cycles, changes.of("seg_n"), changes.of("an_n"))
            for watch in self.on_changes:
                watch(changes)

    def settle(self) -> None:
        """Runs until the design has answered all that was done, or for long enough to have."""
        frame = FRAME_BITS * self.timing.clock_hz // self.timing.baud
        quiet = max(self.cycles_in(_QUIET_MS), 2 * frame)
        done = max(self.cycle, self._free_from, *self._button_free_from.values())
        limit = done + quiet + (1 + self.unanswered) * _LONGEST_ANSWER_FRAMES * frame
        self.unanswered = 0
        asked = max(self.cycle, self._free_from)
        while (
            end := min(limit, max(done, max(asked, self.listener.last_edge) + quiet))
        ) > self.cycle:
            self.run(min(end - self.cycle, 4 * quiet))

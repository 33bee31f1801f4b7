"""The far end of a board's serial line: 8N1 at the true baud, whatever the design makes of it."""

from collections.abc import Callable, Iterator
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from tilewright.fpga.parts.lib.bench import Bench
from tilewright.fpga.parts.lib.part import Action, Part, SignalKind, Step, StepKind
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.parts.lib.terminal import Terminal
from tilewright.fpga.sim.simulation import Changes

FRAME_BITS = 10
_SLOWEST_GUESS = 10_000
_WEIGHTS = 1 << np.arange(8)


def edges_of(message: bytes, ticks_a_bit: float) -> Iterator[tuple[int, int]]:
    """Yields the tick and the level of each change, counted from the first start bit."""
    level = 1
    for number, byte in enumerate(message):
        for place in range(FRAME_BITS):
            if (bit := (0x200 | byte << 1) >> place & 1) != level:
                level = bit
                yield round((FRAME_BITS * number + place) * ticks_a_bit), level


class SerialListener:
    """Samples a pin in the middle of each bit, and counts the frames that have no stop bit."""

    def __init__(self, ticks_a_bit: float) -> None:
        self._middles = ((np.arange(FRAME_BITS) + 0.5) * ticks_a_bit).astype(np.int64)
        # Every edge since the last byte. They alternate, and the last one leads to `_level`.
        self._edges = np.zeros(0, np.int64)
        self._level = 1
        self.last_edge = 0
        self.broken_frames = 0
        self.shortest_bit = ticks_a_bit * _SLOWEST_GUESS
        """The shortest time between two edges, from which the true baud can be told."""

    def watch(self, times: NDArray[np.int64], levels: NDArray[np.int64]) -> None:
        edges = times[np.diff(levels, prepend=self._level) != 0]
        if len(edges):
            self._edges = np.concatenate([self._edges, edges])
            # Until the design has first set it, the line may be low for a moment.
            if len(spans := np.diff(self._edges[2 * (self._edges[0] == 0) :])):
                self.shortest_bit = min(self.shortest_bit, max(1, int(spans.min())))
            self._level, self.last_edge = int(levels[-1]), int(edges[-1])

    def take(self, now: int) -> bytes:
        """Returns the bytes whose stop bit has been sampled by the tick `now`."""
        if (len(self._edges) + self._level) % 2 == 0:
            # The line was still low after the last frame.
            self._edges = self._edges[1:]
        falls = self._edges[::2]
        if not len(falls):
            return b""
        times = falls[:, None] + self._middles
        bits = 1 - np.searchsorted(self._edges, times, side="right") % 2
        is_glitch = bits[:, 0] == 1
        ends = np.where(is_glitch, times[:, 0], times[:, -1])
        following = np.searchsorted(falls, ends, side="right").tolist()
        complete = int(np.searchsorted(times[:, -1], now, side="right"))
        starts, at = [], 0
        while at < complete:
            starts.append(at)
            at = following[at]
        frames = bits[starts][~is_glitch[starts]]
        self._edges = self._edges[2 * at :]
        self.broken_frames += int((frames[:, -1] == 0).sum())
        return bytes((frames[frames[:, -1] == 1, 1:-1] @ _WEIGHTS).tolist())


class Uart(Part):
    """A serial adapter with a terminal on it. RX and TX are as the FPGA sees them."""

    signals: ClassVar = {
        "uart_rx": SignalKind("input", "the serial line into the FPGA", has_polarity=False),
        "uart_tx": SignalKind("output", "the serial line out of the FPGA", has_polarity=False),
    }
    steps: ClassVar = {"send": StepKind(is_text=True)}

    @classmethod
    def drive_pins(cls, pins: Pins) -> None:
        if pins.board.has_port_on("uart_rx", pins.ports):
            pins.drive("uart_rx", pins.add_input("uart_rx", init=1))

    @classmethod
    def read_pins(cls, pins: Pins) -> None:
        if pins.board.has_port_on("uart_tx", pins.ports):
            pins.watch("uart_tx", pins.read("uart_tx"))

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.has_rx, self.has_tx = (
            bench.description.has_port_on(name, bench.ports) for name in self.signals
        )
        self.baud = bench.settings.baud
        self.listener, self.terminal = SerialListener(bench.tick_hz / self.baud), Terminal()
        self.received = bytearray()
        """All that the design has sent."""
        self.on_bytes: list[Callable[[bytes], None]] = [self.terminal.feed, self.received.extend]

    def send(self, message: bytes) -> None:
        hand, ticks_a_bit = self.bench.hand, self.bench.tick_hz / self.baud
        hand.unanswered += len(message)
        ticks = round(FRAME_BITS * len(message) * ticks_a_bit)
        start = hand.reserve(ticks, hand.busy_until["uart_rx"])
        hand.busy_until["uart_rx"] = start + ticks
        for offset, level in edges_of(message, ticks_a_bit):
            self.bench.set_input(start + offset, "uart_rx", level)

    def is_quiet_for(self, milliseconds: float) -> bool:
        """Tells whether the design has sent nothing for so long."""
        return self.bench.now - self.listener.last_edge >= self.bench.ticks_in(milliseconds)

    def watch(self, changes: Changes) -> None:
        if self.has_tx:
            self.listener.watch(changes.times, changes.of("uart_tx"))

    def poll(self) -> None:
        if message := self.listener.take(self.bench.now):
            for receive in self.on_bytes:
                receive(message)

    def prepare(self, step: Step) -> Action:
        step.require_port(self.has_rx, "the UART's input")
        return lambda: self.send(step.subject.encode(errors="surrogateescape"))

    def warnings(self) -> list[str]:
        if not (broken := self.listener.broken_frames):
            return []
        return [
            f"{broken:,} frames on tx had no stop bit. The board listens at {self.baud} baud, "
            f"with a clock of {self.bench.clock_hz} Hz. The shortest bit would fit "
            f"--baud {self.bench.tick_hz / self.listener.shortest_bit:.0f}."
        ]

    def readings(self) -> dict[str, object]:
        text = self.received.decode(errors="replace")
        return {"uart": text, "uart_hex": self.received.hex(), "screen": self.terminal.text}

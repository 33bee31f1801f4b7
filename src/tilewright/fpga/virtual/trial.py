"""A short run of a design's syncs and digits alone, which settles what names cannot tell."""

import collections
import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.core.segment_font import FONT
from tilewright.fpga.boards.rewiring import SEGMENT_ORDER
from tilewright.fpga.parts.lib.video_modes import FRAME_RATES_HZ, NoLockError, lock
from tilewright.fpga.pinout import PortBit
from tilewright.fpga.sim.circuit import UnsupportedDesignError
from tilewright.fpga.sim.compiler import drafted
from tilewright.fpga.sim.simulation import Simulation
from tilewright.fpga.sim.yosys.translation import Translation

Numbers = NDArray[np.int64]

# The rates of the usual oscillators in MHz, the commonest first.
_USUAL_MHZ = (50, 100, 25, 125, 12, 27, 40, 48, 24, 16, 20, 65, 108, 200, 10, 32, 66, 75)
_NEAR_ENOUGH = 0.06
_MOST_CHANGES = 200_000
_ORDERS = {7: ("gfedcba", "abcdefg"), 8: ("pgfedcba", "abcdefgp", "pabcdefg", "gfedcbap")}
# With the other shapes that 6, 7 and 9 are given.
_NUMERALS = {FONT[numeral] for numeral in "0123456789"} | {0x7C, 0x27, 0x67}


class Trace(NamedTuple):
    """The changes of one signal."""

    times: Numbers
    values: Numbers

    def shares(self, end: int) -> dict[int, float]:
        """Gives the share of the time for which it had each value."""
        spans: collections.Counter[int] = collections.Counter()
        lengths = np.diff(self.times, append=end)
        for value, length in zip(self.values.tolist(), lengths.tolist(), strict=True):
            spans[value] += length
        return {value: length / max(1, spans.total()) for value, length in spans.items() if length}


class Trial:
    """Runs a design with plain levels on its inputs. Only what the watched bits need is built."""

    def __init__(
        self,
        design: Translation,
        clocks: Mapping[PortBit, int],
        inputs: Sequence[PortBit],
        watched: Mapping[str, Sequence[PortBit]],
    ) -> None:
        circuit, self.clock_hz = design.circuit, next(iter(clocks.values()), 1_000_000)
        circuit.base_hz, self._numbers = 2 * self.clock_hz, {b: n for n, b in enumerate(inputs)}
        sources = {bit: design.clocks.add_oscillator(hz) for bit, hz in clocks.items()}
        sources |= {bit: circuit.add_input(str(number), 1) for bit, number in self._numbers.items()}
        for (port, bit), node in sources.items():
            pad = design.ports[port].bits[bit : bit + 1]
            design.nets.attach(pad, (), lambda own, on, node=node: circuit.blend(on, own, node))  # type: ignore[misc]
        for name, bits in watched.items():
            circuit.watched[name] = design.nets.value([design.ports[p].bits[n] for p, n in bits])
        self._simulation = Simulation(drafted(design.finish()))
        self._cycle = self._simulation.tick_hz // self.clock_hz

    def run(self, high: set[PortBit], cycles: int) -> tuple[dict[str, Trace], int]:
        """Powers up with those inputs high. Returns each watched signal, and the last tick."""
        simulation, count = self._simulation, 0
        batches: dict[str, list[Trace]] = {name: [] for name in simulation.widths}
        simulation.power_up()
        simulation.report_all()
        for bit, number in self._numbers.items():
            simulation[str(number)] = bit in high
        try:
            for changes in simulation.changes_until(cycles * self._cycle):
                for name, traces in batches.items():
                    traces.append(Trace(changes.times, changes.of(name).copy()))
                if (count := count + len(changes.times)) > _MOST_CHANGES:
                    break
        except UnsupportedDesignError:
            # The real run will say so.
            pass
        return {name: _joined(traces) for name, traces in batches.items()}, simulation.now

    def clock_for_vga(self, hsync: Trace, vsync: Trace, named_hz: int | None) -> int | None:
        """Finds the rate that makes the syncs a monitor's mode, if they show a whole frame."""
        edges = vsync.times[1:].tolist()[-4:]
        frames = [
            (start, middle, end)
            for start, middle, end in zip(edges, edges[1:], edges[2:], strict=False)
            if middle - start <= end - middle
        ]
        if not frames:
            return None
        start, middle, end = frames[-1]
        lines = hsync.times[(hsync.times >= start) & (hsync.times < end)] - start
        try:
            mode = lock(lines, middle - start, end - start, self._cycle, checks_rate=False).mode
        except NoLockError:
            return None
        cycles = (end - start) / self._cycle
        if named_hz and FRAME_RATES_HZ[0] <= named_hz / cycles <= FRAME_RATES_HZ[1]:
            return named_hz
        exact = mode.rate_hz * cycles
        usual = (mhz * 10**6 for mhz in _USUAL_MHZ if abs(mhz * 1e6 / exact - 1) < _NEAR_ENOUGH)
        return next(usual, int(round(exact, -4)))


def _joined(traces: Sequence[Trace]) -> Trace:
    times, values = map(
        np.concatenate, zip(Trace(*np.zeros((2, 1), np.int64)), *traces, strict=True)
    )
    is_last_at_its_time = np.diff(times, append=times[-1] + 1) != 0
    times, values = times[is_last_at_its_time], values[is_last_at_its_time]
    is_change = np.diff(values, prepend=-1) != 0
    return Trace(times[is_change], values[is_change])


def segment_code(shown: Sequence[Mapping[int, float]], width: int) -> tuple[str, bool]:
    """Finds the order of segments, and whether they are active low, that shows most numerals."""

    def merit(code: tuple[bool, str]) -> float:
        is_low, order = code
        total = 0.0
        for value, share in (each for shares in shown for each in shares.items()):
            lit = (bit for bit in range(width) if (value >> bit & 1) != is_low)
            pattern = sum(1 << SEGMENT_ORDER.index(order[~bit]) for bit in lit)
            shape, point = pattern & 0x7F, pattern >> 7
            # An 8 and a dark digit are each other's inverse, and the dark one is likelier.
            worth = 0.1 if shape == FONT["8"] else 1 if shape in _NUMERALS else 0.2 * (shape == 0)
            total += (worth - 0.05 * point) * (0.1 + share)
        return total

    is_low, order = max(itertools.product((True, False), _ORDERS[width]), key=merit)
    return order, is_low


def are_anodes_low(shares: Mapping[int, float], width: int) -> bool:
    """Tells the polarity of anodes, of which at most one is on at a time."""
    return sum(value.bit_count() * share for value, share in shares.items()) >= width / 2 - 1e-6

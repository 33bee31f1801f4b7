"""A video DAC as a circuit. It takes the colour at each rise of its clock.

A clock as fast as the pixels would only delay the whole picture, which a monitor adjusts away. So
the colour then passes straight through, and the picture stays where the design put it.
"""

from typing import NamedTuple

from tilewright.fpga.sim.circuit import Circuit, Edge, Store, Tick
from tilewright.fpga.sim.yosys.translation import Translation
from tilewright.fpga.virtual.video_dac import DacFault

_SLOWEST_PIXEL_HZ = 24_000_000
_COUNT_BITS = 16


class Dac(NamedTuple):
    colour: int
    fault: int
    """The node of a `DacFault`."""


def _register(circuit: Circuit, width: int, init: int = 0) -> tuple[int, Store]:
    store = Store(width, init)
    return circuit.add_store(store), store


def _rises(circuit: Circuit, clock: int, window: Tick) -> int:
    """Counts them in each period of the window. Until the first has passed, they are many."""
    count, counter = _register(circuit, _COUNT_BITS)
    before, at_start = _register(circuit, _COUNT_BITS)
    rises, last = _register(circuit, _COUNT_BITS, (1 << _COUNT_BITS) - 1)
    one = circuit.const(_COUNT_BITS, 1)
    counter.nexts[circuit.trigger(Edge(clock))] = circuit.apply("+", count, one)
    at_start.nexts[tick := circuit.trigger(window)] = count
    last.nexts[tick] = circuit.apply("-", count, before)
    return rises


def _clocked(translation: Translation, colour: int, clock: int, window: Tick) -> tuple[int, int]:
    """Gives the colour that comes out, and whether the clock runs."""
    circuit = translation.circuit
    if circuit.number(clock) is not None:
        return circuit.const(circuit.width(colour), 0), circuit.const(1, 0)
    translation.catch_up()
    oscillation = translation.clocks.oscillation(clock)
    if oscillation and oscillation[0] * _SLOWEST_PIXEL_HZ <= 1:
        # Its rate is known, so its edges need not be simulated.
        return colour, oscillation[1]
    rises = _rises(circuit, clock, window)
    is_running, is_fast = (
        circuit.add("u>=", 1, rises, circuit.const(_COUNT_BITS, fewest))
        for fewest in (2, int(_SLOWEST_PIXEL_HZ * window.period))
    )
    held, register = _register(circuit, circuit.width(colour))
    register.nexts[circuit.trigger(Edge(clock))] = circuit.mux(is_fast, held, colour)
    return circuit.mux(is_fast, colour, held), is_running


def add_dac(
    translation: Translation, colour: int, clock: int | None, is_blanked: int, window: Tick
) -> Dac:
    """Adds one that is checked at each tick of the window. It may be of a kind with no clock."""
    circuit = translation.circuit
    black, is_open = circuit.const(circuit.width(colour), 0), circuit.apply("~", is_blanked)
    colour, has_opened = circuit.mux(is_blanked, black, colour), is_open
    if circuit.number(is_open) is None:
        has_opened, flag = _register(circuit, 1)
        flag.nexts[circuit.trigger(window)] = circuit.apply("|", has_opened, is_open)
    faults = {each: circuit.const(2, each) for each in DacFault}
    fault = circuit.mux(has_opened, faults[DacFault.NONE], faults[DacFault.BLANKED])
    if clock is not None:
        colour, is_running = _clocked(translation, colour, clock, window)
        fault = circuit.mux(is_running, fault, faults[DacFault.NO_CLOCK])
    return Dac(colour, fault)

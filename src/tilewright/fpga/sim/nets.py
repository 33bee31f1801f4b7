"""Single-bit nets, which may be tri-state. The node of each is built when it is first needed."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from tilewright.fpga.sim.blocks import WORD_BITS
from tilewright.fpga.sim.circuit import Circuit, Store

Net = int | str
"""A number, or the constant 0, 1, x or z. The last two read as 0, as does a net with no driver."""
Bus = Sequence[Net]


def spans(width: int, step: int = WORD_BITS) -> list[slice]:
    return [slice(start, min(width, start + step)) for start in range(0, width, step)]


@dataclass(eq=False)
class Driver:
    """Logic that is worked out in one piece. `build` gives nodes that cover its outputs."""

    inputs: Bus
    outputs: list[Net]
    build: Callable[[], Iterable[int]]
    choice: tuple[Net, Bus, Bus] | None = None
    """If it can pass on a z: the net that chooses, and what it passes when high and when low."""


class Nets:
    def __init__(self, circuit: Circuit, describe: Callable[[Net], str]) -> None:
        self._circuit, self._describe = circuit, describe
        self._drivers: defaultdict[Net, list[Driver]] = defaultdict(list)
        self._bits: dict[Net, tuple[int, int]] = {}
        self._enables: dict[tuple[Net, Net, Net], Net] = {}
        self._shared: dict[Net, list[Net]] = {}
        self._unused = itertools.count(-1, -1)

    def add(self, driver: Driver) -> None:
        for net in driver.outputs:
            self._drivers[net].append(driver)

    def _detach(self, net: Net) -> list[Net]:
        """Moves each driver of a net to a new one."""
        fresh: list[Net] = []
        for driver in self._drivers.pop(net, ()):
            fresh.append(next(self._unused))
            driver.outputs[driver.outputs.index(net)] = fresh[-1]
            self._drivers[fresh[-1]] = [driver]
        return fresh

    def join_shared(self) -> None:
        """Makes each tri-state bus the OR of its drivers, since one that is off gives 0."""
        buses = defaultdict(list)
        for net, drivers in self._drivers.items():
            if len(drivers) > 1:
                buses[tuple(drivers)].append(net)
        for bus in buses.values():
            sources = [self._detach(net) for net in bus]
            self._shared |= dict(zip(bus, sources, strict=True))
            self._add_or(bus, list(zip(*sources, strict=True)))

    def _add_or(self, bus: list[Net], sources: Sequence[Bus]) -> None:
        def build() -> list[int]:
            either = functools.partial(self._circuit.apply, "|")
            return [functools.reduce(either, [self.value(source) for source in sources])]

        self.add(Driver([net for source in sources for net in source], bus, build))

    def enable_of(self, net: Net) -> Net:
        """Returns a net that is high while this one is driven."""
        if isinstance(net, str) or net not in self._drivers:
            return "1" if net in ("0", "1", "x") else "0"
        if net in self._shared:
            enable: Net = "0"
            for source in self._shared[net]:
                enable = self._choice(self.enable_of(source), "1", enable)
            return enable
        driver = self._drivers[net][0]
        if (choice := driver.choice) is None:
            return "1"
        # While it is out, a loop that leads back here ends.
        driver.choice, place = None, driver.outputs.index(net)
        high, low = (self.enable_of(arm[place]) for arm in choice[1:])
        driver.choice = choice
        return self._choice(choice[0], high, low)

    def _choice(self, selector: Net, high: Net, low: Net) -> Net:
        if high == low:
            return high
        if (key := (selector, high, low)) not in self._enables:
            self._enables[key] = net = next(self._unused)
            self.add(
                Driver(key, [net], lambda: [self._circuit.mux(*(self.value([n]) for n in key))])
            )
        return self._enables[key]

    def attach(self, pads: Bus, needs: Bus, resolve: Callable[[int, int], int]) -> Bus:
        """Puts a part on some pins, and returns the nets of their levels.

        `resolve` is given what the design drives and a mask of where, and returns those levels.
        """
        enables = [self.enable_of(net) for net in pads]
        own = [net if isinstance(net, str) else next(iter(self._detach(net)), "0") for net in pads]
        outputs: list[Net] = [next(self._unused) if isinstance(n, str) else n for n in pads]
        inputs = [*own, *enables, *needs]
        self.add(Driver(inputs, outputs, lambda: [resolve(self.value(own), self.value(enables))]))
        return outputs

    def _define(self, nets: Bus, nodes: Iterable[int]) -> None:
        places = ((node, bit) for node in nodes for bit in range(self._circuit.width(node)))
        self._bits.update(zip(nets, places, strict=True))

    def is_built(self, net: Net) -> bool:
        return net in self._bits

    def _unbuilt(self, nets: Bus) -> list[Driver]:
        missing = (net for net in nets if net not in self._bits and net in self._drivers)
        return list(dict.fromkeys(self._drivers[net][0] for net in missing))

    def _build(self, drivers: list[Driver]) -> None:
        """Builds drivers depth first, and cuts each loop with a store that follows."""
        circuit, stack = self._circuit, [(driver, False) for driver in drivers]
        opened: set[Driver] = set()
        cuts: dict[Driver, int] = {}
        while stack:
            driver, is_ready = stack.pop()
            if is_ready and driver in cuts:
                circuit.store_of(cuts[driver]).follows = circuit.cat(list(driver.build()))
            elif is_ready:
                self._define(driver.outputs, driver.build())
            elif driver.outputs[0] in self._bits:
                continue
            elif driver in opened:
                cuts[driver] = held = circuit.add_store(Store(len(driver.outputs)))
                circuit.names[held] = self._describe(driver.outputs[0])
                self._define(driver.outputs, [held])
            else:
                opened.add(driver)
                stack.append((driver, True))
                stack += ((feeder, False) for feeder in self._unbuilt(driver.inputs))

    def value(self, nets: Bus) -> int:
        """Returns the node for some nets. None at all count as one bit that is 0."""
        if unbuilt := self._unbuilt(nets):
            self._build(unbuilt)
        circuit, places = self._circuit, [self._bits.get(net) for net in nets]
        parts, at, end = [], 0, len(nets)
        while at < end:
            stop = at + 1
            if (place := places[at]) is None:
                while stop < end and places[stop] is None:
                    stop += 1
                number = sum(1 << bit for bit, net in enumerate(nets[at:stop]) if net == "1")
                parts.append(circuit.const(stop - at, number))
            else:
                node, start = place
                while stop < end and places[stop] == (node, start + stop - at):
                    stop += 1
                part = circuit.slice(node, start, start + stop - at)
                while stop < end and places[stop] == places[stop - 1]:
                    stop += 1
                parts.append(circuit.extend(part, stop - at, is_signed=True))
            at = stop
        return circuit.cat(parts) if parts else circuit.const(1, 0)

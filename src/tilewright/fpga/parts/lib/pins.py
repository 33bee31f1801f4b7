"""The pin adapter, through which parts are added to the circuit of a design in any language."""

from collections.abc import Callable, Iterable, Sequence

from tilewright.fpga.pinout import Board, Wiring
from tilewright.fpga.sim.circuit import Edge, Tick
from tilewright.fpga.sim.nets import Bus, Net
from tilewright.fpga.sim.open_design import OpenDesign

GLANCE = "glance"
"""The name of an input whose rise samples the lights."""

Resolve = Callable[[int, int], int]
"""Is given what a design drives and a mask of the pins that it drives, and returns the levels."""


class Pins:
    """A board's signals as nodes of a design's circuit, active high whatever their polarity."""

    def __init__(
        self,
        design: OpenDesign,
        board: Board,
        wiring: Wiring,
        *,
        unused_level: int | None = None,
        sampling: Tick | None = None,
    ) -> None:
        """`unused_level` is that of the pins with no port, unless they float. If there is a
        `sampling` tick, what changes too often to log is looked at only then."""
        self.design, self.circuit, self._nets = design, design.circuit, design.nets
        self.board, self.ports, self.sampling = board, wiring.pins, sampling
        self.warnings: list[str] = []
        """What the parts have to say of the design before it runs."""
        self._unused_level = unused_level
        self._shared: list[tuple[Bus, Bus, Resolve]] = []
        self._pulled = design.pulled | {
            design.ports[port].bits[bit]: level
            for (port, bit), level in wiring.pulled.items()
            if design.ports[port].direction != "output"
        }

    def _net(self, pin: str, absent: Net) -> Net:
        place = self.ports.get(pin)
        return absent if place is None else self.design.ports[place.port].bits[place.bit]

    def _pads(self, name: str) -> Bus:
        return [self._net(pin, "z") for pin in self.board.pins_of(name)]

    def _flipped_where_active_low(self, name: str, node: int) -> int:
        mask = self.board.signals[name].active_low_mask
        return self.circuit.apply("^", node, self.circuit.const(self.circuit.width(node), mask))

    def _drive_weakly(self, pads: Bus, levels: int) -> None:
        self._nets.attach(pads, (), lambda own, driven: self.circuit.blend(driven, own, levels))

    def add_input(self, name: str, init: int = 0) -> int:
        """Returns the node of a new input, as wide as the signal, that a running part can set."""
        return self.circuit.add_input(name, len(self.board.pins_of(name)), init)

    def drive_levels(self, pins: Sequence[str], levels: int) -> None:
        """Puts levels on some pins as they are, wherever the design does not drive them itself."""
        outputs = {name for name, port in self.design.ports.items() if port.direction == "output"}
        readers = {pin for pin, place in self.ports.items() if place.port not in outputs}
        self._drive_weakly([self._net(pin, "z") if pin in readers else "z" for pin in pins], levels)

    def drive(self, name: str, node: int) -> None:
        """Makes the signal active where the node is high."""
        self.drive_levels(self.board.pins_of(name), self._flipped_where_active_low(name, node))

    def share(self, name: str, resolve: Resolve, reads: Iterable[str] = ()) -> None:
        """Joins a signal that both sides drive. `resolve` is called once, and later.

        It may read the signals named in `reads`, and watch what it likes.
        """
        needs = [net for other in reads for net in self._pads(other)]
        self._shared.append((self._pads(name), needs, resolve))

    def finish_driving(self) -> None:
        """Adds the pull resistors, which are weaker than any part, and the shared signals."""
        shared = {net for pads, _, _ in self._shared for net in pads}
        for net, level in self._pulled.items():
            # What floats reads 0 by itself.
            if level and net not in shared:
                self._drive_weakly([net], self.circuit.const(1, 1))
        # No bus may be built until all have their drivers, since one may feed another.
        for bus in [self._nets.attach(*each) for each in self._shared]:
            self._nets.value(bus)

    def pulled_up_levels(self, name: str) -> int:
        """Returns the levels of a bus that floats high, but for the pins that are pulled down."""
        return self._nets.value([str(self._pulled.get(net, 1)) for net in self._pads(name)])

    def is_active_without_port(self, name: str) -> bool | None:
        """Tells whether a vendor's tool leaves an unused signal active, or None if it floats."""
        if self._unused_level is None:
            return None
        return self._unused_level != self.board.signals[name].is_active_low

    def read(self, name: str, *, if_absent: bool = False) -> int:
        """Returns the node of a signal. A pin with no port counts as active only `if_absent`."""
        signal = self.board.signals[name]
        idle = ~signal.active_low_mask if if_absent else signal.active_low_mask
        nets = [self._net(pin, str(idle >> bit & 1)) for bit, pin in enumerate(signal.pins)]
        return self._flipped_where_active_low(name, self._nets.value(nets))

    def watch(self, name: str, node: int) -> None:
        """Puts a node's changes in the pin log, under that name."""
        self.circuit.watched[name] = node

    def watch_light(self, name: str) -> None:
        """Watches a signal that may flicker at many MHz, and so by samples if there are any."""
        circuit, node = self.circuit, self.read(name)
        if self.sampling is None:
            self.watch(name, node)
            return
        if GLANCE not in circuit.settable:
            circuit.add_input(GLANCE, 1)
        sample, register = circuit.add_register(circuit.width(node))
        for trigger in (self.sampling, Edge(circuit.held(circuit.settable[GLANCE]))):
            register.nexts[circuit.trigger(trigger)] = node
        self.watch(name, sample)

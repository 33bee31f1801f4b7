"""What each front end gives to a board: a circuit whose ports are not yet connected."""

import abc
import fnmatch
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from tilewright.core.errors import InputError, quoted
from tilewright.fpga.sim.circuit import Circuit, UnsupportedDesignError
from tilewright.fpga.sim.nets import Bus, Net, Nets

MAX_CELLS = 50_000
MAX_MEMORY_ROWS = 1 << 22


class PortNets(NamedTuple):
    direction: str
    """The port's direction: input, output or inout."""
    bits: Bus


class Oscillation(NamedTuple):
    period: Fraction
    enable: int
    """The node that is high while the oscillator runs."""


class OpenDesign(abc.ABC):
    """A design that waits for parts. Attach them to `nets`, watch some nodes, and `finish`."""

    def __init__(self, circuit: Circuit, describe: Callable[[Net], str], cells: int) -> None:
        if cells > MAX_CELLS:
            raise UnsupportedDesignError(f"the design has more than {MAX_CELLS:,} cells")
        self.circuit, self.nets = circuit, Nets(circuit, describe)
        self.ports: dict[str, PortNets] = {}
        self.signals: dict[str, Bus] = {}
        """The nets of each signal that has a name in the source."""
        self.pulled: dict[Net, int] = {}
        """The level of each net to which the design itself gives a pull resistor."""

    def signals_like(self, probe: str, patterns: Iterable[str]) -> list[str]:
        """Returns the signals that match any of the patterns that a user's probe stands for."""
        if names := [name for each in patterns for name in fnmatch.filter(self.signals, each)]:
            return names
        raise InputError(f"the design has no signal named like {quoted(probe)}")

    def watch(self, signals: Mapping[str, str]) -> None:
        """Puts signals in the pin log. Each key is the name that one is to have there."""
        self.circuit.watched |= {
            key: self.nets.value(self.signals[signals[key]]) for key in signals
        }

    def oscillation(self, node: int) -> Oscillation | None:
        """Describes a node that is known to be an oscillator's output, or its inverse."""
        return None

    @abc.abstractmethod
    def finish(self) -> Circuit:
        """Returns the circuit, ready to be compiled."""

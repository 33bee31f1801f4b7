"""What each front end gives to a board: a circuit whose ports are not yet connected."""

import abc
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from tilewright.fpga.sim.circuit import Circuit
from tilewright.fpga.sim.nets import Bus, Net, Nets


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

    def __init__(self, circuit: Circuit, describe: Callable[[Net], str]) -> None:
        self.circuit, self.nets = circuit, Nets(circuit, describe)
        self.ports: dict[str, PortNets] = {}
        self.pulled: dict[Net, int] = {}
        """The level of each net to which the design itself gives a pull resistor."""

    def oscillation(self, node: int) -> Oscillation | None:
        """Describes a node that is known to be an oscillator's output, or its inverse."""
        return None

    @abc.abstractmethod
    def finish(self) -> Circuit:
        """Returns the circuit, ready to be compiled."""

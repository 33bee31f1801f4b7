"""What each front end gives to a board: a circuit whose ports are not yet connected."""

import abc
import fnmatch
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from tilewright.core.errors import InputError, nearest, quoted
from tilewright.fpga.sim.circuit import Circuit, UnsupportedDesignError
from tilewright.fpga.sim.nets import Bus, Net, Nets

MAX_CELLS = 200_000
MAX_MEMORY_ROWS = 1 << 22
MOST_PROBED_WORDS = 1024

_WORDS = re.compile(r"(.+)\[\[\](-?\d{1,9})(?::(-?\d{1,9}))?\]")


class PortNets(NamedTuple):
    direction: str
    """The port's direction: input, output or inout."""
    bits: Bus


class ArrayShape(NamedTuple):
    """The bounds of an array's first dimension, as they are declared."""

    left: int
    right: int


class Array(NamedTuple):
    """An array of a design, whether it has become a memory or plain registers."""

    indices: range
    word: Callable[[int], int]
    """Builds the node of the word with that index."""


class Oscillation(NamedTuple):
    period: Fraction
    enable: int
    """The node that is high while the oscillator runs."""


def nearest_path(name: str, paths: Sequence[str]) -> str:
    """Is like `nearest`, but also finds a signal by its own name, with the wrong scopes or none."""
    own = (path for path in paths if path.rpartition(".")[2] == name.rpartition(".")[2])
    return next((f"; did you mean {path}?" for path in own), nearest(name, paths))


class OpenDesign(abc.ABC):
    """A design that waits for parts. Attach them to `nets`, watch some nodes, and `finish`."""

    def __init__(self, circuit: Circuit, describe: Callable[[Net], str], cells: int) -> None:
        if cells > MAX_CELLS:
            raise UnsupportedDesignError(f"the design has more than {MAX_CELLS:,} cells")
        self.circuit, self.nets = circuit, Nets(circuit, describe)
        self.ports: dict[str, PortNets] = {}
        self.signals: dict[str, Bus] = {}
        """The nets of each signal that has a name in the source."""
        self.arrays: dict[str, Array] = {}
        self.pulled: dict[Net, int] = {}
        """The level of each net to which the design itself gives a pull resistor."""

    def _words_like(self, pattern: str) -> list[str]:
        """Names the words of the arrays that match, as in `ram` or `ram[0:15]`."""
        names: list[str] = []
        part = _WORDS.fullmatch(pattern)
        for name in fnmatch.filter(self.arrays, part[1] if part else pattern):
            indices = whole = self.arrays[name].indices
            if part:
                low, high = sorted((int(part[2]), int(part[3] or part[2])))
                if low not in whole or high not in whole:
                    raise InputError(f"{name} has the words {whole[0]} to {whole[-1]}")
                indices = range(low, high + 1)
            if len(indices) <= MOST_PROBED_WORDS:
                names += (f"{name}[{index}]" for index in indices)
            elif "*" not in pattern:
                raise InputError(
                    f"a probe takes at most {MOST_PROBED_WORDS:,} words, "
                    f"so choose some of {name}, as in '{name}[{whole[0]}:{whole[15]}]'"
                )
        return names

    def signals_like(self, probe: str, patterns: Iterable[str]) -> list[str]:
        """Returns the signals that match any of the patterns that a user's probe stands for."""
        names = [
            name
            for each in patterns
            for name in (*fnmatch.filter(self.signals, each), *self._words_like(each))
        ]
        if not names:
            hint = nearest_path(probe, [*self.signals, *self.arrays])
            raise InputError(f"the design has no signal named like {quoted(probe)}{hint}")
        return names

    def node_of(self, name: str) -> int:
        """Builds a signal, or a word of an array."""
        if name in self.signals:
            return self.nets.value(self.signals[name])
        array, _, index = name[:-1].rpartition("[")
        return self.arrays[array].word(int(index))

    def watch(self, signals: Mapping[str, str]) -> None:
        """Puts signals in the pin log. Each key is the name that one is to have there."""
        self.circuit.watched |= {key: self.node_of(name) for key, name in signals.items()}

    def oscillation(self, node: int) -> Oscillation | None:
        """Describes a node that is known to be an oscillator's output, or its inverse."""
        return None

    @abc.abstractmethod
    def finish(self) -> Circuit:
        """Returns the circuit, ready to be compiled."""

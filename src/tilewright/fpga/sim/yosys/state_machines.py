"""Tells a state machine from other registers, by the conditions that Quartus documents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from tilewright.fpga.sim.nets import Bus, Net
from tilewright.fpga.sim.yosys.cell import Cell

_CHOICES = ("$mux", "$pmux", "$dlatch")
_COMPARISONS = ("$eq", "$ne", "$eqx", "$nex", "$logic_not", "$reduce_bool", "$reduce_or")


class StateMachines:
    def __init__(self, cells: Sequence[Cell], ports: Iterable[Bus]) -> None:
        self._choices: dict[Net, Bus] = {}
        """For the output of a multiplexer or latch, the nets that it may pass on."""
        self._uses: defaultdict[Net, set[bool]] = defaultdict(set)
        for cell in cells:
            if cell.kind in _CHOICES:
                outputs, arms = cell["Y"] or cell["Q"], [*cell["A"], *cell["B"], *cell["D"]]
                self._choices |= {net: arms[n :: len(outputs)] for n, net in enumerate(outputs)}
            for port, bus in cell.ports.items():
                is_plain = port in "DQY" or cell.kind in _COMPARISONS
                is_plain |= cell.kind in _CHOICES and port in "AB"
                for net in bus:
                    self._uses[net].add(is_plain)
        for net in (net for bus in ports for net in bus):
            self._uses[net].add(False)

    def includes(self, register: Cell) -> bool:
        """Tells whether a register takes only constants, and is only ever compared."""
        own = set(register["Q"])
        if len(own) < 2 or not all(all(self._uses[net]) for net in own):
            return False
        seen, unvisited = set(own), list(register["D"])
        while unvisited:
            if (net := unvisited.pop()) not in seen and not isinstance(net, str):
                if net not in self._choices:
                    return False
                seen.add(net)
                unvisited += self._choices[net]
        return True

"""Reads from a netlist what a design does with each port, which helps to guess its part."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tilewright.fpga.pinout import PortUse
from tilewright.fpga.sim.nets import Net
from tilewright.fpga.verilog.netlist import OUTPUTS, Module

Cell = Mapping[str, Any]

_PASSING = {"$and", "$or", "$logic_and", "$logic_or", "$reduce_or", "$reduce_bool", "$pos", "$buf"}
_INVERTING = {"$not", "$logic_not"}
_RESETS = ("ALOAD", "ARST", "CLR", "SET")
_MOST_NETS_FOLLOWED = 200
_VOTES_OF_AN_ASYNCHRONOUS_RESET = 100


def _is_constant(bus: Sequence[Net]) -> bool:
    return all(net in ("0", "1") for net in bus)


class _Tracer:
    def __init__(self, module: Module) -> None:
        self.readers: defaultdict[Net, list[tuple[Cell, str, int]]] = defaultdict(list)
        self.driven: set[Net] = {"0", "1"}
        self._registered: set[Net] = set()
        for cell in module["cells"].values():
            for name, bus in cell["connections"].items():
                if name in OUTPUTS:
                    self.driven.update(bus)
                else:
                    for bit, net in enumerate(bus):
                        self.readers[net].append((cell, name, bit))
            self._registered.update(cell["connections"].get("Q", ()))

    def _onward(self, cell: Cell, name: str, bit: int) -> Iterator[tuple[Net, int]]:
        """Yields the output that follows an input of a cell, with -1 if it is inverted."""
        kind, buses = cell["type"], cell["connections"]
        outputs = buses.get("Q") or buses.get("Y") or [None]
        if (output := outputs[min(bit, len(outputs) - 1)]) is None:
            return
        if name == "D" or kind in _PASSING or (kind == "$mux" and name != "S"):
            yield output, 1
        elif kind in _INVERTING:
            yield output, -1
        elif kind in ("$eq", "$ne") and (other := buses["B" if name == "A" else "A"][bit:][:1]):
            if _is_constant(other):
                yield outputs[0], 1 if (other == ["1"]) == (kind == "$eq") else -1
        elif kind == "$mux" and {*buses["A"], *buses["B"]} == {"0", "1"} and len(outputs) == 1:
            yield output, 1 if buses["B"] == ["1"] else -1

    def _busyness(self, arm: Sequence[Net]) -> int:
        """Ranks what a choice may do: keep a register, clear it, set it, or compute."""
        return (
            0 if self._registered.issuperset(arm) else 1 + ("1" in arm) if _is_constant(arm) else 3
        )

    def votes(self, start: Net) -> tuple[int, int]:
        """Follows an input through gates and synchronisers, and gives the votes of `PortUse`."""
        signs, waiting, press, reset = {start: 1}, deque([start]), 0, 0
        while waiting and len(signs) < _MOST_NETS_FOLLOWED:
            sign = signs[net := waiting.popleft()]
            for cell, name, bit in self.readers[net]:
                buses = cell["connections"]
                if name in _RESETS:
                    level = 1 if "1" in cell["parameters"][f"{name}_POLARITY"] else -1
                    reset += sign * level * _VOTES_OF_AN_ASYNCHRONOUS_RESET
                elif cell["type"] == "$mux" and name == "S" and "x" not in buses["A"] + buses["B"]:
                    lead = self._busyness(buses["B"]) - self._busyness(buses["A"])
                    press += sign * ((lead > 0) - (lead < 0))
                    reset += sign * (_is_constant(buses["B"]) - _is_constant(buses["A"]))
                for output, turn in self._onward(cell, name, bit):
                    if output not in signs:
                        signs[output] = sign * turn
                        waiting.append(output)
        return press, reset


def port_uses(module: Module) -> dict[str, PortUse]:
    tracer, uses, ports = _Tracer(module), {}, module["ports"]
    nets_of = {
        direction: {
            n for port in ports.values() if port["direction"] == direction for n in port["bits"]
        }
        for direction in ("input", "output")
    }
    for name, port in ports.items():
        bits, declared = port["bits"], port["direction"]
        is_read = any(tracer.readers[net] or net in nets_of["output"] for net in bits)
        is_driven = any(net in tracer.driven or net in nets_of["input"] for net in bits)
        is_read, is_driven = is_read and declared != "output", is_driven and declared != "input"
        direction = ["", "input", "output", "inout"][is_read + 2 * is_driven]
        readers = [each for net in bits for each in tracer.readers[net]] if is_read else []
        clocked = sum(pin in ("CLK", "WR_CLK", "reference") for _, pin, _ in readers)
        varies = is_driven and not _is_constant(bits)
        votes = [tracer.votes(net) for net in bits[:8]] if is_read else []
        uses[name] = PortUse(
            direction, varies, clocked, *map(sum, zip((0, 0), *votes, strict=True))
        )
    return uses

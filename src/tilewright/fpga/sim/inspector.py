"""Reads any signal of a stopped simulation, by working it out from the registers and memories.

So no signal costs any time until someone looks at it.
"""

import contextlib
import functools
import json
import operator
from collections.abc import Callable, Container, Sequence
from typing import Any, NamedTuple

from tilewright.fpga.sim.circuit import Node, UnsupportedDesignError
from tilewright.fpga.sim.open_design import OpenDesign
from tilewright.fpga.sim.simulation import Simulation

_OPERATORS: dict[str, Callable[..., int]] = {
    **{"+": operator.add, "*": operator.mul, "~": operator.invert},
    **{"&": operator.and_, "|": operator.or_, "^": operator.xor, ">>": operator.rshift},
    **{"==": operator.eq, "!=": operator.ne, "b": bool, "r|": bool},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    "-": lambda first, second=None: -first if second is None else first - second,
    "//": lambda first, second: second and first // second,
    "%": lambda first, second: second and first % second,
    "r^": int.bit_count,
}


class Words(NamedTuple):
    """An array. Its words are a memory's rows, or else each has a node."""

    first: int
    count: int  # type: ignore[assignment]
    width: int
    memory: int | None
    nodes: list[int]


def describe_signals(design: OpenDesign, live: Container[int]) -> str:
    """Gives what an `Inspector` needs, as JSON. It leaves out signals that are not simulated."""
    circuit, signals, arrays = design.circuit, {}, {}
    for name in design.signals:
        with contextlib.suppress(UnsupportedDesignError):
            signals[name] = design.node_of(name)
    for name, (indices, word) in design.arrays.items():
        with contextlib.suppress(UnsupportedDesignError):
            op, width, operands, detail = circuit.nodes[first := word(indices[0])]
            is_memory = op == "read" and circuit.number(operands[0]) is not None
            nodes = [first] if is_memory else list(map(word, indices))
            arrays[name] = Words(
                indices[0], len(indices), width, detail if is_memory else None, nodes
            )
    memories = {
        node.detail for n, node in enumerate(circuit.nodes) if node.op == "read" and n in live
    }
    known: dict[int, tuple[object, ...]] = {}
    for index in circuit.cone([*signals.values(), *(n for a in arrays.values() for n in a.nodes)]):
        op, _, operands, detail = node = circuit.nodes[index]
        is_simulated = index in live if op == "store" else op != "read" or detail in memories
        if is_simulated and all(each in known for each in operands):
            # JSON would refuse a very wide constant as a number.
            known[index] = (*node[:3], f"{detail:x}")
    return json.dumps(
        {
            "nodes": list(known.items()),
            "keys": [list(each.items()) for each in circuit.keys],
            "depths": [memory.depth for memory in circuit.memories],
            "signals": {name: node for name, node in signals.items() if node in known},
            "arrays": {n: a for n, a in arrays.items() if all(node in known for node in a.nodes)},
        }
    )


def _signed(value: int, width: int) -> int:
    return value - (value >> width - 1 << width)


class Inspector:
    """The signals of a simulation by name. Values are unsigned."""

    def __init__(self, simulation: Simulation, description: str) -> None:
        self._simulation, self._description = simulation, description

    @functools.cached_property
    def _parsed(self) -> Any:
        return json.loads(self._description)

    @functools.cached_property
    def _nodes(self) -> dict[int, Node]:
        nodes = self._parsed["nodes"]
        return {n: Node(op, width, of, int(detail, 16)) for n, (op, width, of, detail) in nodes}

    @functools.cached_property
    def widths(self) -> dict[str, int]:
        return {name: self._nodes[node].width for name, node in self._parsed["signals"].items()}

    @functools.cached_property
    def arrays(self) -> dict[str, Words]:
        return {name: Words(*words) for name, words in self._parsed["arrays"].items()}

    def _apply(self, node: Node, values: Sequence[int]) -> int:
        op, width, operands, detail = node
        widths = [self._nodes[each].width for each in operands]
        match op:
            case "const":
                return detail
            case "store":
                return self._simulation.stored(detail, width)
            case "read":
                address = min(values[0], self._parsed["depths"][detail])
                return self._simulation.row(detail, address, width)
            case "slice":
                return values[0] >> detail
            case "cat":
                parts = zip(reversed(values), reversed(widths), strict=True)
                return functools.reduce(lambda high, part: high << part[1] | part[0], parts, 0)
            case "sext":
                return _signed(values[0], widths[0])
            case "m":
                return values[1] if values[0] else values[2]
            case "case":
                choices: dict[int, int] = dict(self._parsed["keys"][detail])
                return values[1:][choices.get(values[0], -1)]
            case "r&":
                return values[0].bit_count() == widths[0]
            case "<<":
                return values[0] << min(values[1], width)
            case "s>>":
                return _signed(values[0], widths[0]) >> values[1]
        if op.startswith("s"):
            values = list(map(_signed, values, widths))
        return _OPERATORS[op.lstrip("us")](*values)

    def _value_of(self, root: int) -> int:
        values: dict[int, int] = {}
        waiting = [root]
        while waiting:
            node = self._nodes[index := waiting[-1]]
            if missing := [each for each in node.operands if each not in values]:
                waiting += missing
            elif waiting.pop() not in values:
                values[index] = self._apply(node, [values[n] for n in node.operands]) % (
                    1 << node.width
                )
        return values[root]

    def value(self, name: str) -> int:
        return self._value_of(self._parsed["signals"][name])

    def word(self, name: str, index: int) -> int:
        first, _, width, memory, nodes = self.arrays[name]
        if memory is None:
            return self._value_of(nodes[index - first])
        return self._simulation.row(memory, index - first, width)

"""A synchronous circuit as a graph of operations on unsigned words of any width."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tilewright.core.errors import InputError

# A ROM or a sorting network is a long maze of choices, and holds no value anyway.
_DEEPEST_CHOICE = 8


class UnsupportedDesignError(InputError):
    """A design that the virtual board cannot run faithfully, and so does not run."""


class Node(NamedTuple):
    """`op` is one of these, or an arithmetic or comparing operator as Amaranth's netlist has it.

    const:  the number `detail`
    store:  what the store numbered `detail` holds
    read:   the row at the operand, in the memory numbered `detail`; 0 past its end
    slice:  the operand's bits from `detail` up
    cat:    the operands side by side, the first lowest
    sext:   the operand, with its top bit repeated
    m:      the second operand if the first is set, else the third
    """

    op: str
    width: int
    operands: tuple[int, ...] = ()
    detail: int = 0


@dataclass
class Store:
    """A register, which takes the node `next` at each clock edge; or, without one, an input."""

    width: int
    init: int
    module: int
    next: int | None = None


class Write(NamedTuple):
    address: int
    data: int
    mask: int


@dataclass
class Memory:
    width: int
    init: tuple[int, ...]
    module: int
    writes: list[Write] = field(default_factory=list)


@dataclass
class Circuit:
    """Nodes refer to each other by index, and each comes after its operands."""

    nodes: list[Node] = field(default_factory=list)
    stores: list[Store] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    watched: dict[str, int] = field(default_factory=dict)
    """The node of each signal whose changes are reported."""
    settable: dict[str, int] = field(default_factory=dict)
    """The store of each signal that is an input or a whole register."""
    _indices: dict[Node, int] = field(default_factory=dict)

    def add(self, op: str, width: int, *operands: int, detail: int = 0) -> int:
        node = Node(op, width, operands, detail)
        if node not in self._indices:
            self._indices[node] = len(self.nodes)
            self.nodes.append(node)
        return self._indices[node]

    def width(self, node: int) -> int:
        return self.nodes[node].width

    def const(self, width: int, value: int) -> int:
        return self.add("const", width, detail=value % (1 << width))

    def apply(self, op: str, first: int, *others: int) -> int:
        """An operator whose result is as wide as its first operand."""
        return self.add(op, self.width(first), first, *others)

    def mux(self, condition: int, chosen: int, otherwise: int) -> int:
        if self.nodes[condition].op == "const" or chosen == otherwise:
            return chosen if self.nodes[condition].detail else otherwise
        return self.add("m", self.width(chosen), condition, chosen, otherwise)

    def enable(self, node: int, held: int, depth: int = _DEEPEST_CHOICE) -> int:
        """A bit that is clear only when the choices that make `node` pass on `held` as it is."""
        op, _, operands, _ = self.nodes[node]
        if node == held or op != "m" or not depth:
            return self.const(1, node != held)
        condition, *choices = operands
        chosen, otherwise = (self.enable(choice, held, depth - 1) for choice in choices)
        return self.mux(condition, chosen, otherwise)

    def slice(self, node: int, start: int, stop: int) -> int:
        if stop - start == self.width(node):
            return node
        return self.add("slice", stop - start, node, detail=start)

    def cat(self, parts: list[int]) -> int:
        return parts[0] if len(parts) == 1 else self.add("cat", sum(map(self.width, parts)), *parts)

    def extend(self, node: int, width: int, *, is_signed: bool = False) -> int:
        if width == self.width(node):
            return node
        if is_signed:
            return self.add("sext", width, node)
        return self.cat([node, self.const(width - self.width(node), 0)])

    def blend(self, mask: int, chosen: int, otherwise: int) -> int:
        """The bits of `chosen` where `mask` is set, and else those of `otherwise`."""
        return self.apply("^", otherwise, self.apply("&", mask, self.apply("^", chosen, otherwise)))

"""A circuit as a graph of operations on unsigned words of any width."""

import operator
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from tilewright.core.errors import InputError


def _minus(first: int, second: int | None = None) -> int:
    return -first if second is None else first - second


_FOLDED: dict[str, Callable[..., int]] = {
    **{"+": operator.add, "*": operator.mul},
    **{"&": operator.and_, "|": operator.or_, "^": operator.xor, "u>>": operator.rshift},
    **{"==": operator.eq, "u<": operator.lt, "u<=": operator.le},
    **{"u>": operator.gt, "u>=": operator.ge},
    "~": operator.invert,
    "r|": bool,
    "-": _minus,
}
_FEWEST_ROWS, _MOST_ROWS, _MOST_ROWS_A_KEY = 6, 1 << 16, 64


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
    case:   the first operand is looked up in `keys[detail]`, and picks among the others;
            the last is for any other value
    """

    op: str
    width: int
    operands: tuple[int, ...] = ()
    detail: int = 0


class Tick(NamedTuple):
    """An oscillator's edge, which comes at `first` and then once a period."""

    first: Fraction
    period: Fraction


class Edge(NamedTuple):
    """The rise of a bit. A reset that is high at power-up has risen, and a clock has not."""

    node: int
    is_reset: bool = False


@dataclass
class Store:
    """A register, a latch or, if nothing changes it, an input."""

    width: int
    init: int = 0
    module: int = 0
    nexts: dict[int, int] = field(default_factory=dict)
    """The node that it takes at each trigger."""
    follows: int | None = None
    """The node that it takes all the time. Any loop in logic goes through such a store."""

    @property
    def inputs(self) -> list[int]:
        return list(self.nexts.values()) if self.follows is None else [self.follows]


class Write(NamedTuple):
    address: int
    data: int
    mask: int
    trigger: int | None
    """With none, it writes all the time."""

    @property
    def inputs(self) -> list[int]:
        return [self.address, self.data, self.mask]


@dataclass
class Memory:
    width: int
    depth: int
    init: Sequence[int] = ()
    writes: list[Write] = field(default_factory=list)


@dataclass
class Circuit:
    """Nodes refer to each other by index, and each comes after its operands.

    All that a trigger changes, changes at once. Then latches settle, and any edges that have
    arisen trigger together, as with Verilog's non-blocking assignments.
    """

    nodes: list[Node] = field(default_factory=list)
    stores: list[Store] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    triggers: list[Tick | Edge] = field(default_factory=list)
    keys: list[Mapping[int, int]] = field(default_factory=list)
    """For each `case`, the number of the choice that a value picks."""
    watched: dict[str, int] = field(default_factory=dict)
    """The node of each signal whose changes are reported."""
    settable: dict[str, int] = field(default_factory=dict)
    """The store of each signal that is an input or a whole register."""
    names: dict[int, str] = field(default_factory=dict)
    """What to call a latch or an edge's node, should it never settle."""
    base_hz: int = 1
    """Time is counted in whole parts of a period of this."""
    _indices: dict[Node, int] = field(default_factory=dict)
    _key_indices: dict[tuple[tuple[int, int], ...], int] = field(default_factory=dict)

    def _intern(self, op: str, width: int, *operands: int, detail: int = 0) -> int:
        node = Node(op, width, operands, detail)
        if (index := self._indices.setdefault(node, len(self.nodes))) == len(self.nodes):
            self.nodes.append(node)
        return index

    def width(self, node: int) -> int:
        return self.nodes[node].width

    def number(self, node: int) -> int | None:
        """Returns the node's value, if it is a constant."""
        return self.nodes[node].detail if self.nodes[node].op == "const" else None

    def const(self, width: int, value: int) -> int:
        return self._intern("const", width, detail=value % (1 << width))

    def add_store(self, store: Store) -> int:
        """Returns the node of what it holds."""
        self.stores.append(store)
        return self.held(len(self.stores) - 1)

    def add_register(self, width: int, init: int = 0) -> tuple[int, Store]:
        """Returns the node of a new store, and the store, whose `nexts` are still to be given."""
        return self.add_store(store := Store(width, init)), store

    def add_input(self, name: str, width: int, init: int = 0) -> int:
        """Returns the node of a new store that a simulation can set by that name."""
        self.settable[name] = len(self.stores)
        return self.add_store(Store(width, init))

    def held(self, store: int) -> int:
        return self._intern("store", self.stores[store].width, detail=store)

    def store_of(self, node: int) -> Store:
        return self.stores[self.nodes[node].detail]

    def trigger(self, trigger: Tick | Edge) -> int:
        for index, known in enumerate(self.triggers):
            if type(known) is type(trigger) and known == trigger:
                return index
        self.triggers.append(trigger)
        return len(self.triggers) - 1

    def read(self, memory: int, address: int) -> int:
        return self._intern("read", self.memories[memory].width, address, detail=memory)

    def add(self, op: str, width: int, *operands: int) -> int:
        """Returns the node of an operator, or something simpler that equals it."""
        numbers = [self.number(each) for each in operands]
        first = self.nodes[operands[0]]
        if op in _FOLDED and None not in numbers:
            return self.const(width, int(_FOLDED[op](*numbers)))
        if op in ("&", "|", "^", "+", "==") and numbers[0] is not None:
            return self.add(op, width, *reversed(operands))
        is_padded = first.op == "cat" and self.number(first.operands[-1]) == 0
        if is_padded and (op == "r|" or (op == "==" and numbers[1] is not None)):
            return self._test_unpadded(op, self.cat(first.operands[:-1]), numbers[-1] or 0)
        ones = (1 << first.width) - 1
        match op, numbers[-1]:
            case "~", _ if first.op == "~":
                return first.operands[0]
            case "r|" | "r&" | "b", _ if first.width == 1:
                return operands[0]
            case "r|", _ if first.op == "sext":
                return self.add(op, 1, first.operands[0])
            case "==", int(bit) if first.width == 1:
                return operands[0] if bit else self.apply("~", operands[0])
            case "|" | "^" | "+" | "<<" | "u>>", 0:
                return operands[0]
            case "&", int(mask) if mask in (0, ones):
                return operands[0] if mask else operands[1]
            case "^", int(mask) if mask == ones:
                return self.apply("~", operands[0])
            case "|", int(mask) if mask == ones:
                return operands[1]
        return self._intern(op, width, *operands)

    def _test_unpadded(self, op: str, value: int, number: int) -> int:
        if op == "r|":
            return self.add(op, 1, value)
        if number >> self.width(value):
            return self.const(1, 0)
        return self.add(op, 1, value, self.const(self.width(value), number))

    def apply(self, op: str, first: int, *others: int) -> int:
        """Returns the node of an operator whose result is as wide as its first operand."""
        return self.add(op, self.width(first), first, *others)

    def mux(self, condition: int, chosen: int, otherwise: int) -> int:
        op, _, operands, detail = self.nodes[condition]
        if op == "const" or chosen == otherwise:
            return chosen if detail else otherwise
        if op == "~":
            return self.mux(operands[0], otherwise, chosen)
        width, numbers = self.width(chosen), (self.number(chosen), self.number(otherwise))
        if numbers == ((1 << width) - 1, 0):
            return self.extend(condition, width, is_signed=True)
        return self._intern("m", width, condition, chosen, otherwise)

    def case(self, selector: int, choices: Mapping[int, int], otherwise: int) -> int:
        """Returns a node that picks among `choices`. Many constants become a ROM."""
        if (value := self.number(selector)) is not None:
            return choices.get(value, otherwise)
        width, values = self.width(otherwise), 1 << self.width(selector)
        choices = {key: node for key, node in choices.items() if key < values}
        if len(choices) == values:
            otherwise = choices[values - 1]
        choices = {key: node for key, node in sorted(choices.items()) if node != otherwise}
        if not choices:
            return otherwise
        numbers = {key: self.number(node) for key, node in choices.items()}
        rows = max(choices) + 1
        is_dense = len(choices) >= _FEWEST_ROWS and rows <= _MOST_ROWS_A_KEY * len(choices)
        if is_dense and rows <= _MOST_ROWS and None not in numbers.values():
            return self._table(selector, {key: n or 0 for key, n in numbers.items()}, otherwise)
        places = {node: place for place, node in enumerate(dict.fromkeys(choices.values()))}
        keys = tuple((key, places[node]) for key, node in choices.items())
        if (detail := self._key_indices.setdefault(keys, len(self.keys))) == len(self.keys):
            self.keys.append(dict(keys))
        return self._intern("case", width, selector, *places, otherwise, detail=detail)

    def _table(self, selector: int, numbers: Mapping[int, int], otherwise: int) -> int:
        width, default = self.width(otherwise), self.number(otherwise)
        # A row past the end reads as 0: so rows differ from a constant default, or have a flag.
        rows = [0] * (max(numbers) + 1)
        for key, number in numbers.items():
            rows[key] = number | 1 << width if default is None else number ^ default
        self.memories.append(Memory(width + (default is None), len(rows), rows))
        row = self.read(len(self.memories) - 1, selector)
        if default is None:
            return self.mux(self.slice(row, width, width + 1), self.slice(row, 0, width), otherwise)
        return self.apply("^", row, otherwise)

    def slice(self, node: int, start: int, stop: int) -> int:
        op, width, operands, detail = self.nodes[node]
        if stop - start == width:
            return node
        if op == "const":
            return self.const(stop - start, detail >> start)
        if op == "slice":
            return self.slice(operands[0], detail + start, detail + stop)
        if op == "sext" and self.width(operands[0]) == 1:
            return self.extend(operands[0], stop - start, is_signed=True)
        if op != "cat":
            return self._intern("slice", stop - start, node, detail=start)
        parts, low = [], 0
        for part in operands:
            high = low + self.width(part)
            if low < stop and start < high:
                parts.append(self.slice(part, max(start, low) - low, min(stop, high) - low))
            low = high
        return self.cat(parts)

    def cat(self, parts: Sequence[int]) -> int:
        width = sum(map(self.width, parts))
        if len(parts) == 1 or (len(parts) == width and len(set(parts)) == 1):
            return self.extend(parts[0], width, is_signed=True)
        whole = 0
        for part in reversed(parts):
            if (number := self.number(part)) is None:
                return self._intern("cat", width, *parts)
            whole = whole << self.width(part) | number
        return self.const(width, whole)

    def extend(self, node: int, width: int, *, is_signed: bool = False) -> int:
        """Widens a node to `width` bits, or cuts one that is wider."""
        own = self.width(node)
        if width <= own:
            return self.slice(node, 0, width)
        if not is_signed:
            return self.cat([node, self.const(width - own, 0)])
        if (number := self.number(node)) is not None:
            return self.const(width, number - (number >> own - 1 << own))
        return self._intern("sext", width, node)

    def blend(self, mask: int, chosen: int, otherwise: int) -> int:
        """Takes the bits of `chosen` where `mask` is set, and else those of `otherwise`."""
        op, width, operands, _ = self.nodes[mask]
        if width == 1 or (op == "sext" and self.width(operands[0]) == 1):
            return self.mux(self.slice(mask, 0, 1), chosen, otherwise)
        if self.number(mask) in (0, (1 << width) - 1):
            return chosen if self.number(mask) else otherwise
        return self.apply("^", otherwise, self.apply("&", mask, self.apply("^", chosen, otherwise)))

    def like(self, node: int, operands: Sequence[int]) -> int:
        """Returns the same operation on other operands."""
        op, width, _, detail = self.nodes[node]
        match op:
            case "m":
                return self.mux(*operands)
            case "slice":
                return self.slice(operands[0], detail, detail + width)
            case "cat":
                return self.cat(operands)
            case "sext":
                return self.extend(operands[0], width, is_signed=True)
            case "case" | "read":
                return self._intern(op, width, *operands, detail=detail)
        return self.add(op, width, *operands)

    def replaced(self, roots: Sequence[int], old: int, new: int) -> dict[int, int]:
        """Returns what each root would be with one node in place of another."""
        changed = {old: new}
        for index in self.cone(roots):
            if not changed.keys().isdisjoint(operands := self.nodes[index].operands):
                changed[index] = self.like(index, [changed.get(each, each) for each in operands])
        return {root: changed.get(root, root) for root in roots}

    def cone(self, roots: Iterable[int], leaves: Container[int] = ()) -> list[int]:
        """Lists all that `roots` depend on, as far as `leaves`, each after its operands."""
        found = set(roots)
        unvisited = list(found)
        while unvisited:
            if (node := unvisited.pop()) not in leaves:
                fresh = set(self.nodes[node].operands) - found
                found |= fresh
                unvisited += fresh
        return sorted(found)

    def live(self, roots: Iterable[int]) -> list[int]:
        """Lists every node that can affect `roots`, now or later."""
        found: set[int] = set()
        memories, unvisited = set[int](), list(roots)
        while unvisited:
            if (index := unvisited.pop()) in found:
                continue
            found.add(index)
            op, _, operands, detail = self.nodes[index]
            unvisited += operands
            triggers: list[int | None] = []
            if op == "store":
                store = self.stores[detail]
                triggers += store.nexts
                unvisited += store.inputs
            elif op == "read" and detail not in memories:
                memories.add(detail)
                for write in self.memories[detail].writes:
                    unvisited += write.inputs
                    triggers.append(write.trigger)
            edges = (self.triggers[each] for each in triggers if each is not None)
            unvisited += (edge.node for edge in edges if isinstance(edge, Edge))
        return sorted(found)

"""Where a circuit's state lies in memory, and which logic may sleep.

Most of a design is idle in any one cycle. So its registers are gathered in blocks, and a block is
worked out only in a cycle after something that it reads has changed. A few, such as counters, never
rest. Those are worked out in every cycle, which costs less than asking.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tilewright.virtual.circuit import Circuit

WORD_BITS = 64
# The first words of the state.
CYCLE, LOG_ROOM, AWAKE = range(3)
# A bit says that a block is awake. In a very large design several blocks share one.
_MOST_BITS = 4 * WORD_BITS
WATCH_BIT = 1
_RESTLESS_FROM = 0.5


def words_in(width: int) -> int:
    return -(-width // WORD_BITS)


@dataclass
class Block:
    """Registers, or the writes to one memory."""

    stores: list[int] = field(default_factory=list)
    memory: int | None = None
    bit: int = 0


class Plan:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self.size = AWAKE + words_in(_MOST_BITS)
        self.store_at = [self._allot(store.width) for store in circuit.stores]
        self.next_at = [self._allot(store.width) for store in circuit.stores]
        self.watched_at = {
            name: self._allot(circuit.width(node)) for name, node in circuit.watched.items()
        }
        self.record_words = 1 + sum(words_in(circuit.width(n)) for n in circuit.watched.values())
        self.pending_at = {
            node: self._allot(circuit.width(node))
            for memory in circuit.memories
            for write in memory.writes
            for node in write
        }
        # A last row of zeros answers every read past the end.
        self.memory_at = [
            self._allot(memory.width, rows=len(memory.init) + 1) for memory in circuit.memories
        ]

        self.restless = Block()
        self.enabled: dict[int, Block] = {}
        """Restless blocks that change only when a node is set, by that node."""
        self.blocks = self._form_blocks()
        self._assign_bits()

    def learn(self, shares_awake: Sequence[float]) -> None:
        """Takes out the blocks that hardly ever sleep."""
        measured, self.blocks = zip(shares_awake, self.blocks, strict=True), []
        for share, block in measured:
            if share >= _RESTLESS_FROM and block.memory is None:
                for store in block.stores:
                    self._block_for_restless(store).stores.append(store)
            else:
                self.blocks.append(block)
        self._assign_bits()

    def _block_for_restless(self, index: int) -> Block:
        circuit, store = self._circuit, self._circuit.stores[index]
        assert store.next is not None
        enable = circuit.enable(store.next, circuit.add("store", store.width, detail=index))
        if enable == circuit.const(1, 1):
            return self.restless
        return self.enabled.setdefault(enable, Block())

    def _assign_bits(self) -> None:
        circuit, count = self._circuit, len(self.blocks)
        self.awake_words = words_in(min(1 + count, _MOST_BITS))
        self.store_wakes = [0] * len(circuit.stores)
        self.memory_wakes = [0] * len(circuit.memories)
        for number, block in enumerate(self.blocks):
            block.bit = 2 << number * min(count, _MOST_BITS - 1) // count
            self._wake_for(self.roots(block), block.bit)
        self._wake_for(circuit.watched.values(), WATCH_BIT)

    def _allot(self, width: int, rows: int = 1) -> int:
        start = self.size
        self.size += rows * words_in(width)
        return start

    def cone(self, roots: Iterable[int]) -> list[int]:
        """Every node that `roots` depend on, each after its operands."""
        found = set(roots)
        unvisited = list(found)
        while unvisited:
            fresh = set(self._circuit.nodes[unvisited.pop()].operands) - found
            found |= fresh
            unvisited += fresh
        return sorted(found)

    def roots(self, block: Block) -> list[int]:
        if block.memory is not None:
            return [node for write in self._circuit.memories[block.memory].writes for node in write]
        nexts = (self._circuit.stores[store].next for store in block.stores)
        return [node for node in nexts if node is not None]

    def _form_blocks(self) -> list[Block]:
        """Registers of one module that read the same modules tend to wake together."""
        circuit = self._circuit
        modules_read: list[int] = []
        for node in circuit.nodes:
            modules = 0
            if node.op in ("store", "read"):
                source = (circuit.stores if node.op == "store" else circuit.memories)[node.detail]
                modules = 1 << source.module
            for operand in node.operands:
                modules |= modules_read[operand]
            modules_read.append(modules)

        groups: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for index, store in enumerate(circuit.stores):
            if store.next is not None:
                groups[store.module, modules_read[store.next] | 1 << store.module].append(index)
        written = [index for index, memory in enumerate(circuit.memories) if memory.writes]
        registers = [Block(stores=groups[key]) for key in sorted(groups)]
        return registers + [Block(memory=index) for index in written]

    def _wake_for(self, roots: Iterable[int], bit: int) -> None:
        for node in map(self._circuit.nodes.__getitem__, self.cone(roots)):
            if node.op in ("store", "read"):
                (self.store_wakes if node.op == "store" else self.memory_wakes)[node.detail] |= bit

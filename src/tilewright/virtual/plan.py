"""Where a circuit's state lies in memory, and which logic may sleep.

Most of a design is idle in any one cycle. So its registers are gathered in blocks, and a block is
worked out only in a cycle after something that it reads has changed.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from tilewright.virtual.circuit import Circuit

WORD_BITS = 64
# The first words of the state.
CYCLE, AWAKE, LOG_ROOM = range(3)
# One word says which blocks are awake, so in a large design several blocks share a bit.
WATCH_BIT = 1 << WORD_BITS - 1


def words_in(width: int) -> int:
    return -(-width // WORD_BITS)


@dataclass
class Block:
    """Registers, or the writes to one memory."""

    bit: int
    stores: list[int] = field(default_factory=list)
    memory: int | None = None


class Plan:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self.size = LOG_ROOM + 1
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

        self.store_wakes = [0] * len(circuit.stores)
        self.memory_wakes = [0] * len(circuit.memories)
        self.blocks: list[Block] = []
        self._form_blocks()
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

    def _form_blocks(self) -> None:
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
        count = len(groups) + len(written)
        bits = (1 << number * min(count, WORD_BITS - 1) // count for number in range(count))
        self.blocks += [Block(next(bits), stores=groups[key]) for key in sorted(groups)]
        self.blocks += [Block(next(bits), memory=index) for index in written]
        for block in self.blocks:
            self._wake_for(self.roots(block), block.bit)

    def _wake_for(self, roots: Iterable[int], bit: int) -> None:
        for node in map(self._circuit.nodes.__getitem__, self.cone(roots)):
            if node.op in ("store", "read"):
                (self.store_wakes if node.op == "store" else self.memory_wakes)[node.detail] |= bit

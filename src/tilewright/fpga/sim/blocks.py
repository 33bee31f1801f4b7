"""The pieces that a circuit is cut into: slots of its state, and the blocks that assign them."""

from dataclasses import dataclass, field

from tilewright.fpga.sim.activity import Event
from tilewright.fpga.sim.circuit import Circuit, Write

WORD_BITS = 64
HOT_RATE = 1 / 100
"""What happens as often as this gets its code in the main loop."""

_COSTS = {"const": 0, "store": 0, "slice": 0, "read": 2, "u//": 4, "u%": 4}


def words_in(width: int) -> int:
    return -(-width // WORD_BITS)


def cost_of(circuit: Circuit, node: int) -> int:
    """Estimates the instructions that a node takes, without its operands."""
    op, width, operands, _ = circuit.nodes[node]
    if op == "cat":
        return sum(circuit.number(each) is None for each in operands) - 1
    return _COSTS.get(op, 1) * words_in(width)


@dataclass(eq=False)
class Slot:
    """Words of the state: a store, a memory, a memo, or some watched signals side by side."""

    width: int
    event: Event | None = None
    rate: float = 0
    held: int | None = None
    """The node that reads it."""
    at: int = 0
    wakes: int = 0
    """The flags to raise when it changes."""
    row: int = 0
    """Where those flags are listed for the queue."""
    is_queued: bool = False
    """Whether a change has to wait until all the blocks of its edge have read the old value."""


@dataclass(eq=False)
class Block:
    assignments: list[tuple[Slot, int]] = field(default_factory=list)
    writes: list[tuple[Slot, Write]] = field(default_factory=list)
    edges: list[int] = field(default_factory=list)
    """The triggers that it looks out for."""
    alarms: list[tuple["Block", int]] = field(default_factory=list)
    """The followers that it wakes, each if a node is high."""
    rate: float = 0
    reads: set[Slot] = field(default_factory=set)
    flag: int = 0

    @property
    def slots(self) -> list[Slot]:
        return [slot for slot, _ in (*self.assignments, *self.writes)]


@dataclass(eq=False)
class Domain:
    """The blocks of one trigger."""

    trigger: int
    rate: float
    restless: Block = field(default_factory=Block)
    nappers: list[Block] = field(default_factory=list)
    """Those that are restless only at times, such as while a button is down."""
    sleepers: list[Block] = field(default_factory=list)
    awake_flag: int = 0
    fired_flag: int = 0

    @property
    def blocks(self) -> list[Block]:
        """The domain's blocks, in the order in which they run."""
        return [*self.sleepers, *self.nappers, self.restless]


@dataclass
class Leaves:
    """The nodes that a block loads: all that are kept, but for the memos that it makes itself."""

    kept: dict[int, Slot]
    own: set[int]

    def __contains__(self, node: object) -> bool:
        return node in self.kept and node not in self.own

"""Cuts a circuit into blocks, each of which is worked out as a whole, and only when it has to be.

Most of a design is idle at any one edge. So a block sleeps until something that it reads has
changed. Registers that hardly ever rest are worked out at every edge, which costs less than asking.
Logic that changes far less often than it is read gets a memo, which follows it like a latch.
"""

import functools
import operator
from collections import defaultdict
from collections.abc import Hashable, Iterator

from tilewright.fpga.sim.activity import Activity, Event
from tilewright.fpga.sim.blocks import HOT_RATE, WORD_BITS, Block, Domain, Leaves, Slot
from tilewright.fpga.sim.circuit import Circuit, Edge
from tilewright.fpga.sim.measures import Measures

_RESTLESS_SHARE = 1 / 8
_MOST_NAPPERS = 20
# In a block. The time that LLVM takes grows faster than a function's length.
_MOST_REGISTERS = 200
_MEMO_SAVING = 32
_LEAST_COST_OF_MEMO, _LEAST_COST_OF_SHARED_MEMO = 3, 24
_SHARED = "shared"


class Partition:
    def __init__(self, circuit: Circuit, activity: Activity) -> None:
        self._circuit, self._activity = circuit, activity
        self.stores = [
            Slot(store.width, Event("store", n), activity.rate("store", n), circuit.held(n))
            for n, store in enumerate(circuit.stores)
        ]
        self.memories = [
            Slot(memory.width, Event("memory", n), activity.rate("memory", n))
            for n, memory in enumerate(circuit.memories)
        ]
        self.kept = {circuit.held(n): slot for n, slot in enumerate(self.stores)}
        """The slot of each node that is loaded, and not worked out."""
        self.domains: dict[int, Domain] = {}
        self.followers: list[Block] = []
        """Latches and memos, as far as possible each after those that it reads."""
        self.lookouts: list[Block] = []
        self.hot_watch, self.cold_watch = Block(), Block()
        self.sentry = Block()
        """Tells in the main loop whether a follower of busy registers has anything to do."""
        self.fields: dict[str, tuple[Slot, int]] = {}
        """Each watched signal's slot, and its lowest bit there."""

        self._groups: dict[Hashable, Block] = {}
        self._measures = Measures(circuit, activity)
        self._pack_watched()
        self._measures.update()
        self._form_blocks(circuit.live(circuit.watched.values()))
        self._post_sentry()
        self._measures.update()
        self._add_memos()
        for block in self.blocks():
            self._note_reads(block)
        self._order_followers()

    def blocks(self) -> Iterator[Block]:
        for domain in self.domains.values():
            yield from domain.blocks
        yield from (*self.followers, *self.lookouts, self.sentry, self.hot_watch, self.cold_watch)

    def roots(self, block: Block) -> list[int]:
        edges = (self._circuit.triggers[each] for each in block.edges)
        return [
            *(node for _, node in (*block.assignments, *block.alarms)),
            *(node for _, write in block.writes for node in write.inputs),
            *(edge.node for edge in edges if isinstance(edge, Edge)),
        ]

    def leaves(self, block: Block) -> Leaves:
        own = {node for slot, node in block.assignments if slot.event is None and slot.held == node}
        return Leaves(self.kept, own)

    def _pack_watched(self) -> None:
        """Packs the watched signals into few words, since the log gets them all at each change."""
        circuit = self._circuit
        for block in (self.hot_watch, self.cold_watch):
            bins: list[dict[str, int]] = []
            for name, node in circuit.watched.items():
                if (self._measures.rates[node] >= HOT_RATE) == (block is self.hot_watch):
                    used = sum(map(circuit.width, bins[-1].values())) if bins else WORD_BITS
                    if used + circuit.width(node) > WORD_BITS:
                        bins.append({})
                    bins[-1][name] = node
                    block.rate = max(block.rate, self._measures.rates[node])
            for signals in bins:
                word = circuit.cat(list(signals.values()))
                block.assignments.append((slot := Slot(circuit.width(word)), word))
                start = 0
                for name, node in signals.items():
                    self.fields[name] = (slot, start)
                    start += circuit.width(node)

    def _block_for(
        self, trigger: int | None, nodes: list[int], key: Hashable, kin: Hashable = None
    ) -> Block:
        """Nappers of one `kin` stay together, since they are likely to share their branches."""
        rate, home = max(self._measures.rates[node] for node in nodes), self.followers
        if trigger is not None:
            domain = self._domain(trigger)
            restless_rate, home = _RESTLESS_SHARE * domain.rate, domain.sleepers
            if rate >= restless_rate:
                is_usual = max(self._measures.usual_rates[node] for node in nodes) >= restless_rate
                if is_usual or domain.rate < HOT_RATE:
                    return domain.restless
                rate, home, key = domain.rate, domain.nappers, key if kin is None else kin
        block = self._groups.get(key := (id(home), key))
        if block is None or len(block.assignments) >= _MOST_REGISTERS:
            home.append(block := Block())
            self._groups[key] = block
        block.rate = max(block.rate, rate)
        return block

    def _domain(self, trigger: int) -> Domain:
        if trigger not in self.domains:
            rate = self._activity.rate("trigger", trigger)
            self.domains[trigger] = Domain(trigger, rate, Block(rate=rate))
        return self.domains[trigger]

    def _kin_of_latch(self, index: int) -> Hashable:
        """Busy latches with one enable and the same sources, such as a word's bits, go together."""
        follows, sources = self._circuit.stores[index].follows or 0, self._measures.sources
        op, _, operands, _ = self._circuit.nodes[follows]
        if op != "m" or self._measures.rates[follows] < HOT_RATE:
            return None
        return operands[0], sources[follows] & ~(1 << index)

    def _add_store(self, index: int) -> None:
        store, slot = self._circuit.stores[index], self.stores[index]
        if store.follows is not None:
            block = self._block_for(None, [store.follows], self._kin_of_latch(index) or slot)
            block.assignments.append((slot, store.follows))
        triggers = {each: self._circuit.triggers[each] for each in store.nexts}
        resets = {n for n, each in triggers.items() if isinstance(each, Edge) and each.is_reset}
        for trigger, node in store.nexts.items():
            # Another trigger may undo its work. That wakes it if it reads its own register,
            # or if the other is a reset, which a clock's node reads.
            may_be_undone = (
                len(triggers) - len(resets) > 1 and not self._measures.sources[node] >> index & 1
            )
            if trigger in resets or may_be_undone:
                block = self._domain(trigger).restless
            else:
                # Registers of one module that read the same modules tend to wake together.
                key = (store.module, self._measures.modules[node] | 1 << store.module)
                block = self._block_for(trigger, [node], key, store.module)
            block.assignments.append((slot, node))

    def _add_memory(self, index: int) -> None:
        slot, writes = self.memories[index], self._circuit.memories[index].writes
        # The ports stay in one block, and so in their order.
        nodes = [node for write in writes for node in write.inputs]
        for write in writes:
            block = self._block_for(write.trigger, nodes, slot)
            if write.trigger is not None and any(each.trigger != write.trigger for each in writes):
                block = self._domain(write.trigger).restless
            block.writes.append((slot, write))

    def _modules_of(self, block: Block) -> set[int]:
        return {self._circuit.store_of(slot.held or 0).module for slot, _ in block.assignments}

    def _order_nappers(self, domain: Domain, room: int) -> None:
        """One can stay apart only if it runs after all that read its busy registers,
        and if no register of its module is restless anyway."""
        left, domain.nappers = domain.nappers, []
        sources = {
            block: functools.reduce(
                operator.or_, (self._measures.sources[n] for n in self.roots(block)), 0
            )
            for block in (*left, domain.restless)
        }

        restless = self._modules_of(domain.restless)

        def is_read_by_others(block: Block) -> bool:
            busy = (s.held for s in block.slots if s.rate >= HOT_RATE and s.held is not None)
            own = sum(map(self._measures.sources.__getitem__, busy))
            return not restless.isdisjoint(self._modules_of(block)) or any(
                own & sources[each] for each in (*left, domain.restless) if each is not block
            )

        while len(domain.nappers) < room and (
            free := [b for b in left if not is_read_by_others(b)]
        ):
            domain.nappers.append(free[0])
            left.remove(free[0])
        for block in left:
            domain.restless.assignments += block.assignments
            domain.restless.writes += block.writes

    def _form_blocks(self, live: list[int]) -> None:
        circuit = self._circuit
        nodes = [circuit.nodes[index] for index in live]
        for index in (node.detail for node in nodes if node.op == "store"):
            self._add_store(index)
        for index in sorted({node.detail for node in nodes if node.op == "read"}):
            self._add_memory(index)
        room = _MOST_NAPPERS
        for domain in self.domains.values():
            domain.sleepers = [block for block in domain.sleepers if block.slots]
            self._order_nappers(domain, room)
            room -= len(domain.nappers)

        lookouts: defaultdict[int, Block] = defaultdict(Block)
        for trigger in self.domains:
            if isinstance(edge := circuit.triggers[trigger], Edge):
                block = lookouts[self._measures.sources[edge.node]]
                block.edges.append(trigger)
                block.rate = self._measures.rates[edge.node]
        self.lookouts = list(lookouts.values())

    def _post_sentry(self) -> None:
        circuit = self._circuit
        for block in (each for each in self.followers if each.rate >= HOT_RATE):
            alarms = [circuit.add("r|", 1, write.mask) for _, write in block.writes]
            alarms += (circuit.add("!=", 1, n, slot.held or 0) for slot, n in block.assignments)
            self.sentry.alarms += ((block, alarm) for alarm in alarms)
            self.sentry.rate = max(self.sentry.rate, block.rate)

    def _add_memos(self) -> None:
        circuit = self._circuit
        demands: dict[int, float] = {}
        owners: dict[int, Hashable] = {}
        # A register's own tree of choices is cheaper to walk than to remember.
        trees = {
            node
            for domain in self.domains.values()
            for block in domain.blocks
            for _, node in block.assignments
        }

        def use(node: int, rate: float, owner: Hashable) -> None:
            demands[node] = max(demands.get(node, 0), rate)
            owners[node] = owner if owners.get(node, owner) == owner else _SHARED

        for block in self.blocks():
            for node in self.roots(block):
                use(node, block.rate, block)
        memos: defaultdict[int, Block] = defaultdict(Block)
        for index in reversed(circuit.cone(demands)):
            op, width, operands, _ = circuit.nodes[index]
            demand, owner = demands[index], owners[index]
            rate, cost = self._measures.rates[index], self._measures.costs[index]
            saves_time = cost >= _LEAST_COST_OF_MEMO and _MEMO_SAVING * rate <= demand
            saves_code = owner == _SHARED and cost >= _LEAST_COST_OF_SHARED_MEMO and rate <= demand
            if index in trees and op in ("m", "case") and owner != _SHARED:
                trees.update(operands[1:])
            elif (saves_time or saves_code) and rate < HOT_RATE:
                demand, owner = rate, memos[self._measures.sources[index]]
                self.kept[index] = Slot(width, rate=rate, held=index)
                owner.assignments.append((self.kept[index], index))
                owner.rate = rate
            for operand in operands:
                use(operand, demand, owner)
        self.followers += memos.values()

    def _note_reads(self, block: Block) -> None:
        circuit, leaves = self._circuit, self.leaves(block)
        for index in circuit.cone(self.roots(block), leaves):
            if index in leaves:
                block.reads.add(self.kept[index])
            elif circuit.nodes[index].op == "read":
                block.reads.add(self.memories[circuit.nodes[index].detail])

    def _order_followers(self) -> None:
        """Orders the followers depth first, which unlike a topological sort puts up with loops."""
        writers = {slot: block for block in self.followers for slot in block.slots}
        places = {block: place for place, block in enumerate(self.followers)}
        ordered, seen = [], set()
        stack = [(block, False) for block in reversed(self.followers)]
        while stack:
            block, is_ready = stack.pop()
            if is_ready:
                ordered.append(block)
            elif block not in seen:
                seen.add(block)
                feeders = {writers[slot] for slot in block.reads if slot in writers}
                stack.append((block, True))
                stack += ((each, False) for each in sorted(feeders, key=places.__getitem__))
        self.followers = ordered

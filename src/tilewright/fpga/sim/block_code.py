"""The code of one block: what it works out, and how it passes on what has changed."""

import functools
from collections import ChainMap, defaultdict
from collections.abc import Container, Iterable, Iterator, MutableMapping

from tilewright.fpga.sim.activity import Event, arm_events
from tilewright.fpga.sim.assembler import SELDOM, Assembler, Operand, constant
from tilewright.fpga.sim.blocks import HOT_RATE, WORD_BITS, Block, Slot, words_in
from tilewright.fpga.sim.circuit import Edge, Write
from tilewright.fpga.sim.control_flow import Branch, ControlFlow, Scope
from tilewright.fpga.sim.operations import operation
from tilewright.fpga.sim.plan import COLD_FIRED, FLAGS, LAST_EDGE, QUEUED, UNSETTLED, Plan

STATE = "%state"
ENQUEUE = "@enqueue"

# Arms that cost no more than this are all worked out, which spares a jump.
_STRAIGHT_IF_FORESEEN, _STRAIGHT_IF_HOT, _STRAIGHT_IF_COLD = 1, 5, 12
_FORESEEN = 0.02
_RESTLESS_SHARE = 0.5


def words_of_flags(flags: int) -> Iterator[tuple[int, int]]:
    for word in range(words_in(flags.bit_length())):
        if bits := flags >> WORD_BITS * word & (1 << WORD_BITS) - 1:
            yield word, bits


class Flags:
    """Writes code that tests and changes the flags. The main loop has the first word at hand."""

    def __init__(self, code: Assembler, variable: str | None = None) -> None:
        self._code, self._variable = code, variable

    def _place(self, word: int) -> tuple[str, int]:
        return (self._variable, 0) if self._variable and not word else (STATE, FLAGS + word)

    def word(self, word: int) -> Operand:
        return self._code.load(*self._place(word))

    def any_of(self, flags: int) -> Operand:
        tests = [self._code.any_of(self.word(n), bits) for n, bits in words_of_flags(flags)]
        return functools.reduce(functools.partial(self._code.binary, "or"), tests)

    def change(self, word: int, op: str, bits: Operand | int) -> None:
        self._code.store(*self._place(word), self._code.binary(op, self.word(word), bits))

    def set(self, flags: int) -> None:
        for word, bits in words_of_flags(flags):
            self.change(word, "or", bits)

    def clear(self, flags: int) -> None:
        for word, bits in words_of_flags(flags):
            self.change(word, "and", ~bits)

    def call(self, function: str) -> None:
        code = self._code
        if self._variable:
            code.store(STATE, FLAGS, self.word(0))
        code.lines.append(f"call void {function}(i64* {STATE})")
        if self._variable:
            code.store(self._variable, 0, code.load(STATE, FLAGS))


class BlockWriter:
    def __init__(self, code: Assembler, plan: Plan, flags: Flags, block: Block) -> None:
        self._code, self._plan, self._flags, self._block = code, plan, flags, block
        self._circuit = plan.circuit
        self._leaves: Container[int] = plan.parts.leaves(block)
        self._values: MutableMapping[int, Operand] = {}
        self._is_hot = block.rate >= HOT_RATE

    def write(self) -> None:
        block = self._block
        activity = self._plan.activity if self._is_hot and self._plan.activity.is_measured else None
        stores = [(slot, node) for slot, node in block.assignments if slot.event is not None]
        others = [(slot, node) for slot, node in block.assignments if slot.event is None]
        wanted = self._plan.parts.roots(Block(others, edges=block.edges, alarms=block.alarms))
        flow = ControlFlow(self._circuit, self._leaves, activity, wanted, stores, block.writes)
        values = dict(zip(wanted, self._scope(flow.top, wanted), strict=True))
        for slot, node in others:
            self._assign(slot, values[node])
        for follower, alarm in block.alarms:
            with self._code.when(values[alarm]):
                self._flags.set(follower.flag | UNSETTLED)
        for trigger in block.edges:
            edge = self._circuit.triggers[trigger]
            assert isinstance(edge, Edge)
            self._look_out(trigger, edge, values[edge.node])

    def _count(self, event: Event | None, amount: Operand | int = 1) -> None:
        if event is not None and not self._plan.activity.is_measured:
            self._code.add_to(STATE, self._plan.counter(event), amount)

    def _value(self, index: int) -> Operand:
        if (value := self._values.get(index)) is None:
            code, node = self._code, self._circuit.nodes[index]
            if index in self._leaves:
                value = code.load(STATE, self._plan.parts.kept[index].at, node.width)
            elif node.op == "read":
                row = self._row(node.detail, self._value(node.operands[0]))[0]
                value = code.load(code.address(STATE, row), 0, node.width)
            elif node.op == "m":
                value = code.select(*map(self._value, node.operands))
            else:
                value = operation(code, node, [self._value(each) for each in node.operands])
            self._values[index] = value
        return value

    def _row(self, index: int, address: Operand) -> tuple[Operand, Operand]:
        """Returns the place of a memory's row, and whether the address is past the end."""
        code, memory = self._code, self._circuit.memories[index]
        address = code.resize(address, max(WORD_BITS, address.width))
        is_past = code.binary("icmp uge", address, memory.depth)
        row = code.resize(code.select(is_past, memory.depth, address), WORD_BITS)
        offset = code.binary("mul", row, words_in(memory.width))
        return code.binary("add", offset, self._plan.parts.memories[index].at), is_past

    def _scope(self, scope: Scope, wanted: Iterable[int] = ()) -> list[Operand]:
        """Returns the values of some nodes, from before its assignments."""
        early = scope.overwritten_early()
        while early:
            self._value(self._circuit.held((early & -early).bit_length() - 1))
            early &= early - 1
        branches = defaultdict(list)
        for branch in scope.branches.values():
            branches[branch.stage].append(branch)
        for stage in sorted({*scope.nodes, *branches}, reverse=True):
            for branch in branches[stage]:
                self._branch(branch)
            for node in reversed(scope.nodes[stage]):
                self._value(node)
        for slot, write in scope.writes:
            self._write_row(slot, write)
        values = [self._value(node) for node in wanted]
        for slot, value in [(slot, self._value(node)) for slot, node in scope.assignments]:
            self._assign(slot, value)
        return values

    def _is_straight(self, branch: Branch, odds: float | None) -> bool:
        if branch.keys is not None or branch.has_effects:
            return False
        if not self._is_hot:
            return branch.cost <= _STRAIGHT_IF_COLD
        is_foreseen = odds is not None and min(odds, 1 - odds) < _FORESEEN
        return branch.cost <= (_STRAIGHT_IF_FORESEEN if is_foreseen else _STRAIGHT_IF_HOT)

    def _branch(self, branch: Branch) -> None:
        code, selector = self._code, self._value(branch.selector)
        odds = branch.odds[0] if branch.odds else None
        if self._is_straight(branch, odds):
            for arm in branch.arms:
                self._scope(arm)
            for node, choices in branch.choices.items():
                self._values[node] = code.select(selector, *map(self._value, choices))
            return
        labels, end = [code.label() for _ in branch.arms], code.label()
        if branch.keys is None:
            code.branch(selector, labels[0], labels[1], odds)
        else:
            arms = [(key, number) for number, keys in enumerate(branch.keys) for key in keys]
            shares = [branch.odds[n] for _, n in [(0, -1), *arms]] if branch.odds else ()
            code.switch(selector, ((key, labels[n]) for key, n in arms), labels[-1], shares)
        events = arm_events(branch.selector, branch.first_keys)
        outer, ends, results = self._values, [], []
        for number, (label, arm) in enumerate(zip(labels, branch.arms, strict=True)):
            code.enter(label)
            self._count(events[number])
            self._values = ChainMap({}, *getattr(outer, "maps", [outer]))
            results.append(self._scope(arm, [each[number] for each in branch.choices.values()]))
            ends.append(code.place)
            code.jump(end)
        self._values = outer
        code.enter(end)
        for node, values in zip(branch.choices, zip(*results, strict=True), strict=True):
            self._values[node] = code.phi(values, ends)

    def _enqueue(self, slot: Slot, at: Operand, mask: Operand, value: Operand) -> None:
        code = self._code
        for word in range(words_in(value.width)):
            bits = (code.slice(each, word * WORD_BITS, WORD_BITS) for each in (mask, value))
            entry = ", ".join(map(str, (code.binary("add", at, word), *bits, constant(slot.row))))
            code.lines.append(f"call void {ENQUEUE}(i64* {STATE}, {entry})")
        self._flags.set(QUEUED)

    def _assign(self, slot: Slot, value: Operand) -> None:
        code, activity, block = self._code, self._plan.activity, self._block
        usual = activity.usual_rate(*slot.event) / block.rate if slot.event and block.rate else 0
        # To wake others for nothing now and then costs less than to ask each time.
        is_restless = usual >= _RESTLESS_SHARE and not block.flag
        if activity.is_measured and not slot.is_queued and (is_restless or not slot.wakes):
            code.store(STATE, slot.at, value)
            self._flags.set(slot.wakes)
            return
        differs = code.binary("icmp ne", value, code.load(STATE, slot.at, slot.width))
        with code.when(differs, min(0.5, slot.rate / block.rate) if self._is_hot else None):
            if slot.is_queued:
                self._enqueue(slot, constant(slot.at), constant(-1, slot.width), value)
            else:
                code.store(STATE, slot.at, value)
                self._flags.set(slot.wakes)
                self._count(slot.event)

    def _write_row(self, slot: Slot, write: Write) -> None:
        assert slot.event is not None
        row, is_past = self._row(slot.event.number, self._value(write.address))
        code, data = self._code, self._value(write.data)
        mask = code.select(is_past, 0, self._value(write.mask))
        flips = code.binary("xor", data, code.load(code.address(STATE, row), 0, data.width))
        differs = code.binary("icmp ne", code.binary("and", flips, mask), 0)
        if len(self._circuit.memories[slot.event.number].writes) > 1:
            # One port may have to undo what another has just queued.
            differs = code.binary("or", differs, self._flags.any_of(QUEUED))
        with code.when(differs, None):
            self._enqueue(slot, row, mask, data)

    def _look_out(self, trigger: int, edge: Edge, level: Operand) -> None:
        code, at = self._code, self._plan.trigger_at[trigger]
        domain = self._plan.parts.domains[trigger]
        has_risen = code.binary("icmp ugt", level, code.load(STATE, at, 1))
        code.store(STATE, at, level)
        odds = min(0.5, domain.rate / self._block.rate) if self._is_hot else SELDOM
        with code.when(has_risen, odds):
            self._flags.set(domain.fired_flag | (0 if domain in self._plan.hot else COLD_FIRED))
            code.store(STATE, LAST_EDGE, constant(edge.node))

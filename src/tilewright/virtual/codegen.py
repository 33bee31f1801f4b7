"""A circuit as one function that runs its clock.

`run(state, log, until)` goes on to the cycle `until`, or stops early if the log is full. Whenever
a watched signal changes it logs the cycle and all of them. It returns the number of such records.
"""

import collections
import contextlib
import itertools
from collections.abc import Callable, Iterable

from tilewright.virtual.assembler import Assembler, Operand, constant
from tilewright.virtual.circuit import Circuit, Node
from tilewright.virtual.plan import (
    AWAKE,
    CYCLE,
    LOG_ROOM,
    WATCH_BIT,
    WORD_BITS,
    Block,
    Plan,
    words_in,
)

ENTRY = "run"
_STATE = "%state"
_COMPARISONS = {"<": "lt", ">": "gt", "<=": "le", ">=": "ge"}
_BINARY = {
    **{"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor"},
    **{"==": "icmp eq", "!=": "icmp ne"},
    **{sign + op: f"icmp {sign}{name}" for sign in "us" for op, name in _COMPARISONS.items()},
}
_WITH_CONSTANT = {
    "~": ("xor", -1),
    "b": ("icmp ne", 0),
    "r|": ("icmp ne", 0),
    "r&": ("icmp eq", -1),
}
_SHIFTS = {"<<": "shl", "u>>": "lshr", "s>>": "ashr"}


def _shift(code: Assembler, op: str, value: Operand, distance: Operand) -> Operand:
    """LLVM leaves a shift by the whole width or more undefined."""
    distance = code.resize(distance, max(distance.width, value.width.bit_length()))
    is_past = code.binary("icmp uge", distance, value.width)
    distance = code.resize(code.select(is_past, value.width - 1, distance), value.width)
    shifted = code.binary(_SHIFTS[op], value, distance)
    return shifted if op == "s>>" else code.select(is_past, 0, shifted)


def _divide(code: Assembler, op: str, dividend: Operand, divisor: Operand) -> Operand:
    """Amaranth rounds down, as Python does, and gives 0 for a divisor of 0."""
    sign, wants_quotient = op[0], op.endswith("//")
    is_by_zero = code.binary("icmp eq", divisor, 0)
    if sign == "u":
        safe = code.select(is_by_zero, 1, divisor)
        result = code.binary("udiv" if wants_quotient else "urem", dividend, safe)
        return code.select(is_by_zero, 0, result)
    # On magnitudes, since the processor traps when the lowest number is divided by -1.
    signs = [code.binary("icmp slt", each, 0) for each in (dividend, divisor)]
    top, bottom = (
        code.select(is_negative, code.binary("mul", each, -1), each)
        for is_negative, each in zip(signs, (dividend, divisor), strict=True)
    )
    quotient = _divide(code, "u//", top, bottom)
    is_inexact = code.binary("icmp ne", _divide(code, "u%", top, bottom), 0)
    below = code.select(
        is_inexact, code.binary("xor", quotient, -1), code.binary("mul", quotient, -1)
    )
    result = code.select(code.binary("xor", *signs), below, quotient)
    if not wants_quotient:
        result = code.binary("sub", dividend, code.binary("mul", result, divisor))
    return code.select(is_by_zero, 0, result)


class _Writer:
    def __init__(self, circuit: Circuit, plan: Plan) -> None:
        self._circuit, self._plan = circuit, plan
        self._code = Assembler()

    def _row(self, index: int, address: Operand) -> tuple[str, Operand]:
        """A memory's row, and whether the address is past the end."""
        code, memory = self._code, self._circuit.memories[index]
        address = code.resize(address, WORD_BITS)
        is_past = code.binary("icmp uge", address, len(memory.init))
        row = code.select(is_past, len(memory.init), address)
        start = code.address(_STATE, self._plan.memory_at[index])
        return code.address(start, code.binary("mul", row, words_in(memory.width))), is_past

    def _operation(self, node: Node, operands: list[Operand]) -> Operand:
        code, op = self._code, node.op
        match op, operands:
            case "const", []:
                return constant(node.detail, node.width)
            case "store", []:
                return code.load(_STATE, self._plan.store_at[node.detail], node.width)
            case "read", [address]:
                return code.load(self._row(node.detail, address)[0], 0, node.width)
            case "slice", [value]:
                return code.slice(value, node.detail, node.width)
            case "cat", _:
                return code.cat(operands)
            case "sext", [value]:
                return code.resize(value, node.width, "sext")
            case "m", [condition, chosen, otherwise]:
                return code.select(condition, chosen, otherwise)
            case "-", [value]:
                return code.binary("mul", value, -1)
            case "r^", [value]:
                return code.resize(code.count_ones(value), 1)
            case _, [value]:
                instruction, number = _WITH_CONSTANT[op]
                return code.binary(instruction, value, number)
        if op in _BINARY:
            return code.binary(_BINARY[op], *operands)
        return (_shift if op in _SHIFTS else _divide)(code, op, *operands)

    def _evaluate(self, roots: Iterable[int]) -> dict[int, Operand]:
        values: dict[int, Operand] = {}
        for index in self._plan.cone(roots):
            node = self._circuit.nodes[index]
            values[index] = self._operation(node, [values[each] for each in node.operands])
        return values

    def _when_any(self, awake: Operand, bits: int) -> contextlib.AbstractContextManager[None]:
        code = self._code
        return code.when(code.binary("icmp ne", code.binary("and", awake, bits), 0))

    def _wake_if(self, condition: Operand, bits: int) -> None:
        code = self._code
        for word in range(self._plan.awake_words):
            if part := bits >> WORD_BITS * word & (1 << WORD_BITS) - 1:
                woken = code.select(condition, part, constant(0))
                code.store("%woken", word, code.binary("or", code.load("%woken", word), woken))

    def _each_awake(self, awake: Operand, write: Callable[[Block], None]) -> None:
        code, blocks = self._code, self._plan.blocks
        with self._when_any(awake, ~WATCH_BIT):
            for start in range(0, awake.width, WORD_BITS):
                by_place = collections.defaultdict(list)
                for block in blocks:
                    if 0 <= (place := block.bit.bit_length() - 1 - start) < WORD_BITS:
                        by_place[place].append(block)
                for place in code.each_set_bit(code.slice(awake, start, WORD_BITS), by_place):
                    for block in by_place[place]:
                        write(block)

    def _prepare_edge(self, block: Block) -> None:
        code, plan = self._code, self._plan
        roots = plan.roots(block)
        values = self._evaluate(roots)
        if block.memory is not None:
            for node in roots:
                code.store(_STATE, plan.pending_at[node], values[node])
            return
        for store, node in zip(block.stores, roots, strict=True):
            code.store(_STATE, plan.next_at[store], values[node])
            self._wake_if(self._differs(store, values[node]), plan.store_wakes[store])

    def _differs(self, store: int, value: Operand) -> Operand:
        held = self._code.load(_STATE, self._plan.store_at[store], value.width)
        return self._code.binary("icmp ne", value, held)

    def _edge(self, awake: Operand) -> None:
        """Every block reads the old state before any writes the new."""
        code, plan = self._code, self._plan
        self._each_awake(awake, self._prepare_edge)
        values = self._evaluate([*(roots := plan.roots(plan.restless)), *plan.enabled])
        for enable, block in plan.enabled.items():
            with code.when(values[enable]):
                self._prepare_edge(block)
        for store, node in zip(plan.restless.stores, roots, strict=True):
            wakes = plan.store_wakes[store]
            with (
                code.when(self._differs(store, values[node])) if wakes else contextlib.nullcontext()
            ):
                code.store(_STATE, plan.store_at[store], values[node])
                self._wake_if(constant(1, 1), wakes)
        for enable, block in plan.enabled.items():
            with code.when(values[enable]):
                self._commit_edge(block)
        self._each_awake(awake, self._commit_edge)

    def _commit_edge(self, block: Block) -> None:
        code, plan, circuit = self._code, self._plan, self._circuit
        for store in block.stores:
            whole_words = WORD_BITS * words_in(circuit.stores[store].width)
            value = code.load(_STATE, plan.next_at[store], whole_words)
            code.store(_STATE, plan.store_at[store], value)
        if block.memory is None:
            return
        for write in circuit.memories[block.memory].writes:
            address, data, mask = (
                code.load(_STATE, plan.pending_at[node], circuit.width(node)) for node in write
            )
            row, is_past = self._row(block.memory, address)
            before = code.load(row, 0, data.width)
            flips = code.select(
                is_past, 0, code.binary("and", code.binary("xor", before, data), mask)
            )
            code.store(row, 0, code.binary("xor", before, flips))
            self._wake_if(code.binary("icmp ne", flips, 0), plan.memory_wakes[block.memory])

    def _log_changes(self, cycle: Operand) -> None:
        code, plan, watched = self._code, self._plan, self._circuit.watched
        values = self._evaluate(watched.values())
        has_changed = constant(0, 1)
        for name, node in watched.items():
            last = code.load(_STATE, plan.watched_at[name], values[node].width)
            has_changed = code.binary("or", has_changed, code.binary("icmp ne", last, values[node]))
        with code.when(has_changed):
            count = code.load("%count", 0)
            record = code.address("%log", code.binary("mul", count, plan.record_words))
            code.store(record, 0, cycle)
            columns = itertools.accumulate(words_in(values[n].width) for n in watched.values())
            for (name, node), column in zip(watched.items(), [0, *columns], strict=False):
                code.store(_STATE, plan.watched_at[name], values[node])
                code.store(record, 1 + column, values[node])
            count = code.binary("add", count, 1)
            code.store("%count", 0, count)
            with code.when(code.binary("icmp eq", count, code.load(_STATE, LOG_ROOM))):
                code.store("%last", 0, cycle)

    def function(self) -> str:
        code = self._code
        awake_bits = WORD_BITS * self._plan.awake_words
        variables = {
            "%cycle": code.load(_STATE, CYCLE),
            "%woken": code.load(_STATE, AWAKE, awake_bits),
            "%count": constant(0),
            "%last": Operand(WORD_BITS, "%until"),
        }
        for name, value in variables.items():
            code.lines.append(f"{name} = alloca i64, i32 {words_in(value.width)}")
            code.store(name, 0, value)

        code.lines += ["br label %settle", "settle:"]
        cycle, awake = code.load("%cycle", 0), code.load("%woken", 0, awake_bits)
        with self._when_any(awake, WATCH_BIT):
            self._log_changes(cycle)
        is_done = code.binary("icmp uge", cycle, code.load("%last", 0))
        code.lines += [f"br {is_done}, label %done, label %edge", "edge:"]
        code.store("%woken", 0, constant(0, awake_bits))
        self._edge(awake)
        code.store("%cycle", 0, code.binary("add", cycle, 1))
        code.lines += ["br label %settle", "done:"]
        code.store(_STATE, CYCLE, cycle)
        code.store(_STATE, AWAKE, awake)
        code.lines.append(f"ret {code.load('%count', 0)}")
        head = f"define i64 @{ENTRY}(i64* noalias {_STATE}, i64* noalias %log, i64 %until) {{"
        return "\n".join([*sorted(code.declarations), head, *code.lines, "}"])


def assembly_of(circuit: Circuit, plan: Plan) -> str:
    return _Writer(circuit, plan).function()

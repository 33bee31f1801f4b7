"""Starts a register that has no initial value as a vendor's tool would: at its reset value.

Every vendor does so for an asynchronous reset and for a state machine. Xilinx also does for any
synchronous reset, since a flip-flop with a set starts at 1.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tilewright.fpga.sim.circuit import Circuit, Edge, Memory, Store

# Vivado's control_set_opt_threshold for the 7 series: fewer bits do not get a reset pin.
_FEWEST_BITS = 4
_RESET_WORD = re.compile(r"(?i).*(?<!fi|bu|wo)rst(?:[nblh]|in|btn)?|.*reset.*")
_DEEPEST = 40
_GATES = ("~", "&", "|", "r|", "m", "cat")


def is_named_as_reset(path: str) -> bool:
    """As `iRST_N` and `sysReset` are, but not `first` or `playerStart`."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", path.rpartition(".")[2])
    return any(map(_RESET_WORD.fullmatch, words))


class Known(NamedTuple):
    """The bits of a node that are certain, and which of them are 1."""

    mask: int = 0
    ones: int = 0


class Level(NamedTuple):
    node: int
    value: int

    @property
    def opposite(self) -> "Level":
        return Level(self.node, 1 - self.value)


class Uninitialised(NamedTuple):
    """A register, with a mask of its bits that have no initial value."""

    held: int
    mask: int
    is_state_machine: bool


class _Assumption:
    """Works out what follows if one bit has a level, whatever all the others are."""

    def __init__(self, circuit: Circuit, level: Level) -> None:
        self._nodes, self._known = circuit.nodes, {level.node: Known(1, level.value)}

    def known(self, node: int, depth: int = 0) -> Known:
        if node not in self._known:
            self._known[node] = self._work_out(node, depth + 1) if depth < _DEEPEST else Known()
        return self._known[node]

    def _work_out(self, node: int, depth: int) -> Known:
        op, width, operands, detail = self._nodes[node]
        every, inputs = (1 << width) - 1, (self.known(each, depth) for each in operands)
        match op:
            case "const":
                return Known(every, detail)
            case "m" if (choice := self.known(operands[0], depth)).mask:
                return self.known(operands[2 - choice.ones], depth)
            case "m":
                _, first, second = inputs
                agreed = first.mask & second.mask & ~(first.ones ^ second.ones)
                return Known(agreed, first.ones & agreed)
            case "slice":
                return Known(*(bits >> detail & every for bits in next(inputs)))
            case "sext":
                top = self._nodes[operands[0]].width - 1
                return Known(*((bits | -(bits >> top) << top) & every for bits in next(inputs)))
            case "cat":
                mask = ones = 0
                for operand, part in zip(operands[::-1], list(inputs)[::-1], strict=True):
                    size = self._nodes[operand].width
                    mask, ones = mask << size | part.mask, ones << size | part.ones
                return Known(mask, ones)
            case "~":
                mask, ones = next(inputs)
                return Known(mask, mask ^ ones)
            case "r|":
                mask, ones = next(inputs)
                is_zero = mask + 1 == 1 << self._nodes[operands[0]].width
                return Known(1, int(ones > 0)) if ones or is_zero else Known()
            case "&":
                a, b = inputs
                return Known(a.mask ^ a.ones | b.mask ^ b.ones | a.ones & b.ones, a.ones & b.ones)
            case "|":
                a, b = inputs
                return Known(a.mask & b.mask | a.ones | b.ones, a.ones | b.ones)
        return Known()


class PowerUp:
    """Finds reset values. `resets` are the nodes of the signals that are named as resets."""

    def __init__(self, circuit: Circuit, resets: Iterable[int]) -> None:
        self._circuit = circuit
        self._named = {self._without_inverter(node) for node in resets}
        self._if = functools.cache(functools.partial(_Assumption, circuit))

    def _without_inverter(self, node: int) -> int:
        op, _, operands, _ = self._circuit.nodes[node]
        return operands[0] if op == "~" else node

    def _levels_behind(self, condition: int, depth: int = 0) -> Iterator[Level]:
        """Yields each level of the pins, registers and named resets that make a condition."""
        op, width, operands, _ = self._circuit.nodes[condition]
        if width == 1 and (op in ("store", "slice") or condition in self._named):
            yield from (Level(condition, 1), Level(condition, 0))
        if op in _GATES and depth < 4:
            for operand in operands:
                yield from self._levels_behind(operand, depth + 1)

    def _first_tested(self, node: int) -> Iterator[Level]:
        """Yields the levels behind the outermost `if` of a value."""
        op, width, operands, _ = self._circuit.nodes[node]
        if op in ("cat", "slice", "sext") and (width > 1 or op != "slice"):
            for operand in operands:
                yield from self._first_tested(operand)
        elif op == "m" or width == 1:
            yield from self._levels_behind(operands[0] if width > 1 else node)

    def _asynchronous(self, store: Store) -> Known | None:
        """Returns what the asynchronous reset of the highest priority loads, if there is one."""
        triggers = {self._circuit.triggers[each]: node for each, node in store.nexts.items()}
        resets = {t.node: n for t, n in triggers.items() if isinstance(t, Edge) and t.is_reset}
        values = []
        for reset, loaded in resets.items():
            whole = self._without_inverter(reset)
            for level in (Level(whole, int(whole == reset)), *self._levels_behind(reset)):
                if self._if(level).known(reset).ones:
                    values.append(self._if(level).known(loaded))
        # Only the reset that is tested first decides the value whatever the others do.
        return max(values, key=lambda value: value.mask.bit_count(), default=None)

    def _is_only_held(self, level: Level, node: int, held: int) -> bool:
        """Tells whether nothing else changes the register, as with a flag that a button raises."""
        while (mux := self._circuit.nodes[node]).op == "m":
            if not (choice := self._if(level.opposite).known(mux.operands[0])).mask:
                return False
            node = mux.operands[2 - choice.ones]
        return node == held

    def _synchronous(self, register: Uninitialised) -> Iterator[tuple[Level, Known]]:
        """Yields the levels that load constants at the next edge, whatever else holds."""
        for node in self._circuit.store_of(register.held).nexts.values():
            for level in dict.fromkeys(self._first_tested(node)):
                mask, ones = self._if(level).known(node)
                mask &= register.mask & ~self._if(level.opposite).known(node).mask
                if level.node in self._named or not self._is_only_held(level, node, register.held):
                    yield level, Known(mask, ones & mask)

    def start_registers(self, registers: Iterable[Uninitialised], *, is_xilinx: bool) -> None:
        loads, widths = [], Counter[tuple[Level, int]]()
        for register in registers:
            store = self._circuit.store_of(register.held)
            if (value := self._asynchronous(store)) is not None:
                store.init |= value.ones & register.mask
            elif is_xilinx or register.is_state_machine:
                for level, value in self._synchronous(register):
                    loads.append((register, store, level, value))
                    widths[level, store.module] += value.mask.bit_count()
        for register, store, level, value in loads:
            is_wide = widths[level, store.module] >= _FEWEST_BITS
            if is_wide or level.node in self._named or register.is_state_machine:
                store.init |= value.ones

    def start_array(self, memory: Memory) -> None:
        """Starts an array at its reset values, since Xilinx's tools make flip-flops of it."""
        rows = list(memory.init)
        for address, data, enables, _ in memory.writes:
            row, word = self._circuit.number(address), self._circuit.number(data)
            if row is None or word is None or row >= memory.depth:
                continue
            for level in self._first_tested(enables):
                if level.node in self._named and (mask := self._if(level).known(enables).ones):
                    rows += [0] * (row + 1 - len(rows))
                    rows[row] = rows[row] & ~mask | word & mask
        memory.init = rows

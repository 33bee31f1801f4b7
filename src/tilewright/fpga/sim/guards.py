"""Lets one test skip all the registers and write ports that cannot change just now.

A register that reads a busy counter cannot sleep, though it may heed the counter in only one state.
Its guard is a condition on quiet signals alone, without which it keeps its value.
"""

import functools
from collections.abc import Callable, Iterable

from tilewright.fpga.sim.activity import Activity
from tilewright.fpga.sim.blocks import HOT_RATE
from tilewright.fpga.sim.circuit import Circuit
from tilewright.fpga.sim.measures import Measures

_DEEPEST = 100
_SELDOM_OPEN = 0.02


class Guards:
    """Making one gives each its own guard, so that a draft can count how often that is open."""

    def __init__(self, circuit: Circuit, activity: Activity) -> None:
        self._circuit, self._rates = circuit, Measures(circuit, activity).rates
        self._never, self._always = circuit.const(1, 0), circuit.const(1, 1)
        self._known: dict[tuple[int, int], int] = {}
        self._guarded: list[tuple[int, int, int, int, Callable[[int], None]]] = []
        live = circuit.live(circuit.watched.values())
        for held in (n for n in live if circuit.nodes[n].op == "store" and self._is_quiet(n)):
            store = circuit.store_of(held)
            for trigger, node in store.nexts.items():
                assign = functools.partial(store.nexts.__setitem__, trigger)
                self._guard(store.module, node, held, assign)
        for number in {circuit.nodes[n].detail for n in live if circuit.nodes[n].op == "read"}:
            memory = circuit.memories[number]
            for port, write in enumerate(memory.writes):
                if write.trigger is not None and not all(map(self._is_quiet, write.inputs)):
                    assign = functools.partial(self._set_mask, number, port)
                    self._guard(~number, write.mask, circuit.const(memory.width, 0), assign)

    def _set_mask(self, memory: int, port: int, mask: int) -> None:
        writes = self._circuit.memories[memory].writes
        writes[port] = writes[port]._replace(mask=mask)

    def _is_quiet(self, node: int) -> bool:
        return self._circuit.number(node) is not None or self._rates[node] < HOT_RATE

    def _guard(self, group: int, node: int, idle: int, assign: Callable[[int], None]) -> None:
        if group >= 0 and self._is_quiet(node):
            return
        if (guard := self._may_differ(node, idle, _DEEPEST)) not in (self._never, self._always):
            assign(self._circuit.mux(guard, node, idle))
            self._guarded.append((group, guard, node, idle, assign))

    def _any(self, bits: Iterable[int]) -> int:
        return functools.reduce(functools.partial(self._circuit.apply, "|"), set(bits), self._never)

    def _may_differ(self, node: int, idle: int, depth: int) -> int:
        """Gives a quiet bit that is set whenever the node differs from `idle`."""
        if (node, idle) not in self._known:
            self._known[node, idle] = self._work_out(node, idle, depth) if depth else self._always
        return self._known[node, idle]

    def _work_out(self, node: int, idle: int, depth: int) -> int:
        circuit, never = self._circuit, self._never
        op, _, operands, detail = circuit.nodes[node]

        def may_differ(operand: int, other: int = idle) -> int:
            return self._may_differ(operand, other, depth - 1)

        if node == idle:
            return never
        if self._is_quiet(node):
            return circuit.apply("~", circuit.add("==", 1, node, idle))
        if op == "m":
            chosen, otherwise = map(may_differ, operands[1:])
            if self._is_quiet(operands[0]):
                return circuit.mux(operands[0], chosen, otherwise)
            return self._any(
                [circuit.apply("&", may_differ(operands[0], never), chosen), otherwise]
            )
        if op == "case":
            arms = list(map(may_differ, operands[1:]))
            if not self._is_quiet(operands[0]):
                return self._any(arms)
            picks = {key: arms[choice] for key, choice in circuit.keys[detail].items()}
            return circuit.case(operands[0], picks, arms[-1])
        if circuit.number(idle) == 0 and op == "sext" and circuit.width(operands[0]) == 1:
            return may_differ(operands[0], never)
        if circuit.number(idle) == 0 and op in ("&", "|"):
            return circuit.apply(op, *map(may_differ, operands))
        return self._always

    def join(self, activity: Activity) -> None:
        """Joins a module's or a memory's guards that were seldom open, and drops the rest."""
        circuit = self._circuit
        closed: dict[int, set[int]] = {}
        for group, guard, *_ in self._guarded:
            # A multiplexer on an inverse is kept as one on the bit itself, with its arms swapped.
            is_inverse = circuit.nodes[guard].op == "~"
            odds = activity.odds(circuit.apply("~", guard) if is_inverse else guard, None)
            if odds and odds[is_inverse] < _SELDOM_OPEN:
                closed.setdefault(group, set()).add(guard)
        joined = {group: self._any(guards) for group, guards in closed.items()}
        for group, guard, node, idle, assign in self._guarded:
            is_closed = guard in closed.get(group, ())
            assign(circuit.mux(joined[group], node, idle) if is_closed else node)

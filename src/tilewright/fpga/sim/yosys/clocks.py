"""The board's oscillators, and the PLLs that follow them."""

from fractions import Fraction
from typing import NamedTuple

from tilewright.fpga.sim.circuit import Circuit, Edge, Store, Tick, Write
from tilewright.fpga.sim.open_design import Oscillation
from tilewright.fpga.sim.yosys.cell import Cell

_FASTEST_HZ = 10**9
_MOST_MIXED = 4
_THOUSANDTHS_A_TURN = 360_000


class _Oscillator(NamedTuple):
    rise: Tick
    fall: Tick


class Clocks:
    """An oscillator is a register that is set at one tick and cleared at another."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._oscillators: dict[int, _Oscillator] = {}

    def __contains__(self, node: int) -> bool:
        return node in self._oscillators

    def _add(self, period: Fraction, rise: Fraction, duty: Fraction) -> int:
        circuit = self._circuit
        ticks = (Tick(time % period or period, period) for time in (rise, rise + duty * period))
        level = circuit.add_store(store := Store(1))
        self._oscillators[level] = oscillator = _Oscillator(*ticks)
        store.nexts[circuit.trigger(oscillator.rise)] = circuit.const(1, 1)
        store.nexts[circuit.trigger(oscillator.fall)] = circuit.const(1, 0)
        return level

    def add_oscillator(self, hz: int) -> int:
        """Returns the node of a new oscillator, which starts low."""
        return self._add(Fraction(1, hz), Fraction(1, 2 * hz), Fraction(1, 2))

    def add_pll(self, cell: Cell, reference: int) -> int:
        circuit = self._circuit
        if circuit.number(reference) is not None:
            return circuit.const(1, 0)
        if reference not in self:
            cell.refuse("a PLL that is fed by logic, and not by an oscillator or another PLL")
        first, period = self._oscillators[reference].rise
        multiply, divide, duty = map(cell.integer, ("MULTIPLY", "DIVIDE", "DUTY"))
        if min(multiply, divide, duty, 100 - duty) <= 0 or multiply > _FASTEST_HZ * period * divide:
            cell.refuse(f"a PLL that multiplies by {multiply}/{divide} with a duty of {duty}%")
        period *= Fraction(divide, multiply)
        delay = period * Fraction(cell.integer("PHASE"), _THOUSANDTHS_A_TURN)
        return self._add(period, first + delay, Fraction(duty, 100))

    def enable(self, level: int, enable: int) -> None:
        """Lets an oscillator rise only while the node `enable` is high."""
        if level in self:
            rise = self._circuit.trigger(self._oscillators[level].rise)
            self._circuit.store_of(level).nexts[rise] = enable

    def oscillation(self, node: int) -> Oscillation | None:
        """Describes a node that is an oscillator's output, or its inverse."""
        circuit = self._circuit
        level = node if node in self else circuit.apply("~", node)
        if level not in self:
            return None
        rise = self._oscillators[level].rise
        return Oscillation(rise.period, circuit.store_of(level).nexts[circuit.trigger(rise)])

    def _causes(self, node: int) -> dict[int, int]:
        """Triggers that together equal the rise of a node, each with what must be high for it to
        count. A gate that opens while its clock is high makes an edge too."""
        circuit = self._circuit
        zero, one = circuit.const(1, 0), circuit.const(1, 1)
        if circuit.number(node) is not None:
            return {}
        if (level := next((each for each in circuit.cone([node]) if each in self), None)) is None:
            return {circuit.trigger(Edge(node)): one}
        low, high = (circuit.replaced([node], level, value)[node] for value in (zero, one))
        oscillator = self._oscillators[level]
        rise, fall = map(circuit.trigger, oscillator)
        enable = circuit.store_of(level).nexts[rise]
        has_risen = (
            one if enable == one and oscillator.rise.first < oscillator.fall.first else level
        )
        causes = {
            rise: circuit.mux(low, zero, circuit.mux(enable, high, zero)),
            fall: circuit.mux(high, zero, circuit.mux(has_risen, low, zero)),
        }
        if_low, if_high = self._causes(low), self._causes(high)
        for cause in if_low | if_high:
            causes[cause] = circuit.mux(level, if_high.get(cause, zero), if_low.get(cause, zero))
        return {cause: when for cause, when in causes.items() if when != zero}

    def fuse(self) -> None:
        """Lets the ticks trigger registers directly, which halves the work and more."""
        circuit, causes = self._circuit, {}
        for trigger, edge in enumerate(list(circuit.triggers)):
            if isinstance(edge, Edge) and not edge.is_reset:
                levels = sum(node in self for node in circuit.cone([edge.node]))
                if 0 < levels <= _MOST_MIXED:
                    causes[trigger] = self._causes(edge.node)
        data = [node for store in circuit.stores for node in store.nexts.values()]
        data += (node for each in circuit.memories for port in each.writes for node in port.inputs)
        # A register that reads its own clock sees it after the edge.
        seen: dict[int, dict[int, int]] = {}
        for level, oscillator in self._oscillators.items():
            for tick, value in zip(map(circuit.trigger, oscillator), (1, 0), strict=True):
                before = seen.get(tick) or {node: node for node in data}
                after = circuit.replaced(list(before.values()), level, circuit.const(1, value))
                seen[tick] = {node: after[known] for node, known in before.items()}
        for index, store in enumerate(circuit.stores):
            for trigger in store.nexts.keys() & causes:
                node = store.nexts.pop(trigger)
                for cause, when in causes[trigger].items():
                    taken = seen[cause][node] if cause in seen else node
                    store.nexts[cause] = circuit.mux(when, taken, circuit.held(index))
        for memory in circuit.memories:
            ports, memory.writes = memory.writes, []
            for port in ports:
                if port.trigger not in causes:
                    memory.writes.append(port)
                    continue
                for cause, when in causes[port.trigger].items():
                    row, word, mask = (seen[cause][n] if cause in seen else n for n in port.inputs)
                    mask = circuit.mux(when, mask, circuit.const(memory.width, 0))
                    memory.writes.append(Write(row, word, mask, cause))

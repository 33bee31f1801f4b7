"""The front end for Amaranth. This is the only file that uses Amaranth's internals."""

import fnmatch
import functools
import graphlib
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NoReturn

from amaranth import ClockDomain, Fragment, Module, Value
from amaranth.hdl import _ir, _nir
from amaranth.lib import wiring

from tilewright.core.errors import InputError, quoted
from tilewright.fpga.sim.circuit import (
    MAX_CELLS,
    MAX_DIVIDED_WIDTH,
    MAX_MEMORY_ROWS,
    Circuit,
    Memory,
    Store,
    Tick,
    UnsupportedDesignError,
    Write,
)
from tilewright.fpga.sim.nets import Driver
from tilewright.fpga.sim.open_design import OpenDesign, PortNets

MAX_WIDTH = 4096

_UNSUPPORTED = {
    _nir.Instance: "an Instance of a vendor's or a Verilog module",
    _nir.IOBuffer: "an I/O buffer",
    _nir.AsyncPrint: "Print",
    _nir.SyncPrint: "Print",
    _nir.AsyncProperty: "Assert, Assume or Cover",
    _nir.SyncProperty: "Assert, Assume or Cover",
    _nir.Initial: "Initial, which is for proofs",
    _nir.AnyValue: "AnyConst or AnySeq, which are for proofs",
}
_LOGIC = (
    _nir.Operator,
    _nir.Part,
    _nir.Matches,
    _nir.PriorityMatch,
    _nir.AssignmentList,
    _nir.AsyncReadPort,
)

NirNets = Sequence[Any]
Unit = tuple[int, int, int]
"""A cell's index, and the start and stop of those of its bits that are worked out together."""


def _refuse(what: str, cell: Any) -> NoReturn:
    place = f" ({cell.src_loc[0]}, line {cell.src_loc[1]})" if cell.src_loc else ""
    raise UnsupportedDesignError(f"the virtual board does not support {what}{place}")


def _refuse_domain(name: str) -> NoReturn:
    raise UnsupportedDesignError(f"the virtual board has one clock domain, sync, and no {name!r}")


def _is_bitwise(cell: Any) -> bool:
    if isinstance(cell, _nir.Operator):
        return cell.operator in ("~", "&", "|", "^", "m")
    return isinstance(cell, _nir.AssignmentList)


class _Translation:
    def __init__(self, netlist: Any, clock_hz: int) -> None:
        self.circuit, cycle = Circuit(base_hz=clock_hz), Fraction(1, clock_hz)
        self._edge = self.circuit.trigger(Tick(cycle, cycle))
        self._cells = netlist.cells
        self._clock = _nir.Net.from_cell(0, netlist.top.ports_i["clk"][0])
        self._bits: dict[int, tuple[int, int]] = {}
        self._memories: dict[int, int] = {}
        self._open_before: dict[int, list[int]] = {}
        self.stores: dict[tuple[int, ...], int] = {}
        self._define(0, netlist.top.ports_i["rst"][0], self.circuit.const(1, 0))

    def _define(self, cell: int, start: int, node: int) -> None:
        for bit in range(self.circuit.width(node)):
            self._bits[_nir.Net.from_cell(cell, start + bit)] = (node, bit)

    def add_store(self, cell: int, start: int, store: Store) -> None:
        circuit = self.circuit
        nets = tuple(_nir.Net.from_cell(cell, start + bit) for bit in range(store.width))
        self.stores[nets] = len(circuit.stores)
        self._define(cell, start, circuit.add_store(store))

    def value(self, nets: NirNets) -> int:
        """The node for some nets. None at all count as one bit that is 0."""
        circuit = self.circuit
        if self._clock in nets:
            raise UnsupportedDesignError("the virtual board does not support the clock as data")
        parts, at = [], 0
        while at < len(nets):
            rest = nets[at:]
            if rest[0].is_const:
                run = list(itertools.takewhile(lambda net: net.is_const, rest))
                part = circuit.const(len(run), sum(net << bit for bit, net in enumerate(run)))
            else:
                node, start = self._bits[rest[0]]
                length = 1
                while length < len(rest) and self._bits.get(rest[length]) == (node, start + length):
                    length += 1
                part = circuit.slice(node, start, start + length)
                top = rest[length - 1]
                while length < len(rest) and rest[length] == top:
                    length += 1
                part = circuit.extend(part, length, is_signed=True)
            parts.append(part)
            at += circuit.width(part)
        return circuit.cat(parts) if parts else circuit.const(1, 0)

    def _check(self, cell: Any, width: int) -> None:
        if type(cell) in _UNSUPPORTED:
            _refuse(_UNSUPPORTED[type(cell)], cell)
        if max(width, getattr(cell, "width", 0)) > MAX_WIDTH:
            _refuse(f"a value of more than {MAX_WIDTH} bits", cell)
        if getattr(cell, "operator", "").endswith(("//", "%")) and width > MAX_DIVIDED_WIDTH:
            _refuse(f"a division of more than {MAX_DIVIDED_WIDTH} bits", cell)
        if hasattr(cell, "clk") and (cell.clk != self._clock or cell.clk_edge != "pos"):
            _refuse("any clock but the rising edge of sync", cell)
        if getattr(cell, "arst", 0) != 0:
            _refuse("an asynchronous reset", cell)

    def translate(self) -> None:
        widths = {at: len(cell.output_nets(at)) for at, cell in enumerate(self._cells) if at}
        for index, width in widths.items():
            cell = self._cells[index]
            self._check(cell, width)
            if isinstance(cell, _nir.Memory):
                self._memories[index] = len(self.circuit.memories)
                self.circuit.memories.append(Memory(cell.width, len(cell.init), cell.init))
            elif isinstance(cell, _nir.FlipFlop | _nir.SyncReadPort) and width:
                self.add_store(index, 0, Store(width, getattr(cell, "init", 0), cell.module_idx))
        if sum(len(memory.init) for memory in self.circuit.memories) > MAX_MEMORY_ROWS:
            raise UnsupportedDesignError(f"the memories have more than {MAX_MEMORY_ROWS:,} rows")

        logic = {at: n for at, n in widths.items() if n and isinstance(self._cells[at], _LOGIC)}
        for index, start, stop in self._in_order(logic):
            self._define(index, start, self._logic(self._cells[index], start, stop))

        for index, width in widths.items():
            cell = self._cells[index]
            if isinstance(cell, _nir.SyncWritePort) and cell.data:
                self.circuit.memories[self._memories[cell.memory]].writes.append(self._write(cell))
            elif isinstance(cell, _nir.FlipFlop | _nir.SyncReadPort) and width:
                held = self._bits[_nir.Net.from_cell(index, 0)][0]
                self.circuit.store_of(held).nexts[self._edge] = self._next(cell, held)

    def _in_order(self, widths: dict[int, int]) -> list[Unit]:
        """The logic, each unit after those that feed it.

        Amaranth has refused real loops. But one bit of a word may feed another, as in a ripple
        carry, and such a word is worked out bit by bit.
        """
        split = {at for at in widths if isinstance(self._cells[at], _nir.PriorityMatch)}

        def unit(index: int, bit: int) -> Unit:
            return (index, bit, bit + 1) if index in split else (index, 0, widths[index])

        def feeders(index: int, bit: int) -> list[Unit]:
            cell = self._cells[index]
            nets = (n for n, _ in cell.comb_edges_to(bit)) if index in split else cell.input_nets()
            return sorted({unit(n.cell, n.bit) for n in nets if n.is_cell and n.cell in widths})

        while True:
            graph = {
                unit(index, bit): feeders(index, bit)
                for index, width in widths.items()
                for bit in range(width if index in split else 1)
            }
            try:
                return list(graphlib.TopologicalSorter(graph).static_order())
            except graphlib.CycleError as error:
                cycle = {index for index, _, _ in error.args[1]}
                words = {index for index in cycle - split if _is_bitwise(self._cells[index])}
                if not words:
                    _refuse("a loop in combinational logic", self._cells[min(cycle)])
                split |= words

    def _logic(self, cell: Any, start: int, stop: int) -> int:
        circuit, value = self.circuit, self.value
        if isinstance(cell, _nir.AssignmentList):
            return self._assignments(cell, start, stop)
        if isinstance(cell, _nir.PriorityMatch):
            # All the earlier inputs are low, and this one and the enable are high.
            is_open = self._open_before.setdefault(id(cell), [value([cell.en])])
            for net in cell.inputs[len(is_open) - 1 : start]:
                is_open.append(circuit.apply("&", is_open[-1], circuit.apply("~", value([net]))))
            return circuit.apply("&", is_open[start], value(cell.inputs[start:stop]))
        if isinstance(cell, _nir.Matches):
            matches = (self._matches(value(cell.value), pattern) for pattern in cell.patterns)
            either = functools.partial(circuit.apply, "|")
            return functools.reduce(either, matches, circuit.const(1, 0))
        if isinstance(cell, _nir.Part):
            return self._part(cell)
        if isinstance(cell, _nir.AsyncReadPort):
            return self._read(cell)
        if cell.operator == "m":
            condition, chosen, otherwise = cell.inputs
            return circuit.mux(*map(value, (condition, chosen[start:stop], otherwise[start:stop])))
        if cell.operator == "r&" and not cell.inputs[0]:
            return circuit.const(1, 1)
        inputs = [nets[start:stop] for nets in cell.inputs] if _is_bitwise(cell) else cell.inputs
        return circuit.add(cell.operator, stop - start, *map(value, inputs))

    def _matches(self, node: int, pattern: str) -> int:
        circuit, width = self.circuit, self.circuit.width(node)
        cared = circuit.const(width, int("0" + pattern.replace("0", "1").replace("-", "0"), 2))
        wanted = circuit.const(width, int("0" + pattern.replace("-", "0"), 2))
        return circuit.add("==", 1, circuit.apply("&", node, cared), wanted)

    def _part(self, cell: Any) -> int:
        circuit = self.circuit
        whole, offset = self.value(cell.value), self.value(cell.offset)
        whole = circuit.extend(
            whole, max(circuit.width(whole), cell.width), is_signed=cell.value_signed
        )
        offset = circuit.extend(offset, circuit.width(offset) + cell.stride.bit_length())
        distance = circuit.apply("*", offset, circuit.const(circuit.width(offset), cell.stride))
        shifted = circuit.apply("s>>" if cell.value_signed else "u>>", whole, distance)
        return circuit.slice(shifted, 0, cell.width)

    def _assignments(self, cell: Any, start: int, stop: int) -> int:
        circuit = self.circuit
        # Between two neighbouring edges, each assignment covers every bit or none.
        spans = [(each, each.start, each.start + len(each.value)) for each in cell.assignments]
        edges = {start, stop} | {at for _, *ends in spans for at in ends if start < at < stop}
        parts = []
        for low, high in itertools.pairwise(sorted(edges)):
            part = self.value(cell.default[low:high])
            for each, first, last in spans:
                if first <= low and high <= last:
                    assigned = self.value(each.value[low - first : high - first])
                    part = circuit.mux(self.value([each.cond]), assigned, part)
            parts.append(part)
        return circuit.cat(parts)

    def _read(self, port: Any) -> int:
        return self.circuit.read(self._memories[port.memory], self.value(port.addr))

    def _write(self, port: Any) -> Write:
        return Write(self.value(port.addr), self.value(port.data), self.value(port.en), self._edge)

    def _next(self, cell: Any, held: int) -> int:
        circuit = self.circuit
        if isinstance(cell, _nir.FlipFlop):
            return self.value(cell.data)
        row = self._read(cell)
        for index in cell.transparent_for:
            write = self._write(self._cells[index])
            is_same_row = circuit.add("==", 1, write.address, self.value(cell.addr))
            row = circuit.mux(is_same_row, circuit.blend(write.mask, write.data, row), row)
        return circuit.mux(self.value([cell.en]), row, held)


def _inner_signals(netlist: Any) -> Iterator[tuple[str, Any]]:
    # The first module is the wrapper that holds the clock, and the second is the design.
    for module in netlist.modules[1:]:
        for signal, name in module.signal_names.items():
            nets = netlist.signals[signal]
            if nets and name not in ("clk", "rst"):
                yield ".".join((*module.name[2:], name)), nets


def _check_domains(fragment: Fragment) -> None:
    if "sync" in fragment.domains:
        raise UnsupportedDesignError("the board gives a design its sync domain: remove its own")
    for part, *_ in fragment.subfragments:
        _check_domains(part)


def circuit_of(design: wiring.Component, probes: Sequence[str] = (), clock_hz: int = 1) -> Circuit:
    """Translates a design, and watches its ports and whatever patterns such as `engine.*` name."""
    top = Module()
    top.domains.sync = domain = ClockDomain()
    top.submodules.design = fragment = Fragment.get(design, None)
    _check_domains(fragment)
    ports = {
        ".".join(map(str, path)): (Value.cast(signal), member.flow)
        for path, member, signal in design.signature.flatten(design)
        if len(Value.cast(signal))
    }
    inputs = {name: signal for name, (signal, flow) in ports.items() if flow == wiring.In}
    # Outputs are named too, or Amaranth would drop one that nothing drives.
    directions = {
        each.name: (each, _ir.PortDirection.Input) for each in (domain.clk, domain.rst)
    } | {
        f"port {name}": (signal, _ir.PortDirection["Input" if name in inputs else "Output"])
        for name, (signal, _) in ports.items()
    }
    netlist = _ir.build_netlist(Fragment.get(top, None), directions, missing_domain=_refuse_domain)
    if len(netlist.cells) > MAX_CELLS:
        raise UnsupportedDesignError(f"the design has more than {MAX_CELLS:,} cells")

    translation = _Translation(netlist, clock_hz)
    for name, signal in inputs.items():
        start, width = netlist.top.ports_i[f"port {name}"]
        translation.add_store(0, start, Store(width, signal.init % (1 << width), module=0))
    translation.translate()

    signals = dict(_inner_signals(netlist))
    signals |= {name: netlist.signals[signal] for name, (signal, _) in ports.items()}
    names = list(ports)
    for pattern in probes:
        if not (found := fnmatch.filter(signals, pattern)):
            raise InputError(f"the design has no signal named like {quoted(pattern)}")
        names += found
    circuit = translation.circuit
    circuit.watched = {name: translation.value(signals[name]) for name in names}
    circuit.settable = {
        name: translation.stores[nets]
        for name, nets in signals.items()
        if nets in translation.stores
    }
    return circuit


class AmaranthDesign(OpenDesign):
    """An Amaranth design for a board. Ports `NAME_i`, `NAME_o` and `NAME_oe` make one inout."""

    def __init__(self, design: wiring.Component, probes: Sequence[str], clock_hz: int) -> None:
        super().__init__(circuit := circuit_of(design, probes, clock_hz), lambda net: "a bus")
        self.signals, circuit.watched = circuit.watched, {}
        """The node of each port, and of each signal that was probed."""
        for name, member in design.signature.members.items():
            node, is_input = self.signals[name], member.flow == wiring.In
            bits = self.nets.new_bus(circuit.width(node))
            self.ports[name] = PortNets("input" if is_input else "output", bits)
            if is_input:
                del circuit.settable[name]
            else:
                self.nets.add(Driver((), bits, functools.partial(list, [node])))
        for name in [name for name in self.ports if name.endswith("_oe")]:
            self._add_inout(name.removesuffix("_oe"))

    def _add_inout(self, name: str) -> None:
        pads, out, (enable,) = (self.ports[f"{name}_{end}"].bits for end in ("i", "o", "oe"))
        floating = ["z"] * len(pads)

        def build() -> list[int]:
            return [self.circuit.mux(*map(self.nets.value, ([enable], out, floating)))]

        self.nets.add(Driver([enable, *out], list(pads), build, (enable, out, floating)))
        self.ports[name] = PortNets("inout", pads)

    def finish(self) -> Circuit:
        circuit = self.circuit
        inputs = [name for name, port in self.ports.items() if port.direction == "input"]
        for name in inputs:
            circuit.names[self.signals[name]] = name
            circuit.store_of(self.signals[name]).follows = self.nets.value(self.ports[name].bits)
        for name in inputs:
            circuit.inline(self.signals[name])
        return circuit

"""The front end for Amaranth. This is the only file that uses Amaranth's internals."""

import functools
import graphlib
import itertools
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, NoReturn

from amaranth import ClockDomain, Fragment, Module, Value
from amaranth.hdl import _ir, _nir
from amaranth.lib import wiring

from tilewright.fpga.sim.circuit import Circuit, Memory, Store, Tick, UnsupportedDesignError, Write
from tilewright.fpga.sim.nets import Driver, Net
from tilewright.fpga.sim.open_design import MAX_MEMORY_ROWS, OpenDesign, PortNets
from tilewright.fpga.sim.operations import MAX_DIVIDED_WIDTH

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


def _bus(nets: Iterable[Any]) -> list[Net]:
    return [str(int(net)) if net.is_const else net for net in nets]


def _cell_bus(cell: int, start: int, stop: int) -> list[Net]:
    return [_nir.Net.from_cell(cell, bit) for bit in range(start, stop)]


def _refuse_clock_as_data() -> NoReturn:
    raise UnsupportedDesignError("the virtual board does not support the clock as data")


def _check_domains(fragment: Fragment) -> None:
    if "sync" in fragment.domains:
        raise UnsupportedDesignError("the board gives a design its sync domain: remove its own")
    for part, *_ in fragment.subfragments:
        _check_domains(part)


def _netlist_of(design: wiring.Component, ports: Mapping[str, tuple[Value, str]]) -> Any:
    top = Module()
    top.domains.sync = domain = ClockDomain()
    top.submodules.design = fragment = Fragment.get(design, None)
    _check_domains(fragment)
    # Outputs are named too, or Amaranth would drop one that nothing drives.
    directions = {each.name: (each, _ir.PortDirection.Input) for each in (domain.clk, domain.rst)}
    for name, (signal, direction) in ports.items():
        directions[f"port {name}"] = signal, _ir.PortDirection(direction)
    return _ir.build_netlist(Fragment.get(top, None), directions, missing_domain=_refuse_domain)


class AmaranthDesign(OpenDesign):
    """An Amaranth design, for which a tick is a cycle.

    A member of an interface is named like `i.valid`, and an inner signal like `engine.step`. Each
    register can be set by its name.
    """

    def __init__(self, design: wiring.Component, clock_hz: int) -> None:
        ports = {
            ".".join(map(str, path)): (value, "input" if member.flow == wiring.In else "output")
            for path, member, signal in design.signature.flatten(design)
            if len(value := Value.cast(signal))
        }
        netlist = _netlist_of(design, ports)
        circuit = Circuit(base_hz=clock_hz)
        super().__init__(circuit, lambda net: "a signal", len(netlist.cells))
        # The first module is the wrapper that holds the clock, and the second is the design.
        for module in netlist.modules[1:]:
            for signal, name in module.signal_names.items():
                if (nets := netlist.signals[signal]) and name not in ("clk", "rst"):
                    self.signals[".".join((*module.name[2:], name))] = _bus(nets)
        for name, (signal, direction) in ports.items():
            self.signals[name] = _bus(netlist.signals[signal])
            self.ports[name] = PortNets(direction, self.signals[name])
        self._edge = circuit.trigger(Tick(Fraction(1, clock_hz), Fraction(1, clock_hz)))
        self._cells = netlist.cells
        self._clock = _nir.Net.from_cell(0, netlist.top.ports_i["clk"][0])
        self.nets.add(Driver((), [self._clock], _refuse_clock_as_data))
        self._memories: dict[int, int] = {}
        self._registers: dict[int, int] = {}
        """The node of each cell that is a register."""
        self._open_before: dict[int, list[int]] = {}
        self._add_cells()

    def join_inout(self, name: str) -> None:
        """Makes one port that both sides can drive out of `NAME_i`, `NAME_o` and `NAME_oe`."""
        pads, out, (enable,) = (self.signals[f"{name}_{end}"] for end in ("i", "o", "oe"))
        floating = ["z"] * len(pads)

        def build() -> list[int]:
            return [self.circuit.mux(*map(self.nets.value, ([enable], out, floating)))]

        self.nets.add(Driver([enable, *out], list(pads), build, (enable, out, floating)))
        self.ports[name] = PortNets("inout", pads)

    def _value(self, nets: Iterable[Any]) -> int:
        return self.nets.value(_bus(nets))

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

    def _add_cells(self) -> None:
        circuit, stores = self.circuit, {}
        widths = {at: len(cell.output_nets(at)) for at, cell in enumerate(self._cells) if at}
        for index, width in widths.items():
            self._check(cell := self._cells[index], width)
            if isinstance(cell, _nir.Memory):
                self._memories[index] = len(circuit.memories)
                circuit.memories.append(Memory(cell.width, len(cell.init), cell.init))
            elif isinstance(cell, _nir.FlipFlop | _nir.SyncReadPort) and width:
                stores[tuple(bus := _cell_bus(index, 0, width))] = len(circuit.stores)
                store = Store(width, getattr(cell, "init", 0), cell.module_idx)
                self._registers[index] = held = circuit.add_store(store)
                self.nets.add(Driver((), bus, functools.partial(list, [held])))
        if sum(len(memory.init) for memory in circuit.memories) > MAX_MEMORY_ROWS:
            raise UnsupportedDesignError(f"the memories have more than {MAX_MEMORY_ROWS:,} rows")
        named = ((name, tuple(bus)) for name, bus in self.signals.items())
        circuit.settable = {name: stores[bus] for name, bus in named if bus in stores}
        logic = {at: n for at, n in widths.items() if n and isinstance(self._cells[at], _LOGIC)}
        for (index, start, stop), inputs in self._units(logic).items():
            build = functools.partial(self._build, self._cells[index], start, stop)
            self.nets.add(Driver(_bus(inputs), _cell_bus(index, start, stop), build))

    def _build(self, cell: Any, start: int, stop: int) -> list[int]:
        return [self._logic(cell, start, stop)]

    def finish(self) -> Circuit:
        circuit = self.circuit
        for index, cell in enumerate(self._cells):
            if isinstance(cell, _nir.SyncWritePort) and cell.data:
                circuit.memories[self._memories[cell.memory]].writes.append(self._write(cell))
            elif (held := self._registers.get(index)) is not None:
                circuit.store_of(held).nexts[self._edge] = self._next(cell, held)
        return circuit

    def _units(self, widths: dict[int, int]) -> dict[Unit, list[Any]]:
        """Cuts the logic into units with no loop among them, and returns the inputs of each.

        Amaranth has refused real loops. But one bit of a word may feed another, as in a ripple
        carry, and such a word is worked out bit by bit.
        """
        split = {at for at in widths if isinstance(self._cells[at], _nir.PriorityMatch)}

        def unit(index: int, bit: int) -> Unit:
            return (index, bit, bit + 1) if index in split else (index, 0, widths[index])

        def inputs(index: int, bit: int) -> list[Any]:
            cell = self._cells[index]
            nets = (n for n, _ in cell.comb_edges_to(bit)) if index in split else cell.input_nets()
            return sorted(nets)

        while True:
            units = {
                unit(index, bit): inputs(index, bit)
                for index, width in widths.items()
                for bit in range(width if index in split else 1)
            }
            feeders = {
                each: {unit(n.cell, n.bit) for n in nets if n.is_cell and n.cell in widths}
                for each, nets in units.items()
            }
            try:
                graphlib.TopologicalSorter(feeders).prepare()
                return units
            except graphlib.CycleError as error:
                cycle = {index for index, _, _ in error.args[1]}
                words = {index for index in cycle - split if _is_bitwise(self._cells[index])}
                if not words:
                    _refuse("a loop in combinational logic", self._cells[min(cycle)])
                split |= words

    def _logic(self, cell: Any, start: int, stop: int) -> int:
        circuit, value = self.circuit, self._value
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
        whole, offset = self._value(cell.value), self._value(cell.offset)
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
            part = self._value(cell.default[low:high])
            for each, first, last in spans:
                if first <= low and high <= last:
                    assigned = self._value(each.value[low - first : high - first])
                    part = circuit.mux(self._value([each.cond]), assigned, part)
            parts.append(part)
        return circuit.cat(parts)

    def _read(self, port: Any) -> int:
        return self.circuit.read(self._memories[port.memory], self._value(port.addr))

    def _write(self, port: Any) -> Write:
        return Write(
            self._value(port.addr), self._value(port.data), self._value(port.en), self._edge
        )

    def _next(self, cell: Any, held: int) -> int:
        circuit = self.circuit
        if isinstance(cell, _nir.FlipFlop):
            return self._value(cell.data)
        row = self._read(cell)
        for index in cell.transparent_for:
            write = self._write(self._cells[index])
            is_same_row = circuit.add("==", 1, write.address, self._value(cell.addr))
            row = circuit.mux(is_same_row, circuit.blend(write.mask, write.data, row), row)
        return circuit.mux(self._value([cell.en]), row, held)

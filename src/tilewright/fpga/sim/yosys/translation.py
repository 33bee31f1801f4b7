"""A flattened module's cells, with its registers, latches and memories."""

import functools
from collections import Counter, deque
from collections.abc import Callable, Container, Mapping
from typing import Any

from tilewright.fpga.sim.circuit import Circuit, Edge, Memory, Store, Write
from tilewright.fpga.sim.nets import Bus, Driver, Net, spans
from tilewright.fpga.sim.open_design import (
    MAX_MEMORY_ROWS,
    Array,
    ArrayShape,
    OpenDesign,
    Oscillation,
    PortNets,
)
from tilewright.fpga.sim.yosys.cell import Cell, number_of_bits
from tilewright.fpga.sim.yosys.clocks import Clocks
from tilewright.fpga.sim.yosys.logic import Arm, Logic
from tilewright.fpga.sim.yosys.marks import PLL, RESET_CAUSES, UNINITIALISED
from tilewright.fpga.sim.yosys.power_up import PowerUp, Uninitialised, is_named_as_reset
from tilewright.fpga.sim.yosys.scrambles import tabulated
from tilewright.fpga.sim.yosys.state_machines import StateMachines


class Translation(OpenDesign):
    """A Verilog design for a board. Only what can affect a watched node is ever translated."""

    def __init__(
        self,
        module: Mapping[str, Any],
        place: Callable[[str], str],
        shapes: Mapping[str, ArrayShape],
        *,
        is_xilinx: bool,
    ) -> None:
        super().__init__(circuit := Circuit(), self._describe, len(module["cells"]))
        self.ports = {
            name: PortNets(port["direction"], port["bits"])
            for name, port in module["ports"].items()
        }
        self.clocks, self._is_xilinx = Clocks(circuit), is_xilinx
        self._latches: dict[int, str] = {}
        self._place = place
        self._names: dict[Net, tuple[str, str]] = {}
        self._initially_high: set[Net] = set()
        self._uninitialised: set[Net] = set()
        self._registers: list[Uninitialised] = []
        self._memories: list[Memory] = []
        """Like `_registers`, those that have no initial value."""
        self._causes: dict[Net, Bus] = {}
        self._modules: dict[tuple[str, str], int] = {}
        self._unfinished: deque[Callable[[], None]] = deque()
        self.memories: dict[str, tuple[int, str]] = {}
        """The number and the place of each named memory that has been built."""
        self._read_names(module["netnames"])
        for name in shapes.keys() & self.signals:
            self._split_into_words(name, *shapes[name])
        cells = [Cell(each, place) for each in module["cells"].values()]
        self._machines = StateMachines(cells, (port.bits for port in self.ports.values()))
        self._logic = Logic(circuit, self.nets)
        self._add_multiplexers(cells)
        for cell in cells:
            self._add(cell)
        self.nets.join_shared()

    def _read_names(self, netnames: Mapping[str, Any]) -> None:
        # The deepest name is read last: that is nearly always where the net is driven.
        for name in sorted(netnames, key=lambda name: name.count(".")):
            bits, attributes = netnames[name]["bits"], netnames[name]["attributes"]
            levels = zip(bits, reversed(attributes.get("init", "")), strict=False)
            self._initially_high.update(net for net, level in levels if level == "1")
            self._uninitialised.update(bits if UNINITIALISED in attributes else ())
            if name.endswith(RESET_CAUSES):
                self._causes[bits[0]] = bits[1:]
            if bits and not netnames[name]["hide_name"] and "$" not in name:
                self.signals[name] = bits
                self._names.update(dict.fromkeys(bits, (name, attributes.get("src", ""))))

    def _split_into_words(self, name: str, left: int, right: int) -> None:
        bus, indices = self.signals.pop(name), range(min(left, right), max(left, right) + 1)
        words = spans(len(bus), len(bus) // len(indices))
        self.arrays[name] = Array(indices, lambda n: self.nets.value(bus[words[abs(n - right)]]))

    def _describe(self, net: Net) -> str:
        name, declared = self._names.get(net, ("a signal", ""))
        place = self._place(declared)
        return f"{name} ({place})" if place else name

    def _add_multiplexers(self, cells: list[Cell]) -> None:
        """Adds each chain of `else if` whole, since it may be a `case` in all but name."""
        muxes = {tuple(cell["Y"]): cell for cell in cells if cell.kind == "$mux"}
        uses = Counter(bus[0] for cell in cells for bus in cell.ports.values() if bus)
        floating = {cell["Y"][0] for cell in cells if cell.kind == "$tribuf"} | {"z"}
        links = {
            cell: following
            for cell in muxes.values()
            if (following := muxes.get(tuple(cell["A"]))) and uses[cell["A"][0]] == 2
        }
        inner = set(links.values())
        for cell in (each for each in cells if each.kind == "$mux"):
            chain = [cell]
            while cell not in inner and chain[-1] in links:
                chain.append(links[chain[-1]])
            if any(link[port][0] in floating for link in chain for port in "AB"):
                chain = [cell]
            arms: list[Arm] = [(link["S"][0], link["B"]) for link in chain]
            self._logic.add_choice(cell["Y"], arms, chain[-1]["A"])

    def _add(self, cell: Cell) -> None:
        if not cell.kind.startswith("$") and cell.kind != PLL:
            cell.refuse(f"the module {cell.kind}")
        if "Q" in cell.ports:
            for span in spans(len(cell["Q"])):
                build = functools.partial(self._store, cell, span)
                self.nets.add(Driver((), cell["Q"][span], build))
        elif cell.kind == "$mem_v2":
            self._add_memory(cell)
        elif cell.kind == PLL and cell["clock"]:
            build = functools.partial(self._pll, cell)
            self.nets.add(Driver(cell["reference"], list(cell["clock"]), build))
        elif cell["Y"] and cell.kind != "$mux":
            self._logic.add(cell)

    def _pll(self, cell: Cell) -> list[int]:
        level = self.clocks.add_pll(cell, self.nets.value(cell["reference"]))
        self._unfinished.append(lambda: self.clocks.enable(level, self.nets.value(cell["enable"])))
        return [level]

    def _active(self, bus: Bus, is_active_high: int) -> int:
        node = self.nets.value(bus)
        return node if is_active_high else self.circuit.apply("~", node)

    def _edge(self, net: Net, is_rising: int, *, is_reset: bool = False) -> int:
        node = self._active([net], is_rising)
        if node not in self.circuit.names:
            self.circuit.names[node] = self._describe(net)
        return self.circuit.trigger(Edge(node, is_reset))

    def _store(self, cell: Cell, span: slice) -> list[int]:
        outputs = cell["Q"][span]
        init = sum(1 << bit for bit, net in enumerate(outputs) if net in self._initially_high)
        block = (self._names.get(outputs[0], ("", ""))[0].rpartition(".")[0], cell.source)
        module = self._modules.setdefault(block, len(self._modules))
        held = self.circuit.add_store(Store(len(outputs), init, module))
        if mask := sum(1 << bit for bit, net in enumerate(outputs) if net in self._uninitialised):
            self._registers.append(Uninitialised(held, mask, self._machines.includes(cell)))
        self._unfinished.append(functools.partial(self._finish_store, cell, span, held))
        return [held]

    def _finish_store(self, cell: Cell, span: slice, held: int) -> None:
        """Connects any of Yosys's flip-flops and latches, each of which is told by its ports."""
        circuit, store = self.circuit, self.circuit.store_of(held)
        taken = tabulated(circuit, self.nets.value(cell["D"][span])) if cell["D"] else held
        if cell["EN"]:
            taken = circuit.mux(self._active(cell["EN"], cell.number("EN_POLARITY")), taken, held)
        forced, resets = held, []
        overrides = {
            "ARST": circuit.const(store.width, cell.number("ARST_VALUE") >> span.start),
            "ALOAD": self.nets.value(cell["AD"][span]),
            "SET": circuit.const(store.width, -1),
            "CLR": circuit.const(store.width, 0),
        }
        for port in filter(cell.ports.__contains__, overrides):
            nets = cell[port][span] if port in ("SET", "CLR") else cell[port]
            polarity = cell.number(f"{port}_POLARITY")
            mask = circuit.extend(self._active(nets, polarity), store.width, is_signed=True)
            taken, forced = (circuit.blend(mask, overrides[port], each) for each in (taken, forced))
            causes = (cause for net in nets for cause in self._causes.get(net, [net]))
            resets += [(net, polarity) for net in dict.fromkeys(causes)]
        if not cell["CLK"]:
            store.follows = taken
            self._latches[held] = circuit.names[held] = self._describe(cell["Q"][0])
            return
        store.nexts[self._edge(cell["CLK"][0], cell.number("CLK_POLARITY"))] = taken
        for net, polarity in resets:
            # A reset that is tied off would only make the register slower to simulate.
            if circuit.number(self._active([net], polarity)) != 0:
                store.nexts[self._edge(net, polarity, is_reset=True)] = forced

    def _add_memory(self, cell: Cell) -> None:
        width, address_bits = cell.number("WIDTH"), cell.number("ABITS")
        make = functools.cache(functools.partial(self._memory, cell))

        def read(address: Bus) -> list[int]:
            return [self.circuit.read(make(), self._row(cell, address))]

        def word(index: int) -> int:
            return self.circuit.read(make(), self.circuit.const(32, index - first))

        if "$" not in cell.memory_name:
            first = cell.integer("OFFSET")
            self.arrays[cell.memory_name] = Array(range(first, first + cell.number("SIZE")), word)
        for port, span in enumerate(spans(len(cell["RD_DATA"]), width)):
            address = cell["RD_ADDR"][port * address_bits :][:address_bits]
            self.nets.add(Driver(address, cell["RD_DATA"][span], functools.partial(read, address)))

    def _row(self, cell: Cell, address: Bus) -> int:
        # With a bit to spare, an address below the first row cannot wrap round to another row.
        circuit, spare = self.circuit, ["0"] * (cell.integer("OFFSET") > 0)
        node = self.nets.value([*address, *spare])
        return circuit.apply("+", node, circuit.const(circuit.width(node), -cell.integer("OFFSET")))

    def _memory(self, cell: Cell) -> int:
        width, depth, image = cell.number("WIDTH"), cell.number("SIZE"), cell.parameters["INIT"]
        if cell.number("RD_CLK_ENABLE"):
            cell.refuse("a memory with a clocked read port of Yosys's own")
        if depth + sum(memory.depth for memory in self.circuit.memories) > MAX_MEMORY_ROWS:
            cell.refuse(f"memories of more than {MAX_MEMORY_ROWS:,} rows in all")
        ends = range(len(image), image.find("1"), -width) if "1" in image else ()
        init = [number_of_bits(image[max(0, end - width) : end]) for end in ends]
        self.circuit.memories.append(memory := Memory(width, depth, init))
        self._memories += [memory] if UNINITIALISED in cell.attributes else []
        self._unfinished.append(functools.partial(self._finish_memory, cell, memory))
        self.memories[cell.memory_name] = len(self.circuit.memories) - 1, self._place(cell.source)
        return len(self.circuit.memories) - 1

    def _finish_memory(self, cell: Cell, memory: Memory) -> None:
        address_bits = cell.number("ABITS")
        for port, span in enumerate(spans(len(cell["WR_DATA"]), memory.width)):
            is_clocked, is_rising = (
                cell.number(f"WR_CLK_{name}") >> port & 1 for name in ("ENABLE", "POLARITY")
            )
            trigger = self._edge(cell["WR_CLK"][port], is_rising) if is_clocked else None
            row = self._row(cell, cell["WR_ADDR"][port * address_bits :][:address_bits])
            data, mask = (self.nets.value(cell[name][span]) for name in ("WR_DATA", "WR_EN"))
            memory.writes.append(Write(row, data, mask, trigger))

    def _catch_up(self) -> None:
        """Builds what feeds the registers, memories and PLLs that have been asked for so far."""
        while self._unfinished:
            self._unfinished.popleft()()

    def _power_up(self) -> None:
        named = (bus for name, bus in self.signals.items() if is_named_as_reset(name))
        resets = [bus for bus in named if len(bus) == 1 and self.nets.is_built(bus[0])]
        power_up = PowerUp(self.circuit, map(self.nets.value, resets))
        power_up.start_registers(self._registers, is_xilinx=self._is_xilinx)
        for memory in self._memories if self._is_xilinx else ():
            power_up.start_array(memory)

    def oscillation(self, node: int) -> Oscillation | None:
        self._catch_up()
        return self.clocks.oscillation(node)

    def ports_but_clocks(self) -> list[str]:
        """Returns the ports that a waveform shows unasked. A clock would be most of it."""
        cones = {
            name: self.circuit.cone([self.nets.value(port.bits)])
            for name, port in self.ports.items()
            if name in self.signals
        }
        return [name for name in cones if not any(node in self.clocks for node in cones[name])]

    def live(self) -> set[int]:
        """Gives the nodes that can affect what is watched so far."""
        self._catch_up()
        return set(self.circuit.live(self.circuit.watched.values()))

    def finish(self) -> Circuit:
        self._catch_up()
        self._power_up()
        self.clocks.fuse()
        return self.circuit

    def latches(self, live: Container[int]) -> list[str]:
        """Names the live latches that can hold a value."""
        circuit = self.circuit
        return [
            name
            for held, name in self._latches.items()
            if held in live and held in circuit.cone([circuit.store_of(held).follows or 0])
        ]

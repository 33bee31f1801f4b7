"""Two ways to try a part: fed a pin log by hand, or wired to a design that only shows its pins."""

import dataclasses
import functools
from types import SimpleNamespace

import numpy as np
from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from tilewright.fpga import pinout
from tilewright.fpga.boards.catalogue import load_board
from tilewright.fpga.parts import connect_parts
from tilewright.fpga.parts.lib.bench import Bench, BenchSettings
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.sim.amaranth import AmaranthDesign
from tilewright.fpga.sim.compiler import compiled
from tilewright.fpga.sim.program import Field
from tilewright.fpga.sim.simulation import Changes, Simulation
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.fpga.virtual.steps import Script, read_steps

HZ, A_MS = 1_000_000, 1000
PORTS = {"buttons": "btn", "switches": "level", "leds": "led", "uart_rx": "rx", "uart_tx": "tx"}
PORTS |= {"ps2_clock": "clock", "ps2_data": "data"}


def bare_bench(tick_hz, **widths):
    """Makes a bench with no design, whose board has signals of those widths."""
    signals = {name: pinout.Signal(("pin",) * width) for name, width in widths.items()}
    board = dataclasses.replace(load_board("basys3"), signals=signals)
    clock = SimpleNamespace(tick_hz=tick_hz, now=0)
    return Bench(clock, board, {}, BenchSettings(9600, 0, persistence_ms=16))


def pin_log(times, **levels):
    fields = {name: Field(word, 0, 63) for word, name in enumerate(levels)}
    return Changes(times, np.stack(list(levels.values()), axis=1).astype(np.uint64), fields)


class Wires(wiring.Component):
    """A test pulls a PS/2 wire low by setting the register `host_clock` or `host_data` to 0."""

    btn: In(4)
    level: In(4)
    led: Out(4)
    rx: In(1)
    tx: Out(1)
    clock_i: In(1)
    clock_o: Out(1)
    clock_oe: Out(1)
    data_i: In(1)
    data_o: Out(1)
    data_oe: Out(1)

    def elaborate(self, platform):
        m = Module()
        m.d.comb += [self.tx.eq(self.rx), self.led.eq(self.level)]
        for name in ("clock", "data"):
            host = Signal(init=1, name=f"host_{name}")
            m.d.sync += host.eq(host)
            m.d.comb += getattr(self, f"{name}_oe").eq(~host)
        return m


@functools.cache
def wires_on(name):
    board = dataclasses.replace(load_board(name), oscillators={"clk": HZ})
    ports = {
        pin: pinout.PortBit(port, bit)
        for signal, port in PORTS.items()
        for bit, pin in enumerate(board.pins_of(signal)[:4])
    }
    design = AmaranthDesign(Wires(), HZ)
    for wire in ("clock", "data"):
        design.join_inout(wire)
    connect_parts(Pins(design, board, pinout.Wiring(ports, (), {})))
    circuit = design.circuit
    circuit.watched |= {n: circuit.held(circuit.settable[n]) for n in ("ps2_clock", "ps2_data")}
    design.watch({"btn": "btn"})
    return compiled(design.finish()), board, ports


class Played:
    """`Wires` on a board, with a script and a log of all that is watched."""

    def __init__(self, name="basys3", bounce_ms=0, **options):
        program, board, ports = wires_on(name)
        indices = {pin: 1 + ports[pin].bit for pin in ports}
        settings = BenchSettings(9600, bounce_ms)
        self.board = VirtualBoard(Simulation(program), board, ports, settings, indices)
        self.log = []
        self.board.on_changes.append(self._note)
        self.script = Script(read_steps(options), self.board)

    def _note(self, changes):
        names = self.board.simulation.widths
        for row, time in enumerate(changes.times.tolist()):
            self.log.append({"time": time} | {name: changes.of(name)[row] for name in names})

    def run(self, milliseconds):
        self.board.run(round(milliseconds * A_MS))
        return self

    def changes(self, name):
        """Returns each new value of a signal, with its millisecond."""
        before = [0, *(row[name] for row in self.log)]
        rows = zip(self.log, before, strict=False)
        return [(row["time"] // A_MS, row[name]) for row, old in rows if row[name] != old]

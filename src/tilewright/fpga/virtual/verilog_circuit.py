"""Puts a Verilog design on a board's pins, which makes one circuit of it and the parts."""

from collections.abc import Sequence
from fractions import Fraction

from tilewright.core.errors import first_of
from tilewright.fpga.parts import connect_parts
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.pinout import Board, Wiring
from tilewright.fpga.sim.circuit import Circuit, Tick
from tilewright.fpga.sim.yosys.translation import Translation
from tilewright.fpga.verilog.netlist import Netlist, pulled_nets

_LATCHES_NAMED = 3
# A prime, so that it falls in step with nothing.
_HALF_CYCLES_A_SAMPLE = 2003


def circuit_on_board(
    netlist: Netlist,
    board: Board,
    wiring: Wiring,
    unused_level: int | None,
    top: str,
    probes: Sequence[str],
    with_ports: bool,
) -> tuple[Circuit, list[str], list[str]]:
    """Returns the circuit, the names of its recorded signals, and warnings."""
    is_xilinx = board.device.lower().startswith("xc")
    design = Translation(netlist.module, netlist.place, is_xilinx=is_xilinx)
    design.pulled, design.circuit.base_hz = pulled_nets(netlist.module), 2 * board.clock_hz
    half_cycle = Fraction(1, design.circuit.base_hz)
    sampling = Tick(half_cycle, _HALF_CYCLES_A_SAMPLE * half_cycle)
    pins = Pins(design, board, wiring, unused_level=unused_level, sampling=sampling)
    for pin, hz in board.oscillators.items():
        pins.drive_levels([pin], design.clocks.add_oscillator(hz))
    connect_parts(pins)

    names = design.ports_but_clocks() if with_ports else []
    for probe in probes:
        pattern = probe.strip().replace("[", "[[]")
        names += design.signals_like(probe, [pattern, pattern.removeprefix(f"{top}.")])
    design.watch(recorded := {f"{top}.{name}": name for name in names})
    circuit = design.finish()
    if latches := design.latches():
        listed = first_of(latches, _LATCHES_NAMED)
        pins.warnings.append(
            f"Latches: {listed}. If you meant none, assign each in every path of its always block."
        )
    return circuit, list(recorded), pins.warnings

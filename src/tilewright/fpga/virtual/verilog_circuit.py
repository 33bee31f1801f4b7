"""Puts a Verilog design on a board's pins, and compiles one circuit of it and the parts."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from tilewright.core.errors import first_of
from tilewright.fpga.boards.pin_files import PinFile
from tilewright.fpga.boards.pulls import unused_level
from tilewright.fpga.boards.wiring import wire
from tilewright.fpga.parts import connect_parts
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.pinout import Board
from tilewright.fpga.project.discovery import Project
from tilewright.fpga.sim.circuit import Circuit, Tick
from tilewright.fpga.sim.compiler import Trial, compiled
from tilewright.fpga.sim.program import Program
from tilewright.fpga.sim.yosys.translation import Translation
from tilewright.fpga.verilog.elaborate import elaborate
from tilewright.fpga.verilog.netlist import pulled_nets

_LATCHES_NAMED = 3
# A prime, so that it falls in step with nothing.
_HALF_CYCLES_A_SAMPLE = 2003


def _trials_for(circuit: Circuit) -> list[Trial]:
    """Plans the draft's run: past a long reset, and then each contact, as one may be a reset."""
    trials = [Trial({}, 1_500_000, 0.3), Trial({}, 500_000, 0.2)]
    if "switches" in circuit.settable:
        trials += [Trial({"switches": -1}, 200_000, 0.1), Trial({"switches": 0}, 0, 0)]
    if "buttons" in circuit.settable:
        buttons = range(circuit.stores[circuit.settable["buttons"]].width)
        trials += [Trial({"buttons": 1 << button}, 50_000, 0.02) for button in buttons]
    return trials


def compile_project(
    project: Project,
    board: Board,
    pin_files: Sequence[PinFile],
    probes: Sequence[str],
    with_ports: bool,
    report: Callable[[str], None],
) -> tuple[Program, dict[str, Any]]:
    """Returns the program, and the notes on it that the cache keeps as JSON."""
    netlist, top = elaborate(project, report, keeps_unused=bool(probes)), project.top
    assignments = [each for file in pin_files for each in file.assignments]
    wiring = wire(board, netlist.ports, assignments, [p for file in pin_files for p in file.pulls])
    setting = next((file.unused_pins for file in pin_files if file.unused_pins), None)

    is_xilinx = board.device.lower().startswith("xc")
    design = Translation(netlist.module, netlist.place, is_xilinx=is_xilinx)
    design.pulled, design.circuit.base_hz = pulled_nets(netlist.module), 2 * board.clock_hz
    half_cycle = Fraction(1, design.circuit.base_hz)
    sampling = Tick(half_cycle, _HALF_CYCLES_A_SAMPLE * half_cycle)
    pins = Pins(design, board, wiring, unused_level=unused_level(board, setting), sampling=sampling)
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
    return compiled(circuit, _trials_for(circuit)), {
        "ports": wiring.pins,
        "warnings": [*netlist.warnings, *pins.warnings, *wiring.warnings],
        "recorded": list(recorded),
        "references": project.references.record(),
    }

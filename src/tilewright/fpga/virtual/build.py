"""From a folder of Verilog to a simulation of it on its board, by way of a cache."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tilewright.fpga.boards.catalogue import choose_board, load_board
from tilewright.fpga.boards.pin_files import Assignment, PinFile, read_pin_file
from tilewright.fpga.boards.pulls import unused_level
from tilewright.fpga.boards.wiring import wire
from tilewright.fpga.pinout import Board, PortBit, Wiring
from tilewright.fpga.project.discovery import Project
from tilewright.fpga.sim.circuit import Circuit
from tilewright.fpga.sim.compiler import Trial, compiled
from tilewright.fpga.sim.program import Program
from tilewright.fpga.sim.simulation import Simulation
from tilewright.fpga.virtual.build_cache import BuildCache

Report = Callable[[str], None]


class Build(NamedTuple):
    """A project that has been compiled together with its board's parts."""

    simulation: Simulation
    board: Board
    wiring: Wiring
    assignments: Sequence[Assignment]
    warnings: tuple[str, ...]
    recorded: tuple[str, ...]
    """The ports and probes that were asked for."""


def trials_for(circuit: Circuit) -> list[Trial]:
    """Plans the draft's run: past a long reset, and then each contact, as one may be a reset."""
    trials = [Trial({}, 1_500_000, 0.3), Trial({}, 500_000, 0.2)]
    if "switches" in circuit.settable:
        trials += [Trial({"switches": -1}, 200_000, 0.1), Trial({"switches": 0}, 0, 0)]
    if "buttons" in circuit.settable:
        buttons = range(circuit.stores[circuit.settable["buttons"]].width)
        trials += [Trial({"buttons": 1 << button}, 50_000, 0.02) for button in buttons]
    return trials


def _compile(
    project: Project,
    board: Board,
    pin_files: Sequence[PinFile],
    probes: Sequence[str],
    with_ports: bool,
    report: Report,
) -> tuple[Program, dict[str, Any]]:
    # A start from the cache has no time for these.
    from tilewright.fpga.verilog.elaborate import elaborate
    from tilewright.fpga.virtual.verilog_circuit import circuit_on_board

    netlist = elaborate(project, report, keeps_unused=bool(probes))
    assignments = [each for file in pin_files for each in file.assignments]
    wiring = wire(board, netlist.ports, assignments, [p for file in pin_files for p in file.pulls])
    setting = next((file.unused_pins for file in pin_files if file.unused_pins), None)
    circuit, recorded, warnings = circuit_on_board(
        netlist, board, wiring, unused_level(board, setting), project.top, probes, with_ports
    )
    notes = {
        "pins": wiring.pins,
        "pulled": list(wiring.pulled.items()),
        "wiring_warnings": wiring.warnings,
        "warnings": [*netlist.warnings, *warnings],
        "recorded": recorded,
        "references": project.references.record(),
    }
    return compiled(circuit, trials_for(circuit)), notes


def build(
    project: Project, board: str | None, probes: Sequence[str], with_ports: bool, report: Report
) -> Build:
    """Compiles a project for the board of that name, or else for the one that its pins suggest."""
    pin_files = [read_pin_file(path) for path in project.pin_files]
    assignments = [each for file in pin_files for each in file.assignments]
    device = next(filter(None, [project.device, *(file.device for file in pin_files)]), None)
    chosen = choose_board(device, assignments) if board is None else load_board(board)
    choices = (project.top, project.sources, project.pin_files, chosen, list(probes), with_ports)
    cache = BuildCache(repr(choices), project.files)
    found = cache.load()
    if found is None or not project.references.agrees_with(found[1]["references"]):
        report(f"Building {project.top} for the {chosen.title}.")
        found = _compile(project, chosen, pin_files, probes, with_ports, report)
        cache.save(*found)
    program, notes = found
    pins = {pin: PortBit(*place) for pin, place in notes["pins"].items()}
    pulled = {PortBit(*place): level for place, level in notes["pulled"]}
    wiring = Wiring(pins, tuple(notes["wiring_warnings"]), pulled)
    of_pin_files = (warning for file in pin_files for warning in file.warnings)
    warnings = (*project.warnings, *of_pin_files, *notes["warnings"], *wiring.warnings)
    return Build(
        Simulation(program), chosen, wiring, assignments, warnings, tuple(notes["recorded"])
    )

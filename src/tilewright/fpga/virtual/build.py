"""From a folder of Verilog to a simulation of it on its board, by way of a cache."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tilewright.fpga.boards.catalogue import choose_board, load_board
from tilewright.fpga.boards.pin_files import read_pin_file
from tilewright.fpga.pinout import Board, PortBit
from tilewright.fpga.project.discovery import Project
from tilewright.fpga.sim.simulation import Simulation
from tilewright.fpga.virtual.build_cache import BuildCache

Report = Callable[[str], None]


class Build(NamedTuple):
    """A project that has been compiled together with its board's parts."""

    simulation: Simulation
    board: Board
    ports: dict[str, PortBit]
    indices: dict[str, int | None]
    warnings: tuple[str, ...]
    recorded: list[str]
    """The ports and probes that were asked for."""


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
        # A start from the cache has no time for the compiler.
        from tilewright.fpga.virtual.verilog_circuit import compile_project

        report(f"Building {project.top} for the {chosen.title}.")
        found = compile_project(project, chosen, pin_files, probes, with_ports, report)
        cache.save(*found)
    program, notes = found
    ports = {pin: PortBit(*place) for pin, place in notes["ports"].items()}
    indices = {each.pin: each.index for each in assignments}
    of_pin_files = (warning for file in pin_files for warning in file.warnings)
    warnings = (*project.warnings, *of_pin_files, *notes["warnings"])
    return Build(Simulation(program), chosen, ports, indices, warnings, notes["recorded"])

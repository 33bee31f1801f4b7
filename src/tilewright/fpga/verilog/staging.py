"""Writes a project out as plain SystemVerilog, for Yosys or for another simulator."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from tilewright.core.errors import InputError
from tilewright.core.files import write_atomically
from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.images.staging import stage_images
from tilewright.fpga.verilog.preprocessing.joining import join
from tilewright.fpga.verilog.repairs import (
    arguments,
    assignments,
    declarations,
    initial_blocks,
    instances,
    jumps,
    loops,
    misreadings,
    processes,
    sharing,
    simulation,
    tristates,
    values,
)
from tilewright.fpga.verilog.sources import Sources
from tilewright.fpga.verilog.syntax import with_deep_stack
from tilewright.fpga.verilog.uninitialised import uninitialised_registers
from tilewright.fpga.verilog.vendors.primitives import add_models

_PLL = "tilewright_pll"
_UNKNOWN = "is in none of the project's Verilog files, and is not a primitive that has a model here"
_REPAIRS = (
    simulation.drop_delays_and_tasks,
    misreadings.copy_references,
    arguments.merge_declarations,
    arguments.repair_arguments,
    instances.repair_instances,
    instances.name_open_connections,
    assignments.defer_in_initial_blocks,
    initial_blocks.repair_initial_values,
    simulation.refuse_simulator_values,
    initial_blocks.copy_tasks_that_delay,
    tristates.repair_floating_registers,
    tristates.warn_of_second_drivers,
    tristates.repair_wired_ors,
    declarations.repair_declarations,
    processes.repair_sensitivity,
    misreadings.refuse_misreadings,
    initial_blocks.turn_cases_into_chains,
    sharing.separate_temporaries,
    loops.repair_loops,
    assignments.repair_mixed_assignments,
    assignments.spell_out_steps,
    jumps.repair_exits_by_counter,
    jumps.repair_disables,
    processes.repair_resets,
    processes.flatten_long_chains,
    misreadings.repair_misreadings,
    initial_blocks.settle_unknown_conditions,
    tristates.repair_floating_values,
)


class Staged(NamedTuple):
    source: Path
    """The whole design, with its models but for `tilewright_pll`. Its images are beside it."""
    text: str
    file_names: Sequence[str]
    """Those that the marks in the text count."""
    warnings: Sequence[str]
    uninitialised: Collection[tuple[str, str]]
    """The place and name of each register that the design gives no initial value."""


def _stage(project: Sources, folder: Path) -> Staged:
    design = Design(*join(project.code), project.top)
    simulation.repair_syntax(design)
    design.commit()
    design.check_syntax()
    if project.top not in design.modules:
        raise InputError(
            f"{project.modules[project.top].name}: an `ifdef leaves out the top, {project.top}"
        )
    uninitialised = uninitialised_registers(design)
    add_models(design)
    for repair in _REPAIRS:
        repair(design)
        design.commit()
    for offset, name in values.repair_by_types(design):
        if name != _PLL:
            reason = project.obstacles.get(name.lower(), _UNKNOWN)
            raise design.error(offset, f"module {name} {reason}")
    design.commit()
    stage_images(design, project.references, folder)
    text = design.edited()
    write_atomically(source := folder / "design.sv", text.encode())
    return Staged(source, text, design.file_names, design.warnings, uninitialised)


def stage(project: Sources, folder: Path) -> Staged:
    """Run a simulator in `folder`, so that it finds the memory images."""
    return with_deep_stack(lambda: _stage(project, folder))

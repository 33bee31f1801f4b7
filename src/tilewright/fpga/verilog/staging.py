"""Repairs a design, and writes it out as one file of plain SystemVerilog."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pyslang import Diags
from pyslang.ast import SymbolKind
from pyslang.syntax import SyntaxKind as Kind

from tilewright.core.errors import InputError
from tilewright.core.files import write_atomically
from tilewright.fpga.sim.open_design import ArrayShape
from tilewright.fpga.sim.yosys.marks import PLL
from tilewright.fpga.verilog.checks.comparisons import check_comparisons
from tilewright.fpga.verilog.checks.drivers import unassigned_suspects, undriven_suspects
from tilewright.fpga.verilog.checks.slips import check_slips
from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.images.staging import stage_images
from tilewright.fpga.verilog.netlist import Suspect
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
from tilewright.fpga.verilog.sources import ABSENT, Sources
from tilewright.fpga.verilog.translated import NO_VHDL, Translated
from tilewright.fpga.verilog.tree.syntax import find, with_deep_stack
from tilewright.fpga.verilog.uninitialised import uninitialised_registers
from tilewright.fpga.verilog.vendors.hdmi import tap_hdmi
from tilewright.fpga.verilog.vendors.primitives import add_models, model_text
from tilewright.fpga.verilog.vendors.stand_ins import stand_in_for

_UNKNOWN = "is in none of the project's files, and is not a primitive that has a model here"
# Each takes the text as those before it have left it, so the order matters.
_REPAIRS = (
    simulation.drop_delays_and_tasks,
    misreadings.copy_references,
    arguments.merge_declarations,
    arguments.repair_arguments,
    instances.repair_instances,
    instances.drop_defaults_in_bodies,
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
    assignments.spell_out_increments,
    jumps.repair_exits_by_counter,
    jumps.repair_disables,
    processes.repair_resets,
    processes.flatten_long_chains,
    misreadings.repair_misreadings,
    initial_blocks.settle_unknown_conditions,
    tristates.repair_floating_values,
)
_CHECKS = (check_comparisons, check_slips)


class Staged(NamedTuple):
    source: Path
    """The file with the whole design, and with every model but `tilewright_pll`."""
    text: str
    file_names: Sequence[str]
    """The names of the files that the line marks in the text refer to by number."""
    warnings: Sequence[str]
    uninitialised: Collection[tuple[str, str]]
    """The place and name of each register that the design gives no initial value."""
    arrays: Mapping[str, ArrayShape]
    suspects: Sequence[Suspect]


def _refuse_unknown_modules(design: Design, reasons: Mapping[str, str]) -> None:
    for diagnostic in design.compilation.getAllDiagnostics():
        if diagnostic.code == Diags.UnknownModule and (name := str(diagnostic.args[0])) != PLL:
            reason = reasons.get(name.lower(), _UNKNOWN)
            raise design.error(diagnostic.location.offset, f"module {name} {reason}")


def _stand_in_for_missing_cores(design: Design, sources: Sources) -> None:
    for statement in design.find(Kind.HierarchyInstantiation):
        name = statement.type.valueText
        is_there = name in design.modules or model_text(name) or name == PLL
        if not is_there and sources.unavailable.get(name.lower(), ABSENT).endswith(ABSENT):
            stand_in_for(design, statement, sources.references)
    design.commit()


def _arrays_of(design: Design) -> dict[str, ArrayShape]:
    shapes = {}
    for symbol in find(design.compilation.getRoot(), SymbolKind.Variable, SymbolKind.Net):
        if (kind := symbol.type.canonicalType).isUnpackedArray and kind.hasFixedRange:
            path, bounds = symbol.hierarchicalPath.partition(".")[2], kind.fixedRange
            shapes[path] = ArrayShape(bounds.left, bounds.right)
    return shapes


def _stage(sources: Sources, folder: Path, translated: Translated) -> Staged:
    design = Design(*join(sources.code, translated), sources.top)
    simulation.repair_syntax(design)
    design.commit()
    design.check_syntax()
    if sources.top not in design.modules:
        raise InputError(
            f"{sources.modules[sources.top].name}: an `ifdef leaves out the top, {sources.top}"
        )
    uninitialised = uninitialised_registers(design)
    suspects = list(unassigned_suspects(design))
    tap_hdmi(design, sources.top)
    _stand_in_for_missing_cores(design, sources)
    add_models(design)
    for repair in _REPAIRS:
        repair(design)
        design.commit()
    of_form = design.warnings
    values.repair_by_types(design)
    _refuse_unknown_modules(design, sources.unavailable)
    for check in _CHECKS:
        check(design)
    arrays, suspects = _arrays_of(design), [*suspects, *undriven_suspects(design)]
    design.commit()
    stage_images(design, sources.references, folder)
    # What is likeliest to be a bug comes first.
    warnings = sorted(design.warnings, key=of_form.__contains__)
    text = design.edited()
    write_atomically(source := folder / "design.sv", text.encode())
    return Staged(source, text, design.file_names, warnings, uninitialised, arrays, suspects)


def stage(sources: Sources, folder: Path, translated: Translated = NO_VHDL) -> Staged:
    """Writes the repaired design and its memory images into the folder."""
    return with_deep_stack(lambda: _stage(sources, folder, translated))

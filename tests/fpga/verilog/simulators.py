"""Makes Icarus and Verilator run a repaired design as hardware would."""

from pathlib import Path

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.staging import stage
from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.tree.expressions import assigned_names, names_in
from tilewright.fpga.verilog.tree.kinds import BLOCKING, NAMES
from tilewright.fpga.verilog.tree.signals import (
    VARIABLES,
    body_declarations,
    loops_over_words,
    signals_of,
)
from tilewright.fpga.verilog.tree.statements import edges_of
from tilewright.fpga.verilog.tree.syntax import Node, find, span, with_deep_stack

_PRELUDE = """\
`ifdef __ICARUS__
`define COMBINATIONAL always_comb
`define IN_ICARUS(text, otherwise) text
`else
`define COMBINATIONAL always @*
`define IN_ICARUS(text, otherwise) otherwise
`endif
"""


def _clear_arrays(design: Design, module: Node) -> None:
    for statement, declared in body_declarations(module):
        for signal in declared:
            if signal.kind in VARIABLES and signal.unpacked and not signal.value:
                loops, indices = loops_over_words(signal.declarator)
                word = escaped(signal.name) + indices
                clearing = f"initial {loops}if (^{word} === 1'bx) {word} = 0;"
                design.after(statement, f"\n`ifndef SYNTHESIS\n{clearing}\n`endif\n")


def _end_races(design: Design, module: Node, block: Node) -> None:
    """Other blocks must not see what a clocked one assigns with `=` until after the edge."""
    body = block.statement.statement
    if not (names := assigned_names(body, *BLOCKING)):
        return
    for routine in find(module, Kind.TaskDeclaration, Kind.FunctionDeclaration):
        names -= names_in(routine)
    for name, signal in signals_of(module).items():
        if name not in names or signal.unpacked or block.parent.kind != Kind.ModuleDeclaration:
            continue
        own, copy = escaped(name), escaped(f"{name}$early{span(block)[0]}")
        design.before(
            block, f"`IN_ICARUS({signal.kind} {signal.signing} {signal.packed} {copy};, )"
        )
        design.before(body, f"`IN_ICARUS(begin {copy} = {own};, )")
        design.after(body, f"`IN_ICARUS({own} <= {copy}; end, )")
        for each in find(body, *NAMES):
            if each.identifier.valueText == name:
                design.replace(each.identifier, f"`IN_ICARUS({copy}, {own})")


def _text_for_simulators(design: Design) -> str:
    for module in design.modules.values():
        _clear_arrays(design, module)
        for block in find(module, Kind.AlwaysBlock):
            if edges_of(block):
                _end_races(design, module, block)
            else:
                # Unlike always @*, this runs once at the start.
                design.replace(block.keyword, "`COMBINATIONAL")
                design.replace(block.statement.timingControl, "")
    return _PRELUDE + design.edited()


def text_for_simulators(repaired: str) -> str:
    return with_deep_stack(lambda: _text_for_simulators(Design(repaired, [], top="")))


def stage_for_simulators(project, folder: Path) -> Path:
    """Writes the design as one file, which must be run in `folder` to find its memory images."""
    staged = stage(project, folder)
    staged.source.write_bytes(text_for_simulators(staged.text).encode())
    return staged.source

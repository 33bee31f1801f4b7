"""Finds the signals that nothing drives, and the slips of the pen that make new wires."""

from collections.abc import Iterator

from pyslang import Diags
from pyslang.syntax import SyntaxKind as Kind

from tilewright.core.errors import most_like
from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.netlist import Suspect
from tilewright.fpga.verilog.tree.expressions import assigned_names, names_in
from tilewright.fpga.verilog.tree.kinds import ALL_ASSIGNMENTS
from tilewright.fpga.verilog.tree.signals import signals_of
from tilewright.fpga.verilog.tree.syntax import Node, find, span

_LIKENESS = 0.75
_CODES = (Diags.ImplicitNet, Diags.UnusedImplicitNet, Diags.UndrivenNet, Diags.UndrivenPort)
_MAY_DRIVE = (Kind.HierarchicalInstance, Kind.ArgumentList, Kind.ScopedName)


def _module_at(design: Design, offset: int) -> Node:
    return next(each for each in design.modules.values() if span(each)[0] <= offset < span(each)[1])


def undriven_suspects(design: Design) -> Iterator[Suspect]:
    """Lists the wires that may have no driver. The netlist then tells which of them matter."""
    found = [each for each in design.diagnostics if not design.is_model(each.location.offset)]
    by_code = {
        code: [(each.location.offset, str(each.args[0])) for each in found if each.code == code]
        for code in _CODES
    }
    undriven = [*by_code[Diags.UndrivenNet], *by_code[Diags.UndrivenPort]]
    for offset, name in by_code[Diags.ImplicitNet]:
        start, end = span(module := _module_at(design, offset))
        loose = [other for at, other in undriven if start <= at < end and other != name]
        if (offset, name) in by_code[Diags.UnusedImplicitNet] and (
            meant := most_like(name, loose, _LIKENESS)
        ):
            wording = "{0} is declared nowhere, so it is a new wire, and nothing drives {1}; "
            design.warn(offset, wording + "did you mean {1}?", name, meant)
            undriven = [(at, n) for at, n in undriven if n != meant or not start <= at < end]
            continue
        meant = most_like(name, signals_of(module), _LIKENESS)
        advice = f"did you mean {meant}?" if meant else "check its spelling"
        message = f"{name} is declared nowhere, so it is a new wire that nothing drives; {advice}"
        yield Suspect(design.place(offset), name, message)
    for offset, name in undriven:
        if (offset, name) not in by_code[Diags.ImplicitNet] and "$" not in name:
            yield Suspect(design.place(offset), name)


def unassigned_suspects(design: Design) -> Iterator[Suspect]:
    """Lists the variables that nothing assigns. It must come before the repairs give them 0."""
    for module in design.modules.values():
        given = assigned_names(module, *ALL_ASSIGNMENTS)
        given |= {name for node in find(module, *_MAY_DRIVE) for name in names_in(node)}
        read = names_in(module)
        for name, signal in signals_of(module).items():
            is_needed = name in read or signal.direction == "output"
            is_given = name in given or signal.value or signal.direction in ("input", "inout")
            is_net = signal.is_net or signal.declarator.parent.kind == Kind.NetDeclaration
            if is_needed and not is_given and not is_net and not design.is_model(module):
                yield Suspect(design.place(signal.declarator), name, is_variable=True)

"""Finds the registers that the design gives no initial value, before the repairs give them 0."""

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.images.loads import readmem_names
from tilewright.fpga.verilog.tree.kinds import ALWAYS, NAMES
from tilewright.fpga.verilog.tree.statements import edges_of
from tilewright.fpga.verilog.tree.syntax import find


def uninitialised_registers(design: Design) -> set[tuple[str, str]]:
    """Gives the place and the name in each such register's declaration."""
    scopes = design.scopes
    registers = scopes.written(*filter(edges_of, design.find(*ALWAYS)))
    registers -= scopes.written(*design.find(Kind.InitialBlock))
    for name in readmem_names(design):
        registers -= scopes.symbols_of(find(name.parent, *NAMES))
    # A port may have two declarations.
    declared = {
        declarator: scopes.look_up(declarator.name.valueText, declarator)
        for declarator in design.find(Kind.Declarator)
    }
    registers -= {symbol for declarator, symbol in declared.items() if declarator.initializer}
    return {
        (design.place(declarator), declarator.name.valueText)
        for declarator, symbol in declared.items()
        if symbol in registers
    }

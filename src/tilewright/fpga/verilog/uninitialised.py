"""Finds the registers that the design gives no initial value, before the repairs give them 0."""

from collections.abc import Iterable

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.images.loads import RADIXES
from tilewright.fpga.verilog.repairs.processes import edges_of
from tilewright.fpga.verilog.repairs.scopes import WRITES, Scopes, Symbol
from tilewright.fpga.verilog.syntax import ALWAYS, NAMES, Node, find, text_of


def _written(scopes: Scopes, blocks: Iterable[Node]) -> set[Symbol]:
    return {each.symbol for block in blocks for each in scopes.reached(block) if each.use in WRITES}


def uninitialised_registers(design: Design) -> set[tuple[str, str]]:
    """Each as the place of its declaration, and its name."""
    scopes = Scopes(design.tree.root)
    registers = _written(scopes, filter(edges_of, design.find(*ALWAYS)))
    registers -= _written(scopes, design.find(Kind.InitialBlock))
    for name in design.find(Kind.SystemName):
        if text_of(name) in RADIXES:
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

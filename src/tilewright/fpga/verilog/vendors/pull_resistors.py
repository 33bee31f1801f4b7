"""Turns each way of asking for a pull resistor in Verilog into a PULLUP or a PULLDOWN.

Yosys takes neither the `pullup` gate nor a `tri1` net, and attributes do not reach it.
"""

import itertools
import re

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.tree.syntax import Node, elements, enclosing, find, span, text_of

_PULLED_NETS = {"tri1": "PULLUP", "tri0": "PULLDOWN"}
_PULL_UP_ATTRIBUTE = re.compile(
    r'\bPULLUP\s*(=\s*"?(YES|TRUE|1)|"|[,*])|WEAK_PULL_UP_RESISTOR\s+ON', re.IGNORECASE
)


def _instances(kind: str, nets: list[str], near: Node) -> str:
    return "".join(
        f"{kind} #($bits({net})) pull${span(near)[0]}_{n}({net});" for n, net in enumerate(nets)
    )


def _declared_by(declaration: Node) -> list[str]:
    """Lists the names in a declaration. In `input a, b`, slang makes `b` a port with no header."""
    nodes = [declaration]
    if declaration.kind == Kind.ImplicitAnsiPort:
        later = (
            each for each in elements(declaration.parent.ports) if span(each) > span(declaration)
        )
        nodes += itertools.takewhile(lambda each: not text_of(getattr(each, "header", each)), later)
    return [escaped(each.name.valueText) for node in nodes for each in find(node, Kind.Declarator)]


def name_pull_resistors(design: Design) -> None:
    """Adds the instances of PULLUP and PULLDOWN, whose models `add_models` then supplies."""
    for gate in design.find(Kind.PrimitiveInstantiation):
        if (kind := gate.type.valueText) in ("pullup", "pulldown"):
            nets = [text_of(*elements(each.connections)) for each in elements(gate.instances)]
            design.replace(gate, _instances(kind.upper(), nets, gate))
    for declaration in design.find(Kind.NetDeclaration):
        if pull := _PULLED_NETS.get(declaration.netType.valueText):
            design.replace(declaration.netType, "wire")
            design.after(declaration, _instances(pull, _declared_by(declaration), declaration))
    for attribute in design.find(Kind.AttributeInstance):
        is_on_a_port = attribute.parent.kind in (Kind.ImplicitAnsiPort, Kind.PortDeclaration)
        module = enclosing(attribute, Kind.ModuleDeclaration)
        if module and is_on_a_port and _PULL_UP_ATTRIBUTE.search(text_of(attribute)):
            nets = _declared_by(attribute.parent)
            design.before(module.endmodule, _instances("PULLUP", nets, attribute))
    design.commit()

"""Yosys has no `inout` arguments, and fails on an output that is not as wide as its receiver."""

from pyslang.syntax import SyntaxKind as Kind

from tilewright.verilog.design import Design
from tilewright.verilog.repairs.flow import statements_of
from tilewright.verilog.repairs.scopes import Scopes, Symbol
from tilewright.verilog.repairs.signals import variable_of
from tilewright.verilog.syntax import Node, bare, escaped, find, items, span, text_of


def _like(formal: Symbol, name: str) -> str:
    """A declaration of the name with the type of the argument."""
    variable = variable_of(formal.declaration)
    return (
        f"{variable.kind or 'reg'} {variable.signing} {variable.packed} {name} {variable.unpacked}"
    )


def _input_for(formal: Symbol) -> str:
    return escaped(f"{formal.name}$in")


def _split_inouts(design: Design, routine: Symbol) -> None:
    """Each becomes an output, which starts with the value of a new input at the end of the list."""
    node, inouts = routine.declaration, [e for e in routine.arguments if e.direction == "inout"]
    if not inouts:
        return
    for port in find(node, Kind.FunctionPort, Kind.VariablePortHeader):
        if text_of(port.direction) == "inout":
            design.replace(port.direction, "output")
    first = [*statements_of(node), node.end][0]
    for declaration in (f"input {_like(each, _input_for(each))}" for each in inouts):
        if ports := node.prototype.portList:
            design.before(ports.closeParen, f", {declaration}")
        else:
            design.before(first, f"{declaration};")
    design.before(first, "".join(f"{escaped(e.name)} = {_input_for(e)};" for e in inouts))


def _repair_call(design: Design, scopes: Scopes, call: Node) -> None:
    declarations, assignments = "", ""
    for argument in items(call.arguments.parameters):
        formal, actual = scopes.formal_of(argument), bare(getattr(argument, "expr", None))
        if actual is None or formal is None or formal.direction not in ("output", "inout"):
            continue
        given = f"{text_of(actual)} "
        if formal.direction == "inout":
            is_named = any(each.kind == Kind.NamedArgument for each in call.arguments.parameters)
            added = f".{_input_for(formal)}({given})" if is_named else given
            design.before(call.arguments.closeParen, f", {added}")
        if call.parent.kind == Kind.ExpressionStatement and not len(formal.declaration.dimensions):
            copy = f"output${span(argument)[0]}"
            declarations += f"{_like(formal, copy)};"
            assignments += f"{given}= {copy};"
            design.replace(actual, copy)
    if declarations:
        design.before(call.parent, f"begin : call${span(call)[0]} {declarations}")
        design.after(call.parent, f"{assignments} end")


def repair_arguments(design: Design) -> None:
    """An output goes to a variable of its own type, and from there by a plain assignment."""
    scopes = Scopes(design.tree.root)
    for routine in scopes.routines:
        _split_inouts(design, routine)
    for call in design.find(Kind.InvocationExpression):
        if call.arguments:
            _repair_call(design, scopes, call)

"""Repairs the arguments of tasks that Yosys fails on.

Those are an `inout`, one that is declared twice, and an output that is not as wide as the variable
that receives it.
"""

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.tree.expressions import names_in, unwrapped
from tilewright.fpga.verilog.tree.kinds import ROUTINES
from tilewright.fpga.verilog.tree.scopes import Scopes, Symbol
from tilewright.fpga.verilog.tree.signals import signal_of
from tilewright.fpga.verilog.tree.statements import statements_of
from tilewright.fpga.verilog.tree.syntax import Node, elements, find, span, text_of


def merge_declarations(design: Design) -> None:
    """Makes one declaration of `output [7:0] q; reg [7:0] q;` in a function or a task."""
    for routine in design.find(*ROUTINES):
        declared = {
            statement: [signal_of(each) for each in elements(statement.declarators)]
            for statement in routine.items
            if statement.kind in (Kind.PortDeclaration, Kind.DataDeclaration)
        }
        variables = [each for group in declared.values() for each in group]
        arguments = {each.name: each for each in variables if each.direction}
        repeats = [each for each in variables if not each.direction and each.name in arguments]
        for again in repeats:
            first = arguments[again.name]
            first.kind, first.signing = again.kind, first.signing or again.signing
            first.packed = again.packed or first.packed * (again.kind in ("reg", "logic"))
        for statement, group in declared.items():
            if any(each.name == again.name for each in group for again in repeats):
                design.replace(statement, "".join(f"{e};" for e in group if e not in repeats))


def _can_name_type(scopes: Scopes, formal: Symbol, call: Node) -> bool:
    """Tells whether the names in the argument's type mean the same where the task is called."""
    names = names_in(formal.declaration.parent)
    return all(scopes.look_up(n, call) is scopes.look_up(n, formal.declaration) for n in names)


def _declaration_like(formal: Symbol, name: str) -> str:
    """Declares the name with the type of the argument."""
    variable = signal_of(formal.declaration)
    return (
        f"{variable.kind or 'reg'} {variable.signing} {variable.packed} {name} {variable.unpacked}"
    )


def _input_for(formal: Symbol) -> str:
    return escaped(f"{formal.name}$in")


def _split_inouts(design: Design, routine: Symbol) -> None:
    """Turns each `inout` into an output that starts with the value of a new, last input."""
    node, inouts = routine.declaration, [e for e in routine.arguments if e.direction == "inout"]
    if not inouts:
        return
    for port in find(node, Kind.FunctionPort, Kind.VariablePortHeader):
        if text_of(port.direction) == "inout":
            design.replace(port.direction, "output")
    first = [*statements_of(node), node.end][0]
    for declaration in (f"input {_declaration_like(each, _input_for(each))}" for each in inouts):
        if ports := node.prototype.portList:
            design.before(ports.closeParen, f", {declaration}")
        else:
            design.before(first, f"{declaration};")
    design.before(first, "".join(f"{escaped(e.name)} = {_input_for(e)};" for e in inouts))


def _repair_call(design: Design, call: Node) -> None:
    scopes, declarations, assignments = design.scopes, "", ""
    for argument in elements(call.arguments.parameters):
        formal, actual = scopes.formal_of(argument), unwrapped(getattr(argument, "expr", None))
        if actual is None or formal is None or formal.direction not in ("output", "inout"):
            continue
        given = f"{text_of(actual)} "
        if formal.direction == "inout":
            is_named = any(each.kind == Kind.NamedArgument for each in call.arguments.parameters)
            added = f".{_input_for(formal)}({given})" if is_named else given
            design.before(call.arguments.closeParen, f", {added}")
        if (
            call.parent.kind == Kind.ExpressionStatement
            and not len(formal.declaration.dimensions)
            and _can_name_type(scopes, formal, call)
        ):
            copy = f"output${span(argument)[0]}"
            declarations += f"{_declaration_like(formal, copy)};"
            assignments += f"{given}= {copy};"
            design.replace(actual, copy)
    if declarations:
        opening = f"begin : call${span(call)[0]} {declarations}"
        design.wrap(call.parent, opening, f"{assignments} end")


def repair_arguments(design: Design) -> None:
    """Splits the inouts, and passes each output through a variable of its own type."""
    for routine in design.scopes.routines:
        _split_inouts(design, routine)
    for call in design.find(Kind.InvocationExpression):
        if call.arguments:
            _repair_call(design, call)

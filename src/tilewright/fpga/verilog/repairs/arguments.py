"""Arguments of tasks that Yosys fails on: an `inout`, one that is declared twice, and an output
that is not as wide as the variable that receives it."""

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.repairs.flow import statements_of
from tilewright.fpga.verilog.repairs.scopes import ROUTINES, Scopes, Symbol
from tilewright.fpga.verilog.repairs.signals import variable_of
from tilewright.fpga.verilog.syntax import Node, bare, escaped, find, items, names_in, span, text_of


def merge_declarations(design: Design) -> None:
    """`output [7:0] q; reg [7:0] q;` in a function or task becomes one declaration."""
    for routine in design.find(*ROUTINES):
        declared = {
            statement: [variable_of(each) for each in items(statement.declarators)]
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
    """Whether the names in the argument's type mean the same where the task is called."""
    names = names_in(formal.declaration.parent)
    return all(scopes.look_up(n, call) is scopes.look_up(n, formal.declaration) for n in names)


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
        if (
            call.parent.kind == Kind.ExpressionStatement
            and not len(formal.declaration.dimensions)
            and _can_name_type(scopes, formal, call)
        ):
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

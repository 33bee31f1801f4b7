"""Finds the registers that the design gives no initial value, before the repairs give them 0."""

from pyslang.syntax import SyntaxKind as Kind

from tilewright.verilog.design import Design
from tilewright.verilog.repairs.processes import edges_of
from tilewright.verilog.syntax import ALWAYS, ASSIGNMENTS, Node, assigned, find, names_in


def _started(module: Node) -> set[str]:
    """The names that have a value in their declaration, or that an initial block reaches."""
    names = {name for block in find(module, Kind.InitialBlock) for name in names_in(block)}
    tasks = {task.prototype.name.identifier.valueText: task for task in _tasks(module)}
    while called := names & tasks.keys():
        names |= names_in(tasks.pop(called.pop()))
    return names | {
        each.name.valueText for each in find(module, Kind.Declarator) if each.initializer
    }


def _tasks(module: Node) -> list[Node]:
    tasks = find(module, Kind.TaskDeclaration)
    return [task for task in tasks if task.prototype.name.kind == Kind.IdentifierName]


def uninitialised_registers(design: Design) -> set[tuple[str, str]]:
    """Each as the place of its declaration, and its name."""
    found = set()
    for module in design.modules.values():
        clocked = [*filter(edges_of, find(module, *ALWAYS)), *_tasks(module)]
        names = {name for each in clocked for name in assigned(each, *ASSIGNMENTS)}
        names -= _started(module)
        for declarator in find(module, Kind.Declarator):
            if (name := declarator.name.valueText) in names:
                found.add((design.place(declarator), name))
    return found

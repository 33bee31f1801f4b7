"""The parts of blocks and statements."""

from collections.abc import Iterable

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.tree.kinds import ROUTINES
from tilewright.fpga.verilog.tree.syntax import Node, elements, find, text_of

_WAITS = (
    Kind.EventControl,
    Kind.EventControlWithExpression,
    Kind.ImplicitEventControl,
    Kind.ForeverStatement,
    Kind.WaitStatement,
)


def name_of(node: Node) -> str | None:
    """Gives the name of a function, a task or a named block of statements."""
    if node.kind in ROUTINES:
        return str(node.prototype.name.getLastToken().valueText)
    if node.kind == Kind.SequentialBlockStatement and (label := node.blockName or node.label):
        return str(label.name.valueText)
    return None


def statements_of(block: Node) -> list[Node]:
    """Lists the items of a block, a function or a task, but for its declarations."""
    return [each for each in block.items if each.kind.name.endswith("Statement")]


def declared_names(declarations: Iterable[Node]) -> list[str]:
    return [each.name.valueText for node in declarations for each in elements(node.declarators)]


def events_of(block: Node) -> list[Node]:
    """Lists the entries in the sensitivity list of an always block."""
    if block.statement.kind != Kind.TimingControlStatement:
        return []
    return find(block.statement.timingControl, Kind.SignalEventExpression)


def edges_of(block: Node) -> list[Node]:
    return [event for event in events_of(block) if text_of(event.edge)]


def waits(block: Node) -> bool:
    return bool(find(block, *_WAITS))


def labels_of(*arms: Node) -> list[Node]:
    """Lists the labels of some arms of a `case`. A default has none."""
    return [label for arm in arms for label in elements(getattr(arm, "expressions", ()))]


def else_if_chain(first: Node) -> list[Node]:
    """Lists an `if` statement and each that follows it as an `else if`."""
    chain = [first]
    while (rest := chain[-1].elseClause) and rest.clause.kind == Kind.ConditionalStatement:
        chain.append(rest.clause)
    return chain

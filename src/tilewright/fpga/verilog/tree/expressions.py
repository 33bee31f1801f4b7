"""What an expression names, assigns and holds."""

import re

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.tree.kinds import ALL_ASSIGNMENTS, NAMES
from tilewright.fpga.verilog.tree.syntax import Node, ancestors, elements, find, span, text_of

_SKIPPING = (Kind.ConditionalExpression, Kind.LogicalAndExpression, Kind.LogicalOrExpression)
_UNKNOWN_DIGIT = re.compile(r"[xz?]", re.IGNORECASE)
_WRAPPERS = {
    Kind.SimplePropertyExpr: "expr",
    Kind.SimpleSequenceExpr: "expr",
    Kind.ParenthesizedExpression: "expression",
}


def unwrapped(expression: Node) -> Node:
    """Strips an expression of its parentheses, and of what slang wraps round an argument."""
    while expression is not None and expression.kind in _WRAPPERS:
        expression = getattr(expression, _WRAPPERS[expression.kind])
    return expression


def names_in(node: Node) -> set[str]:
    return {each.identifier.valueText for each in find(node, *NAMES)}


def target_nodes(left: Node) -> list[Node]:
    """Lists the names that an assignment to this expression changes."""
    if (left := unwrapped(left)) is None:
        return []
    if left.kind in NAMES:
        return [left]
    if left.kind == Kind.ConcatenationExpression:
        return [name for part in elements(left.expressions) for name in target_nodes(part)]
    return target_nodes(left.left) if left.kind == Kind.ScopedName else []


def target_names(left: Node) -> list[str]:
    return [each.identifier.valueText for each in target_nodes(left)]


def target_of(assignment: Node) -> Node:
    return assignment.left if hasattr(assignment, "left") else assignment.operand


def assigned_names(node: Node, *kinds: Kind) -> set[str]:
    """Gives the names that assignments of those kinds change within the node."""
    return {name for each in find(node, *kinds) for name in target_names(target_of(each))}


def assigned_in(module: Node, *containers: Kind) -> set[str]:
    """Gives the names that are assigned within any node of those kinds."""
    blocks = find(module, *containers)
    return {name for block in blocks for name in assigned_names(block, *ALL_ASSIGNMENTS)}


def may_be_skipped(operand: Node) -> bool:
    """Tells whether it is in an arm of `?:`, or after `&&` or `||`. Yosys runs those anyway."""
    start = span(operand)[0]
    return any(span(each[0])[1] <= start for each in ancestors(operand, *_SKIPPING))


def has_unknown_digits(node: Node) -> bool:
    """Tells whether it is a number with an x, a z or a ?, or a concatenation that has one."""
    if (node := unwrapped(node)).kind == Kind.ConcatenationExpression:
        return any(map(has_unknown_digits, find(node, Kind.IntegerVectorExpression)))
    return node.kind == Kind.IntegerVectorExpression and bool(_UNKNOWN_DIGIT.search(text_of(node)))

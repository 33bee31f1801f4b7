"""Parses text with slang, and answers small questions about the nodes."""

import enum
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from pyslang import Bag, Diagnostic, DiagnosticEngine, SourceManager
from pyslang.parsing import ParserOptions, Token
from pyslang.syntax import SyntaxKind as Kind
from pyslang.syntax import SyntaxTree

from tilewright.core.errors import InputError
from tilewright.core.machine import out_of_memory
from tilewright.fpga.verilog.places import MARK
from tilewright.fpga.verilog.tree.kinds import ALL_ASSIGNMENTS, NAMES, ROUTINES

T = TypeVar("T")
Node = Any
"""A syntax node, a token or a part of the elaborated design. Its `kind` says what fields it has."""

MOST_DEPTH = 5000
_STACK_BYTES = 200 << 20
_SKIPPING = (Kind.ConditionalExpression, Kind.LogicalAndExpression, Kind.LogicalOrExpression)
_UNKNOWN_DIGIT = re.compile(r"[xz?]", re.IGNORECASE)
_WRAPPERS = {
    Kind.SimplePropertyExpr: "expr",
    Kind.SimpleSequenceExpr: "expr",
    Kind.ParenthesizedExpression: "expression",
}


def parse(text: str, *options: object) -> SyntaxTree:
    parser = ParserOptions()
    parser.maxRecursionDepth = MOST_DEPTH
    try:
        return SyntaxTree.fromText(text, SourceManager(), options=Bag([parser, *options]))
    except RuntimeError:
        raise InputError(
            f"statements or expressions nest more than {MOST_DEPTH:,} deep; "
            "write a long chain of else if or ?: as a case"
        ) from None


def with_deep_stack(work: Callable[[], T]) -> T:
    """Runs the work on a large stack, since slang recurses as deeply as the text nests."""
    usual = threading.stack_size(_STACK_BYTES)
    with ThreadPoolExecutor(1) as thread:
        try:
            result = thread.submit(work)
        except RuntimeError:
            raise out_of_memory("reading the Verilog", "allow more") from None
        finally:
            threading.stack_size(usual)
        return result.result()


def message_of(diagnostic: Diagnostic, tree: SyntaxTree) -> str:
    return DiagnosticEngine(tree.sourceManager).formatMessage(diagnostic)


def find(node: Node, *kinds: enum.Enum) -> list[Node]:
    """Lists the nodes of those kinds within the node, itself included, in the order of the text."""
    found: list[Node] = []
    node.visit(lookup_table=dict.fromkeys(kinds, found.append))
    return found


def elements(separated: Iterable[Node]) -> list[Node]:
    """Gives the elements of a separated list, without its commas."""
    return [each for each in separated if not isinstance(each, Token)]


def span(node: Node) -> tuple[int, int]:
    """Gives the offsets in the text at which the node starts and ends."""
    extent = node.range if isinstance(node, Token) else node.sourceRange
    return extent.start.offset, extent.end.offset


def text_of(*nodes: Node) -> str:
    """Gives the nodes' text on one line, without the line marks. An absent node adds nothing."""
    return " ".join(
        MARK.sub(" ", " ".join(str(each) for each in nodes if each is not None)).split()
    )


def ancestors(node: Node) -> Iterator[Node]:
    while (node := node.parent) is not None:
        yield node


def enclosing(node: Node, *kinds: Kind) -> Node:
    """Gives the nearest ancestor of one of those kinds, or None."""
    return next((each for each in ancestors(node) if each.kind in kinds), None)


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


def escaped(name: str) -> str:
    """Writes a name as an escaped identifier, which is safe even if the name is a keyword."""
    return f"\\{name} "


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


def events_of(block: Node) -> list[Node]:
    """Lists the entries in the sensitivity list of an always block."""
    if block.statement.kind != Kind.TimingControlStatement:
        return []
    return find(block.statement.timingControl, Kind.SignalEventExpression)


def edges_of(block: Node) -> list[Node]:
    return [event for event in events_of(block) if text_of(event.edge)]


def labels_of(*arms: Node) -> list[Node]:
    """Lists the labels of some arms of a `case`. A default has none."""
    return [label for arm in arms for label in elements(getattr(arm, "expressions", ()))]


def else_if_chain(first: Node) -> list[Node]:
    """Lists an `if` statement and each that follows it as an `else if`."""
    chain = [first]
    while (rest := chain[-1].elseClause) and rest.clause.kind == Kind.ConditionalStatement:
        chain.append(rest.clause)
    return chain


def may_be_skipped(operand: Node) -> bool:
    """Tells whether it is in an arm of `?:`, or after `&&` or `||`. Yosys runs those anyway."""
    start = span(operand)[0]
    return any(each.kind in _SKIPPING and span(each[0])[1] <= start for each in ancestors(operand))


def has_unknown_digits(node: Node) -> bool:
    """Tells whether it is a number with an x, a z or a ?, or a concatenation that has one."""
    if (node := unwrapped(node)).kind == Kind.ConcatenationExpression:
        return any(map(has_unknown_digits, find(node, Kind.IntegerVectorExpression)))
    return node.kind == Kind.IntegerVectorExpression and bool(_UNKNOWN_DIGIT.search(text_of(node)))

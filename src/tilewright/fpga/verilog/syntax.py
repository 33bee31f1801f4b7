"""Small steps over slang's syntax trees."""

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

T = TypeVar("T")
Node = Any
"""A syntax node or a token. Its `kind` says which fields it has."""

MOST_DEPTH = 5000
NAMES = (Kind.IdentifierName, Kind.IdentifierSelectName)
ASSIGNMENTS = (Kind.AssignmentExpression, Kind.NonblockingAssignmentExpression)
BLOCKING = tuple(
    kind
    for kind in Kind.__members__.values()
    if re.fullmatch(r"(?!Nonblocking)\w*(Assignment|(Pre|Post)(in|de)crement)Expression", kind.name)
)
"""With `+=`, `++` and their like."""
ALWAYS = (Kind.AlwaysBlock, Kind.AlwaysCombBlock, Kind.AlwaysFFBlock, Kind.AlwaysLatchBlock)
_STACK_BYTES = 200 << 20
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
    """slang recurses as deeply as the text nests, and would overflow a usual stack."""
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


def find(node: Node, *kinds: Kind) -> list[Node]:
    """In the order of the text, and `node` itself too."""
    found: list[Node] = []
    node.visit(lookup_table=dict.fromkeys(kinds, found.append))
    return found


def items(separated: Iterable[Node]) -> list[Node]:
    """A list without its commas."""
    return [each for each in separated if not isinstance(each, Token)]


def span(node: Node) -> tuple[int, int]:
    extent = node.range if isinstance(node, Token) else node.sourceRange
    return extent.start.offset, extent.end.offset


def text_of(*nodes: Node) -> str:
    """On one line."""
    return " ".join(
        MARK.sub(" ", " ".join(str(each) for each in nodes if each is not None)).split()
    )


def ancestors(node: Node) -> Iterator[Node]:
    while (node := node.parent) is not None:
        yield node


def bare(expression: Node) -> Node:
    while expression is not None and expression.kind in _WRAPPERS:
        expression = getattr(expression, _WRAPPERS[expression.kind])
    return expression


def names_in(node: Node) -> set[str]:
    return {each.identifier.valueText for each in find(node, *NAMES)}


def target_nodes(left: Node) -> list[Node]:
    """The names that an assignment to this expression changes."""
    if (left := bare(left)) is None:
        return []
    if left.kind in NAMES:
        return [left]
    if left.kind == Kind.ConcatenationExpression:
        return [name for part in items(left.expressions) for name in target_nodes(part)]
    return target_nodes(left.left) if left.kind == Kind.ScopedName else []


def targets(left: Node) -> list[str]:
    return [each.identifier.valueText for each in target_nodes(left)]


def left_of(assignment: Node) -> Node:
    return assignment.left if hasattr(assignment, "left") else assignment.operand


def assigned(node: Node, *kinds: Kind) -> set[str]:
    """What those kinds of assignment change within it."""
    return {name for each in find(node, *kinds) for name in targets(left_of(each))}


def escaped(name: str) -> str:
    """Safe even if it is a keyword."""
    return f"\\{name} "

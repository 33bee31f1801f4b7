"""Parses text with slang, walks the tree, and goes between nodes and text."""

import enum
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
"""A syntax node, a token or a part of the elaborated design. Its `kind` says what fields it has."""

MOST_DEPTH = 5000
_STACK_BYTES = 200 << 20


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


def ancestors(node: Node, *kinds: Kind) -> Iterator[Node]:
    """Yields the nodes around it from the nearest outwards, or only those of the given kinds."""
    while (node := node.parent) is not None:
        if not kinds or node.kind in kinds:
            yield node


def enclosing(node: Node, *kinds: Kind) -> Node:
    """Gives the nearest ancestor of one of those kinds, or None."""
    return next(ancestors(node, *kinds), None)

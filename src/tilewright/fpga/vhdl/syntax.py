"""VHDL's syntax tree, as tree-sitter gives it. An offset in the tree is one in the code."""

import functools
from collections.abc import Iterator

import tree_sitter_vhdl
from tree_sitter import Language, Node, Parser

__all__ = ["Node", "child", "enclosing", "find", "names_of", "parse", "text_of", "word_of"]

_PARSER = Parser(Language(tree_sitter_vhdl.language()))


@functools.lru_cache(maxsize=64)
def parse(code: str) -> Node:
    return _PARSER.parse(code.encode("ascii", "replace")).root_node


def find(node: Node, *kinds: str) -> Iterator[Node]:
    """Yields the outermost nodes of those kinds, in order."""
    waiting = [node]
    while waiting:
        if (each := waiting.pop()).type in kinds:
            yield each
        else:
            waiting += reversed(each.named_children)


def child(node: Node, *kinds: str) -> Node | None:
    return next((each for each in node.named_children if each.type in kinds), None)


def enclosing(node: Node | None, *kinds: str) -> Node | None:
    """Gives the node itself if it is of one of those kinds, or else its nearest such ancestor."""
    while node and node.type not in kinds:
        node = node.parent
    return node


def text_of(node: Node | None) -> str:
    """Gives its code on one line."""
    return ((node and node.text) or b"").decode().replace("\n", " ")


def word_of(node: Node | None) -> str:
    """Gives its code in a form that is the same however it is spelt and spaced."""
    return "".join(text_of(node).lower().split())


def names_of(declaration: Node) -> list[str]:
    """Gives the names that it declares, in lower case."""
    return word_of(child(declaration, "identifier_list")).split(",")

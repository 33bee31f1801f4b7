"""A place that GHDL refused, and the edits that mend it."""

from collections.abc import Sequence
from typing import NamedTuple

from tilewright.fpga.verilog.text import Edit
from tilewright.fpga.vhdl.ghdl import Message
from tilewright.fpga.vhdl.syntax import Node, enclosing, parse


class Remark(NamedTuple):
    line: int
    wording: str
    names: tuple[object, ...]
    """They go in the wording's braces."""


class Fault:
    """Every line keeps its number, so new text must be on one line."""

    def __init__(self, texts: Sequence[str], error: Message) -> None:
        self.texts, self.code, self.message = texts, texts[error.file], error.text
        above = self.code.split("\n")[: error.line - 1]
        self.offset = sum(map(len, above)) + len(above) + error.column - 1
        self.edits: list[Edit] = []
        self.remarks: list[Remark] = []

    @property
    def name(self) -> str:
        """The last name that the message quotes, in lower case."""
        return ["", "", *self.message.split('"')][-2].lower()

    def within(self, *kinds: str) -> Node | None:
        """Gives the innermost node of one of those kinds that the place is in."""
        there = parse(self.code).descendant_for_byte_range(self.offset, self.offset + 1)
        return enclosing(there, *kinds)

    def splice(self, start: int, end: int, text: str) -> None:
        self.edits.append((start, end, f" {text} " + "\n" * self.code.count("\n", start, end)))

    def replace(self, node: Node, text: str) -> None:
        self.splice(node.start_byte, node.end_byte, text)

    def before(self, node: Node, text: str) -> None:
        self.splice(node.start_byte, node.start_byte, text)

    def after(self, node: Node, text: str) -> None:
        self.splice(node.end_byte, node.end_byte, text)

    def warn(self, node: Node, wording: str, *names: object) -> None:
        self.remarks.append(Remark(node.start_point.row + 1, wording, names))

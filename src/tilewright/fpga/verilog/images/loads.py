"""Finds what each `$readmemh` and `$readmemb` loads, in each instance of its module."""

from collections.abc import Iterator
from typing import NamedTuple

from pyslang import LiteralBase
from pyslang.ast import EvalContext, ExpressionKind, StatementKind, SymbolKind, VisitAction
from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.tree.syntax import Node, span, text_of

RADIXES = {"$readmemh": 16, "$readmemb": 2}


class Load(NamedTuple):
    """One call in one instance, with the values that its parameters give."""

    call: Node
    name: bytes
    """The name of the file, with the zeros that pad any part of it."""
    word_bits: int
    dimensions: tuple[tuple[int, int], ...]
    """The left and right bound of each dimension of the memory, the outermost first."""
    addresses: tuple[int, ...]
    """The first and the last address to load, as far as the call gives them."""
    offsets: tuple[int, ...]
    """Where the call is in the text, and then each instance that it lies within."""

    @property
    def sizes(self) -> list[int]:
        return [abs(left - right) + 1 for left, right in self.dimensions]


def readmem_names(design: Design) -> list[Node]:
    """Lists the name in each call of `$readmemh` or `$readmemb`."""
    return [name for name in design.find(Kind.SystemName) if text_of(name) in RADIXES]


def _bytes_of(string: Node) -> bytes:
    number = int(string.convertToInt().value.toString(LiteralBase.Hex, False), 16)
    return number.to_bytes(-(-number.bit_length() // 8))


def _calls_in(node: Node, context: EvalContext) -> list[Node]:
    """Lists the loads that no parameter switches off. By now, each `case` is an `if`."""
    calls: list[Node] = []

    def choose(statement: Node) -> VisitAction:
        if not (value := statement.conditions[0].expr.eval(context)):
            return VisitAction.Advance
        if (arm := statement.ifTrue if value.isTrue() else statement.ifFalse) is not None:
            calls.extend(_calls_in(arm, context))
        return VisitAction.Skip

    node.visit(lookup_table={ExpressionKind.Call: calls.append, StatementKind.Conditional: choose})
    return [call for call in calls if call.subroutineName in RADIXES]


def _instance_offsets(scope: Node) -> Iterator[int]:
    while (body := scope.containingInstance) is not None:
        yield body.parentInstance.location.offset
        scope = body.parentInstance.parentScope


def _load(design: Design, call: Node, context: EvalContext) -> Load:
    name, target, *addresses = call.arguments
    values = [each.eval(context) for each in (name, *addresses)]
    if not all(each and not each.hasUnknown() for each in values):
        raise design.error(
            call.syntax,
            f"the name and the addresses in {call.subroutineName} must be constants or parameters",
        )
    word, dimensions = target.type.canonicalType, []
    while word.isUnpackedArray:
        dimensions.append((word.fixedRange.left, word.fixedRange.right))
        word = word.arrayElementType.canonicalType
    return Load(
        call.syntax,
        _bytes_of(values[0]),
        word.bitstreamWidth,
        tuple(dimensions),
        tuple(int(each.convertToInt().value) for each in values[1:]),
        (span(call.syntax)[0], *_instance_offsets(call.subroutine.scope)),
    )


def loads_in(design: Design) -> list[Load]:
    calls = [span(name)[0] for name in readmem_names(design)]
    if not calls:
        return []
    compilation, blocks = design.compilation, []

    def keep(block: Node) -> VisitAction:
        if block.syntax is not None and not block.parentScope.isUninstantiated:
            start, end = span(block.syntax)
            if any(start <= offset < end for offset in calls):
                blocks.append(block)
        return VisitAction.Skip

    kinds = (SymbolKind.ProceduralBlock, SymbolKind.Subroutine)
    compilation.getRoot().visit(lookup_table=dict.fromkeys(kinds, keep))
    context = EvalContext(compilation.getRoot())
    return [_load(design, call, context) for block in blocks for call in _calls_in(block, context)]

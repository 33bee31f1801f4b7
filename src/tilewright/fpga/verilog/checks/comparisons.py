"""Finds a signal that is too narrow ever to reach the number that it is compared with."""

from pyslang.ast import BinaryOperator, EvalContext, ExpressionKind, UnaryOperator

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.tree.syntax import Node, find, span

_EQUALITIES = (BinaryOperator.Equality, BinaryOperator.Inequality)
# With the signal on the left: by how much it has to pass the number, for the answer to change.
_MARGINS = {
    **dict.fromkeys((BinaryOperator.LessThan, BinaryOperator.GreaterThanEqual), 0),
    **dict.fromkeys((BinaryOperator.LessThanEqual, BinaryOperator.GreaterThan), 1),
}
_INCREMENTS = (UnaryOperator.Preincrement, UnaryOperator.Postincrement)


def _signal_in(expression: Node) -> Node | None:
    while expression.kind == ExpressionKind.Conversion and expression.isImplicit:
        expression = expression.operand
    is_named = expression.kind == ExpressionKind.NamedValue and expression.type.isIntegral
    is_signal = is_named and expression.symbol.kind.name in ("Variable", "Net")
    return expression.symbol if is_signal and not expression.type.isSigned else None


def _counters(root: Node) -> set[int]:
    """Gives the offset of the declaration of each signal that is assigned its own sum."""
    found = [
        _signal_in(n.operand) for n in find(root, ExpressionKind.UnaryOp) if n.op in _INCREMENTS
    ]
    for assignment in find(root, ExpressionKind.Assignment):
        if target := _signal_in(assignment.left):
            sums = (
                n
                for n in find(assignment.right, ExpressionKind.BinaryOp)
                if n.op == BinaryOperator.Add
            )
            found += [target] * any(_signal_in(each.left) is target for each in sums)
    return {each.location.offset for each in found if each}


def check_comparisons(design: Design) -> None:
    root = design.compilation.getRoot()
    counters = _counters(root)
    for test in find(root, ExpressionKind.BinaryOp):
        if test.op not in (*_EQUALITIES, *_MARGINS):
            continue
        is_turned = _signal_in(test.left) is None
        own, other = (test.right, test.left) if is_turned else (test.left, test.right)
        if not (signal := _signal_in(own)) or not (constant := other.eval(EvalContext(root))):
            continue
        if (
            constant.hasUnknown()
            or not 0 <= (limit := int(constant.convertToInt().value)) < 1 << 31
        ):
            continue
        # A coordinate is often tested against a screen's edge that it cannot pass, and no harm.
        margin = _MARGINS[test.op] ^ is_turned if test.op in _MARGINS else 0
        is_telling = test.op in _EQUALITIES or signal.location.offset in counters
        if is_telling and limit >> (width := signal.type.bitWidth):
            design.warn(
                span(test)[0],
                "{} has {} bits, so it ends at {:,} and cannot reach {:,}; make it {} bits wide",
                *(signal.name, width, (1 << width) - 1, limit, (limit + margin).bit_length()),
            )

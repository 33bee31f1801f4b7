"""Forms that Yosys takes without a word, but gives another meaning than Verilog's."""

import re

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.repairs.scopes import Scopes
from tilewright.fpga.verilog.syntax import (
    BLOCKING,
    Node,
    ancestors,
    bare,
    find,
    names_in,
    span,
    text_of,
)

_SKIPPING = (Kind.ConditionalExpression, Kind.LogicalAndExpression, Kind.LogicalOrExpression)
_UNKNOWN_DIGIT = re.compile(r"[xz?]", re.IGNORECASE)


def may_be_skipped(operand: Node) -> bool:
    """Whether it is in an arm of `?:`, or after `&&` or `||`. Yosys runs those anyway."""
    start = span(operand)[0]
    return any(each.kind in _SKIPPING and span(each[0])[1] <= start for each in ancestors(operand))


def _is_run_twice(step: Node) -> bool:
    """Whether it is in the target of `+=` or its like, as in `m[i++] += 1`."""
    return any(
        each.kind in BLOCKING
        and each.kind != Kind.AssignmentExpression
        and not (hasattr(each, "right") and span(each.right)[0] <= span(step)[0])
        for each in ancestors(step)
    )


def has_unknown_digits(node: Node) -> bool:
    """Whether it is a number with an x, a z or a ?, or a concatenation that has one."""
    if (node := bare(node)).kind == Kind.ConcatenationExpression:
        return any(map(has_unknown_digits, find(node, Kind.IntegerVectorExpression)))
    return node.kind == Kind.IntegerVectorExpression and bool(_UNKNOWN_DIGIT.search(text_of(node)))


def _repair_comparison(design: Design, scopes: Scopes, comparison: Node) -> None:
    """Where Verilog's answer is x, an `if` takes it as false. Yosys would compare with 0."""

    def may_be_unknown(side: Node) -> bool:
        if (side := bare(side)).kind != Kind.IdentifierName:
            return has_unknown_digits(side) and not names_in(side)
        return any(
            each.declaration.parent.kind == Kind.ParameterDeclaration
            and each.declaration.initializer
            and has_unknown_digits(each.declaration.initializer.expr)
            for each in scopes.symbols_of([side])
        )

    known, unknown = sorted((comparison.left, comparison.right), key=may_be_unknown)
    if not may_be_unknown(unknown):
        return
    value, pattern = text_of(known), text_of(unknown)
    design.warn(comparison, "nothing equals {}, which has x or z bits; use casez", pattern)
    if comparison.kind == Kind.EqualityExpression:
        # An instance may give a parameter another value.
        design.replace(comparison, f"(^{pattern} !== 1'bx && ({value}) == {pattern} )")
    else:
        design.replace(comparison, f"(({value}) !=? {pattern} )")


def refuse_misreadings(design: Design) -> None:
    for case in design.find(Kind.CaseStatement):
        if text_of(case.caseKeyword) != "case" and has_unknown_digits(case.expr):
            raise design.error(case, "x, z and ? can be in the labels of a case, not in its head")
    for step in design.find(*BLOCKING):
        if step.parent.kind != Kind.ExpressionStatement and (
            may_be_skipped(step) or _is_run_twice(step)
        ):
            raise design.error(step, f"{text_of(step)} must be a statement of its own here")


def repair_misreadings(design: Design) -> None:
    for case in design.find(Kind.CaseStatement):
        if text_of(case.uniqueOrPriority):
            # Where no label matches, or two do, Yosys would assign anything.
            design.replace(case.uniqueOrPriority, "")
    scopes = Scopes(design.tree.root)
    for comparison in design.find(Kind.EqualityExpression, Kind.InequalityExpression):
        _repair_comparison(design, scopes, comparison)


def copy_references(design: Design) -> None:
    """Yosys passes nothing through a `ref` argument."""
    for port in design.find(Kind.FunctionPort):
        if text_of(port.direction) == "ref":
            is_constant = bool(text_of(port.constKeyword))
            design.splice(
                span(port)[0], span(port.direction)[1], "input" if is_constant else "inout"
            )

"""Repairs or refuses the forms that Yosys takes without a word, but gives another meaning."""

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.tree.expressions import (
    has_unknown_digits,
    may_be_skipped,
    names_in,
    unwrapped,
)
from tilewright.fpga.verilog.tree.kinds import BLOCKING
from tilewright.fpga.verilog.tree.syntax import Node, ancestors, span, text_of


def _is_run_twice(step: Node) -> bool:
    """Tells whether it is in the target of `+=` or its like, as in `m[i++] += 1`."""
    return any(
        each.kind != Kind.AssignmentExpression
        and not (hasattr(each, "right") and span(each.right)[0] <= span(step)[0])
        for each in ancestors(step, *BLOCKING)
    )


def _repair_comparison(design: Design, comparison: Node) -> None:
    """Makes a comparison with x or z bits false, as in Verilog. Yosys would compare with 0."""

    def may_be_unknown(side: Node) -> bool:
        if (side := unwrapped(side)).kind != Kind.IdentifierName:
            return has_unknown_digits(side) and not names_in(side)
        return any(
            each.declaration.parent.kind == Kind.ParameterDeclaration
            and each.declaration.initializer
            and has_unknown_digits(each.declaration.initializer.expr)
            for each in design.scopes.symbols_of([side])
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
    for comparison in design.find(Kind.EqualityExpression, Kind.InequalityExpression):
        _repair_comparison(design, comparison)


def copy_references(design: Design) -> None:
    """Turns each `ref` argument into one that is copied, since Yosys passes nothing through it."""
    for port in design.find(Kind.FunctionPort):
        if text_of(port.direction) == "ref":
            direction = "input" if text_of(port.constKeyword) else "inout"
            design.splice(span(port)[0], span(port.direction)[1], direction)

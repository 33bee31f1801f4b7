"""Rewrites loops for Yosys, which unrolls only `for` and `while`, and only up to a constant."""

import re

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.tree.expressions import (
    assigned_in,
    assigned_names,
    names_in,
    unwrapped,
)
from tilewright.fpga.verilog.tree.kinds import ALWAYS, BLOCKING, NAMES
from tilewright.fpga.verilog.tree.signals import signals_of
from tilewright.fpga.verilog.tree.statements import name_of, statements_of
from tilewright.fpga.verilog.tree.syntax import (
    Node,
    ancestors,
    elements,
    enclosing,
    find,
    span,
    text_of,
)

_WIDEST_BOUND = 10
_JUMPS = (Kind.DisableStatement, Kind.JumpStatement, Kind.ReturnStatement)
UPWARDS = (Kind.LessThanExpression, Kind.LessThanEqualExpression)
DOWNWARDS = (Kind.GreaterThanExpression, Kind.GreaterThanEqualExpression)
_GROWING = (Kind.AddExpression, Kind.MultiplyExpression, Kind.ParenthesizedExpression)
_SHRINKING = (Kind.SubtractExpression, Kind.DivideExpression)
_EMPTYING = (
    r"{0}(={0}(>>>?|<<)|>>>?=|<<=)[1-9]\d*;",
    r"{0}(={0}/|/=)([2-9]|[1-9]\d+);",
    r"{0}(={0}&|&=)\(?{0}-1\)?;",
)
"""Patterns for statements, without their spaces, that take at least one bit out of a variable."""


def _grows_with(name: Node, bound: Node) -> bool:
    while span(name) != span(bound):
        is_first = span(name)[0] == span(name.parent)[0]
        if name.parent.kind not in _GROWING and not (is_first and name.parent.kind in _SHRINKING):
            return False
        name = name.parent
    return True


def is_counter_read_later(loop: Node, within: Node) -> bool:
    """Tells whether the loop's counter is read there, outside the loops that count with it."""
    own = _counters(loop)
    return any(name.identifier.valueText in own - _counters(name) for name in find(within, *NAMES))


def _bound_by_signals(design: Design, module: Node, loop: Node, changing: set[str]) -> None:
    """Runs `i < length` up to the most that `length` can hold, and skips the steps past it."""

    def signals_in(*nodes: Node) -> list[Node]:
        # An argument, as of $bits, may give a constant.
        names = (name for node in nodes for name in find(node, *NAMES))
        found = (name for name in names if name.identifier.valueText in changing)
        return [name for name in found if not enclosing(name, Kind.ArgumentList)]

    if (test := unwrapped(loop.stopExpr)) is None or test.kind not in (*UPWARDS, *DOWNWARDS):
        return
    bounds, others = signals_in(test.right), signals_in(test.left, *elements(loop.initializers))
    others += [
        each for each in bounds if test.kind in DOWNWARDS or not _grows_with(each, test.right)
    ]
    if others:
        raise design.error(
            loop, f"a loop in hardware needs constant bounds, and {text_of(others[0])} can change"
        )
    for bound in bounds:
        bits = f"$bits({text_of(bound)})"
        wording = "{} is not a constant, so this loop is built for each value that it has, up to {}"
        design.warn(loop, wording, text_of(bound), (1 << _WIDEST_BOUND) - 1)
        design.replace(bound, f"(2 ** ({bits} < {_WIDEST_BOUND} ? {bits} : {_WIDEST_BOUND}) - 1)")
    if bounds:
        # A `break` leaves the right value in the counter, but nests each step in the one before.
        leaves = "; else break;" * is_counter_read_later(loop, module)
        design.wrap(loop.statement, f"begin if ({text_of(test)}) {leaves}", "end")


def _counters(loop: Node) -> set[str]:
    """Names the counters of the `for` loops at and around a node. Elsewhere each is a register."""
    loops = (each for each in (loop, *ancestors(loop)) if each.kind == Kind.ForLoopStatement)
    starts = [start for each in loops for start in elements(each.initializers)]
    declared = {each.name.valueText for start in starts for each in find(start, Kind.Declarator)}
    return declared | {name for start in starts for name in assigned_names(start, *BLOCKING)}


def _skips_rest_of(body: Node, jump: Node) -> bool:
    if jump.kind == Kind.DisableStatement:
        return text_of(jump.name) == name_of(body)
    return text_of(jump).startswith("continue")


def _while_as_for(design: Design, loop: Node) -> None:
    """Makes a `while` with jumps a `for`, since after a jump Yosys can count only in its step."""
    body = loop.statement
    if body.kind != Kind.SequentialBlockStatement or not (jumps := find(body, *_JUMPS)):
        return
    last = statements_of(body)[-1]
    if (
        last.kind == Kind.ExpressionStatement
        and last.expr.kind in BLOCKING
        and assigned_names(last, *BLOCKING) & names_in(loop.expr)
        and not any(_skips_rest_of(body, each) for each in jumps)
    ):
        design.replace(loop.repeatOrWhile, "for")
        design.after(loop.openParen, ";")
        design.before(loop.closeParen, f"; {text_of(last.expr)}")
        design.replace(last, "")


def _emptied_by(loop: Node) -> str | None:
    """Names the variable that a loop tests, and shifts or divides until nothing is left of it."""
    body, terms = loop.statement, [unwrapped(loop.expr)]
    for term in terms:
        if term.kind == Kind.LogicalAndExpression:
            terms += [unwrapped(term.left), unwrapped(term.right)]
    steps = statements_of(body) if body.kind == Kind.SequentialBlockStatement else [body]
    if any(_skips_rest_of(body, each) for each in find(body, *_JUMPS)):
        return None
    for name in (min(names) for names in map(names_in, terms) if len(names) == 1):
        writes = [
            text_of(step).replace(" ", "")
            for step in steps
            if name in assigned_names(step, *BLOCKING)
        ]
        if len(writes) == 1 and re.fullmatch(
            "|".join(_EMPTYING).format(re.escape(name)), writes[0]
        ):
            return name
    return None


def _bound_by_width(design: Design, loop: Node, name: str) -> None:
    """Bounds a loop such as `while (v) v = v >> 1` by the number of bits in `v`."""
    steps = f"for (int i$ = 0; i$ < $bits({escaped(name)}); i$++)"
    design.replace(loop.repeatOrWhile, f"{steps} begin if")
    design.after(loop, "end")


def _repeat_as_for(design: Design, loop: Node) -> None:
    """Makes a `repeat` a `for`. Its count is taken once, since the body may change its terms."""
    start = span(loop.repeatOrWhile)[0]
    count = f"begin : repeat${start} int steps$; steps$ = {text_of(loop.expr)} ;"
    design.splice(start, span(loop.closeParen)[1], f"{count} for (int i$ = 0; i$ < steps$; i$++) ")
    design.after(loop, "end")


def repair_loops(design: Design) -> None:
    for loop in design.find(Kind.LoopStatement):
        if text_of(loop.repeatOrWhile) == "repeat":
            _repeat_as_for(design, loop)
        elif name := _emptied_by(loop):
            _bound_by_width(design, loop, name)
        else:
            _while_as_for(design, loop)
    for module in design.modules.values():
        for block in find(module, *ALWAYS):
            if loops := find(block, Kind.ForLoopStatement):
                changing = {name for name, signal in signals_of(module).items() if signal.is_net}
                changing |= assigned_names(module, Kind.NonblockingAssignmentExpression)
                changing |= assigned_in(module, *ALWAYS) - assigned_names(block, *BLOCKING)
                for loop in loops:
                    _bound_by_signals(design, module, loop, changing - _counters(loop))

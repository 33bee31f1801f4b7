"""Turns each `disable`, which Yosys lacks, into a `return` or a `break` out of loops."""

import re

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.repairs.loops import DOWNWARDS, UPWARDS
from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.tree.expressions import target_of, unwrapped
from tilewright.fpga.verilog.tree.kinds import BLOCKING, LOOPS, ROUTINES
from tilewright.fpga.verilog.tree.statements import name_of, statements_of
from tilewright.fpga.verilog.tree.syntax import Node, ancestors, elements, find, span, text_of


def _target(design: Design, disable: Node) -> Node:
    name = disable.name.getLastToken().valueText
    if (target := next((e for e in ancestors(disable) if name_of(e) == name), None)) is None:
        raise design.error(
            disable, f"hardware can disable only a block or task that it is in, and not {name}"
        )
    return target


def _flag(block: Node) -> str:
    return f"left${span(block)[0]}"


def _return_from(routine: Node) -> str:
    has_result = routine.kind == Kind.FunctionDeclaration
    has_result &= text_of(routine.prototype.returnType) != "void"
    return f"return {escaped(name_of(routine) or '') * has_result};"


def _is_last_in(body: Node, statement: Node) -> bool:
    """Tells whether nothing in the body runs after the statement."""
    while statement is not body:
        outer = statement.parent
        is_a_block = outer.kind == Kind.SequentialBlockStatement
        if outer.kind in LOOPS or (is_a_block and statements_of(outer)[-1] is not statement):
            return False
        statement = outer
    return True


def _ends_loop(test: Node, step: Node, value: Node) -> bool:
    """Tells whether the test plainly fails once the counter has taken the value and one step."""
    counter = text_of(test.left)
    stride = text_of(step).replace(" ", "").replace(f"{counter}={counter}", counter)
    direction = 1 if test.kind in UPWARDS else -1
    sign = "[+]" if direction > 0 else "-"
    if not re.fullmatch(rf"{re.escape(counter)}{sign}({sign}|=?[1-9]\d*)", stride):
        return False
    given, bound = (text_of(each).replace(" ", "") for each in (value, test.right))
    if all(re.fullmatch(r"-?\d+", each) for each in (given, bound)):
        return direction * int(given) >= direction * int(bound)
    return given == bound


def repair_exits_by_counter(design: Design) -> None:
    """Turns an exit such as `if (found) i = 8;` into a `disable`, so Yosys can count the steps."""
    for loop in design.find(Kind.ForLoopStatement):
        test, steps = unwrapped(loop.stopExpr), elements(loop.steps)
        if test is None or test.kind not in (*UPWARDS, *DOWNWARDS) or len(steps) != 1:
            continue
        counter = text_of(test.left)
        exits = [e for e in find(loop.statement, *BLOCKING) if text_of(target_of(e)) == counter]
        if len({text_of(each) for each in exits}) != 1 or not all(
            each.kind == Kind.AssignmentExpression
            and _is_last_in(loop.statement, each.parent)
            and _ends_loop(test, steps[0], each.right)
            for each in exits
        ):
            continue
        whole, search = f"whole${span(loop)[0]}", f"search${span(loop)[0]}"
        is_local = any(each.kind == Kind.ForVariableDeclaration for each in loop.initializers)
        ending = f"{text_of(exits[0])}; {text_of(steps[0])};" * (not is_local)
        for each in exits:
            design.replace(each, f"disable {search}")
        opening = f"begin : {whole} begin : {search}"
        design.wrap(loop, opening, f"disable {whole}; end {ending} end")


def repair_disables(design: Design) -> None:
    """Makes each disabled block a loop of one step. A flag carries the `break` out to it."""
    jumps = {each: _target(design, each) for each in design.find(Kind.DisableStatement)}
    blocks = dict.fromkeys(each for each in jumps.values() if each.kind not in ROUTINES)
    passed: dict[Node, dict[str, None]] = {}
    for disable, target in jumps.items():
        if target.kind in ROUTINES:
            design.replace(disable, _return_from(target))
            continue
        design.replace(disable, f"begin {_flag(target)} = 1; break; end")
        outer = list(ancestors(disable))
        for inner in outer[: outer.index(target)]:
            if inner.kind in LOOPS or inner in blocks:
                passed.setdefault(inner, {})[_flag(target)] = None
    # Edits at one place keep their order: openings go from the outside in, and endings back out.
    nested = sorted({*blocks, *passed}, key=span)
    for node in nested:
        if node in passed:
            design.before(node, "begin")
        if node in blocks:
            flag = _flag(node)
            design.before(
                statements_of(node)[0], f"for (int {flag} = 0; !{flag}; {flag} = 1) begin"
            )
    for node in reversed(nested):
        if node in blocks:
            design.before(node.end, "end")
        if node in passed:
            design.after(node, f"if ({' || '.join(passed[node])}) break; end")

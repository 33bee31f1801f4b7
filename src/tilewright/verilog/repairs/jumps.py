"""Yosys has no `disable`, so each becomes a `return`, or a `break` out of loops."""

from pyslang.syntax import SyntaxKind as Kind

from tilewright.verilog.design import Design
from tilewright.verilog.repairs.flow import LOOPS, statements_of
from tilewright.verilog.repairs.scopes import ROUTINES, name_of
from tilewright.verilog.syntax import Node, ancestors, escaped, span, text_of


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


def repair_disables(design: Design) -> None:
    """A block that is disabled becomes a loop of one step. A flag carries the `break` out to it."""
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

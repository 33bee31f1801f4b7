"""Wires with several drivers, and values that float, most of which Yosys would take for x."""

import re
from collections import defaultdict

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.netlist import FLOATING, ONE_DRIVER
from tilewright.fpga.verilog.repairs.scopes import WRITES, Access, Scopes, Symbol
from tilewright.fpga.verilog.repairs.signals import Signal, signals, variable_of
from tilewright.fpga.verilog.syntax import (
    ALWAYS,
    ASSIGNMENTS,
    NAMES,
    Node,
    ancestors,
    bare,
    escaped,
    find,
    items,
    span,
    targets,
    text_of,
)

DRIVEN = "$driven"
"""Ends the name of what a register that can float holds."""

_DIGIT_BITS = {"b": 1, "o": 3, "h": 4, "d": 32}
_ANY_Z = re.compile(r"'s?[bodh]?\s*\w*z", re.IGNORECASE)
_WITH_Z = re.compile(r"(\d{0,4})'s?([bodh]?)([0-9a-fxz]*z[0-9a-fxz]*)")
_ALL_Z = re.compile(r"\d*'s?[bodh]?[z_]+|\{[^{}]+\{1'bz\}\}", re.IGNORECASE)
_UNSIZED_BITS = 64
_OFF = "1'b0"
_WIRED_ORS = ("wor", "trior")
_PASSING_ON = (
    Kind.ConditionalExpression,
    Kind.ParenthesizedExpression,
    Kind.ConcatenationExpression,
    Kind.MultipleConcatenationExpression,
)


def _is_on(value: Node) -> str:
    """An expression for whether it drives."""
    if (value := bare(value)).kind == Kind.ConditionalExpression:
        return f"({text_of(value.predicate)} ? {_is_on(value.left)} : {_is_on(value.right)})"
    return _OFF if _ALL_Z.fullmatch(text_of(value).replace(" ", "")) else "1'b1"


def _can_float(value: Node) -> bool:
    arms = [value]
    for arm in map(bare, arms):
        if arm.kind == Kind.ConditionalExpression:
            arms += [arm.left, arm.right]
        elif _is_on(arm) == _OFF:
            return True
    return False


def _split(design: Design, symbol: Symbol, signal: Signal, uses: list[Access]) -> None:
    """Into a register for the value, one for whether it drives, and a buffer."""
    value, is_on = escaped(signal.name + DRIVEN), escaped(f"{signal.name}$on")
    clause = signal.declarator.initializer
    starts_on = _is_on(clause.expr) if clause else _OFF
    start = "" if starts_on == _OFF else f"= {signal.value}"
    design.before(
        symbol.scope.endmodule if hasattr(symbol.scope, "endmodule") else symbol.scope.end,
        f"reg {signal.signing} {signal.packed} {value} {start};"
        f"reg {is_on} = {starts_on};"
        f"assign {escaped(signal.name)} = {is_on} ? {value} : 'z;",
    )
    for use in uses:
        if use.use in WRITES or signal.direction != "inout":
            design.replace(use.name.identifier, value)
        if (step := use.step).kind in ASSIGNMENTS and step.parent.kind == Kind.ExpressionStatement:
            operator = text_of(step.operatorToken)
            design.before(step.parent, f"begin {is_on} {operator} {_is_on(step.right)};")
            design.after(step.parent, "end")


def _repair_floating_registers(design: Design, scopes: Scopes, module: Node) -> None:
    declared = signals(module)
    inouts = {name for name, each in declared.items() if each.direction == "inout"}
    if not inouts and not _ANY_Z.search(design.text, *span(module)):
        return
    # In a procedure that assigns it, a read means the value that was assigned.
    uses: defaultdict[Symbol, list[Access]] = defaultdict(list)
    for procedure in find(module, *ALWAYS, Kind.InitialBlock, Kind.TaskDeclaration):
        own = scopes.assigned(procedure)
        for access in scopes.accesses(procedure):
            if access.symbol in own and access.symbol.is_signal and access.symbol.name in declared:
                uses[access.symbol].append(access)
    for symbol, accesses in uses.items():
        writes = [each for each in accesses if each.step.kind in ASSIGNMENTS]
        if symbol.name not in inouts and not any(_can_float(each.step.right) for each in writes):
            continue
        signal = (
            declared[symbol.name] if symbol.scope is module else variable_of(symbol.declaration)
        )
        parts = [
            each.name
            for each in writes
            if each.name.kind != Kind.IdentifierName and not _is_whole(each.name, signal)
        ]
        if not parts:
            _split(design, symbol, signal, accesses)
        elif symbol.name in inouts:
            message = f"a part of {symbol.name}, an inout, is assigned in an always block"
            raise design.error(parts[0], f"{message}; use assign")


def repair_floating_registers(design: Design) -> None:
    scopes = Scopes(design.tree.root)
    for module in design.modules.values():
        _repair_floating_registers(design, scopes, module)


def _is_whole(name: Node, signal: Signal) -> bool:
    return text_of(*name.selectors).replace(" ", "") == signal.packed.replace(" ", "")


def _is_assigned(literal: Node) -> bool:
    """And is not a pattern in a `casez`, a comparison or a constant."""
    outer = next(each for each in ancestors(literal) if each.kind not in _PASSING_ON)
    if outer.kind == Kind.EqualsValueClause:
        return bool(outer.parent.parent.kind == Kind.NetDeclaration)
    return outer.kind in ASSIGNMENTS and all(
        each.kind != Kind.InitialBlock for each in ancestors(outer)
    )


def _floating_bits(size: str, base: str, digits: str) -> str:
    each = _DIGIT_BITS[base or "b"]
    bits = "".join(
        "z" * each if d == "z" else f"{int(d.replace('x', '0'), 16):0{each}b}" for d in digits
    )
    width = int(size) if size else _UNSIZED_BITS
    bits = bits.rjust(width, "z" if bits[0] == "z" else "0")[-width:]
    runs = re.findall("z+|[01]+", bits)
    parts = (
        f"{{{len(run)}{{{FLOATING}}}}}" if "z" in run else f"{len(run)}'b{run}" for run in runs
    )
    return f"{{{', '.join(parts)}}}"


def _drop_idle_drivers(design: Design, module: Node) -> None:
    """After `assign pad = 1'bz`, whatever reads the pad would read that constant."""
    pads = {name for name, each in signals(module).items() if each.direction == "inout"}
    for step in find(module, Kind.AssignmentExpression):
        is_to_a_pad = step.parent.kind == Kind.ContinuousAssign and pads & set(targets(step.left))
        if is_to_a_pad and _is_on(step.right) == _OFF:
            design.replace(step, f"idle${span(step)[0]} = {_OFF}")


def repair_floating_values(design: Design) -> None:
    for module in design.modules.values():
        if not _ANY_Z.search(design.text, *span(module)):
            continue
        design.after(module.header, f"wire {FLOATING};")
        _drop_idle_drivers(design, module)
        for literal in find(
            module, Kind.IntegerVectorExpression, Kind.UnbasedUnsizedLiteralExpression
        ):
            written = _WITH_Z.fullmatch(re.sub("[ _]", "", text_of(literal).lower()))
            if written and _is_assigned(literal):
                design.replace(literal, _floating_bits(*written.groups()))


def repair_wired_ors(design: Design) -> None:
    """Yosys would take all that is assigned to a `wor` for one signal. So each gets a buffer."""
    for module in design.modules.values():
        declarations = [
            each
            for each in find(module, Kind.NetDeclaration)
            if text_of(each.netType) in _WIRED_ORS
        ]
        names = {each.name.valueText for node in declarations for each in items(node.declarators)}
        for declaration in declarations:
            design.replace(declaration.netType, "wire")
        for step in find(module, Kind.AssignmentExpression) if names else ():
            if step.parent.kind == Kind.ContinuousAssign and names & set(targets(step.left)):
                design.before(step.right, "~(~(")
                design.after(step.right, "))")


def warn_of_second_drivers(design: Design) -> None:
    """Yosys joins them without a word. Only what can float may share a wire."""
    has_z = _ANY_Z.search(design.text) is not None
    for module in design.modules.values():
        declared = signals(module)
        parts: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
        for step in find(module, Kind.AssignmentExpression):
            if step.parent.kind != Kind.ContinuousAssign or step.left.kind not in NAMES:
                continue
            name, part = (
                step.left.identifier.valueText,
                text_of(*getattr(step.left, "selectors", ())),
            )
            may_float = _ANY_Z.search(text_of(step.right)) or (has_z and step.right.kind in NAMES)
            if may_float or (name in declared and declared[name].kind in _WIRED_ORS):
                continue
            known = parts[name, span(step.parent.parent)[0]]
            if known and (not part or not known.isdisjoint(("", part))):
                design.warn(step, f"{{}} is assigned a second time; {ONE_DRIVER}", name)
            known.add(part)

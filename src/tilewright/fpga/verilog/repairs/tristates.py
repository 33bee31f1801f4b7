"""Repairs wires with several drivers and values that float, which Yosys would mostly take for x."""

import re
from collections import defaultdict

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.netlist import FLOATING, ONE_DRIVER
from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.tree.expressions import target_names, unwrapped
from tilewright.fpga.verilog.tree.kinds import ALWAYS, NAMES, PLAIN_ASSIGNMENTS
from tilewright.fpga.verilog.tree.scopes import WRITES, Access, Symbol
from tilewright.fpga.verilog.tree.signals import Signal, signal_of, signals_of
from tilewright.fpga.verilog.tree.statements import declared_names
from tilewright.fpga.verilog.tree.syntax import (
    Node,
    ancestors,
    elements,
    enclosing,
    find,
    span,
    text_of,
)

DRIVEN = "$driven"
"""The suffix of the register that holds the value of one that can float."""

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


def _drive_condition(value: Node) -> str:
    """Writes an expression for whether the value drives its wire, rather than being z."""
    if (value := unwrapped(value)).kind == Kind.ConditionalExpression:
        left, right = _drive_condition(value.left), _drive_condition(value.right)
        return f"({text_of(value.predicate)} ? {left} : {right})"
    return _OFF if _ALL_Z.fullmatch(text_of(value).replace(" ", "")) else "1'b1"


def _can_float(value: Node) -> bool:
    arms = [value]
    for arm in map(unwrapped, arms):
        if arm.kind == Kind.ConditionalExpression:
            arms += [arm.left, arm.right]
        elif _drive_condition(arm) == _OFF:
            return True
    return False


def _split_register(design: Design, symbol: Symbol, signal: Signal, uses: list[Access]) -> None:
    """Splits a register that can float into its value, whether it drives, and a buffer."""
    value, is_on = escaped(signal.name + DRIVEN), escaped(f"{signal.name}$on")
    clause = signal.declarator.initializer
    starts_on = _drive_condition(clause.expr) if clause else _OFF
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
        if (
            step := use.step
        ).kind in PLAIN_ASSIGNMENTS and step.parent.kind == Kind.ExpressionStatement:
            operator, drives = text_of(step.operatorToken), _drive_condition(step.right)
            design.wrap(step.parent, f"begin {is_on} {operator} {drives};", "end")


def _split_floating_registers(design: Design, module: Node) -> None:
    scopes, declared = design.scopes, signals_of(module)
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
        writes = [each for each in accesses if each.step.kind in PLAIN_ASSIGNMENTS]
        if symbol.name not in inouts and not any(_can_float(each.step.right) for each in writes):
            continue
        signal = declared[symbol.name] if symbol.scope is module else signal_of(symbol.declaration)
        parts = [each.name for each in writes if not _is_whole(each.name, signal)]
        if not parts:
            _split_register(design, symbol, signal, accesses)
        elif symbol.name in inouts:
            message = f"a part of {symbol.name}, an inout, is assigned in an always block"
            raise design.error(parts[0], f"{message}; use assign")


def repair_floating_registers(design: Design) -> None:
    for module in design.modules.values():
        _split_floating_registers(design, module)


def _is_whole(name: Node, signal: Signal) -> bool:
    select = text_of(*getattr(name, "selectors", ())).replace(" ", "")
    return select in ("", signal.packed.replace(" ", ""))


def _is_assigned(literal: Node) -> bool:
    """Tells whether a literal is assigned, and not part of a `casez`, comparison or constant."""
    outer = next(each for each in ancestors(literal) if each.kind not in _PASSING_ON)
    if outer.kind == Kind.EqualsValueClause:
        return bool(outer.parent.parent.kind == Kind.NetDeclaration)
    return outer.kind in PLAIN_ASSIGNMENTS and not enclosing(outer, Kind.InitialBlock)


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


def _continuous_assignments(module: Node) -> list[Node]:
    assigns = find(module, Kind.ContinuousAssign)
    steps = (step for assign in assigns for step in elements(assign.assignments))
    return [step for step in steps if step.kind == Kind.AssignmentExpression]


def _drop_idle_drivers(design: Design, module: Node) -> None:
    """Drops `assign pad = 1'bz`, after which whatever reads the pad would read that constant."""
    pads = {name for name, each in signals_of(module).items() if each.direction == "inout"}
    for step in _continuous_assignments(module):
        if pads & set(target_names(step.left)) and _drive_condition(step.right) == _OFF:
            design.replace(step, f"idle${span(step)[0]} = {_OFF}")


def repair_floating_values(design: Design) -> None:
    """Replaces each z that is assigned by a wire with no driver, which the netlist turns back."""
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
    """Buffers each driver of a `wor`, since Yosys would take them all for one signal."""
    for module in design.modules.values():
        nets = find(module, Kind.NetDeclaration)
        declarations = [each for each in nets if text_of(each.netType) in _WIRED_ORS]
        names = set(declared_names(declarations))
        for declaration in declarations:
            design.replace(declaration.netType, "wire")
        for step in _continuous_assignments(module) if names else ():
            if names & set(target_names(step.left)):
                design.wrap(step.right, "~(~(", "))")


def warn_of_second_drivers(design: Design) -> None:
    """Warns of a wire with two `assign`s that cannot float. Yosys joins them without a word."""
    has_z = _ANY_Z.search(design.text) is not None
    for module in design.modules.values():
        declared = signals_of(module)
        parts: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
        for step in _continuous_assignments(module):
            if step.left.kind not in NAMES:
                continue
            name = step.left.identifier.valueText
            part = text_of(*getattr(step.left, "selectors", ()))
            may_float = _ANY_Z.search(text_of(step.right)) or (has_z and step.right.kind in NAMES)
            if may_float or (name in declared and declared[name].kind in _WIRED_ORS):
                continue
            known = parts[name, span(step.parent.parent)[0]]
            if known and (not part or not known.isdisjoint(("", part))):
                design.object_to(step, f"{{}} is assigned a second time; {ONE_DRIVER}", name)
            known.add(part)

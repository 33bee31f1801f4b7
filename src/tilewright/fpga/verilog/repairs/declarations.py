"""Gives each signal one declaration, of the kind that its use calls for, and a first value."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.repairs.tristates import DRIVEN
from tilewright.fpga.verilog.tree.expressions import assigned_in, target_names
from tilewright.fpga.verilog.tree.kinds import ALWAYS, PLAIN_ASSIGNMENTS
from tilewright.fpga.verilog.tree.scopes import Scopes, Symbol
from tilewright.fpga.verilog.tree.signals import (
    NETS,
    VARIABLES,
    Signal,
    body_declarations,
    header_ports,
    ports_of,
)
from tilewright.fpga.verilog.tree.syntax import Node, elements, find, span

_Outputs = Mapping[str, Mapping[str, bool]]
"""For each module and each of its ports, whether the module can drive the port."""


def _driven_by_instances(scopes: Scopes, module: Node, outputs: _Outputs) -> set[Symbol]:
    driven: set[Symbol] = set()
    for instance in find(module, Kind.HierarchicalInstance):
        if instance.parent.kind == Kind.PrimitiveInstantiation:
            is_output: Mapping[str, bool] = {"": True}
        else:
            is_output = outputs.get(instance.parent.type.valueText, {})
        by_order, names = list(is_output.values()), list[str]()
        for number, each in enumerate(elements(instance.connections)):
            if each.kind == Kind.WildcardPortConnection:
                names += filter(is_output.get, is_output)
            elif each.kind == Kind.NamedPortConnection and is_output.get(each.name.valueText):
                names += target_names(each.expr) if each.openParen else [each.name.valueText]
            elif each.kind == Kind.OrderedPortConnection and any(by_order[number : number + 1]):
                names += target_names(each.expr)
        driven.update(filter(None, (scopes.look_up(name, instance) for name in names)))
    return driven


def _merge(design: Design, first: Signal, again: Signal) -> None:
    """Merges a second declaration into the first. Only `output q; reg q;` gets no warning."""
    name, widths = first.name, {first.packed.replace(" ", ""), again.packed.replace(" ", "")}
    is_in_header = first.declarator.parent.kind == Kind.ImplicitAnsiPort
    if len(widths) > 1:
        first.packed = again.packed or first.packed
        wording = "{} is declared again with another width, and is taken as {}"
        design.object_to(again.declarator, wording, name, first.packed)
    elif is_in_header or bool(first.direction) == bool(again.direction):
        design.object_to(again.declarator, "{} is declared twice", name)
    first.direction = first.direction or again.direction
    first.signing = first.signing or again.signing
    first.unpacked = first.unpacked or again.unpacked
    if first.kind in ("", "wire"):
        first.kind = again.kind or first.kind
    if first.kind in ("integer", "int"):
        first.packed = ""


def _fit_kind_to_use(
    design: Design,
    signal: Signal,
    procedural: set[str],
    continuous: set[str],
    initialised: set[str],
) -> None:
    """Makes the signal a wire or a register by how it is driven, and starts a register at 0."""
    name, where, comes_in = signal.name, signal.declarator, signal.direction in ("input", "inout")
    is_stored = name in procedural or name in initialised
    if comes_in and signal.kind == "reg" and name not in procedural:
        design.object_to(where, "{} is an {}, so it is taken as a wire", name, signal.direction)
        signal.kind, signal.value = "wire", ""
    if signal.kind in ("supply0", "supply1"):
        signal.kind, signal.value = "wire", f"'{signal.kind[-1]}"
    elif signal.kind in ("wor", "wand", "trior", "triand", "trireg"):
        raise design.error(where, f"a {signal.kind} net is not supported")
    elif comes_in:
        signal.kind = "wire" if signal.kind in NETS else signal.kind
    elif signal.is_net and name in procedural and name not in continuous:
        design.object_to(where, "{} is assigned in an always block, so it is taken as a reg", name)
        signal.kind = "reg"
    elif signal.kind in ("reg", "logic") and name in continuous and not is_stored:
        if signal.kind == "reg" and name + DRIVEN not in procedural:
            design.object_to(where, "{} is driven like a wire, so it is taken as one", name)
        signal.kind, signal.value = "wire", ""
    if signal.kind in VARIABLES and not (
        signal.is_net or signal.unpacked or name in continuous | initialised
    ):
        signal.value = signal.value or "0"


def _initialised_whole(scopes: Scopes, module: Node) -> set[Symbol]:
    return scopes.symbols_of(
        assignment.left
        for block in find(module, Kind.InitialBlock)
        for assignment in find(block, *PLAIN_ASSIGNMENTS)
        if assignment.left.kind == Kind.IdentifierName
    )


def _by_scope(symbols: Iterable[Symbol]) -> defaultdict[Node, set[str]]:
    names: defaultdict[Node, set[str]] = defaultdict(set)
    for symbol in symbols:
        names[symbol.scope].add(symbol.name)
    return names


def _merge_repeats(
    design: Design, signals: Sequence[Signal], procedural: Mapping[Node, set[str]]
) -> dict[Signal, str]:
    """Merges each repeated declaration into the first, and gives the text to leave in its place."""
    firsts: dict[tuple[Node, str], Signal] = {}
    leftovers = {}
    for signal in signals:
        if (first := firsts.setdefault((signal.scope, signal.name), signal)) is signal:
            continue
        _merge(design, first, signal)
        if signal.value and first.is_net and signal.name not in procedural[signal.scope]:
            leftovers[signal] = f"assign {signal.declarator.name.rawText} = {signal.value};"
        else:
            leftovers[signal], first.value = "", signal.value or first.value
    return leftovers


def _repair_module(design: Design, module: Node, outputs: _Outputs) -> None:
    scopes, in_header, body = design.scopes, header_ports(module), list(body_declarations(module))
    signals = [*in_header, *(signal for _, declared in body for signal in declared)]
    as_written = {signal: str(signal) for signal in signals}
    assigned = scopes.assigned(*find(module, Kind.ContinuousAssign))
    continuous = _by_scope(assigned | _driven_by_instances(scopes, module, outputs))
    procedural = _by_scope(scopes.assigned(*find(module, *ALWAYS, Kind.TaskDeclaration)))
    initialised = _by_scope(_initialised_whole(scopes, module))
    leftovers = _merge_repeats(design, signals, procedural)
    for signal in (each for each in signals if each not in leftovers):
        scope, name = signal.scope, signal.name
        if signal.direction == "input" and scopes.declared[scope][name] in assigned:
            design.object_to(signal.declarator, "{} is assigned, so it is taken as an output", name)
            signal.direction = "output"
        _fit_kind_to_use(design, signal, procedural[scope], continuous[scope], initialised[scope])

    changed = {each for each in signals if each in leftovers or str(each) != as_written[each]}
    if changed.intersection(in_header):
        for port in in_header:
            design.replace(port.declarator.parent, str(port))
    for statement, declared in body:
        if changed.isdisjoint(declared):
            continue
        # Each name gets a statement of its own, on the line where it was.
        start = span(statement)[0]
        for signal in declared:
            design.splice(start, span(signal.declarator)[0], " ")
            design.replace(signal.declarator, leftovers.get(signal, f"{signal};"))
            start = span(signal.declarator)[1]
        design.splice(start, span(statement)[1], "")


def _outputs(module: Node) -> dict[str, bool]:
    assigned = assigned_in(module, Kind.ContinuousAssign)
    return {
        name: name in assigned or (port is not None and port.direction != "input")
        for name, port in ports_of(module).items()
    }


def repair_declarations(design: Design) -> None:
    outputs = {name: _outputs(module) for name, module in design.modules.items()}
    for module in design.modules.values():
        _repair_module(design, module, outputs)

"""The ports, nets and variables that a module declares."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.syntax import BLOCKING, Node, ancestors, assigned, find, items, text_of

VARIABLES = ("reg", "logic", "integer", "int", "bit", "byte", "shortint", "longint")
NETS = ("wire", "tri", "tri0", "tri1")

_SCOPES = (Kind.ModuleDeclaration, Kind.GenerateBlock, Kind.GenerateRegion)


@dataclass
class Signal:
    """One declaration of one name. Each part is its text, or empty."""

    declarator: Node
    direction: str
    kind: str
    """Such as wire, reg, or the name of a type."""
    signing: str
    packed: str
    unpacked: str
    value: str

    @property
    def name(self) -> str:
        return str(self.declarator.name.valueText)

    @property
    def is_net(self) -> bool:
        return self.kind in ("", *NETS) or self.direction in ("input", "inout")

    @property
    def scope(self) -> Node:
        return next(each for each in ancestors(self.declarator) if each.kind in _SCOPES[:2])

    def __str__(self) -> str:
        name = f"{self.declarator.name.rawText} {self.unpacked}"
        value = f"= {self.value}" if self.value else ""
        return " ".join(
            filter(None, (self.direction, self.kind, self.signing, self.packed, name, value))
        )


def each_word(declarator: Node) -> tuple[str, str]:
    """Loops over an array's words, and the indices of one. For any other signal, nothing."""
    loops, indices = "", ""
    for number, dimension in enumerate(declarator.dimensions):
        bounds, i = getattr(dimension.specifier, "selector", None), f"i${number}"
        a, b = "0", f"({text_of(bounds)} - 1)"
        if bounds and bounds.kind == Kind.SimpleRangeSelect:
            a, b = f"({text_of(bounds.left)})", f"({text_of(bounds.right)})"
        loops += f"for (int {i} = {a} < {b} ? {a} : {b}; {i} <= {a} || {i} <= {b}; {i}++) "
        indices += f"[{i}]"
    return loops, indices


def _signal(declarator: Node, direction: str, net_type: str, data_type: Node) -> Signal:
    if hasattr(data_type, "signing") and not hasattr(data_type, "members"):
        kind = net_type or text_of(getattr(data_type, "keyword", None))
        signing, packed = text_of(data_type.signing), text_of(*data_type.dimensions)
    else:
        kind, signing, packed = f"{net_type} {text_of(data_type)}".strip(), "", ""
    value = text_of(declarator.initializer and declarator.initializer.expr)
    return Signal(
        declarator, direction, kind, signing, packed, text_of(*declarator.dimensions), value
    )


def variable_of(declarator: Node) -> Signal:
    """The signal of a declarator that is a variable, a port or an argument, wherever it is."""
    outer = declarator.parent
    if outer.kind == Kind.ImplicitAnsiPort:
        module = outer.parent.parent.parent
        return next(each for each in header_ports(module) if each.declarator is declarator)
    if outer.kind == Kind.FunctionPort:
        # One with neither a direction nor a type has those of the one before.
        earlier = takewhile(lambda each: each is not outer, items(outer.parent.ports))
        typed = [each for each in (*earlier, outer) if text_of(each.direction, each.dataType)]
        return _signal(declarator, "", "", typed[-1].dataType if typed else None)
    if outer.kind == Kind.PortDeclaration:
        return _port(declarator, outer.header)
    return _signal(declarator, "", text_of(getattr(outer, "netType", None)), outer.type)


def _port(declarator: Node, header: Node) -> Signal:
    if header.kind == Kind.InterfacePortHeader:
        return Signal(declarator, "", text_of(header), "", "", text_of(*declarator.dimensions), "")
    net_type = text_of(header.netType) if header.kind == Kind.NetPortHeader else ""
    return _signal(declarator, text_of(header.direction), net_type, header.dataType)


def header_ports(module: Node) -> list[Signal]:
    """Those declared in the module's first line. Each takes what it omits from the one before."""
    ports: list[Signal] = []
    for node in find(module.header, Kind.ImplicitAnsiPort):
        port = _port(node.declarator, node.header)
        if ports and not port.direction and node.header.kind != Kind.InterfacePortHeader:
            last = ports[-1]
            port.direction = last.direction
            if not text_of(node.header):
                port.kind, port.signing, port.packed = last.kind, last.signing, last.packed
        ports.append(port)
    return ports


def statements(module: Node) -> Iterator[tuple[Node, list[Signal]]]:
    """The declarations in its body, but for those in procedures."""
    for node in find(module, Kind.PortDeclaration, Kind.NetDeclaration, Kind.DataDeclaration):
        if node.parent.kind not in _SCOPES:
            continue
        declarators = items(node.declarators)
        if node.kind == Kind.PortDeclaration:
            yield node, [_port(each, node.header) for each in declarators]
        elif not text_of(*getattr(node, "modifiers", ())):
            net_type = text_of(getattr(node, "netType", None))
            yield node, [_signal(each, "", net_type, node.type) for each in declarators]


def declarations_of(module: Node) -> list[Signal]:
    """All of them, even where several have one name."""
    return [*header_ports(module), *(signal for _, each in statements(module) for signal in each)]


def signals(module: Node) -> dict[str, Signal]:
    """A port that is declared twice comes as one."""
    found: dict[str, Signal] = {}
    for signal in declarations_of(module):
        first = found.setdefault(signal.name, signal)
        first.direction, first.kind = first.direction or signal.direction, first.kind or signal.kind
        first.packed, first.value = first.packed or signal.packed, first.value or signal.value
    return found


def assigned_in(module: Node, *containers: Kind) -> set[str]:
    blocks = find(module, *containers)
    return {
        name
        for block in blocks
        for name in assigned(block, *BLOCKING, Kind.NonblockingAssignmentExpression)
    }


def ports(module: Node) -> dict[str, Signal | None]:
    """In order. None is for one that the module lists and never declares."""
    declared = signals(module)
    listed = find(
        module.header, Kind.ImplicitAnsiPort, Kind.ImplicitNonAnsiPort, Kind.ExplicitNonAnsiPort
    )
    tokens = (
        each.name
        if each.kind == Kind.ExplicitNonAnsiPort
        else find(each, Kind.Declarator, Kind.PortReference)[0].name
        for each in listed
    )
    return {token.valueText: declared.get(token.valueText) for token in tokens}

"""The ports, nets and variables that a module declares."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.tree.syntax import Node, elements, enclosing, find, text_of

VARIABLES = ("reg", "logic", "integer", "int", "bit", "byte", "shortint", "longint")
NETS = ("wire", "tri", "tri0", "tri1")

MODULE_LEVEL = (Kind.ModuleDeclaration, Kind.GenerateBlock, Kind.GenerateRegion)
"""The nodes that can hold declarations and always blocks side by side."""


@dataclass(eq=False)
class Signal:
    """One declaration of one name. Each part is its text, or empty."""

    declarator: Node
    direction: str
    kind: str
    """Its keyword, such as `wire` or `reg`, or the name of its type."""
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
        return enclosing(self.declarator, Kind.ModuleDeclaration, Kind.GenerateBlock)

    def __str__(self) -> str:
        name = f"{self.declarator.name.rawText} {self.unpacked}"
        value = f"= {self.value}" if self.value else ""
        return " ".join(
            filter(None, (self.direction, self.kind, self.signing, self.packed, name, value))
        )


def loops_over_words(declarator: Node) -> tuple[str, str]:
    """Writes `for` loops over an array's words, and the indices of the current word.

    Both are empty for a signal that is not an array.
    """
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


def signal_of(declarator: Node) -> Signal:
    """Describes the declarator of a net, a variable, a port or an argument, wherever it is."""
    outer = declarator.parent
    if outer.kind == Kind.ImplicitAnsiPort:
        module = outer.parent.parent.parent
        return next(each for each in header_ports(module) if each.declarator is declarator)
    if outer.kind == Kind.FunctionPort:
        # One with neither a direction nor a type has those of the one before.
        earlier = takewhile(lambda each: each is not outer, elements(outer.parent.ports))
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
    """Lists the ports declared in the header. Each takes what it omits from the one before."""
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


def body_declarations(module: Node) -> Iterator[tuple[Node, list[Signal]]]:
    """Yields each declaration outside the module's header and procedures, with its signals."""
    for node in find(module, Kind.PortDeclaration, Kind.NetDeclaration, Kind.DataDeclaration):
        if node.parent.kind in MODULE_LEVEL and not text_of(*getattr(node, "modifiers", ())):
            yield node, [signal_of(each) for each in elements(node.declarators)]


def declarations_of(module: Node) -> list[Signal]:
    """Lists every declaration of a signal, even where several have one name."""
    in_body = (signal for _, declared in body_declarations(module) for signal in declared)
    return [*header_ports(module), *in_body]


def signals_of(module: Node) -> dict[str, Signal]:
    """Gives the module's signals by name. A port that is declared twice comes as one."""
    found: dict[str, Signal] = {}
    for signal in declarations_of(module):
        first = found.setdefault(signal.name, signal)
        first.direction, first.kind = first.direction or signal.direction, first.kind or signal.kind
        first.packed, first.value = first.packed or signal.packed, first.value or signal.value
    return found


def ports_of(module: Node) -> dict[str, Signal | None]:
    """Gives the module's ports in order, with None for one that is listed but never declared."""
    declared = signals_of(module)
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

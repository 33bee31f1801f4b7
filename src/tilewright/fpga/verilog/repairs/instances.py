"""Names instances, drops what they connect to nothing, and ties off the inputs left open."""

import re
from collections import Counter
from collections.abc import Mapping

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.netlist import OUT_OF_ORDER
from tilewright.fpga.verilog.outline import WORD
from tilewright.fpga.verilog.repairs.scopes import Scopes
from tilewright.fpga.verilog.repairs.signals import Signal, ports, signals
from tilewright.fpga.verilog.syntax import (
    ALWAYS,
    Node,
    escaped,
    find,
    items,
    names_in,
    span,
    target_nodes,
    text_of,
)
from tilewright.fpga.verilog.vendors.ignored_parameters import could_matter

Ports = Mapping[str, Signal | None]

_GROUNDED = re.compile(r"\bassign\s+(\w+)\s*=\s*(?:1'b)?0\s*;")


def _remove(design: Design, nodes: list[Node], dropped: list[Node]) -> None:
    """Takes items out of a list, with their commas."""
    gone, has_kept = {span(node) for node in dropped}, False
    for number, node in enumerate(nodes):
        if number and (span(node) in gone or not has_kept):
            design.splice(span(nodes[number - 1])[1], span(node)[0], " ")
        if span(node) in gone:
            design.replace(node, "")
        else:
            has_kept = True


class _Repairer:
    def __init__(
        self, design: Design, scopes: Scopes, module: Node, all_ports: Mapping[str, Ports]
    ) -> None:
        self._design, self._module, self._all_ports = design, module, all_ports
        self._declared = signals(module)
        self._taken = set(self._declared)
        self._scopes, self._procedural = scopes, scopes.assigned(*find(module, *ALWAYS))
        self._types: dict[str, str] = {}

    def _is_model(self, name: str) -> bool:
        return self._design.is_model(self._design.modules[name])

    def _spelt(self, token: Node, names: Ports | list[str], owner: str) -> str | None:
        """As the module has it. The vendors' own modules take names in any case."""
        if token.valueText in names:
            return str(token.valueText)
        alike = next((name for name in names if name.lower() == token.valueText.lower()), None)
        if alike is None or not self._is_model(owner):
            return None
        self._design.replace(token, alike)
        return alike

    def _keeps_parameter(self, token: Node, value: Node, owner: str) -> bool:
        declarations = find(
            self._design.modules[owner], Kind.ParameterDeclaration, Kind.TypeParameterDeclaration
        )
        names = [each.name.valueText for node in declarations for each in items(node.declarators)]
        if self._spelt(token, names, owner) is not None:
            return True
        name, written = token.valueText, text_of(value)
        if not self._is_model(owner):
            self._design.warn(token, "{} has no parameter {}, so it is ignored", owner, name)
        elif could_matter(name, written):
            # A core is known by its own name, and not by those of our parts.
            block = self._module.header.name.valueText if owner.startswith("tilewright_") else owner
            self._design.warn(token, "the model of {} ignores {} = {}", block, name, written)
        return False

    def _name(self, instance: Node, kind: str) -> None:
        design, name = self._design, instance.decl and instance.decl.name.valueText
        if name and name not in self._taken:
            self._types[name] = kind
            return
        stem = f"{name}_instance" if name else kind
        fresh = next(
            f"{stem}_{n}" for n in range(len(self._taken) + 1) if f"{stem}_{n}" not in self._taken
        )
        self._taken.add(fresh)
        if name:
            design.warn(instance, "{} is also a signal, so the instance is called {}", name, fresh)
            design.replace(instance.decl.name, escaped(fresh))
        else:
            design.warn(instance, "this {} has no name, so it is called {}", kind, fresh)
            design.before(instance.openParen, escaped(fresh))

    def _matters(self, connection: Node) -> bool:
        """The wizards tie a port that they do not use to a constant, or to a wire for it alone."""
        if connection.expr is None:
            return False
        mentions, grounded = (
            Counter(WORD.findall(text := str(self._module))),
            _GROUNDED.findall(text),
        )
        return any(mentions[name] > 2 for name in names_in(connection.expr).difference(grounded))

    def _connections(self, instance: Node, kind: str) -> dict[str, Node]:
        """By port. The others are removed."""
        design, known, nodes = self._design, self._all_ports[kind], items(instance.connections)
        if not any(each.kind == Kind.NamedPortConnection for each in nodes):
            if any(each.kind != Kind.EmptyPortConnection for each in nodes[len(known) :]):
                wording = "{} has only {} ports, so the rest of these are ignored" + OUT_OF_ORDER
                design.warn(instance, wording, kind, len(known))
            if len(nodes) > len(known):
                start = span(list(instance.connections)[2 * len(known) - 1] if known else nodes[0])[
                    0
                ]
                design.splice(start, span(instance.closeParen)[0], "")
            return dict(zip(known, nodes, strict=False))
        found, dropped = {}, []
        for each in nodes:
            if each.kind != Kind.NamedPortConnection:
                continue
            if port := self._spelt(each.name, known, kind):
                found[port] = each
                continue
            dropped.append(each)
            if not self._is_model(kind):
                design.warn(each, "{} has no port {}, so it is left out", kind, each.name.valueText)
            elif self._matters(each):
                design.warn(
                    each, "the model of {} lacks {}, so it is left out", kind, each.name.valueText
                )
        _remove(design, nodes, dropped)
        return found

    def _tie_off(self, instance: Node, kind: str, connections: Mapping[str, Node]) -> None:
        design, nodes = self._design, items(instance.connections)
        if any(each.kind == Kind.WildcardPortConnection for each in nodes):
            return
        is_named, added = (
            not nodes or any(each.kind == Kind.NamedPortConnection for each in nodes),
            [],
        )
        for name, port in self._all_ports[kind].items():
            given = connections.get(name)
            is_open = given is None or (
                getattr(given, "expr", None) is None and getattr(given, "openParen", True)
            )
            level = ""
            if is_open and port and port.direction == "input" and not (port.unpacked or port.value):
                level = "-1" if port.kind == "tri1" else "'0"
                if port.kind not in ("tri0", "tri1") and not self._is_model(kind):
                    wording = "input {} of {} is not connected, so it is 0"
                    design.warn(instance, wording + OUT_OF_ORDER * (not is_named), name, kind)
            if given is None and (level or not is_named):
                added.append(f".{escaped(name)}({level})" if is_named else level)
            elif given is not None and level and is_named:
                design.before(given.closeParen, level)
            elif level:
                design.before(_following(instance, given), level)
        if added:
            design.before(instance.closeParen, "," * bool(connections) + ",".join(added))

    def _free_outputs(self, kind: str, connections: Mapping[str, Node]) -> None:
        """Those that go to what cannot be driven. Most often, the ports are out of order."""
        for name, connection in connections.items():
            port, expression = self._all_ports[kind][name], getattr(connection, "expr", None)
            if port is None or port.direction != "output" or expression is None:
                continue
            names = target_nodes(expression)
            registers = self._procedural & self._scopes.symbols_of(names)
            kinds = (
                self._declared[each.name].kind for each in registers if each.name in self._declared
            )
            if not names or "reg" in kinds:
                wording = "output {} of {} cannot drive {}, so it is left open"
                wording += OUT_OF_ORDER * (connection.kind == Kind.OrderedPortConnection)
                self._design.warn(connection, wording, name, kind, text_of(expression))
                self._design.replace(expression, "")

    def repair(self) -> None:
        design = self._design
        for statement in find(self._module, Kind.HierarchyInstantiation):
            if (kind := statement.type.valueText) not in design.modules:
                continue
            if statement.parameters:
                nodes = items(statement.parameters.parameters)
                named = [each for each in nodes if each.kind == Kind.NamedParamAssignment]
                dropped = [n for n in named if not self._keeps_parameter(n.name, n.expr, kind)]
                if len(dropped) == len(nodes):
                    design.replace(statement.parameters, "")
                _remove(design, nodes, dropped)
            for instance in items(statement.instances):
                self._name(instance, kind)
                connections = self._connections(instance, kind)
                self._tie_off(instance, kind, connections)
                self._free_outputs(kind, connections)
        for statement in find(self._module, Kind.DefParam):
            nodes, dropped = items(statement.assignments), []
            for each in nodes:
                owner = self._types.get(text_of(getattr(each.name, "left", None)))
                if owner and not self._keeps_parameter(
                    each.name.right.identifier, each.setter.expr, owner
                ):
                    dropped.append(each)
            if len(dropped) == len(nodes):
                design.replace(statement, "")
            _remove(design, nodes, dropped)


def _following(instance: Node, connection: Node) -> Node:
    """The comma or parenthesis after it."""
    listed = [*instance.connections, instance.closeParen]
    return listed[next(n for n, each in enumerate(listed) if each is connection) + 1]


def repair_instances(design: Design) -> None:
    for misplaced in design.find(Kind.CheckerInstantiation):
        advice = "put the instance outside it, and use its outputs within"
        raise design.error(misplaced, f"a module cannot be used in a procedural block; {advice}")
    all_ports = {name: ports(module) for name, module in design.modules.items()}
    scopes = Scopes(design.tree.root)
    for module in design.modules.values():
        _Repairer(design, scopes, module, all_ports).repair()


def name_open_connections(design: Design) -> None:
    """Yosys fails on a register that is an output, if that is left open by position."""
    for statement in design.find(Kind.HierarchyInstantiation):
        if (module := design.modules.get(statement.type.valueText)) is None:
            continue
        for instance in items(statement.instances):
            nodes = items(instance.connections)
            if any(each.kind == Kind.EmptyPortConnection for each in nodes):
                for name, each in zip(ports(module), nodes, strict=False):
                    if each.kind == Kind.OrderedPortConnection:
                        design.before(each, f".{escaped(name)}(")
                        design.after(each, ")")
                    else:
                        design.before(_following(instance, each), f".{escaped(name)}()")

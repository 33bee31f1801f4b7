"""Names instances, drops what they connect to nothing, and ties off the inputs left open."""

import itertools
import re
from collections import Counter
from collections.abc import Container, Mapping

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.netlist import OUT_OF_ORDER
from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.text import WORD
from tilewright.fpga.verilog.tree.expressions import names_in, target_nodes
from tilewright.fpga.verilog.tree.kinds import ALWAYS
from tilewright.fpga.verilog.tree.signals import Signal, ports_of, signals_of
from tilewright.fpga.verilog.tree.statements import declared_names
from tilewright.fpga.verilog.tree.syntax import Node, elements, find, span, text_of
from tilewright.fpga.verilog.vendors.ignored_parameters import could_matter

Ports = Mapping[str, Signal | None]

_PARAMETERS = (Kind.ParameterDeclaration, Kind.TypeParameterDeclaration)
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


class _InstanceRepair:
    """Repairs the instances in one module. A `kind` is the name of an instance's module."""

    def __init__(self, design: Design, module: Node, all_ports: Mapping[str, Ports]) -> None:
        self._design, self._module, self._all_ports = design, module, all_ports
        self._declared = signals_of(module)
        self._taken = set(self._declared)
        self._procedural = design.scopes.assigned(*find(module, *ALWAYS))
        self._module_of_instance: dict[str, str] = {}

    def _is_model(self, name: str) -> bool:
        return self._design.is_model(self._design.modules[name])

    def _spelling_in(self, token: Node, names: Ports | list[str], owner: str) -> str | None:
        """Finds the name as the module spells it. The vendors' modules and VHDL take any case."""
        if token.valueText in names:
            return str(token.valueText)
        alike = next((name for name in names if name.lower() == token.valueText.lower()), None)
        if alike is None or not (self._is_model(owner) or self._design.is_model(token)):
            return None
        self._design.replace(token, alike)
        return alike

    def _keeps_parameter(self, token: Node, value: Node, owner: str) -> bool:
        declared = find(self._design.modules[owner], *_PARAMETERS)
        if self._is_model(owner):
            declared = [each for each in declared if text_of(each.keyword) != "localparam"]
        names = declared_names(declared)
        if self._spelling_in(token, names, owner) is not None:
            return True
        name, written = token.valueText, text_of(value)
        if not self._is_model(owner):
            self._design.object_to(token, "{} has no parameter {}, so it is ignored", owner, name)
        elif could_matter(name, written):
            # A core is known by its own name, and not by those of our parts.
            block = self._module.header.name.valueText if owner.startswith("tilewright_") else owner
            self._design.warn(token, "the model of {} ignores {} = {}", block, name, written)
        return False

    def _give_a_name(self, instance: Node, kind: str) -> None:
        design, name = self._design, instance.decl and instance.decl.name.valueText
        if name and name not in self._taken:
            self._module_of_instance[name] = kind
            return
        stem = f"{name}_instance" if name else kind
        fresh = next(f"{stem}_{n}" for n in itertools.count() if f"{stem}_{n}" not in self._taken)
        self._taken.add(fresh)
        if name:
            design.warn(instance, "{} is also a signal, so the instance is called {}", name, fresh)
            design.replace(instance.decl.name, escaped(fresh))
        else:
            design.warn(instance, "this {} has no name, so it is called {}", kind, fresh)
            design.before(instance.openParen, escaped(fresh))

    def _is_in_use(self, connection: Node) -> bool:
        """Tells whether it matters. Wizards tie a spare port to a constant or a lone wire."""
        if connection.expr is None:
            return False
        text = str(self._module)
        mentions, grounded = Counter(WORD.findall(text)), _GROUNDED.findall(text)
        return any(mentions[name] > 2 for name in names_in(connection.expr).difference(grounded))

    def _connections(self, instance: Node, kind: str) -> dict[str, Node]:
        """Gives the instance's connections by port, and removes those that have no port."""
        design, known, nodes = self._design, self._all_ports[kind], elements(instance.connections)
        if not any(each.kind == Kind.NamedPortConnection for each in nodes):
            if any(each.kind != Kind.EmptyPortConnection for each in nodes[len(known) :]):
                wording = "{} has only {} ports, so the rest of these are ignored" + OUT_OF_ORDER
                design.object_to(instance, wording, kind, len(known))
            if len(nodes) > len(known):
                first_spare = _token_after(instance, nodes[len(known) - 1]) if known else nodes[0]
                design.splice(span(first_spare)[0], span(instance.closeParen)[0], "")
            return dict(zip(known, nodes, strict=False))
        found, dropped = {}, []
        for each in nodes:
            if each.kind != Kind.NamedPortConnection:
                continue
            if port := self._spelling_in(each.name, known, kind):
                found[port] = each
                continue
            dropped.append(each)
            name = each.name.valueText
            if not self._is_model(kind):
                design.object_to(each, "{} has no port {}, so it is left out", kind, name)
            elif self._is_in_use(each):
                design.warn(each, "the model of {} lacks {}, so it is left out", kind, name)
        _remove(design, nodes, dropped)
        return found

    def _tie_off(self, instance: Node, kind: str, connections: Mapping[str, Node]) -> None:
        design, nodes = self._design, elements(instance.connections)
        if any(each.kind == Kind.WildcardPortConnection for each in nodes):
            return
        is_named = not nodes or any(each.kind == Kind.NamedPortConnection for each in nodes)
        added = []
        for name, port in self._all_ports[kind].items():
            given = connections.get(name)
            is_open = given is None or (
                getattr(given, "expr", None) is None and getattr(given, "openParen", True)
            )
            level = ""
            if is_open and port and port.direction == "input" and not (port.unpacked or port.value):
                level = "'1" if port.kind == "tri1" else "'0"
                if port.kind not in ("tri0", "tri1") and not self._is_model(kind):
                    wording = "input {} of {} is not connected, so it is 0"
                    design.warn(instance, wording + OUT_OF_ORDER * (not is_named), name, kind)
            elif is_open and port and _has_default_in_body(port):
                level = port.value
            if given is None and (level or not is_named):
                added.append(f".{escaped(name)}({level})" if is_named else level)
            elif given is not None and level and is_named:
                design.before(given.closeParen, level)
            elif level:
                design.before(_token_after(instance, given), level)
        if added:
            design.before(instance.closeParen, "," * bool(connections) + ",".join(added))

    def _free_outputs(self, kind: str, connections: Mapping[str, Node]) -> None:
        """Disconnects outputs from what they cannot drive, as when ports are out of order."""
        for name, connection in connections.items():
            port, expression = self._all_ports[kind][name], getattr(connection, "expr", None)
            if port is None or port.direction != "output" or expression is None:
                continue
            names = target_nodes(expression)
            registers = self._procedural & self._design.scopes.symbols_of(names)
            kinds = (
                self._declared[each.name].kind for each in registers if each.name in self._declared
            )
            if not names or "reg" in kinds:
                wording = "output {} of {} cannot drive {}, so it is left open"
                wording += OUT_OF_ORDER * (connection.kind == Kind.OrderedPortConnection)
                self._design.object_to(connection, wording, name, kind, text_of(expression))
                self._design.replace(expression, "")

    def repair(self, kinds: Container[str]) -> None:
        """Names every instance, and repairs those of the modules that are among `kinds`."""
        design = self._design
        for statement in find(self._module, Kind.HierarchyInstantiation):
            if (kind := statement.type.valueText) not in design.modules:
                continue
            for instance in elements(statement.instances):
                self._give_a_name(instance, kind)
            if kind not in kinds:
                continue
            if statement.parameters:
                nodes = elements(statement.parameters.parameters)
                named = [each for each in nodes if each.kind == Kind.NamedParamAssignment]
                dropped = [n for n in named if not self._keeps_parameter(n.name, n.expr, kind)]
                if len(dropped) == len(nodes):
                    design.replace(statement.parameters, "")
                _remove(design, nodes, dropped)
            for instance in elements(statement.instances):
                connections = self._connections(instance, kind)
                self._tie_off(instance, kind, connections)
                self._free_outputs(kind, connections)
        self._repair_defparams(kinds)

    def _repair_defparams(self, kinds: Container[str]) -> None:
        design = self._design
        for statement in find(self._module, Kind.DefParam):
            nodes, dropped = elements(statement.assignments), []
            for each in nodes:
                owner = self._module_of_instance.get(text_of(getattr(each.name, "left", None)), "")
                if owner in kinds and not self._keeps_parameter(
                    each.name.right.identifier, each.setter.expr, owner
                ):
                    dropped.append(each)
            if len(dropped) == len(nodes):
                design.replace(statement, "")
            _remove(design, nodes, dropped)


def _token_after(instance: Node, connection: Node) -> Node:
    """Gives the comma or parenthesis after a connection."""
    listed = [*instance.connections, instance.closeParen]
    return listed[next(n for n, each in enumerate(listed) if each is connection) + 1]


def repair_instances(design: Design) -> None:
    for misplaced in design.find(Kind.CheckerInstantiation):
        advice = "put the instance outside it, and use its outputs within"
        raise design.error(misplaced, f"a module cannot be used in a procedural block; {advice}")
    repair_instances_of(design, design.modules)


def repair_instances_of(design: Design, kinds: Container[str]) -> None:
    all_ports = {name: ports_of(module) for name, module in design.modules.items()}
    for module in design.modules.values():
        _InstanceRepair(design, module, all_ports).repair(kinds)


def _has_default_in_body(port: Signal) -> bool:
    """ISE takes `input a = 1;` below the header, and slang only within it."""
    is_below = port.declarator.parent.kind == Kind.PortDeclaration
    return port.direction == "input" and bool(port.value) and is_below


def drop_defaults_in_bodies(design: Design) -> None:
    """Those that an instance needs are in its connections by now."""
    for module in design.modules.values():
        for port in filter(_has_default_in_body, filter(None, ports_of(module).values())):
            design.replace(port.declarator.initializer, "")


def name_open_connections(design: Design) -> None:
    """Connects by name where a port is left open by position, which Yosys can fail on."""
    for statement in design.find(Kind.HierarchyInstantiation):
        if (module := design.modules.get(statement.type.valueText)) is None:
            continue
        for instance in elements(statement.instances):
            nodes = elements(instance.connections)
            if any(each.kind == Kind.EmptyPortConnection for each in nodes):
                for name, each in zip(ports_of(module), nodes, strict=False):
                    if each.kind == Kind.OrderedPortConnection:
                        design.wrap(each, f".{escaped(name)}(", ")")
                    else:
                        design.before(_token_after(instance, each), f".{escaped(name)}()")

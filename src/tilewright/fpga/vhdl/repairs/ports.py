"""Repairs of ports, and of what an instance connects to them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tilewright.fpga.vhdl.repairs.fault import Fault
from tilewright.fpga.vhdl.syntax import Node, child, find, names_of, parse, text_of, word_of

INSTANCE = "component_instantiation_statement"

# By the name of a type. Any other is taken for an array of bits.
_ZEROS = {
    **dict.fromkeys(("std_logic", "std_ulogic", "bit"), "'0'"),
    **dict.fromkeys(("integer", "natural"), "0"),
    "boolean": "false",
}


class Connection(NamedTuple):
    port: str
    """In lower case."""
    mode: str
    subtype: str
    element: Node | None
    """Its place in the port map, if it has one."""

    @property
    def actual(self) -> Node | None:
        return self.element and self.element.named_children[-1]


def _unit_of(instance: Node) -> Node | None:
    return child(child(instance, "instantiated_unit") or instance, "name")


def _declaration_of(fault: Fault, instance: Node) -> Node | None:
    """Finds the component or the entity. One in the same file comes first."""
    name, named = word_of(_unit_of(instance)), child(instance, "instantiated_unit")
    kind = "entity" if word_of(named).startswith("entity") else "component"
    for code in (fault.code, *fault.texts):
        if re.search(rf"(?i)\b{kind}\s+{re.escape(name)}\b", code):
            for each in find(parse(code), f"{kind}_declaration"):
                if word_of(each.named_children[0]) == name:
                    return each
    return None


def _elements_of(instance: Node) -> list[Node]:
    port_map = child(instance, "port_map_aspect")
    return list(find(port_map, "association_element")) if port_map else []


def connections_of(fault: Fault, instance: Node) -> Iterator[Connection]:
    """Yields one for each port, and more for a port that is connected in pieces."""
    declaration = _declaration_of(fault, instance)
    if not (clause := declaration and next(find(declaration, "port_clause"), None)):
        return
    elements = _elements_of(instance)
    formals = [re.findall(r"\w+", word_of(each).rpartition("=>")[0])[:1] for each in elements]
    declared = find(clause, "interface_declaration", "interface_signal_declaration")
    ports = ((name, each) for each in declared for name in names_of(each))
    for position, (name, port) in enumerate(ports):
        mode = word_of(next(find(port, "mode"), None)) or "in"
        subtype = text_of(next(find(port, "subtype_indication"), None))
        given = [each for each, formal in zip(elements, formals, strict=True) if formal == [name]]
        if position < len(elements) and len(elements[position].named_children) == 1:
            given = [elements[position]]
        yield from (Connection(name, mode, subtype, each) for each in given)
        yield from [Connection(name, mode, subtype, None)] * (not given)


def convert(fault: Fault) -> None:
    """The vendors join integers of any two ranges, and keep the low bits."""
    if not (instance := fault.within(INSTANCE)):
        return
    for connection in connections_of(fault, instance):
        port, mode, _, element = connection
        if not element or not (actual := connection.actual):
            continue
        if len(element.named_children) == 1:
            # A conversion needs the port's name, and after one name none may go by position.
            fault.before(element, f"{port} =>")
        elif port == fault.name and mode == "in" and not word_of(actual).endswith("+0"):
            fault.after(actual, "+ 0")
        elif port == fault.name and mode == "out":
            array, is_element, _ = text_of(actual).rpartition("(")
            subtype = f"{array}'element" if is_element else f"{text_of(actual)}'subtype"
            # Within the port map, the port hides a signal of the same name.
            if subtype.lower().startswith(f"{port}'") and (
                body := fault.within("concurrent_block")
            ):
                alias = f"tilewright_{port}_{element.start_byte}"
                fault.before(body, f"subtype {alias} is {subtype};")
                subtype = alias
            fault.replace(element.named_children[0], f"{subtype}({port})")


def tie_off(fault: Fault) -> None:
    if not (instance := fault.within(INSTANCE)) or not (elements := _elements_of(instance)):
        return
    for each in connections_of(fault, instance):
        if each.port == fault.name:
            zero = _ZEROS.get(re.split(r"\W", each.subtype.lower())[0], "(others => '0')")
            if each.actual:
                fault.replace(each.actual, zero)
            else:
                fault.after(elements[-1], f", {each.port} => {zero}")
            name, unit = fault.message.split('"')[-2], text_of(_unit_of(instance))
            fault.warn(instance, "input {} of {} is not connected, so it is 0", name, unit)


def drop_spare_semicolons(fault: Fault) -> None:
    for found in re.finditer(r";(?=\s*\))", fault.code):
        fault.splice(*found.span(), "")


def drop_default(fault: Fault) -> None:
    """A port's default may not be another port. An output that is driven needs none."""
    if default := fault.within("initialiser"):
        fault.replace(default, "")

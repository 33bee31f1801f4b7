"""Declares a component for each instance of a Verilog module or a vendor's block that has none.

The vendors' tools find such a unit in a library, but to GHDL it is not there.
"""

import re
from collections.abc import Callable, Iterator

from tilewright.fpga.verilog.text import Edit, spliced
from tilewright.fpga.vhdl.dialect import RENAMED
from tilewright.fpga.vhdl.outline import items_in

_INSTANCE = re.compile(
    r"\b(?P<label>\w+)\s*:\s*(?P<unit>(?P<entity>entity\s+(?:\w+\s*\.\s*)?)?(?P<name>\w+)"
    r"\s*(?:\(\s*\w+\s*\)\s*)?)(?=(?:generic|port)\s+map\b)",
    re.I,
)
_MAP = re.compile(r"\s*(generic|port)\s+map\s*\(", re.I)
_ASSOCIATION = re.compile(r"\s*(\w+)\s*=>\s*(.*?)\s*", re.S)
_VERILOG_PORTS = re.compile(
    r"\b(in|out|inout)(?:put)?\b([^[;)]*?(\[[^]]*\])?[^[;)]*?)(?=\b(?:input|output|inout)\b|[;)])"
)
_LITERALS = {
    r'".*"': "string",
    r'(?i)[xb]".*"': "bit_vector",
    r"-?\d+\.\d+": "real",
    r"(?i)true|false": "boolean",
}


def _verilog_ports(module: str) -> dict[str, tuple[str, bool]]:
    """Gives each port's mode, and whether it is a vector, by its name in lower case."""
    ports: dict[str, tuple[str, bool]] = {}
    for mode, declaration, size in _VERILOG_PORTS.findall(module):
        for name in re.findall(r"\w+", declaration.replace(size, " ") if size else declaration):
            ports.setdefault(name.lower(), (mode, bool(size)))
    return ports


def _generic(name: str, value: str) -> str:
    kinds = (kind for pattern, kind in _LITERALS.items() if re.fullmatch(pattern, value))
    return f"{name} : {next(kinds, 'integer')}"


def _port(name: str, value: str, ports: dict[str, tuple[str, bool]], code: str) -> str:
    if not ports:
        # It is a missing core of clocks, which reads only its reset and the entity's inputs.
        is_input = re.search(rf"(?i)\b{re.escape(value)}\b[\w\s,]*:\s*in\b", code)
        return f"{name} : {'in' if is_input or re.search('(?i)re?se?t', name) else 'out'} std_logic"
    mode, is_vector = ports.get(name.lower().removesuffix(RENAMED), ("in", False))
    if value.lower() == "open":
        return f"{name} : out std_logic"
    if not is_vector:
        return f"{name} : {mode} std_logic"
    # With no bounds, it takes those of what it is given.
    signal = re.escape(value.partition("(")[0].strip())
    number = re.search(rf"(?i)\b{signal}\b[\w\s,]*:\s*(?:in\s+|out\s+)?((?:un)?signed)\b", code)
    return f"{name} : {mode} {number[1] if number else 'std_logic_vector'}"


def _edits_for(instance: re.Match[str], module: str) -> Iterator[Edit]:
    code, end, clauses, ports = instance.string, instance.end(), [], _verilog_ports(module)
    while found := _MAP.match(code, end):
        spans, end = items_in(code, found.end() - 1, ",")
        named = [match.groups() for span in spans if (match := _ASSOCIATION.fullmatch(code, *span))]
        if len(named) < len(spans):
            return
        is_port = found[1].lower() == "port"
        items = (_port(n, v, ports, code) if is_port else _generic(n, v) for n, v in named)
        clauses.append(f"{found[1]}({'; '.join(items)});")
    label, name = instance["label"], instance["name"]
    component = f"component {name} {' '.join(clauses)} end component;"
    lines = "\n" * instance["unit"].count("\n")
    yield *instance.span("unit"), f"block {component} begin {label} : {name} {lines}"
    yield end, end, "; end block"


def with_components(code: str, module_named: Callable[[str], str], declared: set[str]) -> str:
    """`module_named` gives the Verilog of a unit, if any. Every line keeps its number."""
    edits = [
        edit
        for instance in _INSTANCE.finditer(code)
        if (instance["entity"] or instance["name"].lower() not in declared)
        and (module := module_named(instance["name"].lower()))
        for edit in _edits_for(instance, module)
    ]
    return spliced(code, edits)

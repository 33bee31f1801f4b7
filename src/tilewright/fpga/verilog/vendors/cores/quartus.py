"""Writes a module for a core of Quartus's MegaWizard, from the settings in its comments."""

import re
from collections import defaultdict

from tilewright.fpga.verilog.vendors.cores.lines import on_their_lines, one_line

_SETTING = r"(?m)^(?://|--) Retrieval info: "
_CONSTANT = re.compile(rf'{_SETTING}CONSTANT: (\w+) (\w+) "([^"\n]*)"')
_PORT = re.compile(
    rf"{_SETTING}USED_PORT: (\w+) \d+ \d+ (\d{{1,4}}) \d+ (INPUT|OUTPUT|BIDIR)\S* (\w+)"
)
_END = r"(@?\w+) \d+ \d+ (\d{1,4}) (\d{1,4})"
_CONNECTION = re.compile(rf"{_SETTING}CONNECT: {_END} {_END}")
_KIND = re.compile(r"(?m)^(?://|--) MODULE: (\w+)")
_DIRECTIONS = {"INPUT": "input", "OUTPUT": "output", "BIDIR": "inout"}


def has_settings(text: str) -> bool:
    return bool(_KIND.search(text) and _PORT.search(text))


def _bits(name: str, width: str, offset: str) -> str:
    return f"{name}[{offset} +: {width}]" if int(width) else name


def module(name: str, text: str) -> str:
    ports = {}
    for port, width, direction, default in _PORT.findall(text):
        kind = "tri1" if default == "VCC" and direction == "INPUT" else "wire"
        dimension = f"[{int(width) - 1}:0]" if int(width) else ""
        ports[port] = f"{_DIRECTIONS[direction]} {kind} {dimension} {port}"
    header = re.search(r"(?m)^module \w+ \(([^)]*)\)", text)
    order = [port for port in re.findall(r"\w+", header[1] if header else "") if port in ports]

    # The core's own ports start with @.
    widths: dict[str, int] = defaultdict(int)
    assignments = []
    for connection in _CONNECTION.findall(text):
        ends = []
        for end, width, offset in (connection[:3], connection[3:]):
            if end.startswith("@"):
                widths[end[1:]] = max(widths[end[1:]], int(offset) + max(1, int(width)))
            level = {"GND": "0", "VCC": "-1"}.get(end)
            ends.append(level or _bits(end.replace("@", "core_"), width, offset))
        assignments.append("assign {} = {};".format(*ends))
    parameters, line, counted = [], 1, 0
    for constant in _CONSTANT.finditer(text):
        line, counted = line + text.count("\n", counted, constant.start()), constant.start()
        key, kind, value = constant.groups()
        quote = "" if kind == "NUMERIC" else '"'
        parameters.append((line, f".{key.lower()}({quote}{value}{quote})"))
    head = f"""
        module {name}({", ".join(ports[port] for port in dict.fromkeys([*order, *ports]))});
        {" ".join(f"wire [{width - 1}:0] core_{port};" for port, width in widths.items())}
        {" ".join(assignments)}
        {_KIND.findall(text)[0]}"""
    connections = ", ".join(f".{port}(core_{port})" for port in widths)
    return f"{one_line(head)} #({on_their_lines(parameters)}) core({connections}); endmodule"

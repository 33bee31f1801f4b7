"""Stands in for a wizard's clock or memory whose own files are missing, going by its ports."""

import re
from collections.abc import Container, Mapping

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.pinout import Fatal
from tilewright.fpga.sim.yosys.marks import UNKNOWN_RATE
from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.sources import FileFinder
from tilewright.fpga.verilog.strings import escaped, literal_of
from tilewright.fpga.verilog.tree.signals import ports_of
from tilewright.fpga.verilog.tree.syntax import Node, elements, span, text_of
from tilewright.fpga.verilog.vendors.cores.xilinx_settings import by_name

_CLOCK_PORTS = {
    "reference": r"clk_?in\w*|inclk0|refclk|ref_clk_clk",
    "reset": r"a?reset|rst(_in)?|ref_reset_reset",
    "reset_n": r"resetn",
    "locked": r"locked(_out)?",
    "output": r"clk_?out\w*|c\d|outclk_\d|clk_?\d+\w*|\w+_clk_clk|clk(fx|dv)_out",
}
# The ports of Altera's memories, as those of Xilinx's.
_AS_XILINX = {
    **{"clock": "clka", "address": "addra", "data": "dina", "wren": "wea", "q": "douta"},
    **{"wrclock": "clka", "wraddress": "addra", "rdclock": "clkb", "rdaddress": "addrb"},
    **{
        name + side: name + side
        for name in ("clk", "en", "we", "addr", "din", "dout")
        for side in "ab"
    },
}
CLOCK_CORE = re.compile(r"clk_wiz|pll|mmcm|dcm", re.I)
"""A part of the name of a core that makes clocks."""
_MISSING = "the files of the core {} are missing, so "
_PLAIN = (Kind.NamedPortConnection, Kind.OrderedPortConnection)
_WIDEST_ADDRESS = 20


def _role_of(port: str) -> str | None:
    return next((role for role in _CLOCK_PORTS if re.fullmatch(_CLOCK_PORTS[role], port)), None)


def _as_a_wizard_names_them(ports: Mapping[str, str], inputs: Container[str]) -> dict[str, str]:
    """Renames the clocks that a user has named: the reference is an input of the module."""

    def usual(number: int, port: str, wire: str) -> str:
        if _role_of(port) or not re.search(r"(?i)clk|clock", port + wire):
            return port
        return "clk_in" if wire in inputs else f"clk_out_{number}"

    renamed = {usual(number, *each): each[1] for number, each in enumerate(ports.items())}
    return renamed if len(renamed) == len(ports) else dict(ports)


def _clock(ports: Mapping[str, str], name: str) -> str | None:
    roles = {port: _role_of(port) for port in ports}
    wires = {role: ports[port] for port, role in roles.items()}
    if None in wires or not wires.get("reference") or "output" not in wires:
        return None
    enable = f"!({wires.get('reset') or 0}) && ({wires.get('reset_n') or 1})"
    outputs = [ports[port] for port in ports if roles[port] == "output" and ports[port]]
    inputs = f"{wires['reference']}, {enable}"
    plls = (
        f"tilewright_pll {escaped(f'{name}_{number}{UNKNOWN_RATE}')}({inputs}, {output});"
        for number, output in enumerate(outputs)
    )
    lock = f"tilewright_lock {name}({inputs}, {wires.get('locked', '')});"
    return " ".join([*plls, lock])


def _memory(ports: Mapping[str, str], name: str, image: str) -> str | None:
    if not ports.keys() <= _AS_XILINX.keys():
        return None
    wires = {_AS_XILINX[port]: wire for port, wire in ports.items() if wire}
    if "rdaddress" in ports and "douta" in wires:
        wires |= {"doutb": wires.pop("douta"), "clkb": wires.get("clkb", wires.get("clka", ""))}
    word = wires.get("douta") or wires.get("doutb")
    if not word or not wires.keys() >= {"clka", "addra"}:
        return None
    whole = f"$bits({wires['addra']})"
    bits = f"({whole} < {_WIDEST_ADDRESS} ? {whole} : {_WIDEST_ADDRESS})"
    parameters = {
        "DEPTH": f"1 << {bits}",
        "WIDTH_A": f"$bits({word})",
        "IMAGE": literal_of(image.encode()),
    }
    for side in "AB":
        is_written = f"we{side.lower()}" in wires
        # Both wizards offer a register on the output, and have it on at first.
        parameters |= {
            f"ADDRESS_BITS_{side}": bits,
            f"WRITES_{side}": f"{is_written:d}",
            f"REGISTERS_{side}": "1",
        }
    return f"tilewright_block_memory #({by_name(parameters)}) {name}({by_name(wires)});"


def _image_for(design: Design, statement: Node, names: list[str], finder: FileFinder) -> str:
    sources = list(filter(None, [design.file_at(span(statement)[0])]))
    files = (f"{name}{suffix}" for name in names for suffix in (".coe", ".mif"))
    return next((file for file in files if finder.find(file, sources).path), "")


def stand_in_for(design: Design, statement: Node, finder: FileFinder) -> None:
    """Replaces an instance of an unknown module, if its ports are those of a wizard's core."""
    instance, *others = elements(statement.instances)
    connections, kind = elements(instance.connections), statement.type.valueText
    if others or not instance.decl or any(each.kind not in _PLAIN for each in connections):
        return
    ports = {
        each.name.valueText.lower() if each.kind == Kind.NamedPortConnection else str(at): text_of(
            each.expr
        )
        for at, each in enumerate(connections)
    }
    name = instance.decl.name.valueText
    if CLOCK_CORE.search(kind):
        module = next(m for m in design.modules.values() if span(m)[1] > span(statement)[0])
        inputs = {n for n, port in ports_of(module).items() if port and port.direction == "input"}
        ports = _as_a_wizard_names_them(ports, inputs)
    if text := _clock(ports, name):
        design.warn_anywhere(
            statement, Fatal(_MISSING + "the rates of its clocks are a guess"), kind
        )
        design.replace(statement, text)
    elif _memory(ports, name, ""):
        image = _image_for(design, statement, [kind, name], finder)
        content = f"holds {image}" if image else "is empty"
        wording = Fatal(_MISSING + "a memory that {} stands in for it")
        design.warn_anywhere(statement, wording, kind, content)
        design.replace(statement, _memory(ports, name, image) or "")

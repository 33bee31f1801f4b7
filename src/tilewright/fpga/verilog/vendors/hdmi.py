"""Shows an HDMI design's picture, by taking it from the inputs of its transmitter.

The serial lines carry the same picture, but would need ten steps for each pixel.
"""

import re
from collections.abc import Mapping

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.tree.syntax import Node, elements, find, text_of

_TRANSMITTER = re.compile(r"dvi|hdmi|tmds", re.I)
_INPUTS = {
    "hsync": r"h_?sync|(^|_)hs($|_)",
    "vsync": r"v_?sync|(^|_)vs($|_)",
    "red": r"red|(^|_)r($|_)",
    "green": r"green|(^|_)g($|_)",
    "blue": r"blue|(^|_)b($|_)",
}
_ACTIVE = r"(^|_|p)v?de($|_)|active"
_PACKED = r"rgb|pdata|video_din"
_SERIALIZERS = re.compile(r"OSERDESE?2|BUFPLL|OSER10|altddio_out", re.I)
_SERIALIZERS_OUTPUTS = {"oq": "'0", "q": "'0", "dataout": "'0", "lock": "'1"}


def _connections(instance: Node) -> dict[str, str]:
    named = (c for c in elements(instance.connections) if c.kind == Kind.NamedPortConnection)
    return {each.name.valueText.lower(): text_of(each.expr) for each in named if each.expr}


def _picture_among(wires: Mapping[str, str]) -> dict[str, str] | None:
    """Gives an expression for each signal of VGA, with 8 bits for a colour."""

    def wire(pattern: str) -> str:
        own = (name for name in wires if not _TRANSMITTER.match(name))
        return next((wires[name] for name in own if re.search(pattern, name)), "")

    found = {signal: wire(pattern) for signal, pattern in _INPUTS.items()}
    packed = next((name for name in wires if re.search(_PACKED, name)), "")
    # Digilent's core takes blue before green.
    order = ("green", "blue", "red") if "pdata" in packed else ("blue", "green", "red")
    for at, colour in enumerate(order):
        if word := found[colour]:
            level = f"{{{word}, 8'b0}} >> $bits({word})"
        elif word := wires.get(packed, ""):
            level = f"({word}) >> {8 * at}"
        found[colour] = word and f"({wire(_ACTIVE) or 1}) ? {level} : 0"
    return found if all(found.values()) else None


def _add_outputs(design: Design, top: Node, picture: Mapping[str, str]) -> None:
    names = {f"monitor_{signal}": "" if "sync" in signal else "[7:0]" for signal in picture}
    declared, ports = [f"output wire {size} {n}" for n, size in names.items()], top.header.ports
    is_ansi = ports.kind == Kind.AnsiPortList
    design.before(ports.closeParen, "".join(f", {n}" for n in (declared if is_ansi else names)))
    body = [] if is_ansi else declared
    body += (f"assign {n} = {value}" for n, value in zip(names, picture.values(), strict=True))
    design.before(top.endmodule, "".join(f"{each}; " for each in body))


def tap_hdmi(design: Design, top_name: str) -> None:
    """Gives the top outputs for a monitor, if it feeds a transmitter by named connections."""
    top = design.modules[top_name]
    pictures = (
        (statement, _picture_among(_connections(elements(statement.instances)[0])))
        for statement in find(top, Kind.HierarchyInstantiation)
        if _TRANSMITTER.search(statement.type.valueText)
    )
    transmitter, picture = next((each for each in pictures if each[1]), (None, None))
    if not (transmitter and picture and top.header.ports):
        return
    others = [
        s
        for s in design.find(Kind.HierarchyInstantiation)
        if s.type.valueText not in design.modules
    ]
    kind = transmitter.type.valueText
    absent = [
        s for s in others if _SERIALIZERS.fullmatch(s.type.valueText) or s.type.valueText == kind
    ]
    # With none of those it may only be a generator of timing, whose name speaks of HDMI.
    if not absent:
        return
    design.warn(transmitter, "HDMI is not simulated, so the monitor shows what goes into {}", kind)
    _add_outputs(design, top, picture)
    for statement in absent:
        wires = _connections(elements(statement.instances)[0])
        levels = (each for each in _SERIALIZERS_OUTPUTS.items() if each[0] in wires)
        assigns = "".join(f"assign {wires[port]} = {level}; " for port, level in levels)
        design.replace(statement, assigns or ";")
    design.commit()

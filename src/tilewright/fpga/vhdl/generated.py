"""Mends the Verilog that GHDL writes, and marks each line with the VHDL that it came from."""

import functools
import re
import struct
from collections.abc import Collection, Mapping

from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.tree.syntax import parse
from tilewright.fpga.vhdl.dialect import RENAMED, was_renamed
from tilewright.fpga.vhdl.ghdl import PLACE

_OPERAND = r"(?:\$signed\()?([^\s()]+)\)?"
_MOD = re.compile(rf"(assign \S+ =) {_OPERAND} % {_OPERAND}; // s(mod|rem)")
_LATCH = re.compile(r"always @\((\S+)\)\s+(\S+ +<= [^;]+;)")
_FOLLOWER = re.compile(
    r"always @\*\s+(\S+) += ([^;]+); // \(isignal\)\s+initial\s+\S+ +<?= ([^;]+);"
)
_REGISTER = re.compile(r"(?m)^  reg( (?:\[.*\] )?([^\s;]+) ?;)")
_REAL = re.compile(r"(\.\w+\()64'b([01]{64})\)")
_NAME = re.compile(r'"[^"\n]*"|/[/*].*|\\\S+|(?<![\w$\'])([A-Za-z]\w*)')
_TEMPORARY = re.compile(r"n\d+(?:_\w+)?")
_OWN_KEYWORDS = """
    always assign begin case default else end endcase endmodule if initial inout input localparam
    module negedge or output parameter posedge reg wire
"""
# What GHDL 5 leaves in VHDL's syntax.
_EXTREME = re.compile(r"(?<!\S)(\S+) <= (\S+) when (.*) else (\S+);")
_LEFT_ROTATION = re.compile(
    r"(?<!\S)(\S+) <= std_logic_vector \(rotate_left \((\S+), to_integer \((\S+)\)\)\);"
)
_RIGHT_ROTATION = re.compile(r"gate_ror inst_(\d+) \(\s+\.a\((\S+)\),\s+\.b\((\S+)\)\);")
# Its indexing, of which version 5 writes the sum in VHDL and the slice downwards.
_INDEX_SUM = re.compile(
    r"(?<!\S)(\S+) <= (?:std_logic_vector \(.*?\((n\d+\w*)\).*\((n\d+\w*)\).*;"
    r"|(\S+) \+ (\S+); // addidx)"
)
_EXTRACT = re.compile(r"-(: \d+\]; // ?\(?dyn_extract)")
_INSERT = re.compile(
    r"(dyn_insert\)?\s+\S+) +<?= ([^;]+;[^[]*\[\S+ \+ \d+) [-+]: \d+\] <?= ([^;]+);"
)
_CASE = re.compile(r"case \((\S+)\)\n((?: +\d+'b0*10*: .*\n)+)(?= +default)")
_INSTANCE = re.compile(r"(?m)^  (\w+)(?= #\(| \S+ \()")
_DECLARATION = re.compile(r"\s*(?:wire|reg) (?:\[.*?\] )?([^\s;\[]+)")
_TARGET = re.compile(r"\s*(?:assign |reg \[.*?\] )?([^\s\[]+)(?: +<?= |\[.*// memory)")


def _remainder(match: re.Match[str]) -> str:
    start, a, b = match[1], f"$signed({match[2]})", f"$signed({match[3]})"
    if match[4] == "rem":
        return f"{start} {a} % {b};"
    # VHDL's mod has the sign of the divisor.
    return f"{start} {a} % {b} != 0 && {a} < 0 != {b} < 0 ? {a} % {b} + {b} : {a} % {b};"


def _rotated_left(match: re.Match[str]) -> str:
    target, value, distance = match.groups()
    width = f"$bits({target})"
    return f"assign {target} = {{{value}, {value}}} >> {width} - {distance} % {width};"


def _rotated_right(match: re.Match[str]) -> str:
    """The gate's output is left unconnected, but it is the wire with the gate's number."""
    number, value, distance = match.groups()
    target = f"n{number}_o" if f" n{number}_o;" in match.string else f"n{number}"
    return f"assign {target} = {{{value}, {value}}} >> {distance} % $bits({target});"


@functools.cache
def _is_a_keyword(word: str) -> bool:
    is_refused = any(
        each.isError() for each in parse(f"module m; wire {word}; endmodule").diagnostics
    )
    return is_refused and word not in _OWN_KEYWORDS.split()


def _with_safe_names(module: str) -> str:
    """Escapes the names that Verilog reserves, and hides GHDL's own from probes with a `$`."""
    ports = set(re.findall(r"\w+", module.partition(";")[0]))

    def safe(match: re.Match[str]) -> str:
        # Version 6 calls the wire of an instance's output what the output is called when flattened.
        if match[0].startswith("\\") and "." in match[0]:
            return f"{match[0]}$"
        if (name := match[1]) and _TEMPORARY.fullmatch(name):
            return name + "$" * (name not in ports and match.string[match.start() - 1] != ".")
        is_reserved = name and (was_renamed(name) or (name.islower() and _is_a_keyword(name)))
        return escaped(name.removesuffix(RENAMED)) if is_reserved else match[0]

    return _NAME.sub(safe, module)


def _by_single_bits(case: re.Match[str]) -> str:
    """A case of GHDL's has a bit for each arm, of which at most one is set."""
    if case[2].count("\n") == 1:
        return case[0]
    arms = re.sub(r"(?m)^ +\d+'b0*1(0*):", lambda m: f"{case[1]}[{len(m[1])}]:", case[2])
    return f"case (1'b1)\n{arms}"


def _mended(module: str) -> str:
    module = _INDEX_SUM.sub(r"assign \1 = \2\4 + \3\5;", module)
    module = _INSERT.sub(r"\1 = \2 +: $bits(\3)] = \3;", _EXTRACT.sub(r"+\1", module))
    module = _CASE.sub(_by_single_bits, module)
    module = _MOD.sub(_remainder, module)
    module = _LATCH.sub(r"always @* if (\1) \2", module)
    module = _EXTREME.sub(r"assign \1 = \3 ? \2 : \4;", module)
    module = _RIGHT_ROTATION.sub(_rotated_right, _LEFT_ROTATION.sub(_rotated_left, module))
    initialised = set(re.findall(r"initial\s+(\S+) +<?=", module))
    registers = set(re.findall(r"(?m)^ {6}(\S+) +<=", module)) - initialised
    followers = _FOLLOWER.findall(module)
    # A register with an asynchronous reset is not given its signal's first value.
    firsts = (f"  initial {of} = {value};\n" for _, of, value in followers if of in registers)
    module = module.replace("endmodule", "".join(firsts) + "endmodule")
    wires = {name for name, _, _ in followers}
    module = _REGISTER.sub(lambda m: f"  wire{m[1]}" if m[2] in wires else m[0], module)
    module = _FOLLOWER.sub(r"assign \1 = \2;", module)
    return _REAL.sub(lambda m: f"{m[1]}{struct.unpack('>d', int(m[2], 2).to_bytes(8))[0]})", module)


def _marked(module: str, first: str) -> str:
    """Gives a declaration the place of its signal's assignment, since it has none of its own."""
    place, lines = first, []
    places: dict[str, str] = {}
    for line in module.split("\n"):
        if found := PLACE.search(line):
            place = f"{found[1]}:{found[2]}"
        elif line.strip():
            lines.append((place, line.partition("//")[0]))
            if target := _TARGET.match(line):
                places.setdefault(target[1], place)
    declared = (_DECLARATION.match(line) for _, line in lines)
    return "".join(
        f"/*{places.get(name[1], place) if name else place}:model*/{line}\n"
        for (place, line), name in zip(lines, declared, strict=True)
    )


def modules_in(output: str, places: Mapping[str, str], others: Collection[str]) -> dict[str, str]:
    """Gives each module's marked text, by its name.

    `places` has the mark of each entity, in lower case. The modules that are among `others` come
    from elsewhere, and are spelt as they are there.
    """
    spellings, modules = {name.lower(): name for name in others}, {}
    for match in re.finditer(r"(?ms)^module (\S+)\s.*?^endmodule", output):
        if (name := match[1].lower()) not in spellings:
            text = _INSTANCE.sub(lambda m: spellings.get(m[1].lower(), m[0]), _mended(match[0]))
            entity = max(filter(name.startswith, places), key=len, default="")
            modules[match[1]] = _marked(_with_safe_names(text), places.get(entity, "0:0"))
    return modules

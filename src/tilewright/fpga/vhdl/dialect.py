"""Turns the vendors' dialects into plain VHDL-2008. Every line keeps its number."""

import re
from collections.abc import Collection, Sequence

from tilewright.fpga.vhdl.outline import FLOATING, STRING

_OWN_LIBRARIES = ("ieee", "std", "work")
# VHDL-2008 reserves the first, for what no course project has. GHDL's Verilog uses the others.
_RESERVED = """
    assume context cover default fairness force inherit parameter property release restrict sequence
    strong always assign endcase initial input localparam module negedge output posedge reg wire
"""
_RESERVED_WORD = re.compile(rf"{STRING}|(?<!textio\.)\b({'|'.join(_RESERVED.split())})\b", re.I)
APART = "_tw1"
"""Ends the name of an entity that is no longer to be bound to its components."""
RENAMED = "_tw0"
"""Ends a name that had to be changed."""


def _blanks_for(text: str) -> str:
    return "\n" * text.count("\n")


def in_one_library(code: str, packages: Collection[str]) -> str:
    """Puts all the project's units in `work`, and drops the vendors' packages."""
    clauses = re.findall(r"(?i)\blibrary\s+([\w\s,]+);", code)
    libraries = {*re.findall(r"\w+", " ".join(clauses).lower()), "xil_defaultlib"} - {
        *_OWN_LIBRARIES
    }
    code = re.sub(
        r"(?i)\blibrary\s+[\w\s,]+;", lambda m: "library ieee, std;" + _blanks_for(m[0]), code
    )

    def use(match: re.Match[str]) -> str:
        is_missing = match[1].lower() in (*libraries, "work") and match[2].lower() not in packages
        return _blanks_for(match[0]) if is_missing else match[0]

    code = re.sub(r"(?i)\buse\s+(\w+)\s*\.\s*(?!all\b)(\w+)\s*(?:\.\s*\w+\s*)?;", use, code)
    # With `use work.all`, an instance may name an entity without its library.
    code = re.sub(r"(?i):\s*entity\s+(?=\w+\b(?!\s*\.|\s+is\b))", r"\g<0>work.", code)
    return re.sub(
        rf"(?i)(?<!\.)\b(?:{'|'.join(libraries)})(?=\s*\.\s*\w+\s*(?:[.;(]|port|gen))", "work", code
    )


def was_renamed(name: str) -> bool:
    return name.endswith(RENAMED) and name.removesuffix(RENAMED).lower() in _RESERVED.split()


def for_2008(code: str) -> str:
    # With textio, two of those words are files.
    kept = ("input", "output") if re.search(r"(?i)line\s*\(\s*(?:in|out)put\b", code) else ()
    code = _RESERVED_WORD.sub(
        lambda m: m[0] + RENAMED * bool(m[1] and m[1].lower() not in kept), code
    )
    code = re.sub(
        rf"(?i){STRING}|\b(\d[\d_.]*)([munpf]s)\b",
        lambda m: f"{m[1]} {m[2]}" if m[1] else m[0],
        code,
    )
    code = re.sub(r"(?i)(\bfile\s[^;]*?)\bis +in\b", r"\1open read_mode is", code)
    code = re.sub(r"(?i)\bpositive(?= +range +0\b)", "natural", code)
    # A buffer is an output that can be read, as any is since 2008, but the two may not be joined.
    return re.sub(r"(?i)(:\s*)buffer\b", r"\1out   ", code)


def with_entity_apart(code: str, name: str) -> str:
    before = r"\bentity\s+(?:work\s*\.\s*)?|\barchitecture\s+\w+\s+of\s+"
    code = re.sub(rf"(?i)(?:{before}){name}\b", rf"\g<0>{APART}", code)
    return re.sub(rf"(?i)\bend(\s+){name}\s*;", r"end\1;", code)


def with_one_way_ports(texts: Sequence[str]) -> list[str]:
    """Gives a direction to the inout ports that never float, since one can crash GHDL."""
    whole = " ".join(texts)
    mapped = " ".join(re.findall(r"(?i)\bport\s+map\b[^;]*", whole))

    def mode_of(name: str) -> str:
        values = re.findall(
            rf"(?i)(?:;|\b(?:begin|then|else|select)|=>)\s*{name}\b[^;<]*<=([^;]*)", whole
        )
        if any(map(FLOATING.search, values)):
            return "inout"
        return "out" if values else "inout" if re.search(rf"(?i)\b{name}\b", mapped) else "in"

    def mode(match: re.Match[str]) -> str:
        modes = {mode_of(name) for name in re.findall(r"\w+", match[1])}
        return f"{match[1]}:{match[2]}{modes.pop()}" if len(modes) == 1 else match[0]

    return [re.sub(r"(?i)(?<=[(;])([\w\s,]+):(\s*)inout\b", mode, text) for text in texts]

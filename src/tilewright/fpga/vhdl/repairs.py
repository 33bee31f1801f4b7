"""Rewrites what the vendors' tools take and GHDL does not. Every line keeps its number."""

import re
from collections.abc import Callable, Collection, Sequence

from tilewright.fpga.vhdl.ghdl import Message
from tilewright.fpga.vhdl.outline import STRING, items_in

_OWN_LIBRARIES = ("ieee", "std", "work")
# VHDL-2008 reserves the first, for what no course project has. GHDL's Verilog uses the others.
_RESERVED = """
    assume context cover default fairness force inherit parameter property release restrict sequence
    strong always assign endcase initial input localparam module negedge output posedge reg wire
"""
_RESERVED_WORD = re.compile(rf"{STRING}|(?<!textio\.)\b({'|'.join(_RESERVED.split())})\b", re.I)
_CASE = re.compile(r"\b(end\s+)?case\b", re.I)
PACKAGE = """
package tilewright_repairs is
  function magnitude(number : integer) return integer;
end;
package body tilewright_repairs is
  function magnitude(number : integer) return integer is
  begin
    if number < 0 then return -number; else return number; end if;
  end;
end;
"""
"""What the repairs may call."""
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


def with_plain_outputs(texts: Sequence[str]) -> list[str]:
    """Turns into outputs the inout ports that are so only to be read back, which can crash GHDL."""
    whole = " ".join(texts)
    if re.search(r"['\"]Z", whole):
        return list(texts)

    def mode(match: re.Match[str]) -> str:
        names = re.findall(r"\w+", match[1])
        is_driven = all(re.search(rf"(?i)\b{name}\s*(?:\([^;]*?\)\s*)?<=", whole) for name in names)
        return f"{match[1]}:{match[2]}out" if is_driven else match[0]

    return [re.sub(r"(?i)(?<=[(;])([\w\s,]+):(\s*)inout\b", mode, text) for text in texts]


def _with_other_choices(code: str, offset: int) -> str | None:
    """The vendors need only the choices of 0s and 1s, and GHDL those of U, X and Z too."""
    start, end, depth = code.rfind(";", 0, offset) + 1, code.find(";", offset), 0
    if not (cases := list(_CASE.finditer(code, start, offset + len("case")))):
        last = code.lower().rfind("when", offset, end)
        rest = _blanks_for(code[last:end]) + code[end:]
        return f"{code[:last]}when others{rest}" if last > 0 else None
    for word in _CASE.finditer(code, cases[-1].start()):
        if not (depth := depth + (-1 if word[1] else 1)):
            return f"{code[: word.start()]}when others => null; {code[word.start() :]}"
    return None


def _sensitive_to_all(code: str, offset: int) -> str | None:
    if (start := code.lower().rfind("process", 0, offset + len("process"))) < 0:
        return None
    spans, end = items_in(code, opening := code.find("(", start), ",")
    return f"{code[:opening]}(all){_blanks_for(code[opening:end])}{code[end:]}" if spans else None


def _with_sensitivity(code: str, offset: int) -> str | None:
    """The vendors take a process that has neither a list nor a wait."""
    *_, start = (each.end() for each in re.finditer(r"(?i)^|\bprocess\b", code[:offset]))
    body = re.split(r"(?i)\bend\s+process\b", code[start:], maxsplit=1)[0]
    if not start or re.search(r"(?i)^\s*[(;]|\bwait\b", body):
        return None
    return f"{code[:start]}(all){code[start:]}"


def _with_own_abs(code: str, offset: int) -> str | None:
    if not (
        found := re.compile(r"abs\b\s*(?:(\w+)\b(?!\s*[(.'])|(?=\())", re.I).match(code, offset)
    ):
        return None
    argument = f"({found[1]})" if found[1] else ""
    call = f"work.tilewright_repairs.magnitude{_blanks_for(found[0])}{argument}"
    return code[:offset] + call + code[found.end() :]


def _without_spare_semicolons(code: str, offset: int) -> str | None:
    return re.sub(r";(?=\s*\))", " ", code)


def _with_space_after_number(code: str, offset: int) -> str | None:
    start = code.rfind("\n", 0, offset) + 1
    found = re.compile(r"\b\d+(?=[a-z]{2})", re.I).search(code, start)
    return found and f"{code[: found.end()]} {code[found.end() :]}"


def _without_default(code: str, offset: int) -> str | None:
    """A port's default may not be another port. An output that is driven needs none."""
    found = re.compile(r":=\s*\w+(?=\s*[;)])").match(code, code.rfind(":=", 0, offset))
    return found and code[: found.start()] + _blanks_for(found[0]) + code[found.end() :]


def _without_range(code: str, offset: int) -> str | None:
    """Makes a signal a whole integer, like the port that it is joined to."""
    if not (signal := re.compile(r"\w+").match(code, offset)):
        return None
    declaration = rf"(?i)(\bsignal\s[\w\s,]*?\b{signal[0]}\b[\w\s,]*:\s*integer)(\s+range[^;:]*)"
    return re.sub(declaration, lambda found: found[1] + _blanks_for(found[2]), code)


# By a part of an error's text. Each is given the file's code and the error's offset.
_REPAIRS: dict[str, Callable[[str, int], str | None]] = {
    r"missing choice|no choices? for": _with_other_choices,
    r"unhandled dyn operation: \w+INTEGER_ABSOLUTE": _with_own_abs,
    r"extra ';' at end of interface list": _without_spare_semicolons,
    r"sensitivity element must be": _sensitive_to_all,
    r"signal assignment not allowed here": _with_sensitivity,
    r"space is required between number": _with_space_after_number,
    r'port "\w+" is not visible here': _without_default,
    r"bounds or direction of actual don't match": _without_range,
}


def repaired(code: str, error: Message) -> str | None:
    offset = sum(len(line) + 1 for line in code.split("\n")[: error.line - 1]) + error.column - 1
    repairs = (repair for pattern, repair in _REPAIRS.items() if re.search(pattern, error.text))
    return next(filter(None, (repair(code, offset) for repair in repairs)), None)

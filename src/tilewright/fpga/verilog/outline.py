"""Finds what a Verilog file defines and uses. It goes by patterns, so errors do not stop it."""

import functools
import re
from collections.abc import Container
from pathlib import Path

from tilewright.fpga.verilog.strings import decoded_from_source
from tilewright.fpga.verilog.text import STRING, WORD, spliced, without_comments
from tilewright.fpga.verilog.vendors.cores import verilog_of

_OPENING = r"(?:macro)?module|interface|package|primitive"
_UNIT = re.compile(rf"\b({_OPENING})\s+(?:automatic\s+)?({WORD.pattern})(?=\s*(?:[;(#`]|import\b))")
_DIRECTION = re.compile(r"(?:input|output|inout)\b((?:\[[^][]*+\]|[^;)])*+)")
_NO_PORTS = re.compile(r"\w+\s+\w+\s*(?:\(\s*\)\s*)?;")
_INSTANCE = r"\s*(?:[#(]|[\w\\`]\S*?\s*(?:\[[^][]*+\]\s*)?\()"
_BEFORE_AN_INSTANCE = re.compile(
    r"(?:[;)\]\"]|\b(?:begin|else|(?:end)?generate|end\w*)|[:`]\s*\w*(?:\s+\w+)?|`.*\n)\s*\Z"
)
_ENCRYPTED_CORE = re.compile(r"(?:_mem_gen|fifo_generator)_v\d|(?:_MEM_GEN|FIFO_GENERATOR)_V\d")
_IMAGE = r'ram_init_file\s*=\s*"\s*(?P<file>[^"\n]*)"'
_ARRAY = r"\b(?P<array>\w+)\s*\[[^][;]*\]\s*"
_QUARTUS_IMAGES = (
    re.compile(rf"\(\*[^;*]{{0,200}}{_IMAGE}[^;]{{0,400}}?{_ARRAY};"),
    re.compile(rf"{_ARRAY}/\*\s*synthesis\s+{_IMAGE}\s*\*/\s*;"),
)
_DIRECTIVE_OR_LINE_END = re.compile(
    r"`(?:define\b(?:\\[ \t]*\n|.)*|(?:ifn?def|elsif|undef)[ \t]+\w+|else\b|endif\b)|\n"
)
_BEHAVIOUR = re.compile(r"\b(?:assign|always\w*|initial)\b|[=(]")


def _with_quartus_images_loaded(verilog: str) -> str:
    """Adds a `$readmemh` for each array that Quartus would fill from its `ram_init_file`."""
    if "ram_init_file" not in verilog:
        return verilog
    for pattern in _QUARTUS_IMAGES:
        verilog = pattern.sub(r'\g<0> initial $readmemh("\g<file>", \g<array>);', verilog)
    return verilog


class Unit:
    """A module, or an interface or package."""

    def __init__(self, path: Path, kind: str, name: str, start: int, text: str) -> None:
        self.path, self.kind, self.name, self.start, self.text = path, kind, name, start, text

    @functools.cached_property
    def words(self) -> set[str]:
        return set(WORD.findall(self.text))

    @functools.cached_property
    def ports(self) -> set[str]:
        """The names of its ports in lower case, among the other words of their declarations."""
        if _NO_PORTS.match(self.text):
            return set()
        return set(WORD.findall(" ".join(_DIRECTION.findall(self.text)).lower()))

    @functools.cached_property
    def is_stub(self) -> bool:
        """Whether it has only ports, or only wraps a core that the vendor keeps secret."""
        body = self.text.partition(";")[2]
        return not _BEHAVIOUR.search(body) or bool(_ENCRYPTED_CORE.search(body))

    def instantiates(self, name: str) -> bool:
        return any(
            _BEFORE_AN_INSTANCE.search(self.text[max(0, match.start() - 200) : match.start()])
            for match in re.finditer(
                rf"{re.escape(name)}\b(?<![\w$]{'.' * len(name)}){_INSTANCE}", self.text
            )
        )

    def uses(self, modules: Container[str], others: Container[str]) -> list[str]:
        """Lists the `modules` that it has instances of, and the `others` that it mentions."""
        return [
            word
            for word in sorted(self.words - {self.name})
            if word in others or (word in modules and self.instantiates(word))
        ]


class Outline:
    """One file's code without comments, and the units in it."""

    def __init__(self, path: Path, *, for_simulation: bool = False) -> None:
        verilog = _with_quartus_images_loaded(verilog_of(path))
        self.path, self.code = path, without_comments(verilog, for_simulation=for_simulation)
        self.units: list[Unit] = []
        plain = re.sub(STRING, lambda match: '"' * len(match[0]), self.code)
        at = 0
        while opening := _UNIT.search(plain, at):
            kind, name = opening[1].removeprefix("macro"), opening[2]
            closing = re.compile(rf"end{kind}\b(\s*:\s*\w+)?").search(plain, opening.end())
            at = closing.end() if closing else len(plain)
            self.units.append(
                Unit(path, kind, name, opening.start(), self.code[opening.start() : at])
            )

    @functools.cached_property
    def macros(self) -> dict[str, str]:
        """The macros that it defines, each with the rest of its line."""
        return dict(re.findall(r"`define\s+(\w+)(.*)", self.code))

    @functools.cached_property
    def tested_macros(self) -> set[str]:
        return set(re.findall(r"`(?:ifn?def|elsif)\s+(\w+)", self.code))

    @functools.cached_property
    def included_names(self) -> set[str]:
        """The names of the files that it may include, in lower case and with no folder."""
        names = re.findall(r'`(?:include|define\s+\w+)\s*+["<]([^">\n]*)', self.code)
        return {re.split(r"[\\/]", decoded_from_source(name))[-1].lower() for name in names}

    def code_with(self, wanted: Container[Unit]) -> str:
        """Gives the code with only those units. The others leave their lines and directives."""
        edits = (
            (
                unit.start,
                unit.start + len(unit.text),
                " ".join(_DIRECTIVE_OR_LINE_END.findall(unit.text)),
            )
            for unit in self.units
            if unit not in wanted
        )
        return spliced(self.code, edits)

"""Carries out Verilog's compiler directives.

slang has a preprocessor, but it opens any file that it is asked for and expands without limit.
So no backtick is left for it.
"""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from tilewright.core.errors import InputError, quoted
from tilewright.fpga.verilog.places import with_place
from tilewright.fpga.verilog.preprocessing.macros import NAME, Macro, arguments_at
from tilewright.fpga.verilog.strings import decoded_from_source, inert_literal, literal_of
from tilewright.fpga.verilog.text import MOST_BYTES, STRING, line_at

HEADER_PLACEHOLDER = "\0"
"""The character that stands in a file's text where a header is included."""
TIMESCALE = "timescale"
"""Begins the comment that is left in the place of that directive, for a testbench."""

MOST_MACRO_BYTES = 8 << 20
MOST_NESTED_USES = 50_000
MOST_USES = 1_000_000
MOST_INCLUDES = 10_000
MOST_DEPTH = 64
"""How deeply macros and headers may nest within each other."""

_TOKEN = re.compile(
    rf'{STRING}|\\\S+|/\*|`"(?P<quotation>(?:`\\`"|.)*?)(?:`"|$)|`(?P<name>{NAME})?', re.M | re.A
)
_NEXT_NAME = re.compile(rf"\s*({NAME})", re.ASCII)
_DEFINITION = re.compile(r"(?:\\[ \t]*\n|.)*+")
_CONTINUATION = re.compile(r"\\[ \t]*\n")
_HEADER_NAME = re.compile(rf'\s*(?:"([^"\n]*)"|<([^>\n]*)>|(`"[^\n]*?`")|`({NAME}))', re.ASCII)
_SCALE = re.compile(r"10{0,2} *[munpf]?s */ *10{0,2} *[munpf]?s")
_CONDITIONALS = ("ifdef", "ifndef", "elsif", "else", "endif")
# The directives that mean nothing to synthesis, each with a pattern for its arguments.
_IGNORED = {
    "timescale": r"[\s\d./]*(?:[munpf]?s\b[\s\d./]*){0,2}",
    **dict.fromkeys(("default_nettype", "unconnected_drive"), r"\s*\w*"),
    **dict.fromkeys(("default_decay_time", "default_trireg_strength"), r"\s*[\w.]*"),
    **dict.fromkeys(("begin_keywords", "line", "pragma"), ".*"),
    **dict.fromkeys(("resetall", "celldefine", "endcelldefine", "end_keywords"), ""),
    **dict.fromkeys(("nounconnected_drive", "protect", "endprotect"), ""),
    **{f"delay_mode_{mode}": "" for mode in ("distributed", "path", "unit", "zero")},
}


class PreprocessedFile(NamedTuple):
    """A file without directives. Each of its lines keeps its number."""

    path: Path
    text: str
    headers: list["PreprocessedFile"]
    """The header for each `HEADER_PLACEHOLDER` in the text."""


class Definition(NamedTuple):
    macro: Macro
    source: Path | None
    """The source that was being read, or None if the project file defines the macro."""


class _Condition(NamedTuple):
    is_active: bool
    is_settled: bool
    """Whether no later branch can be taken."""
    offset: int


class _File:
    """A file that is being read, and how far."""

    def __init__(self, path: Path, code: str) -> None:
        self.path, self.code, self.offset, self.macro_depth = path, code, 0, 0
        self.conditions: list[_Condition] = []
        self.headers: list[PreprocessedFile] = []
        self._counted = (0, 1)

    @property
    def is_active(self) -> bool:
        return not self.conditions or self.conditions[-1].is_active

    @property
    def line(self) -> int:
        offset, line = self._counted
        self._counted = self.offset, line + self.code.count("\n", offset, self.offset)
        return self._counted[1]

    @property
    def place(self) -> str:
        return f"{self.path.name}:{self.line}"


class Preprocessor:
    """Reads sources one after another. A macro from one serves in those after it.

    `code_of` gives a file without its comments. `find_header` takes an included name, the file that
    includes it and the place. The `fallbacks` serve for macros that a later source defines.
    """

    def __init__(
        self,
        code_of: Callable[[Path], str],
        find_header: Callable[[str, Path, str], Path | None],
        predefined: Mapping[str, str],
        fallbacks: Mapping[str, Definition],
    ) -> None:
        self._code_of, self._find_header, self._fallbacks = code_of, find_header, fallbacks
        self.definitions = {n: Definition(Macro(n, body), None) for n, body in predefined.items()}
        self.keeps_timescales = "SYNTHESIS" not in predefined
        self.unknown: dict[str, str] = {}
        """Where each macro that has no definition is first used. It stands for nothing."""
        self.tested_undefined: dict[str, tuple[Path, Path]] = {}
        """For each macro that a condition found undefined, the first such file and its source."""
        self._files: list[_File] = []
        self._uses = self._nested_uses = self._macro_bytes = self._includes = self._file_bytes = 0

    def read(self, source: Path) -> PreprocessedFile:
        try:
            return self._read(source)
        except InputError as error:
            place = self._files[-1].place if self._files else ""
            raise InputError(with_place(place, str(error))) from None

    def _read(self, path: Path) -> PreprocessedFile:
        code = self._code_of(path)
        self._file_bytes += len(code)
        if self._file_bytes > MOST_BYTES:
            raise InputError(
                f"with {path.name}, the design passes the limit of {MOST_BYTES >> 20} MB"
            )
        self._files.append(file := _File(path, code))
        text = self._expand(code)
        if file.conditions:
            line = line_at(code, file.conditions[-1].offset)
            raise InputError(f"the `ifdef or `ifndef on line {line} has no `endif")
        return PreprocessedFile(path, text, self._files.pop().headers)

    def _expand(self, text: str) -> str:
        file, pieces, done = self._files[-1], [], 0
        while True:
            token = _TOKEN.search(text, done)
            plain = text[done : token.start() if token else None]
            pieces.append(plain if file.is_active else "\n" * plain.count("\n"))
            if token is None:
                return "".join(pieces)
            if not file.macro_depth:
                file.offset = token.start()
            result, done = self._replace(token)
            pieces += [result.replace("\n", " "), "\n" * text.count("\n", token.start(), done)]

    def _replace(self, token: re.Match[str]) -> tuple[str, int]:
        """Gives the text that replaces a token and its arguments, and the offset where they end."""
        name, text, end = token["name"], token.string, token.end()
        if name in _CONDITIONALS:
            return " ", self._branch(name, text, end)
        if name == "define" and (definition := _DEFINITION.match(text, end)):
            if self._files[-1].is_active:
                macro = Macro.parse(_CONTINUATION.sub(" ", definition[0]))
                self.definitions[macro.name] = Definition(macro, self._files[0].path)
            return " ", definition.end()
        if not self._files[-1].is_active:
            return "", end
        if name:
            return self._directive(name, text, end)
        if token["quotation"] is not None:
            return inert_literal(f'"{self._quotation(token["quotation"])}"'), end
        if token[0] == "/*":
            raise InputError("this comment is never closed")
        if token[0] == "`":
            raise InputError("a backtick must be followed by the name of a macro or directive")
        if token[0].startswith('"'):
            return inert_literal(token[0]), end
        # An escaped name. Yosys keeps those such as \$1 for itself.
        return re.sub(r"`|(?<=^\\)(?=\$)", "_", token[0]), end

    def _quotation(self, inner: str) -> str:
        return '\\"'.join(map(self._expand_nested, inner.split('`\\`"')))

    def _name_after(self, directive: str, text: str, start: int) -> tuple[str, int]:
        if (name := _NEXT_NAME.match(text, start)) is None:
            raise InputError(f"`{directive} needs the name of a macro")
        return name[1], name.end()

    def _branch(self, directive: str, text: str, end: int) -> int:
        file, holds = self._files[-1], True
        if directive not in ("else", "endif"):
            name, end = self._name_after(directive, text, end)
            holds = (name in self.definitions) != (directive == "ifndef")
            if name not in self.definitions:
                self.tested_undefined.setdefault(name, (file.path, self._files[0].path))
        if directive.startswith("if"):
            file.conditions.append(_Condition(False, not file.is_active, file.offset))
        if not file.conditions:
            raise InputError(f"this `{directive} has no `ifdef before it")
        _, is_settled, offset = file.conditions.pop()
        if directive != "endif":
            file.conditions.append(
                _Condition(holds and not is_settled, holds or is_settled, offset)
            )
        return end

    def _directive(self, name: str, text: str, end: int) -> tuple[str, int]:
        if name in _IGNORED and (rest := re.compile(_IGNORED[name]).match(text, end)):
            scale = _SCALE.fullmatch(rest[0].strip()) if self.keeps_timescales else None
            return f" /*{TIMESCALE} {scale[0]}*/ " if scale else " ", rest.end()
        match name:
            case "include":
                return self._include(text, end)
            case "undef":
                name, end = self._name_after(name, text, end)
                self.definitions.pop(name, None)
                return " ", end
            case "undefineall":
                self.definitions.clear()
                return " ", end
            case "__FILE__":
                return literal_of(self._files[-1].path.name.encode(errors="replace")), end
            case "__LINE__":
                return str(self._files[-1].line), end
        body, end = self._macro_body(name, text, end)
        return self._expand_nested(body), end

    def _macro_body(self, name: str, text: str, end: int) -> tuple[str, int]:
        """Gives what one use of a macro stands for, before the macros in that are expanded."""
        definition, fallback = self.definitions.get(name), self._fallbacks.get(name)
        if not definition and fallback and fallback.source != self._files[0].path:
            definition = fallback
        if not definition:
            self.unknown.setdefault(name, self._files[-1].place)
            return "", end
        arguments: list[str] = []
        if definition.macro.parameters is not None:
            if (listed := arguments_at(text, end)) is None:
                raise InputError(f"`{name} needs its arguments, in brackets")
            arguments, end = listed
        pieces = definition.macro.pieces(arguments)
        self._macro_bytes += sum(map(len, pieces))
        if self._macro_bytes > MOST_MACRO_BYTES:
            raise InputError(f"macros add more than the limit of {MOST_MACRO_BYTES >> 20} MB")
        return "".join(pieces), end

    def _expand_nested(self, text: str) -> str:
        file = self._files[-1]
        self._uses += 1
        self._nested_uses = self._nested_uses + 1 if file.macro_depth else 0
        if self._nested_uses > MOST_NESTED_USES:
            raise InputError(f"this macro uses others more than {MOST_NESTED_USES:,} times")
        if self._uses > MOST_USES:
            raise InputError(f"macros are used more than the limit of {MOST_USES:,} times")
        if sum(1 + each.macro_depth for each in self._files) > MOST_DEPTH:
            raise InputError(f"this macro uses itself, or nests more than {MOST_DEPTH} deep")
        file.macro_depth += 1
        expanded = self._expand(text)
        file.macro_depth -= 1
        return expanded

    def _header_name(self, text: str, start: int) -> tuple[str | None, int]:
        """Reads the name after an include, or gives None if an unknown macro stands for it.

        The name stays as written, since its backslashes are not escapes.
        """
        end = None
        for _ in range(MOST_DEPTH):
            if (found := _HEADER_NAME.match(text, start)) is None:
                break
            if not found[4]:
                name = self._quotation(found[3][2:-2]) if found[3] else found[1] or found[2] or ""
                return decoded_from_source(name), end or found.end()
            text, after = self._macro_body(found[4], text, found.end())
            start, end = 0, end or after
            if found[4] in self.unknown:
                return None, end
        raise InputError("`include needs the name of a file, in double quotes")

    def _include(self, text: str, start: int) -> tuple[str, int]:
        file, (name, end) = self._files[-1], self._header_name(text, start)
        if name is None:
            return " ", end
        if (header := self._find_header(name, file.path, file.place)) is None:
            last = name.replace("\\", "/").rpartition("/")[2]
            raise InputError(f"cannot find {quoted(last)}, which this line includes")
        if any(header == each.path for each in self._files):
            return " ", end
        self._includes += 1
        if self._includes > MOST_INCLUDES or len(self._files) > MOST_DEPTH:
            raise InputError(
                f"the design has more than {MOST_INCLUDES:,} includes, "
                f"or they nest more than {MOST_DEPTH} deep"
            )
        file.headers.append(self._read(header))
        return HEADER_PLACEHOLDER, end

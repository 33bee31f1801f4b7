"""Joins the preprocessed files into one text of SystemVerilog, with a mark on each line."""

import re
from collections.abc import Sequence
from pathlib import Path

from pyslang import LanguageVersion
from pyslang.parsing import LexerOptions, PreprocessorOptions

from tilewright.fpga.verilog.outline import WORD
from tilewright.fpga.verilog.places import marked
from tilewright.fpga.verilog.preprocessing.directives import HEADER, Expanded
from tilewright.fpga.verilog.syntax import escaped, parse
from tilewright.fpga.verilog.text import STRING

_NEW_KEYWORDS = """
    accept_on alias always_comb always_ff always_latch assert assume before bind bins binsof bit
    break byte chandle checker class clocking const constraint context continue cover covergroup
    coverpoint cross dist do endchecker endclass endclocking endgroup endinterface endpackage
    endprogram endproperty endsequence enum eventually expect export extends extern final
    first_match foreach forkjoin global iff ignore_bins illegal_bins implements implies import
    inside int interconnect interface intersect join_any join_none let local logic longint matches
    modport nettype new nexttime null package packed priority program property protected pure rand
    randc randcase randsequence ref reject_on restrict return s_always s_eventually s_nexttime
    s_until s_until_with sequence shortint shortreal soft solve static string strong struct super
    sync_accept_on sync_reject_on tagged this throughout timeprecision timeunit type typedef union
    unique unique0 until until_with untyped var virtual void wait_order weak wildcard with within
"""
_NEW_KEYWORD = re.compile(rf"{STRING}|(?<![\w$`\\])({'|'.join(_NEW_KEYWORDS.split())})(?![\w$])")


def _syntax_errors(code: str, version: LanguageVersion) -> int:
    lexer, preprocessor = LexerOptions(), PreprocessorOptions()
    lexer.languageVersion = preprocessor.languageVersion = version
    return sum(each.isError() for each in parse(code, lexer, preprocessor).diagnostics)


def _uses_keywords_as_names(path: Path, text: str) -> bool:
    """Verilog is free to call something `rand` or `bit`. But a .v file may be SystemVerilog."""
    if path.suffix.lower() in (".sv", ".svh") or set(_NEW_KEYWORDS.split()).isdisjoint(
        WORD.findall(text)
    ):
        return False
    code = text.replace(HEADER, " ")
    errors = _syntax_errors(code, LanguageVersion.v1800_2017)
    return errors > 0 and _syntax_errors(code, LanguageVersion.v1364_2005) <= errors


def join(sources: Sequence[Expanded]) -> tuple[str, list[Path]]:
    """The text, with the files that its marks count."""
    numbers: dict[Path, int] = {}

    def text_of(file: Expanded) -> str:
        path, text, headers = file
        if _uses_keywords_as_names(path, text):
            text = _NEW_KEYWORD.sub(lambda match: escaped(match[1]) if match[1] else match[0], text)
        included = (f"\n{text_of(header)}" for header in headers)
        text = marked(text, numbers.setdefault(path, len(numbers) + 1))
        return re.sub(HEADER, lambda _: next(included), text)

    return "".join(map(text_of, sources)), list(numbers)

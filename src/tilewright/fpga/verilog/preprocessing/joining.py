"""Joins the preprocessed files into one text of SystemVerilog, with a mark on each line."""

import re
from collections.abc import Sequence
from pathlib import Path

from pyslang import LanguageVersion
from pyslang.parsing import LexerOptions, PreprocessorOptions

from tilewright.fpga.verilog.places import with_line_marks
from tilewright.fpga.verilog.preprocessing.directives import HEADER_PLACEHOLDER, PreprocessedFile
from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.text import STRING, WORD
from tilewright.fpga.verilog.translated import NO_VHDL, Translated
from tilewright.fpga.verilog.tree.syntax import parse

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
    """Tells whether it is plain Verilog that calls something by a newer keyword, such as `bit`."""
    if path.suffix.lower() in (".sv", ".svh") or set(_NEW_KEYWORDS.split()).isdisjoint(
        WORD.findall(text)
    ):
        return False
    code = text.replace(HEADER_PLACEHOLDER, " ")
    errors = _syntax_errors(code, LanguageVersion.v1800_2017)
    return errors > 0 and _syntax_errors(code, LanguageVersion.v1364_2005) <= errors


def join(
    sources: Sequence[PreprocessedFile], translated: Translated = NO_VHDL
) -> tuple[str, list[Path]]:
    """Gives the whole text, and the files in the order that its line marks number them."""
    numbers = {path: number for number, path in enumerate(translated.files, 1)}

    def text_of(file: PreprocessedFile) -> str:
        path, text, headers = file
        if _uses_keywords_as_names(path, text):
            text = _NEW_KEYWORD.sub(lambda match: escaped(match[1]) if match[1] else match[0], text)
        included = (f"\n{text_of(header)}" for header in headers)
        text = with_line_marks(text, numbers.setdefault(path, len(numbers) + 1))
        return re.sub(HEADER_PLACEHOLDER, lambda _: next(included), text)

    return "".join(map(text_of, sources)) + translated.text, list(numbers)

"""Keeps VHDL that GHDL runs away from every file but those in its working folder."""

import re
from collections.abc import Iterator

from tilewright.core.errors import InputError
from tilewright.fpga.verilog.text import Edit, line_at, spliced
from tilewright.fpga.vhdl.outline import STRING, items_in

PACKAGE = """
package tilewright_files is
  function own(path : string) return string;
end;
package body tilewright_files is
  function own(path : string) return string is
  begin
    for at in path'reverse_range loop
      if path(at) = '/' or path(at) = '\\' or path(at) = ':' then
        return path(at + 1 to path'high);
      end if;
    end loop;
    return path;
  end;
end;
"""
"""Its function leaves only the last part of a path."""

_OWN = "work.tilewright_files.own("
_WORD = re.compile(
    rf"{STRING}|\b(?P<word>file_open|foreign|tilewright_files|file)\b|(?P<word2>\\)", re.I
)
_MODE = re.compile(r"\s*(?:open_kind\s*=>\s*)?(?:read|write|append)_mode\s*", re.I)
_NAMED = re.compile(r"\s*external_name\s*=>", re.I)


def _name_in_declaration(code: str, start: int) -> Iterator[tuple[int, int]]:
    """Finds the name in `file f : text open read_mode is NAME;`, if it has one."""
    depth, first = 0, None
    for mark in re.compile(rf"{STRING}|[();]|\bis\b(?:\s+(?:in|out)\b)?", re.I).finditer(
        code, start
    ):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth < 0 or (mark[0] == ";" and not depth):
            yield from [(first, mark.start())] if first else ()
            return
        if not first and mark[0][:2].lower() == "is":
            first = mark.end()


def _name_in_call(code: str, start: int) -> tuple[int, int] | None:
    if not (opening := re.compile(r"\s*\(").match(code, start)):
        return None
    arguments = items_in(code, opening.end() - 1, ",")[0]
    for first, end in arguments:
        if named := _NAMED.match(code, first, end):
            return named.end(), end
    # A wrong guess here puts something other than a string in the function, which is an error.
    has_kind = len(arguments) == 4 or _MODE.fullmatch(code, *arguments[-1])
    return arguments[-2 if has_kind else -1] if len(arguments) > 1 else None


def confined(code: str, file_name: str) -> str:
    """Makes each file's name pass through the package's function. Every line keeps its number."""
    names: list[tuple[int, int]] = []
    for match in _WORD.finditer(code):
        word = (match["word"] or match["word2"] or "").lower()
        if word == "file":
            names += _name_in_declaration(code, match.end())
        elif word == "file_open" and (name := _name_in_call(code, match.end())):
            names.append(name)
        elif word:
            what = "an extended identifier" if word == "\\" else f"{word}, used in this way,"
            raise InputError(f"{file_name}:{line_at(code, match.start())}: {what} is not allowed")
    edits: list[Edit] = [e for a, b in names for e in ((a, a, f" {_OWN}"), (b, b, ")"))]
    return spliced(code, edits)

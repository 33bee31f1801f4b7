"""Verilog's text macros: how one is defined, and what a use of it stands for."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tilewright.core.errors import InputError
from tilewright.fpga.verilog.text import STRING

NAME = r"[A-Za-z_][\w$]*+"

_HEAD = re.compile(rf"\s*({NAME})(\()?", re.ASCII)
_PARAMETER = re.compile(rf"({NAME})\s*(?:=(.*))?", re.DOTALL)
_OPENING = re.compile(r"\s*\(")
_PUNCTUATION = re.compile(rf'`\\`"|{STRING}|\\\S+|[][(){{}},]')
_WORD = re.compile(rf'``|`\\`"|`"|{STRING}|[\w$]+')


def arguments_at(text: str, start: int) -> tuple[list[str], int] | None:
    """Reads the bracketed arguments that come next, if any do, and gives where they end."""
    if (opening := _OPENING.match(text, start)) is None:
        return None
    arguments, start, depth = [], opening.end(), 0
    for mark in _PUNCTUATION.finditer(text, start):
        if depth == 0 and mark[0] in (",", ")"):
            arguments.append(text[start : mark.start()].strip())
            start = mark.end()
            if mark[0] == ")":
                return arguments, start
        depth += (mark[0] in ("(", "[", "{")) - (mark[0] in (")", "]", "}"))
    raise InputError("the brackets of this macro are never closed")


class Macro(NamedTuple):
    name: str
    body: str
    parameters: Mapping[str, str | None] | None = None
    """The default of each parameter, or None for a macro that is used without brackets."""

    @classmethod
    def parse(cls, definition: str) -> "Macro":
        """Reads a macro from the text that follows the word `define`."""
        if (head := _HEAD.match(definition)) is None:
            raise InputError("`define needs a name")
        if not head[2] or not (listed := arguments_at(definition, head.start(2))):
            return cls(head[1], definition[head.end() :].strip())
        parameters = {}
        for text in listed[0] if listed[0] != [""] else ():
            if (parameter := _PARAMETER.fullmatch(text)) is None:
                raise InputError(
                    f"the parameters of `{head[1]} must be names; "
                    "if the brackets are its value, put a space before them"
                )
            parameters[parameter[1]] = parameter[2] and parameter[2].strip()
        return cls(head[1], definition[listed[1] :].strip(), parameters)

    def pieces(self, arguments: Sequence[str]) -> list[str]:
        """Gives the text of one use, in pieces so that its length can be checked first."""
        parameters, values = self.parameters or {}, {"``": ""}
        if len(arguments) > len(parameters) and any(arguments):
            raise InputError(f"`{self.name} has too many arguments")
        for number, (name, default) in enumerate(parameters.items()):
            if number >= len(arguments) and default is None:
                raise InputError(f"`{self.name} needs an argument for {name}")
            values[name] = "".join(arguments[number : number + 1]) or default or ""
        pieces, done = [], 0
        for word in _WORD.finditer(self.body):
            if word[0] in values:
                pieces += [self.body[done : word.start()], values[word[0]]]
                done = word.end()
        return [*pieces, self.body[done:]]

"""Verilog's string literals and escaped names. A source has a character for each byte."""

import re

from tilewright.core.text import decode

# These would mean something to the preprocessor, or to a pattern that repairs the code.
_DELICATE = r"[^ -~]|[`*',]|(?<= ) "
_TO_MAKE_INERT = re.compile(
    rf"\\\n|(?P<invalid>\\(?=x(?![0-9a-fA-F])|[4-7][0-7][0-7]))|\\?(?P<delicate>{_DELICATE})|\\."
)
_ESCAPE = re.compile(r"\\(?:(?P<octal>[0-7]{1,3})|x(?P<hex>[0-9a-fA-F]{1,2})|.)")
_CONTROLS = dict(zip("ntvfa", "\n\t\v\f\a", strict=True))


def encoded_as_source(text: str) -> str:
    """Gives text as it would be held if it had been read from a source in UTF-8."""
    return text.encode(errors="replace").decode("latin-1")


def decoded_from_source(verilog: str) -> str:
    """Gives what a person would read in a piece of a source, such as a file's name."""
    return decode(verilog.encode("latin-1"))


def _octal(character: str) -> str:
    return f"\\{ord(character):03o}"


def literal_of(value: bytes) -> str:
    text = re.sub(r"[^A-Za-z0-9_./]", lambda match: _octal(match[0]), value.decode("latin-1"))
    return f'"{text}"'


def inert_literal(literal: str) -> str:
    """Rewrites a literal so that nothing in it can be mistaken for code. Its value stays.

    An escape that is not valid, as in a Windows path, becomes a backslash.
    """

    def written(match: re.Match[str]) -> str:
        if match["delicate"]:
            return _octal(match["delicate"])
        return "\\\\" if match["invalid"] else match[0].removeprefix("\\\n")

    return _TO_MAKE_INERT.sub(written, literal)


def _character(escape: re.Match[str]) -> str:
    if escape["octal"] or escape["hex"]:
        return chr(int(escape["octal"], 8) if escape["octal"] else int(escape["hex"], 16))
    return _CONTROLS.get(escape[0][1], escape[0][1])


def value_of(literal: str) -> bytes:
    """Gives the bytes of an inert literal, but for zeros, which a file's name loses."""
    return _ESCAPE.sub(_character, literal[1:-1]).replace("\0", "").encode("latin-1")


def path_in(literal: str) -> bytes:
    """Gives the bytes of an inert literal whose author meant its backslashes as in a path."""

    def meant(escape: re.Match[str]) -> str:
        character = _character(escape)
        is_ours = escape[0] == _octal(character) and character >= " "
        return character if is_ours or character == "\\" else escape[0]

    return _ESCAPE.sub(meant, literal[1:-1]).encode("latin-1")


def escaped(name: str) -> str:
    """Writes a name as an escaped identifier, which is safe even if the name is a keyword."""
    return f"\\{name} "

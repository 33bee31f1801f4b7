"""Lays out a core's Verilog so that a warning about a setting gives that setting's own line."""

from collections.abc import Iterable


def one_line(verilog: str) -> str:
    """Joins the lines, so that they all count as the description's first."""
    return verilog.replace("\n", " ")


def on_their_lines(parameters: Iterable[tuple[int, str]]) -> str:
    """Lists the parameters, each on the line with its number. The list must start on line 1."""
    pieces, reached = [], 1
    for line, text in sorted(parameters):
        pieces.append("\n" * (line - reached) + one_line(text))
        reached = line
    return ", ".join(pieces)

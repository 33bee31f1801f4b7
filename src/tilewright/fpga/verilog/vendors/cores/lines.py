"""Lays out a core's Verilog so that a warning about a setting gives that setting's own line."""

from collections.abc import Iterable


def one_line(verilog: str) -> str:
    """Whatever has no line of its own counts as the description's first."""
    return verilog.replace("\n", " ")


def on_their_lines(parameters: Iterable[tuple[int, str]]) -> str:
    """Lists them with commas, each on the line with that number. Nothing before may end a line."""
    pieces, reached = [], 1
    for line, text in sorted(parameters):
        pieces.append("\n" * (line - reached) + one_line(text))
        reached = line
    return ", ".join(pieces)

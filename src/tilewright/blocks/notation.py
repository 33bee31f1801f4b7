"""A position as people type or paste it: a fumen, or rows of cells."""

import re

from tilewright.blocks.diagram import Diagram, drawn
from tilewright.blocks.fumen import read_fumen
from tilewright.blocks.fumen.pasted import holds_fumen
from tilewright.blocks.pieces import Piece
from tilewright.blocks.start import EMPTY, GARBAGE
from tilewright.core.errors import InputError, quoted

EXAMPLE = '"XXX....XXX / XXXX..XXXX" --queue TIO'

_CELLS = dict.fromkeys("._-0 \N{MIDDLE DOT}", EMPTY) | dict.fromkeys(
    "X#G1*@\N{FULL BLOCK}", GARBAGE
)
_CELLS |= {piece.name: piece.name for piece in Piece}
_BORDER = re.compile(r"\+[-=]+\+|=+|`{3,}\w*")
_WALLS = re.compile(r"(?:\d+\s*)?\|(.*)\|")


def _row_in(line: str, width: int) -> str:
    """Reads a row. Between walls a space may be an empty cell; elsewhere it parts cells."""
    cells = walled[1] if (walled := _WALLS.fullmatch(line)) else line
    if not walled or len(cells) != width:
        cells = re.sub(r"[\s,;]", "", cells)
    if stray := next((cell for cell in cells if cell.upper() not in _CELLS), None):
        raise InputError(f"{quoted(stray)} is not a cell: use a dot, X or a piece's letter")
    if len(cells) != width:
        raise InputError(f"it must have {width} cells, not {len(cells)}")
    return "".join(_CELLS[cell.upper()] for cell in cells)


def _typed(text: str, width: int) -> Diagram:
    lines = [line for each in re.split(r"[/\r\n]", text) if (line := each.strip())]
    if len(lines) == 1 and {len(word) for word in lines[0].split()} == {width}:
        lines = lines[0].split()
    rows = []
    for number, line in enumerate(lines, 1):
        try:
            rows += [] if _BORDER.fullmatch(line) else [_row_in(line, width)]
        except InputError as error:
            raise InputError(f"row {number}, {quoted(line)}: {error}") from None
    return drawn(rows[::-1])


def read_diagram(text: str, width: int, page: int | None = None) -> Diagram:
    """Reads a page of a fumen, or else typed rows, which come top first."""
    if holds_fumen(text):
        return read_fumen(text, 1 if page is None else page)
    if page is not None:
        raise InputError("only a fumen has pages")
    return _typed(text, width)

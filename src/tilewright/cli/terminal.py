"""A board in colour, for a terminal."""

from rich.style import Style
from rich.text import Text

from tilewright.render.palette import Colour, ink_on, tile_colour
from tilewright.twenty48.board import Board


def _rgb(colour: Colour) -> str:
    return "rgb({},{},{})".format(*colour)


def coloured_board(board: Board, most_lines: int) -> Text:
    """Tiles are three lines high where that fits. Copied as text, `hint` reads it back."""
    width = max(6, len(str(board.max_tile)) + 2)
    is_tall = 3 * board.height <= most_lines
    lines = []
    for row in board.rows:
        face, padding = Text(), Text()
        for tile in row:
            colour = tile_colour(max(tile.bit_length() - 1, 0))
            style = Style(color=_rgb(ink_on(colour)), bgcolor=_rgb(colour), bold=bool(tile))
            face.append(str(tile or ".").center(width + is_tall), style)
            padding.append(" " * (width + is_tall), style)
        lines += [padding, face, padding] if is_tall else [face]
    return Text("\n", no_wrap=True).join(lines)

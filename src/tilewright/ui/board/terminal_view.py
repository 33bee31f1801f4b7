"""A terminal's screen, magnified to the part of it that is in use."""

from tilewright.fpga.parts.lib.terminal import Terminal
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import Colour

PAPER = (10, 12, 18)
_FEWEST_COLUMNS, _FEWEST_LINES = 40, 16
_CELL_HEIGHT_TO_WIDTH = 2.3
# pyte calls yellow brown.
_COLOURS = {
    "black": (40, 44, 56),
    "red": (255, 112, 102),
    "green": (104, 196, 108),
    "brown": (255, 202, 72),
    "blue": (100, 150, 250),
    "magenta": (226, 140, 226),
    "cyan": (72, 190, 214),
    "white": palette.TEXT,
}


def _colour(name: str, default: Colour) -> Colour:
    """Reads a name such as `red`, six hexadecimal digits, or `default`."""
    try:
        red, green, blue = bytes.fromhex(name)
    except ValueError:
        return _COLOURS.get(name.removeprefix("bright"), default)
    return red, green, blue


def draw_terminal(canvas: Canvas, area: Box, terminal: Terminal) -> None:
    cells, cursor = terminal.cells(), terminal.cursor
    places = [*cells, cursor or (0, 0)]
    lines = max(_FEWEST_LINES, *(1 + line for line, _ in places))
    columns = max(_FEWEST_COLUMNS, *(1 + column for _, column in places))
    width = min(area.width / columns, area.height / lines / _CELL_HEIGHT_TO_WIDTH)
    height = _CELL_HEIGHT_TO_WIDTH * width

    def box_at(line: int, column: int) -> Box:
        return Box(area.left + width * column, area.top + height * line, width, height)

    if cursor:
        canvas.fill(box_at(*cursor), palette.KEY_CAP)
    for place, cell in cells.items():
        ink, paper = _colour(cell.fg, palette.TEXT), _colour(cell.bg, PAPER)
        if cell.reverse:
            ink, paper = paper, ink
        if paper != PAPER:
            canvas.fill(box_at(*place), paper)
        canvas.character(cell.data, box_at(*place), ink)

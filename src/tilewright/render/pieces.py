"""Blocks's pieces and field as pixels."""

from collections.abc import Iterable, Mapping, Sequence

from tilewright.blocks.game import Game
from tilewright.blocks.pieces import SHAPES, Cell, Piece
from tilewright.blocks.rules import Rules, spawn_top
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import PIECE_COLOURS, Colour, mixed

Colours = Mapping[str, Colour]
"""A colour for the letter of each piece, and for garbage."""


def draw_cell(canvas: Canvas, box: Box, colour: Colour) -> None:
    side = box.width
    canvas.box(box.inflate(-0.07 * side, -0.07 * side), colour, 0.16 * side)
    inlay = mixed(colour, palette.BACKGROUND, 0.16)
    canvas.box(box.inflate(-0.5 * side, -0.5 * side), inlay, 0.08 * side)


def draw_preview(
    canvas: Canvas,
    piece: Piece,
    centre: Sequence[float],
    colours: Colours = PIECE_COLOURS,
    fade: float = 0,
) -> None:
    shape, side = SHAPES[piece][0], 26
    left, bottom = centre[0] - side * len(shape.columns) / 2, centre[1] + side * shape.height / 2
    colour = mixed(colours[piece.name], palette.PANEL, fade)
    for x, y in shape.cells:
        draw_cell(canvas, Box(left + side * x, bottom - side * (y + 1), side, side), colour)


class Grid:
    """A field of square cells, as large as fits `area`, with `headroom` rows above it."""

    def __init__(
        self, area: Box, width: int, height: int, headroom: int, colours: Colours = PIECE_COLOURS
    ) -> None:
        self._colours = colours
        self._width, self._height, self._top = width, height, height + headroom
        self.side = min(area.width / width, area.height / self._top)
        self.box = Box(0, 0, self.side * width, self.side * height).move_to(
            midbottom=area.midbottom
        )

    def cell(self, x: float, y: float) -> Box:
        left, bottom = self.box.left + self.side * x, self.box.bottom - self.side * y
        return Box(left, bottom - self.side, self.side, self.side)

    def shows(self, cell: Cell) -> bool:
        return cell[1] < self._top

    def draw_well(self, canvas: Canvas) -> None:
        canvas.box(self.box.inflate(10, 10), palette.EMPTY_CELL, 8)
        canvas.fill(self.box, palette.PANEL)
        for x in range(1, self._width):
            line = Box(self.cell(x, 0).left - 0.75, self.box.top, 1.5, self.box.height)
            canvas.fill(line, palette.EMPTY_CELL)
        for y in range(1, self._height):
            line = Box(self.box.left, self.cell(0, y).bottom - 0.75, self.box.width, 1.5)
            canvas.fill(line, palette.EMPTY_CELL)

    def draw_row(self, canvas: Canvas, row: str, y: float, fade: float = 0) -> None:
        for x, letter in enumerate(row if y < self._top else ""):
            if letter in self._colours:
                colour = mixed(self._colours[letter], palette.KEY_CAP, fade)
                draw_cell(canvas, self.cell(x, y), colour)

    def draw_cells(self, canvas: Canvas, cells: Iterable[Cell], colour: Colour) -> None:
        for x, y in filter(self.shows, cells):
            draw_cell(canvas, self.cell(x, y), colour)

    def draw_waiting(self, canvas: Canvas, rows: int) -> None:
        """A bar beside the field, as high as the garbage that is about to rise."""
        width = max(3, self.side / 3)
        for y in range(min(rows, self._height)):
            box = Box(self.box.left - 6 - width, self.cell(0, y).top + 1, width, self.side - 2)
            canvas.box(box, palette.DANGER, 2)

    def draw_game(self, canvas: Canvas, game: Game) -> None:
        self.draw_well(canvas)
        self.draw_waiting(canvas, game.state.garbage)
        for y, row in enumerate(game.rows):
            self.draw_row(canvas, row, y, fade=0.6 * (game.over > game.won))
        if game.piece is not None:
            self.draw_cells(canvas, game.piece.cells, self._colours[game.piece.piece.name])

    def draw_outline(self, canvas: Canvas, cells: Sequence[Cell], colour: Colour) -> None:
        stroke = max(2, self.side / 9)
        for x, y in cells:
            box = self.cell(x, y)
            edges = {
                (x - 1, y): Box(box.left, box.top, stroke, box.height),
                (x + 1, y): Box(box.right - stroke, box.top, stroke, box.height),
                (x, y + 1): Box(box.left, box.top, box.width, stroke),
                (x, y - 1): Box(box.left, box.bottom - stroke, box.width, stroke),
            }
            for neighbour, edge in edges.items():
                if neighbour not in cells and y < self._top:
                    canvas.fill(edge, colour)


def grid_for(area: Box, rules: Rules, colours: Colours) -> Grid:
    """Lays a field out with room for a piece where it appears."""
    return Grid(area, rules.width, rules.height, spawn_top(rules) + 1 - rules.height, colours)

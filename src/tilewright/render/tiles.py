"""A 2048 board in pixels, at rest or in the middle of a move."""

import math
from collections.abc import Iterable

import pygame

from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.transition import Transition
from tilewright.twenty48.board import Board
from tilewright.twenty48.rules import Move

# Of a whole animation, this share is the slide. In the rest tiles merge and the new one grows.
_SLIDE_SHARE = 0.5
_GAP = 0.11
_MERGE_SWELL = 0.16
_MOST_DIGITS = 9
# It points up.
_ARROW = (0, -17), (30, 12), (11, 12), (11, 34), (-11, 34), (-11, 12), (-30, 12)


class TileGrid:
    def __init__(self, area: Box, board: Board) -> None:
        self.width, self._cells = board.width, range(len(board.exponents))
        self.pitch = min(area.width / (board.width + _GAP), area.height / (board.height + _GAP))
        size = self.pitch * (board.width + _GAP), self.pitch * (board.height + _GAP)
        self.frame = Box((0, 0), size).move_to(center=area.center)

    def cell(self, index: int) -> Box:
        row, column = divmod(index, self.width)
        side = self.pitch * (1 - _GAP)
        corner = self.pitch * (column + _GAP), self.pitch * (row + _GAP)
        return Box(corner, (side, side)).move(self.frame.topleft)

    def cell_at(self, point: tuple[float, float]) -> int | None:
        return next((cell for cell in self._cells if self.cell(cell).collidepoint(point)), None)


def tile_label(exponent: int) -> str:
    digits = str(1 << exponent) if exponent < 4 * _MOST_DIGITS else None
    return digits if digits and len(digits) <= _MOST_DIGITS else f"2^{exponent}"


def draw_tile(canvas: Canvas, box: Box, exponent: int) -> None:
    colour = palette.tile_colour(exponent)
    canvas.box(box, colour, radius=0.1 * box.width)
    if exponent:
        label = tile_label(exponent)
        size = box.width * min(0.66, 2.05 / len(label))
        canvas.text(label, box.center, size, palette.ink_on(colour), "centre")


def _scaled(box: Box, factor: float) -> Box:
    # In steps, so that a few cached sizes of lettering serve every frame.
    return box.scale_by(round(factor * 25) / 25)


def draw_board(
    canvas: Canvas,
    area: Box,
    board: Board,
    transition: Transition | None = None,
    progress: float = 1,
) -> None:
    """`progress` runs from 0 to 1 through the `transition` that led to `board`."""
    grid = TileGrid(area, board)
    canvas.box(grid.frame, palette.PANEL, radius=0.16 * grid.pitch)
    for index in range(len(board.exponents)):
        draw_tile(canvas, grid.cell(index), 0)
    journeys = transition.journeys() if transition and progress < 1 else {}
    if transition and progress < _SLIDE_SHARE:
        eased = 1 - (1 - progress / _SLIDE_SHARE) ** 2
        for source, target in journeys.items():
            start, end = grid.cell(source), grid.cell(target)
            box = start.move(eased * (end.x - start.x), eased * (end.y - start.y))
            draw_tile(canvas, box, transition.before.exponents[source])
        return
    settled = (progress - _SLIDE_SHARE) / (1 - _SLIDE_SHARE)
    targets = list(journeys.values())
    for index, exponent in enumerate(board.exponents):
        factor = 1.0
        if transition and progress < 1:
            if divmod(index, board.width) == transition.new_tile[:2]:
                factor = 1 - 0.8 * (1 - settled) ** 2
            elif targets.count(index) > 1:
                factor = 1 + _MERGE_SWELL * math.sin(math.pi * settled)
        if exponent:
            draw_tile(canvas, _scaled(grid.cell(index), factor), exponent)


def draw_marks(
    canvas: Canvas, area: Box, board: Board, cells: Iterable[int], colour: palette.Colour
) -> None:
    """Rings cells of a board at rest. A dark line sets the ring off from a tile of any colour."""
    grid = TileGrid(area, board)
    for cell in cells:
        box = grid.cell(cell)
        canvas.box(box.inflate(10, 10), colour, 0.1 * box.width + 5)
        canvas.box(box, palette.BACKGROUND, 0.1 * box.width)
        draw_tile(canvas, box.scale_by(0.96), board.exponents[cell])


def draw_arrow(canvas: Canvas, area: Box, board: Board, move: Move | None) -> None:
    """Draws an arrow on the edge that the move goes to, where it hides no tile's number."""
    if move is None:
        return
    frame = TileGrid(area, board).frame
    edge = pygame.Vector2((frame.midtop, frame.midright, frame.midbottom, frame.midleft)[move])
    for scale, colour in (1.22, palette.BACKGROUND), (1, palette.ACCENT):
        corners = [pygame.Vector2(x, y).rotate(90 * move) * scale for x, y in _ARROW]
        canvas.polygon([(edge.x + each.x, edge.y + each.y) for each in corners], colour)


def tile_icon() -> pygame.Surface:
    icon = pygame.Surface((64, 64), pygame.SRCALPHA)
    draw_tile(Canvas(icon, icon.get_size()), Box(icon.get_rect()), 11)
    return icon

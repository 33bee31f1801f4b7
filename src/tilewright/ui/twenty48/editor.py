"""The page on which a position is set up."""

import pygame

from tilewright.app.play.twenty48.editor import EXPONENTS, Editor
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import ACCENT, FAINT_TEXT, TEXT
from tilewright.render.tiles import TileGrid, draw_board, draw_tile
from tilewright.twenty48.rules import describe
from tilewright.ui.move_keys import ACROSS, DOWNWARDS
from tilewright.ui.twenty48.page import BoardPage
from tilewright.ui.widgets import Button, buttons_in, cells_of, draw_status

# The top row counts as digits on every layout, but has - on AZERTY and + on Swiss and Czech keys.
_PLUS = pygame.K_EQUALS, pygame.K_KP_PLUS, pygame.K_SPACE, pygame.K_1
_MINUS = pygame.K_KP_MINUS, pygame.K_6
_DELETE = pygame.K_BACKSPACE, pygame.K_0


class EditorPage(BoardPage[Editor]):
    _cell, _brush = 0, 1

    def buttons(self) -> list[Button]:
        editor = self.activity
        buttons = [
            Button("Enter", "Practise", editor.accept, other_keys=[pygame.K_KP_ENTER]),
            Button("+", "Double", lambda: editor.double(self._cell, 1), other_keys=_PLUS),
            Button("-", "Halve", lambda: editor.double(self._cell, -1), other_keys=_MINUS),
            Button("Del", "Empty", lambda: editor.put(self._cell, 0), other_keys=_DELETE),
            Button("X", "Clear all", editor.clear),
            Button("Esc", "Cancel", editor.leave),
        ]
        return buttons_in(self.bars, buttons)

    def brushes(self) -> list[Box]:
        area = self.layout.coach
        return cells_of(Box(area.topleft, (area.width, area.width / 2)), 6, 3, gap=6)

    def drag(self, point: tuple[float, float], now: float) -> None:
        """Does nothing, since a swipe means nothing here."""

    def _press_other_key(self, key: int, now: float) -> None:
        width, height = self.activity.board.width, self.activity.board.height
        row, column = divmod(self._cell, width)
        row, column = row + DOWNWARDS.get(key, 0), column + ACROSS.get(key, 0)
        self._cell = row % height * width + column % width

    def _select(self, point: tuple[float, float]) -> bool:
        cell = TileGrid(self.layout.board, self.activity.board).cell_at(point)
        self._cell = self._cell if cell is None else cell
        return cell is not None

    def click(self, point: tuple[float, float], now: float) -> None:
        if self._select(point):
            is_there = self.activity.board.exponents[self._cell] == self._brush
            self.activity.put(self._cell, 0 if is_there else self._brush)
        for exponent, box in zip(EXPONENTS, self.brushes(), strict=True):
            self._brush = exponent if box.collidepoint(point) else self._brush
        super().click(point, now)

    def scroll(self, steps: int, point: tuple[float, float]) -> None:
        if self._select(point):
            self.activity.double(self._cell, -steps)

    def draw(self, canvas: Canvas, now: float) -> None:
        layout, editor = self.layout, self.activity
        self.draw_frame(canvas, "Set up", describe(editor.rules))
        draw_board(canvas, layout.board, editor.board)
        chosen = TileGrid(layout.board, editor.board).cell(self._cell)
        canvas.box(chosen.inflate(8, 8), TEXT, 0.1 * chosen.width + 4)
        draw_tile(canvas, chosen, editor.board.exponents[self._cell])
        for exponent, box in zip(EXPONENTS, self.brushes(), strict=True):
            if exponent == self._brush:
                canvas.box(box.inflate(6, 6), ACCENT, 8)
            draw_tile(canvas, box, exponent)
        canvas.text("empty", self.brushes()[0].center, 18, FAINT_TEXT, "centre")
        how = "The wheel, + and - double and halve a cell."
        draw_status(canvas, layout.status, "Pick a tile, then click cells", [how, editor.fault])

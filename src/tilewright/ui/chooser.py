"""The first window, which offers both games."""

import pygame

from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.pieces import Grid
from tilewright.render.tiles import draw_board, tile_icon
from tilewright.twenty48.board import Board
from tilewright.ui import shell
from tilewright.ui.move_keys import ACROSS
from tilewright.ui.widgets import Button, draw_button

DESIGN = (760, 520)
CARDS = {"2048": Box(40, 100, 320, 384), "blocks": Box(400, 100, 320, 384)}
_TILES = Board.from_rows([[0, 0, 2, 0], [2, 4, 8, 0], [64, 32, 16, 4], [128, 256, 512, 2048]])
_STACK = (
    "JJJIIII.OO",
    "ZZJSLLL.OO",
    ".ZZSSL....",
    "....S.....",
    "",
    "",
    "......TTT.",
    ".......T..",
)
_NUMBERS = {pygame.K_1: 0, pygame.K_2: 1}


class Chooser(shell.Screen):
    moves_by_position = True
    choice: str | None = None
    _selected = 0

    def _choose(self, place: int) -> None:
        self.choice, self.is_open = list(CARDS)[place], False

    def press(self, key: int, now: float) -> None:
        self._selected = min(max(self._selected + ACROSS.get(key, 0), 0), len(CARDS) - 1)
        if key in (*_NUMBERS, pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE):
            self._choose(_NUMBERS.get(key, self._selected))
        elif key == pygame.K_ESCAPE:
            self.is_open = False

    def click(self, point: tuple[float, float], now: float) -> None:
        for place, card in enumerate(CARDS.values()):
            if card.collidepoint(point):
                self._choose(place)

    def update(self, now: float) -> bool:
        return False

    def draw(self, canvas: Canvas, now: float) -> None:
        canvas.clear(palette.BACKGROUND)
        canvas.text("Tilewright", (DESIGN[0] / 2, 52), 56, palette.TEXT, "centre")
        pictures = [Box(card.left + 20, card.top + 20, 280, 280) for card in CARDS.values()]
        for place, (name, card) in enumerate(CARDS.items()):
            is_selected = place == self._selected
            canvas.box(card.inflate(6, 6), palette.ACCENT if is_selected else palette.KEY_CAP, 19)
            canvas.box(card, palette.BACKGROUND, 16)
            box, label = Box(card.left + 20, card.bottom - 62, 280, 42), f"Play {name.title()}"
            draw_button(canvas, Button(str(place + 1), label, is_lit=is_selected, box=box))
        draw_board(canvas, pictures[0], _TILES, None, 1)
        grid = Grid(pictures[1].inflate(-10, -10), 10, 10, 0)
        grid.draw_well(canvas)
        for y, row in enumerate(_STACK):
            grid.draw_row(canvas, row, y)


def choose_game() -> str | None:
    """Returns the name of the game that is chosen, or None if the window is closed."""
    chooser = Chooser()
    with shell.open_window("Tilewright", DESIGN, tile_icon()) as window:
        for _ in shell.frames(window, chooser, DESIGN):
            pass
    return chooser.choice

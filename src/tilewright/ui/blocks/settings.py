"""The page of settings, and Pygame's names for the keys and colours in them."""

import pygame

from tilewright.app.play.blocks.settings import ACTIONS, Vocabulary, read_settings, settings_path
from tilewright.app.play.blocks.settings_editor import SettingsEditor
from tilewright.blocks.pieces import Piece
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.pieces import draw_preview
from tilewright.ui.page import ListPage
from tilewright.ui.widgets import Button, buttons_in, cells_of, draw_card, draw_notice

_LIST = Box(24, 72, 640, 576)
_PIECES = Box(700, 72, 276, 576)
_PLUS = pygame.K_PLUS, pygame.K_KP_PLUS
_CODES = {
    name[2:].lower().replace("_", ""): [code]
    for name, code in vars(pygame).items()
    if name.startswith("K_") and code
}
_CODES |= {name: _CODES[f"l{name}"] + _CODES[f"r{name}"] for name in ("shift", "ctrl", "alt")}


def _colour_named(name: str) -> palette.Colour:
    colour = pygame.Color(name)
    return colour.r, colour.g, colour.b


VOCABULARY = Vocabulary(_CODES, pygame.key.name, _colour_named)


def stored_colours() -> dict[str, palette.Colour]:
    path = settings_path()
    return read_settings(path, VOCABULARY).colours if path.exists() else palette.PIECE_COLOURS


class SettingsPage(ListPage[SettingsEditor]):
    takes_every_key, moves_by_position, has_tall_layout = True, False, False

    def buttons(self) -> list[Button]:
        editor = self.activity
        buttons = [
            Button("Enter", "Set the key", editor.menu.confirm),
            Button("=", "Add a key", lambda: editor.await_key(adds=True), other_keys=_PLUS),
            Button("Backspace", "No key", editor.unbind, other_keys=[pygame.K_DELETE]),
            Button("Esc", "Back to the game", editor.leave),
        ]
        return buttons_in([self.bottom_bar], buttons)

    def press(self, key: int, now: float) -> None:
        if self.activity.awaiting_key_for:
            self.activity.give_key(key, is_escape=key == pygame.K_ESCAPE)
        else:
            super().press(key, now)

    def click(self, point: tuple[float, float], now: float) -> None:
        self.activity.awaiting_key_for = None
        self.list.click(point)
        super().click(point, now)

    def draw(self, canvas: Canvas, now: float) -> None:
        editor = self.activity
        self.draw_frame(canvas, "Settings", "saved in keys.ini as you go")
        self.list.box = _LIST
        self.list.draw(canvas)
        canvas.box(_PIECES, palette.PANEL)
        for piece, box in zip(Piece, cells_of(_PIECES, 1, len(Piece)), strict=True):
            draw_preview(canvas, piece, box.center, editor.settings.colours)
        if editor.awaiting_key_for:
            lines = [f"for {ACTIONS[editor.awaiting_key_for]}", "A click cancels"]
            draw_card(canvas, self.area, "Press a key", lines, False)
        draw_notice(canvas, _LIST, editor.notices.current)

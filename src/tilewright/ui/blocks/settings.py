"""The page of settings, and Pygame's names for the keys and colours in them."""

import pygame

from tilewright.app.play.blocks.settings import ACTIONS, Vocabulary, read_settings, settings_path
from tilewright.app.play.blocks.settings_editor import SettingsEditor
from tilewright.blocks.pieces import Piece
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.pieces import draw_preview
from tilewright.ui import widgets
from tilewright.ui.menus import RowList
from tilewright.ui.page import Page

_LIST = Box(24, 72, 640, 576)
_PIECES = Box(700, 72, 276, 576)
_KEYS = [
    (pygame.K_RETURN, "Enter", "Set the key"),
    (pygame.K_EQUALS, "=", "Add a key"),
    (pygame.K_BACKSPACE, "Backspace", "No key"),
    (pygame.K_ESCAPE, "Esc", "Back to the game"),
]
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


class SettingsPage(Page[SettingsEditor]):
    takes_every_key, moves_by_position, has_tall_layout = True, False, False

    def __init__(self, editor: SettingsEditor) -> None:
        super().__init__(editor)
        self.list = RowList(editor.menu)
        self.list.box = _LIST

    def press(self, key: int, now: float) -> None:
        editor, action = self.activity, self.activity.selected_action
        if editor.awaiting_key_for:
            cancels = key == pygame.K_ESCAPE and editor.awaiting_key_for != "pause"
            editor.give_key(None if cancels else key)
        elif key == pygame.K_ESCAPE:
            self.is_open = False
        elif action and key in (pygame.K_EQUALS, pygame.K_PLUS, pygame.K_KP_PLUS):
            editor.await_key(action, adds=True)
        elif action and key in (pygame.K_BACKSPACE, pygame.K_DELETE):
            editor.unbind(action)
        elif chosen := self.list.press(key):
            chosen.run()

    def buttons(self) -> list[widgets.Button]:
        return widgets.buttons_in([self.bottom_bar], _KEYS)

    def click(self, point: tuple[float, float], now: float) -> None:
        self.activity.give_key(None)
        if chosen := self.list.click(point):
            chosen.run()
        super().click(point, now)

    def draw(self, canvas: Canvas, now: float) -> None:
        editor = self.activity
        self.draw_frame(canvas, "Settings", "saved in keys.ini as you go")
        self.list.draw(canvas)
        canvas.box(_PIECES, palette.PANEL)
        for piece, box in zip(Piece, widgets.cells_of(_PIECES, 1, len(Piece)), strict=True):
            draw_preview(canvas, piece, box.center, editor.settings.colours)
        if editor.awaiting_key_for:
            lines = [f"for {ACTIONS[editor.awaiting_key_for]}", "A click cancels"]
            widgets.draw_card(canvas, self.area, "Press a key", lines, False)
        widgets.draw_notice(canvas, _LIST, editor.notices.current)

"""Shows a menu as a list or as a card, for the keys, the mouse and its wheel."""

from collections.abc import Callable

import pygame

from tilewright.app.play.menus import Action, Menu, Setting
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import ACCENT, BACKGROUND, FAINT_TEXT, KEY_CAP, PANEL, TEXT
from tilewright.ui.move_keys import ACROSS, DOWNWARDS
from tilewright.ui.widgets import Button, button_at, buttons_in, draw_button, draw_key_cap

_PITCH, _ROW_HEIGHT = 46, 40
_CARD_WIDTH, _PADDING = 560, 24
_TITLE_HEIGHT, _NOTE_HEIGHT, _BUTTONS_HEIGHT = 72, 28, 66
_VALUE_WIDTH = 270
_ENTER = pygame.K_RETURN, pygame.K_KP_ENTER
_JUMPS = {pygame.K_PAGEUP: -8, pygame.K_PAGEDOWN: 8, pygame.K_HOME: -(2**30), pygame.K_END: 2**30}


class RowList:
    """A menu's rows, which scroll within `box`. `name_key` gives what to press for a shortcut."""

    def __init__(self, menu: Menu, name_key: Callable[[str], str] = str) -> None:
        self.menu, self.box, self._name_key, self._first = menu, Box(), name_key, 0

    @property
    def _shown(self) -> range:
        selected, length = self.menu.selected, len(self.menu.rows)
        count = max(1, int((self.box.height + _PITCH - _ROW_HEIGHT) // _PITCH))
        self._first = min(max(self._first, selected + 1 - count), selected)
        self._first = max(min(self._first, length - count), 0)
        return range(self._first, min(self._first + count, length))

    def box_of(self, row: int) -> Box:
        top = self.box.top + _PITCH * (row - self._shown.start)
        return Box(self.box.left, top, self.box.width, _ROW_HEIGHT)

    def arrow_of(self, row: int, steps: int) -> Box:
        line = self.box_of(row)
        x = line.right - 26 - (_VALUE_WIDTH - 44) * (steps < 0)
        return Box(0, 0, 44, 32).move_to(center=(x, line.centery))

    def press(self, key: int) -> None:
        if not (menu := self.menu).rows:
            return
        row = menu.rows[menu.selected]
        if key in DOWNWARDS:
            menu.selected = (menu.selected + DOWNWARDS[key]) % len(menu.rows)
        elif key in _JUMPS:
            menu.move_selection(_JUMPS[key])
        elif key in ACROSS and isinstance(row, Setting):
            row.change(ACROSS[key])
        elif key in _ENTER:
            menu.confirm()
        for each in menu.rows:
            if isinstance(each, Action) and each.shortcut and ord(each.shortcut) == key:
                menu.choose(each)

    def click(self, point: tuple[float, float], *, selects_first: bool = False) -> None:
        """Acts on a row. If it `selects_first`, an action needs a second click."""
        for number in self._shown:
            if self.box_of(number).collidepoint(point):
                row, was_selected = self.menu.rows[number], number == self.menu.selected
                self.menu.selected = number
                if isinstance(row, Action) and (was_selected or not selects_first):
                    self.menu.choose(row)
                elif isinstance(row, Setting):
                    for steps in -1, 1:
                        if self.arrow_of(number, steps).collidepoint(point):
                            row.change(steps)

    def _draw_row(self, canvas: Canvas, number: int) -> None:
        row, line = self.menu.rows[number], self.box_of(number)
        is_selected = number == self.menu.selected
        colour, left = ACCENT if is_selected else TEXT, line.left + 14
        canvas.box(line, KEY_CAP if is_selected else PANEL)
        if isinstance(row, Action) and row.shortcut:
            name = self._name_key(row.shortcut.upper())
            left = draw_key_cap(canvas, line, name, BACKGROUND).right + 10
        canvas.text(row.label, (left, line.centery), 24, colour, most_width=line.width / 2)
        if isinstance(row, Action):
            room = line.right - left - min(canvas.text_width(row.label, 24), line.width / 2) - 32
            canvas.text(row.detail, (line.right - 14, line.centery), 20, FAINT_TEXT, "right", room)
            return
        less, more = self.arrow_of(number, -1), self.arrow_of(number, 1)
        room = more.left - less.right - 8
        canvas.text(row.text_of(row.value), less.union(more).center, 24, colour, "centre", room)
        for arrow, sign in (less, "<"), (more, ">"):
            canvas.box(arrow, BACKGROUND, radius=8)
            canvas.text(sign, arrow.center, 28, colour, "centre")

    def draw(self, canvas: Canvas) -> None:
        for number in (shown := self._shown):
            self._draw_row(canvas, number)
        if len(shown) < len(self.menu.rows):
            pitch = self.box.height / len(self.menu.rows)
            top, height = self.box.top + pitch * shown.start, max(pitch * len(shown), 8)
            canvas.box(Box(self.box.right + 6, top, 5, height), FAINT_TEXT, 2)


class MenuCard:
    """A menu on a card over the page. Esc, its `own_key`, or an action closes it."""

    def __init__(self, menu: Menu, own_key: int, area: Box, name_key: Callable[[str], str]) -> None:
        self.menu, self._own_key, self.list = menu, own_key, RowList(menu, name_key)
        self._place(area)

    def _place(self, area: Box) -> None:
        menu = self.menu
        around = _TITLE_HEIGHT + _NOTE_HEIGHT * len(menu.notes()) + _BUTTONS_HEIGHT
        rows = min(len(menu.rows), (area.height - _PADDING - around) // _PITCH)
        card = Box(0, 0, min(_CARD_WIDTH, area.width - _PADDING), around + _PITCH * rows)
        self._card = card = card.move_to(center=area.center)
        left, width = card.left + _PADDING, card.width - 2 * _PADDING
        self.list.box = Box(left, card.top + _TITLE_HEIGHT, width, _PITCH * rows)
        buttons = [Button("Enter", menu.accept.label, menu.confirm, True)] if menu.accept else []
        buttons.append(Button("Esc", "Cancel" if menu.accept else "Close", menu.close))
        self.buttons = buttons_in([Box(left, card.bottom - 58, width, 38)], buttons)

    def press(self, key: int) -> None:
        self.list.press(key)
        if key in (pygame.K_ESCAPE, self._own_key):
            self.menu.close()

    def click(self, point: tuple[float, float]) -> None:
        self.list.click(point)
        if button := button_at(self.buttons, point):
            button.run()
        elif not self._card.collidepoint(point):
            self.menu.close()

    def draw(self, canvas: Canvas, area: Box) -> None:
        self._place(area)
        card = self._card
        canvas.dim(area, 0.6)
        canvas.box(card.inflate(4, 4), FAINT_TEXT, radius=18)
        canvas.box(card, BACKGROUND, radius=16)
        canvas.text(self.menu.title, (card.centerx, card.top + 38), 40, TEXT, "centre")
        self.list.draw(canvas)
        for line, note in enumerate(self.menu.notes()):
            at = card.centerx, self.list.box.bottom + _NOTE_HEIGHT * (line + 0.5)
            canvas.text(note, at, 21, FAINT_TEXT, "centre", card.width - 2 * _PADDING)
        for button in self.buttons:
            draw_button(canvas, button)

"""Menus, lists and settings, for the keys, the mouse and its wheel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pygame

from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import ACCENT, FAINT_TEXT, KEY_CAP, PANEL, TEXT
from tilewright.ui.widgets import Button, buttons_in, draw_button, draw_key_cap, key_at

_PITCH, _ROW_HEIGHT = 46, 40
_CARD_WIDTH, _PADDING = 560, 24
_TITLE_HEIGHT, _NOTE_HEIGHT, _BUTTONS_HEIGHT = 72, 28, 66
_VALUE_WIDTH = 270
_ENTER = pygame.K_RETURN, pygame.K_KP_ENTER
_STEPS = {pygame.K_UP: -1, pygame.K_w: -1, pygame.K_DOWN: 1, pygame.K_s: 1}
_JUMPS = {pygame.K_PAGEUP: -8, pygame.K_PAGEDOWN: 8, pygame.K_HOME: -(2**30), pygame.K_END: 2**30}
_CHANGES = {pygame.K_LEFT: -1, pygame.K_a: -1, pygame.K_RIGHT: 1, pygame.K_d: 1}


@dataclass
class Action:
    label: str
    run: Callable[[], object]
    detail: str = ""
    key: int = pygame.K_UNKNOWN
    """A letter or a digit that runs it."""
    key_name: str = ""
    """What to show for that key, if not its own letter."""


@dataclass
class Setting:
    label: str
    values: Sequence[Any]
    value: Any
    text_of: Callable[[Any], str] = str
    on_change: Callable[[Any], object] = lambda _value: None

    def change(self, steps: int) -> None:
        self.value = self.values[(self.values.index(self.value) + steps) % len(self.values)]
        self.on_change(self.value)


Row = Action | Setting


class RowList:
    """Rows that scroll within `box`, of which one is selected."""

    def __init__(self, rows: Sequence[Row], selected: int = 0) -> None:
        self.rows, self.selected, self.box = rows, selected, Box()
        self._first = 0

    @property
    def _shown(self) -> range:
        count = max(1, int((self.box.height + _PITCH - _ROW_HEIGHT) // _PITCH))
        self._first = min(max(self._first, self.selected + 1 - count), self.selected)
        self._first = max(min(self._first, len(self.rows) - count), 0)
        return range(self._first, min(self._first + count, len(self.rows)))

    def box_of(self, row: int) -> Box:
        top = self.box.top + _PITCH * (row - self._shown.start)
        return Box(self.box.left, top, self.box.width, _ROW_HEIGHT)

    def arrow_of(self, row: int, steps: int) -> Box:
        line = self.box_of(row)
        x = line.right - 26 - (_VALUE_WIDTH - 44) * (steps < 0)
        return Box(0, 0, 44, 32).move_to(center=(x, line.centery))

    def scroll(self, steps: int) -> None:
        self.selected = max(min(self.selected + steps, len(self.rows) - 1), 0)

    def press(self, key: int) -> Action | None:
        """The action that this picks, if any."""
        if not self.rows:
            return None
        row = self.rows[self.selected]
        if key in _STEPS:
            self.selected = (self.selected + _STEPS[key]) % len(self.rows)
        elif key in _JUMPS:
            self.scroll(_JUMPS[key])
        elif key in _CHANGES and isinstance(row, Setting):
            row.change(_CHANGES[key])
        elif key in _ENTER and isinstance(row, Action):
            return row
        return next((r for r in self.rows if isinstance(r, Action) and key and r.key == key), None)

    def click(self, point: tuple[float, float]) -> Action | None:
        for number in self._shown:
            if self.box_of(number).collidepoint(point):
                self.selected, row = number, self.rows[number]
                if isinstance(row, Action):
                    return row
                for steps in -1, 1:
                    if self.arrow_of(number, steps).collidepoint(point):
                        row.change(steps)
        return None

    def _draw_row(self, canvas: Canvas, number: int) -> None:
        row, line, is_selected = self.rows[number], self.box_of(number), number == self.selected
        colour, left = ACCENT if is_selected else TEXT, line.left + 14
        canvas.box(line, KEY_CAP if is_selected else PANEL)
        if isinstance(row, Action) and row.key:
            name = row.key_name or chr(row.key).upper()
            left = draw_key_cap(canvas, line, name, palette.BACKGROUND).right + 10
        canvas.text(row.label, (left, line.centery), 24, colour, most_width=line.width / 2)
        if isinstance(row, Action):
            room = line.right - left - min(canvas.text_width(row.label, 24), line.width / 2) - 32
            canvas.text(row.detail, (line.right - 14, line.centery), 20, FAINT_TEXT, "right", room)
            return
        less, more = self.arrow_of(number, -1), self.arrow_of(number, 1)
        room = more.left - less.right - 8
        canvas.text(row.text_of(row.value), less.union(more).center, 24, colour, "centre", room)
        for arrow, sign in (less, "<"), (more, ">"):
            canvas.box(arrow, palette.BACKGROUND, radius=8)
            canvas.text(sign, arrow.center, 28, colour, "centre")

    def draw(self, canvas: Canvas) -> None:
        for number in (shown := self._shown):
            self._draw_row(canvas, number)
        if len(shown) < len(self.rows):
            pitch = self.box.height / len(self.rows)
            top, height = self.box.top + pitch * shown.start, max(pitch * len(shown), 8)
            canvas.box(Box(self.box.right + 6, top, 5, height), FAINT_TEXT, 2)


class Menu:
    """A card over the screen. Esc, its `own_key`, an action or `on_accept` closes it."""

    def __init__(
        self,
        title: str,
        rows: Sequence[Row],
        own_key: int,
        *,
        selected: int = 0,
        notes: Callable[[], list[str]] = list,
        on_accept: tuple[str, Callable[[], object]] | None = None,
    ) -> None:
        self.is_open, self.list = True, RowList(rows, selected)
        self._title, self._own_key, self._notes, self._on_accept = title, own_key, notes, on_accept
        self._card = Box()
        self.buttons: list[Button] = []

    def place(self, area: Box) -> None:
        around = _TITLE_HEIGHT + _NOTE_HEIGHT * len(self._notes()) + _BUTTONS_HEIGHT
        rows = min(len(self.list.rows), (area.height - _PADDING - around) // _PITCH)
        card = Box(0, 0, min(_CARD_WIDTH, area.width - _PADDING), around + _PITCH * rows)
        self._card = card = card.move_to(center=area.center)
        left, width = card.left + _PADDING, card.width - 2 * _PADDING
        self.list.box = Box(left, card.top + _TITLE_HEIGHT, width, _PITCH * rows)
        accept = [(pygame.K_RETURN, "Enter", self._on_accept[0])] if self._on_accept else []
        close = pygame.K_ESCAPE, "Esc", "Cancel" if accept else "Close"
        self.buttons = buttons_in(Box(left, card.bottom - 58, width, 38), [*accept, close])

    def _close_and_run(self, run: Callable[[], object]) -> None:
        self.is_open = False
        run()

    def press(self, key: int) -> None:
        if action := self.list.press(key):
            self._close_and_run(action.run)
        elif key in _ENTER and self._on_accept:
            self._close_and_run(self._on_accept[1])
        elif key in (*_ENTER, pygame.K_ESCAPE, self._own_key):
            self.is_open = False

    def click(self, point: tuple[float, float]) -> None:
        if action := self.list.click(point):
            self._close_and_run(action.run)
        elif key := key_at(self.buttons, point):
            self.press(key)
        elif not self._card.collidepoint(point):
            self.is_open = False

    def draw(self, canvas: Canvas, area: Box) -> None:
        self.place(area)
        card = self._card
        canvas.dim(area, 0.6)
        canvas.box(card.inflate(4, 4), FAINT_TEXT, radius=18)
        canvas.box(card, palette.BACKGROUND, radius=16)
        canvas.text(self._title, (card.centerx, card.top + 38), 40, TEXT, "centre")
        self.list.draw(canvas)
        for line, note in enumerate(self._notes()):
            at = card.centerx, self.list.box.bottom + _NOTE_HEIGHT * (line + 0.5)
            canvas.text(note, at, 21, FAINT_TEXT, "centre", card.width - 2 * _PADDING)
        for button in self.buttons:
            draw_button(canvas, button, is_lit=button.key == pygame.K_RETURN)

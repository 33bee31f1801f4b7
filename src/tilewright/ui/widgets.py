"""The parts that the games' windows are drawn from."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import NamedTuple

import pygame

from tilewright.app.play.activity import Notice
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import ACCENT, DARK_TEXT, FAINT_TEXT, PANEL, TEXT

_GAP = 6
_TYPE_SIZES = range(22, 11, -1)
# In lines.
_PARAGRAPH_GAP = 0.35
_BUTTON_MARGIN_LETTERS = 6
_MOST_NOTICE_LINES = 6
_MOST_NOTICE_LENGTH = 600
_KEY_NAMED = {"Esc": pygame.K_ESCAPE, "Enter": pygame.K_RETURN, "Space": pygame.K_SPACE}
_KEY_NAMED |= {"Del": pygame.K_DELETE, "Backspace": pygame.K_BACKSPACE}


class Button(NamedTuple):
    """A command, which is run by the key of that name on QWERTY, or by a click in its `box`."""

    key_name: str
    label: str
    run: Callable[[], object] = lambda: None
    is_lit: bool = False
    box: Box = Box()
    other_keys: Sequence[int] = ()

    def has_key(self, key: int) -> bool:
        name = self.key_name
        own_key = ord(name.lower()) if len(name) == 1 else _KEY_NAMED.get(name)
        return key in (own_key, *self.other_keys)


def cells_of(area: Box, columns: int, rows: int, gap: float = 8) -> list[Box]:
    """Divides an area into cells, in reading order."""
    across, down = (area.width + gap) / columns, (area.height + gap) / rows
    return [
        Box(area.left + across * column, area.top + down * row, across - gap, down - gap)
        for row in range(rows)
        for column in range(columns)
    ]


def buttons_in(bars: Sequence[Box], buttons: Sequence[Button]) -> list[Button]:
    """Shares buttons out among the bars, side by side, each as wide as its words need."""
    placed, count = [], -(-len(buttons) // len(bars))
    for bar, first in zip(bars, range(0, len(buttons), count), strict=False):
        row = buttons[first : first + count]
        weights = [len(each.key_name + each.label) + _BUTTON_MARGIN_LETTERS for each in row]
        unit, left = (bar.width + _GAP) / sum(weights), bar.left
        for button, weight in zip(row, weights, strict=True):
            placed.append(button._replace(box=Box(left, bar.top, unit * weight - _GAP, bar.height)))
            left += unit * weight
    return placed


def button_at(buttons: Sequence[Button], point: tuple[float, float]) -> Button | None:
    return next((each for each in buttons if each.box.collidepoint(point)), None)


def draw_key_cap(canvas: Canvas, box: Box, name: str, colour: palette.Colour) -> Box:
    """Draws a key at the left end of `box`, and returns its place."""
    cap = Box(box.left + 5, box.top + 5, 0, box.height - 10)
    cap.width = max(cap.height, canvas.text_width(name, 20) + 14)
    canvas.box(cap, colour, radius=5)
    canvas.text(name, cap.center, 20, TEXT, "centre")
    return cap


def draw_button(canvas: Canvas, button: Button) -> None:
    box, is_lit = button.box, button.is_lit
    canvas.box(box, ACCENT if is_lit else PANEL, radius=8)
    cap = draw_key_cap(canvas, box, button.key_name, DARK_TEXT if is_lit else palette.KEY_CAP)
    at, room = (cap.right + 10, box.centery), box.right - cap.right - 16
    canvas.text(button.label, at, 22, DARK_TEXT if is_lit else TEXT, most_width=room)


def draw_panel(canvas: Canvas, box: Box, label: str, ink: palette.Colour = FAINT_TEXT) -> None:
    canvas.box(box, PANEL)
    canvas.text(label, (box.left + 14, box.top + 18), 17, ink, most_width=box.width - 28)


def draw_figures(
    canvas: Canvas, boxes: Sequence[Box], figures: Mapping[str, str], lit: Container[str] = ()
) -> None:
    for box, (label, figure) in zip(boxes, figures.items(), strict=True):
        draw_panel(canvas, box, label)
        colour = ACCENT if label in lit else TEXT
        canvas.text(figure, (box.left + 14, box.top + 46), 38, colour, most_width=box.width - 28)


def draw_note(canvas: Canvas, box: Box, text: str) -> None:
    canvas.box(box, PANEL)
    canvas.text(text, box.center, 22, FAINT_TEXT, "centre", box.width - 28)


def draw_status(canvas: Canvas, box: Box, title: str, lines: Sequence[str]) -> None:
    canvas.box(box, PANEL)
    left, room = box.left + 14, box.width - 28
    canvas.text(title, (left, box.top + 24), 30, TEXT, most_width=room)
    for index, line in enumerate(lines):
        canvas.text(line, (left, box.top + 55 + 24 * index), 21, FAINT_TEXT, most_width=room)


def draw_paragraphs(canvas: Canvas, box: Box, paragraphs: Sequence[str]) -> None:
    """Fills a panel with text, in the largest type that fits."""
    for size in _TYPE_SIZES:
        wrapped = [canvas.wrap(each, size, box.width - 28) for each in paragraphs]
        height = size * (sum(map(len, wrapped)) + _PARAGRAPH_GAP * (len(wrapped) - 1))
        if height <= box.height - 12:
            break
    canvas.box(box, PANEL)
    y = box.centery - height / 2 + size / 2
    for lines in wrapped:
        for line in lines:
            canvas.text(line, (box.left + 14, y), size, TEXT, most_width=box.width - 28)
            y += size
        y += _PARAGRAPH_GAP * size


def draw_card(canvas: Canvas, area: Box, title: str, lines: list[str], is_win: bool) -> None:
    canvas.dim(area, 0.45)
    card = Box(0, 0, min(420, area.width - 24), 104 + 30 * len(lines)).move_to(center=area.center)
    canvas.box(card.inflate(6, 6), ACCENT if is_win else FAINT_TEXT, radius=19)
    canvas.box(card, palette.BACKGROUND, radius=16)
    room, ink = card.width - 32, ACCENT if is_win else TEXT
    canvas.text(title, (card.centerx, card.top + 50), 68, ink, "centre", room)
    for index, line in enumerate(lines):
        colour = FAINT_TEXT if index == len(lines) - 1 else TEXT
        canvas.text(line, (card.centerx, card.top + 102 + 30 * index), 25, colour, "centre", room)


def draw_banner(
    canvas: Canvas, area: Box, text: str, colour: palette.Colour, *, at_top: bool
) -> None:
    room = area.width - 80
    shown = "".join(c if c.isprintable() and ord(c) <= 0xFFFF else "?" for c in text)
    lines = canvas.wrap(shown[:_MOST_NOTICE_LENGTH], 22, room)[:_MOST_NOTICE_LINES]
    width = min(room, max(canvas.text_width(line, 22) for line in lines)) + 36
    box = Box(0, 0, width, 14 + 24 * len(lines)).move_to(midtop=(area.centerx, area.top - 12))
    if not at_top:
        box.bottom = area.bottom + 8
    canvas.box(box, colour, radius=12)
    for index, line in enumerate(lines):
        canvas.text(line, (box.centerx, box.top + 19 + 24 * index), 22, DARK_TEXT, "centre", room)


def draw_notice(canvas: Canvas, area: Box, notice: Notice | None) -> None:
    if notice:
        colour = palette.WARNING if notice.is_warning else TEXT
        draw_banner(canvas, area, notice.text, colour, at_top=False)

"""The page that lists either game's past games, under plots of progress."""

from typing import Any

import pygame

from tilewright.app.play.history import History, Plot
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import ACCENT, BAR, EMPTY_CELL, FAINT_TEXT
from tilewright.ui.page import ListPage
from tilewright.ui.widgets import Button, buttons_in, cells_of, draw_note, draw_notice, draw_panel

_PLOT_HEIGHT = 190


def _draw_plot(canvas: Canvas, box: Box, plot: Plot, marked: int) -> None:
    draw_panel(canvas, box, plot.title.upper())
    area = Box(box.left + 64, box.top + 42, box.width - 84, box.height - 58)
    top = plot.top or max([1, *filter(None, plot.values)])
    for share in 0, 0.5, 1:
        y = area.bottom - share * area.height
        canvas.fill(Box(area.left, y, area.width, 1.5), EMPTY_CELL)
        label = plot.text_of(share * top) if share else "0"
        canvas.text(label, (area.left - 8, y), 17, FAINT_TEXT, "right", most_width=48)
    pitch = area.width / len(plot.values)
    points = {
        place: (area.left + pitch * (place + 0.5), area.bottom - area.height * value / top)
        for place, value in enumerate(plot.values)
        if value is not None
    }
    canvas.line([*points.values()], BAR)
    for place, point in points.items():
        size = 11 if place == marked else min(max(pitch, 2), 6)
        canvas.box(Box(0, 0, size, size).move_to(center=point), ACCENT if place == marked else BAR)


class HistoryPage(ListPage[History[Any, Any]]):
    def buttons(self) -> list[Button]:
        buttons = [
            Button("Enter", "Replay and review", self.activity.menu.confirm),
            Button("C", "Carry on with it", self.activity.carry_on),
            Button("Esc", "Back to the game", self.activity.leave, other_keys=[pygame.K_l]),
        ]
        return buttons_in([self.bottom_bar], buttons)

    def click(self, point: tuple[float, float], now: float) -> None:
        self.list.click(point, selects_first=True)
        super().click(point, now)

    def draw(self, canvas: Canvas, now: float) -> None:
        history, bar = self.activity, self.bottom_bar
        self.draw_frame(canvas, "Past games", history.status)
        area = Box(bar.left, 72, bar.width, bar.top - 84)
        above = Box(area.topleft, (area.width, _PLOT_HEIGHT))
        self.list.box = Box(area.left, above.bottom + 8, area.width, area.bottom - above.bottom - 8)
        if history.games:
            plots, marked = history.plots()
            for box, plot in zip(cells_of(above, len(plots), 1), plots, strict=True):
                _draw_plot(canvas, box, plot, marked)
            self.list.draw(canvas)
        else:
            note = "Opening..." if history.is_loading else "Your games will be here."
            draw_note(canvas, area, note)
        draw_notice(canvas, area, history.notices.current)

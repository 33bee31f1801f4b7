"""A small plot of one figure over the past games."""

from collections.abc import Callable, Sequence

from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import ACCENT, BAR, EMPTY_CELL, FAINT_TEXT, PANEL


def draw_progress(
    canvas: Canvas,
    box: Box,
    title: str,
    values: Sequence[float | None],
    text_of: Callable[[float], str],
    marked: int | None,
    top: float | None = None,
) -> None:
    """`values` has the oldest game first, and None for one that has no such figure."""
    canvas.box(box, PANEL)
    canvas.text(title, (box.left + 14, box.top + 18), 17, FAINT_TEXT, most_width=box.width - 28)
    area = Box(box.left + 64, box.top + 42, box.width - 84, box.height - 58)
    top = top or max([1, *filter(None, values)])
    for share in 0, 0.5, 1:
        y = area.bottom - share * area.height
        canvas.fill(Box(area.left, y, area.width, 1.5), EMPTY_CELL)
        label = text_of(share * top) if share else "0"
        canvas.text(label, (area.left - 8, y), 17, FAINT_TEXT, "right", most_width=48)
    pitch = area.width / max(len(values), 1)
    points = {
        place: (area.left + pitch * (place + 0.5), area.bottom - area.height * value / top)
        for place, value in enumerate(values)
        if value is not None
    }
    canvas.line([*points.values()], BAR)
    for place, point in points.items():
        size = 11 if place == marked else min(max(pitch, 2), 6)
        canvas.box(Box(0, 0, size, size).move_to(center=point), ACCENT if place == marked else BAR)

"""Draws the list of warnings, or that of the signals."""

from tilewright.app.board.panels import Page, Remarks, SignalList
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.ui.board import layout
from tilewright.ui.board.foot_view import on_one_line

_SIZE = 20


def _draw_remarks(canvas: Canvas, area: Box, page: Remarks) -> None:
    wrapped = [canvas.wrap(on_one_line(text), _SIZE, area.width - 16) for text in page.texts]
    lines, firsts = [line for each in wrapped for line in each], {each[0] for each in wrapped}
    for number, line in enumerate(page.in_view(lines)):
        at = area.left + 14 * (line not in firsts), area.top + layout.ROW_HEIGHT * (number + 0.5)
        canvas.text(line, at, _SIZE, palette.TEXT, "left", area.width - 16)


def _draw_signals(canvas: Canvas, area: Box, page: SignalList) -> None:
    for number, row in enumerate(page.rows()):
        y = area.top + layout.ROW_HEIGHT * (number + 0.5)
        ink = palette.ACCENT if row.has_changed else palette.TEXT
        canvas.text(on_one_line(row.name), (area.left, y), _SIZE, ink, "left", 0.52 * area.width)
        canvas.text(row.value, (area.right - 130, y), _SIZE, ink, "right", 0.46 * area.width - 130)
        canvas.text(row.detail, (area.right, y), _SIZE, palette.FAINT_TEXT, "right", 122)


def draw_panel(canvas: Canvas, board: VirtualBoard, page: Page, time: str) -> None:
    box, area = layout.panel(board), layout.panel_rows(board)
    page.rows_in_view = int(area.height // layout.ROW_HEIGHT)
    canvas.box(box, palette.KEY_CAP, 10)
    canvas.box(Box(box.left + 2, box.top + 36, box.width - 4, box.height - 38), palette.PANEL, 8)
    heading = "Warnings and wiring"
    if isinstance(page, SignalList):
        _draw_signals(canvas, area, page)
        sought = f"Find: {page.sought}{'_' * page.is_finding}"
        heading = (
            f"Signals, {time}    {sought if page.sought or page.is_finding else 'Find  Ctrl+F'}"
        )
    elif isinstance(page, Remarks):
        _draw_remarks(canvas, area, page)
    y = box.top + 19
    canvas.text(heading, (area.left, y), 22, palette.TEXT, "left", area.width - 140)
    canvas.text(page.position, (area.right, y), 18, palette.FAINT_TEXT, "right", 135)

"""Draws a virtual board's monitor."""

import numpy as np
import pygame

from tilewright.fpga.parts.lib.frame import Frame
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.ui.board import layout
from tilewright.ui.board.terminal_view import PAPER

_MASKS = (0xFF0000, 0xFF00, 0xFF, 0)
_BLACK = (0, 0, 0)


def surface_of(frame: Frame) -> pygame.Surface:
    surface = pygame.Surface(frame.size, 0, 32, _MASKS)
    np.asarray(surface.get_view("2")).T[:] = frame.pixels()
    return surface


def draw_picture(canvas: Canvas, frame: Frame) -> None:
    canvas.image(surface_of(frame), Box((0, 0), frame.size).fit(layout.MONITOR_SCREEN))


def _draw_trouble(canvas: Canvas, trouble: str) -> None:
    screen = layout.MONITOR_SCREEN
    heading, _, cause = trouble.partition(": ")
    canvas.text(heading.capitalize(), screen.move(0, -40).center, 36, palette.TEXT, "centre")
    for number, line in enumerate(canvas.wrap(cause, 24, screen.width - 80)):
        canvas.text(line, screen.move(0, 26 * number).center, 24, palette.FAINT_TEXT, "centre")


def _draw_last_serial_line(canvas: Canvas, board: VirtualBoard) -> None:
    strip, line = layout.UNDER_MONITOR, board.uart.terminal.text.rpartition("\n")[2]
    canvas.box(strip, PAPER, 8)
    canvas.text("UART", (strip.left + 12, strip.centery), 20, palette.FAINT_TEXT)
    canvas.text(line, (strip.left + 66, strip.centery), 22, palette.TEXT, "left", strip.width - 80)


def draw_monitor(canvas: Canvas, board: VirtualBoard, frame: Frame | None, speed: float) -> None:
    case, screen = layout.MONITOR, layout.MONITOR_SCREEN
    canvas.box(layout.MONITOR_FOOT, palette.PANEL, 8)
    canvas.box(case, palette.KEY_CAP, 12)
    canvas.fill(screen, _BLACK)
    if board.uart.received:
        _draw_last_serial_line(canvas, board)
    if frame is None:
        _draw_trouble(canvas, board.monitor.trouble)
        return
    draw_picture(canvas, frame)
    rate_hz, y = frame.rate_hz(board.tick_hz), (screen.bottom + case.bottom) / 2
    mode = "{}x{}, {:.1f} Hz".format(*frame.size, rate_hz)
    slowed = f"; here {speed * rate_hz:.0f} frames a second" if speed < 1 else ""
    canvas.text(mode + slowed, (screen.left + 4, y), 20, palette.FAINT_TEXT)
    if frame.has_stray_colour:
        warning = "colour outside the picture"
        canvas.text(warning, (screen.right - 4, y), 20, palette.WARNING, "right")

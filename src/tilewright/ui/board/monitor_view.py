"""Draws the monitor of the board for Blocks."""

import numpy as np
import pygame

from tilewright.render import palette
from tilewright.render.canvas import Canvas
from tilewright.ui.board import layout
from tilewright.virtual.monitor import Picture
from tilewright.virtual.video_board import VideoBoard

_BYTES = (17 * (np.arange(0x1000)[:, None] >> np.array([8, 4, 0, 12]) & 15)).astype(np.uint8)
_RGBX = _BYTES.view(np.uint32).ravel()


def surface_of(picture: Picture) -> pygame.Surface:
    height, width = picture.shape
    return pygame.image.frombuffer(_RGBX.take(picture).data, (width, height), "RGBX")


def draw_monitor(canvas: Canvas, board: VideoBoard, picture: Picture | None) -> None:
    case, screen, signal = layout.MONITOR, layout.MONITOR_SCREEN, board.monitor.signal
    canvas.box(layout.MONITOR_FOOT, palette.PANEL, 8)
    canvas.box(case, palette.KEY_CAP, 12)
    if picture is None or signal is None:
        canvas.fill(screen, (0, 0, 0))
        trouble = board.monitor.trouble.capitalize()
        canvas.text(trouble, screen.center, 30, palette.TEXT, "centre", screen.width - 40)
        return
    canvas.image(surface_of(picture), screen)
    rate = board.timing.clock_hz / (signal.line_cycles * signal.lines)
    at = screen.left + 4, (screen.bottom + case.bottom) / 2
    canvas.text(f"640x480, {rate:.1f} Hz", at, 20, palette.FAINT_TEXT)
    if signal.stray_cycles:
        warning = "colour outside the picture"
        canvas.text(warning, (screen.right - 4, at[1]), 20, palette.WARNING, "right")

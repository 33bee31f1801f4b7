"""Draws a virtual board from what is on its pins."""

import io
from pathlib import Path

import pygame

from tilewright.app.board.legend import Legend
from tilewright.core.files import write_atomically
from tilewright.fpga.parts.lib.frame import Frame
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.ui.board import layout, parts_view
from tilewright.ui.board.monitor_view import draw_monitor, surface_of
from tilewright.ui.board.parts_view import FAINT_SILK, METAL, PLASTIC, SILK, SOLDER_MASK, Lights
from tilewright.ui.board.terminal_view import PAPER, draw_terminal

_PINS_A_SIDE = 12


def _draw_chip(canvas: Canvas, name: str, clock_hz: int) -> None:
    chip = layout.CHIP
    for number in range(_PINS_A_SIDE):
        offset = 13 + number * (chip.width - 31) / (_PINS_A_SIDE - 1)
        canvas.fill(Box(chip.left + offset, chip.top - 8, 5, chip.height + 16), METAL)
        canvas.fill(Box(chip.left - 8, chip.top + offset, chip.width + 16, 5), METAL)
    canvas.box(chip, PLASTIC, 6)
    canvas.text(name, (chip.centerx, chip.centery - 14), 32, SILK, "centre", chip.width - 20)
    rate = f"{clock_hz / 1e6:g} MHz"
    canvas.text(rate, (chip.centerx, chip.centery + 20), 22, palette.FAINT_TEXT, "centre")


def _draw_sram(canvas: Canvas, board: VirtualBoard) -> None:
    text, colour = ("SRAM: faults", palette.WARNING) if board.sram.has_faults else ("SRAM", SILK)
    canvas.box(layout.SRAM, PLASTIC, 4)
    canvas.text(text, layout.SRAM.center, 22, colour, "centre", layout.SRAM.width - 10)


def _draw_terminal_window(canvas: Canvas, board: VirtualBoard) -> None:
    window = layout.TERMINAL
    canvas.box(window, palette.KEY_CAP, 10)
    canvas.box(
        Box(window.left + 2, window.top + 32, window.width - 4, window.height - 34), PAPER, 8
    )
    is_wired = board.uart.has_tx
    title = (
        f"{board.uart.baud} baud, 8N1" if is_wired else "The design drives neither VGA nor the UART"
    )
    canvas.text(title, (window.left + 16, window.top + 17), 22, palette.TEXT)
    if broken := board.uart.listener.broken_frames:
        warning = f"{broken:,} broken frames: is the baud right?"
        canvas.text(warning, (window.right - 16, window.top + 17), 22, palette.WARNING, "right")
    draw_terminal(canvas, layout.TERMINAL_TEXT, board.uart.terminal)


def _draw_circuit_board(canvas: Canvas, board: VirtualBoard, legend: Legend) -> None:
    pcb = layout.CIRCUIT_BOARD
    canvas.box(pcb, SOLDER_MASK, 18)
    for x, y in pcb.inflate(-36, -36).topleft, pcb.inflate(-36, -36).topright:
        for hole in (Box(x - 8, y - 8, 16, 16), Box(x - 8, y - 8 + pcb.height - 36, 16, 16)):
            canvas.box(hole, METAL, 8)
            canvas.box(hole.inflate(-6, -6), palette.BACKGROUND, 5)
    canvas.text(board.description.title, (452, 100), 30, SILK, "centre", 134)
    canvas.text("virtual board", (452, 126), 20, FAINT_SILK, "centre")
    _draw_chip(canvas, legend.name, board.clock_hz)
    parts_view.draw_buttons(canvas, board, legend)
    parts_view.draw_switches(canvas, board, legend)
    parts_view.draw_led_labels(canvas, board, legend)
    if board.sram.is_wired:
        _draw_sram(canvas, board)
    if board.speaker.is_wired:
        canvas.box(layout.SPEAKER, PLASTIC, layout.SPEAKER.width / 2)
        canvas.box(layout.SPEAKER.inflate(-22, -22), METAL, 5)


def draw_board(
    canvas: Canvas,
    board: VirtualBoard,
    legend: Legend,
    lights: Lights,
    frame: Frame | None,
    speed: float = 1,
) -> None:
    """Draws the board with its monitor, or else with its terminal."""
    canvas.clear(palette.BACKGROUND)
    _draw_circuit_board(canvas, board, legend)
    parts_view.draw_lights(canvas, board, lights)
    canvas.fill(layout.CABLE, palette.KEY_CAP)
    canvas.box(layout.SOCKET, METAL, 5)
    if board.monitor.is_wired:
        canvas.text("VGA", layout.SOCKET.center, 22, PLASTIC, "centre")
        draw_monitor(canvas, board, frame, speed)
    else:
        canvas.text("UART", layout.SOCKET.center, 22, PLASTIC, "centre")
        _draw_terminal_window(canvas, board)


def _save(surface: pygame.Surface, path: Path) -> None:
    picture = io.BytesIO()
    pygame.image.save(surface, picture, path.name)
    write_atomically(path, picture.getvalue())


def save_frame(frame: Frame, path: Path) -> None:
    """Saves a frame pixel for pixel."""
    _save(surface_of(frame), path)


def save_screenshot(board: VirtualBoard, legend: Legend, path: Path) -> None:
    surface = pygame.Surface(size := layout.size_for(board))
    draw_board(
        Canvas(surface, size), board, legend, parts_view.lights_of(board), board.monitor.frame
    )
    _save(surface, path)

"""Draws a virtual board from what is on its pins."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pygame

from tilewright.core.files import write_atomically
from tilewright.gateware.blocks.ports import SWITCH_NAMES
from tilewright.gateware.designs import Design
from tilewright.gateware.pinout import LEDS, SWITCHES
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.ui.board import layout
from tilewright.ui.board.monitor_view import draw_monitor, surface_of
from tilewright.ui.board.terminal_view import PAPER, draw_terminal
from tilewright.virtual.board import VirtualBoard
from tilewright.virtual.video_board import VideoBoard

_SOLDER_MASK = (18, 78, 84)
_SILK = (222, 238, 236)
_FAINT_SILK = (140, 186, 186)
_METAL = (176, 184, 194)
_PLASTIC = (22, 24, 30)
_SEGMENT_OFF, _SEGMENT_ON = (44, 30, 32), (255, 92, 64)
_LED_OFF, _LED_ON = (24, 50, 44), (176, 255, 120)
_STROKE_SHARE = 3 / 16
_PINS_A_SIDE = 12


class _Labels(NamedTuple):
    buttons: dict[str, str]
    switches: Sequence[str]
    leds: dict[int, str]


def _labels_for(design: Design) -> _Labels:
    if not design.is_game:
        return _Labels({}, (), {})
    buttons = {name: name.removeprefix("btn_") for name in layout.BUTTONS}
    if design.has_video:
        leds = dict(enumerate(("playing", "paused", "over")))
        return _Labels(buttons | {"btn_up": "rotate"}, SWITCH_NAMES, leds)
    return _Labels(buttons, ("closest", "furthest", "lab"), {3: "won", 4: "lost"})


def _help_for(design: Design) -> str:
    centre, others = ("Space", "UART") if design.has_video else ("Home", "terminal")
    if design.has_video and design.is_game:
        others += " (C holds, P pauses, R resets)"
    return (
        f"Arrows: buttons    {centre}: centre button    F1 to F8: switches    Other keys: {others}"
    )


def draw_digit(canvas: Canvas, box: Box, brightness: Sequence[float]) -> None:
    stroke = _STROKE_SHARE * box.width
    long, tall = box.width - 2 * stroke, (box.height - 3 * stroke) / 2
    left, right = box.left, box.right - stroke
    top, middle, bottom = box.top, box.centery - stroke / 2, box.bottom - stroke
    a, g, d = (Box(left + stroke, y, long, stroke) for y in (top, middle, bottom))
    b, c, f, e = (Box(x, y + stroke, stroke, tall) for x in (right, left) for y in (top, middle))
    point = Box(box.right + stroke / 2, bottom, stroke, stroke)
    for segment, share in zip((a, b, c, d, e, f, g, point), brightness, strict=True):
        canvas.box(segment, palette.mixed(_SEGMENT_OFF, _SEGMENT_ON, share), stroke / 2)


def _draw_chip(canvas: Canvas, name: str, clock_hz: int) -> None:
    chip = layout.CHIP
    for number in range(_PINS_A_SIDE):
        offset = 13 + number * (chip.width - 31) / (_PINS_A_SIDE - 1)
        canvas.fill(Box(chip.left + offset, chip.top - 8, 5, chip.height + 16), _METAL)
        canvas.fill(Box(chip.left - 8, chip.top + offset, chip.width + 16, 5), _METAL)
    canvas.box(chip, _PLASTIC, 6)
    canvas.text(name, (chip.centerx, chip.centery - 14), 32, _SILK, "centre", chip.width - 20)
    rate = f"{clock_hz / 1e6:g} MHz"
    canvas.text(rate, (chip.centerx, chip.centery + 20), 22, palette.FAINT_TEXT, "centre")


def _draw_buttons(canvas: Canvas, held: set[str], design: Design, labels: _Labels) -> None:
    for name, (box, _) in layout.buttons_of(design).items():
        canvas.box(box, _METAL, 6)
        cap = box.inflate(-16, -16) if name in held else box.inflate(-10, -10)
        canvas.box(cap, palette.ACCENT if name in held else _PLASTIC, cap.width / 2)
        text = labels.buttons.get(name, name)
        canvas.text(text, (box.centerx, box.bottom + 10), 18, _SILK, "centre")


def _draw_switches(canvas: Canvas, switches: int, leds: int, labels: _Labels) -> None:
    for number in range(SWITCHES):
        box, is_on = layout.switch(number), switches >> number & 1
        canvas.box(box, _PLASTIC, 4)
        knob = Box(box.left + 4, box.top + 4 if is_on else box.centery, box.width - 8, 27)
        canvas.box(knob, palette.ACCENT if is_on else _METAL, 3)
        name = labels.switches[number] if number < len(labels.switches) else f"sw{number}"
        canvas.text(name, (box.centerx, box.bottom + 14), 19, _SILK, "centre")
        canvas.text(f"F{number + 1}", (box.centerx, box.bottom + 34), 18, _FAINT_SILK, "centre")
    for number in range(LEDS):
        box = layout.led(number)
        canvas.box(box, _LED_ON if leds >> number & 1 else _LED_OFF, 3)
        if number in labels.leds:
            canvas.text(labels.leds[number], (box.centerx, box.top - 11), 18, _SILK, "centre")


def _draw_sram(canvas: Canvas, board: VideoBoard) -> None:
    faults = board.sram.counts.total()
    text, colour = (f"SRAM faults: {faults:,}", palette.WARNING) if faults else ("SRAM", _SILK)
    canvas.box(layout.SRAM, _PLASTIC, 4)
    canvas.text(text, layout.SRAM.center, 22, colour, "centre", layout.SRAM.width - 10)


def _draw_terminal_window(canvas: Canvas, board: VirtualBoard) -> None:
    window = layout.TERMINAL
    canvas.box(window, palette.KEY_CAP, 10)
    canvas.box(
        Box(window.left + 2, window.top + 32, window.width - 4, window.height - 34), PAPER, 8
    )
    title = f"{board.timing.baud} baud, 8N1"
    canvas.text(title, (window.left + 16, window.top + 17), 22, palette.TEXT)
    if broken := board.listener.broken_frames:
        warning = f"{broken:,} broken frames: is the baud right?"
        canvas.text(warning, (window.right - 16, window.top + 17), 22, palette.WARNING, "right")
    draw_terminal(canvas, layout.TERMINAL_TEXT, board.terminal)


def draw_board(canvas: Canvas, board: VirtualBoard, design: Design, remark: str = "") -> None:
    """All but the monitor."""
    canvas.clear(palette.BACKGROUND)
    pcb = layout.CIRCUIT_BOARD
    canvas.box(pcb, _SOLDER_MASK, 18)
    for x, y in pcb.inflate(-36, -36).topleft, pcb.inflate(-36, -36).topright:
        for hole in (Box(x - 8, y - 8, 16, 16), Box(x - 8, y - 8 + pcb.height - 36, 16, 16)):
            canvas.box(hole, _METAL, 8)
            canvas.box(hole.inflate(-6, -6), palette.BACKGROUND, 5)
    canvas.text("Tilewright", (452, 100), 30, _SILK, "centre")
    canvas.text("virtual board", (452, 126), 20, _FAINT_SILK, "centre")
    _draw_chip(canvas, design.name, board.timing.clock_hz)
    labels = _labels_for(design)
    _draw_buttons(canvas, board.held, design, labels)
    _draw_switches(canvas, board.switches, board.leds, labels)

    canvas.box(layout.DISPLAY, _PLASTIC, 6)
    digits = board.display.brightness(board.cycle).tolist()
    for place, brightness in enumerate(digits):
        draw_digit(canvas, layout.digit(place, len(digits)), brightness)

    canvas.fill(layout.CABLE, palette.KEY_CAP)
    canvas.box(layout.SERIAL_SOCKET, _METAL, 5)
    canvas.text(
        "VGA" if design.has_video else "UART", layout.SERIAL_SOCKET.center, 22, _PLASTIC, "centre"
    )
    if isinstance(board, VideoBoard):
        _draw_sram(canvas, board)
    else:
        _draw_terminal_window(canvas, board)

    canvas.text(_help_for(design), (pcb.left + 4, layout.FOOT_Y), 22, palette.FAINT_TEXT)
    right = layout.size_for(design)[0] - 24
    canvas.text(remark, (right, layout.FOOT_Y), 22, palette.ACCENT, "right", 360)


def save_screenshot(board: VirtualBoard, design: Design, path: Path) -> None:
    """Of a monitor's picture alone, pixel for pixel, if there is one."""
    if isinstance(board, VideoBoard) and board.monitor.picture is not None:
        surface = surface_of(board.monitor.picture)
    else:
        surface = pygame.Surface(size := layout.size_for(design))
        draw_board(canvas := Canvas(surface, size), board, design)
        if isinstance(board, VideoBoard):
            draw_monitor(canvas, board, None)
    picture = io.BytesIO()
    pygame.image.save(surface, picture, path.name if path.suffix else "png")
    write_atomically(path, picture.getvalue())

"""Draws a board's buttons, switches, LEDs and digits. What the design has no port on is faint."""

import re
from collections.abc import Sequence

from tilewright.app.board.keys import SWITCH_KEYS, button_keys
from tilewright.app.board.legend import Legend
from tilewright.fpga.parts.lib.part import LabelledPart
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.ui.board import layout

SOLDER_MASK = (18, 78, 84)
SILK = (222, 238, 236)
FAINT_SILK = (140, 186, 186)
METAL = (176, 184, 194)
PLASTIC = (22, 24, 30)
_UNUSED = (84, 128, 132)
_SEGMENT_OFF, _SEGMENT_ON = (44, 30, 32), (255, 92, 64)
_LED_OFF, _GREEN, _RED = (24, 50, 44), (176, 255, 120), (255, 110, 90)
_STROKE_SHARE = 3 / 16
_NARROWEST_FOR_WORDS = 40
# An eye sees a light that is on for a quarter of the time as half as bright.
_GAMMA = 0.5
# The time that the eye looks back is no whole number of scans, which must not show as flicker.
_SCAN_MARGIN = 1.5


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


Lights = tuple[list[list[float]], list[float]]
"""How bright each segment of each digit looks, and each LED."""


def lights_of(board: VirtualBoard) -> Lights:
    digits, leds = board.digits.brightness(), board.leds.brightness()
    digits = (_SCAN_MARGIN * digits).clip(max=1)
    return (digits**_GAMMA).round(1).tolist(), (leds**_GAMMA).round(1).tolist()


def draw_lights(canvas: Canvas, board: VirtualBoard, lights: Lights) -> None:
    digits, leds = lights
    if digits:
        canvas.box(layout.DISPLAY, PLASTIC, 6)
    for place, brightness in enumerate(digits):
        draw_digit(canvas, layout.digit(place, len(digits)), brightness)
    for box, label, share in zip(layout.leds(board), board.leds.labels, leds, strict=True):
        lit = _RED if label.startswith("LEDR") else _GREEN
        canvas.fill(box, palette.mixed(_LED_OFF, lit, share))


def _print_row(
    canvas: Canvas, labels: Sequence[str], boxes: Sequence[Box], y: float, used: Sequence[bool]
) -> None:
    """Prints a row's labels. If it is crowded, the name that all share is printed only once."""
    pitch = boxes[0].centerx - boxes[1].centerx if len(boxes) > 1 else 60
    stems = {re.sub(r"\d+$", "", label) for label in labels}
    stem = stems.pop() if len(stems) == 1 and pitch < _NARROWEST_FOR_WORDS else ""
    canvas.text(stem, (boxes[-1].centerx - 0.55 * pitch, y), 18, SILK, "right")
    for label, box, is_used in zip(labels, boxes, used, strict=True):
        ink = SILK if is_used else _UNUSED
        canvas.text(label.removeprefix(stem), (box.centerx, y), 18, ink, "centre", pitch - 4)


def _captions(part: LabelledPart, legend: Legend) -> list[str]:
    return [legend.captions.get(label, label) for label in part.labels]


def draw_led_labels(canvas: Canvas, board: VirtualBoard, legend: Legend) -> None:
    labels, boxes = _captions(board.leds, legend), layout.leds(board)
    for numbers in filter(None, layout.led_rows(board)):
        row, y = slice(numbers.start, numbers.stop), boxes[numbers.start].top - 11
        _print_row(canvas, labels[row], boxes[row], y, board.leds.used[row])


def draw_switches(canvas: Canvas, board: VirtualBoard, legend: Legend) -> None:
    boxes, used = layout.switches(board), board.switches.used
    for number, box in enumerate(boxes):
        is_on, (shifts, key) = board.switches.levels >> number & 1, divmod(number, len(SWITCH_KEYS))
        canvas.box(box, PLASTIC, 4)
        knob = Box(box.left + 4, box.top + 4 if is_on else box.centery, box.width - 8, 27)
        canvas.box(knob, palette.ACCENT if is_on else METAL if used[number] else _UNUSED, 3)
        if used[number] and shifts < 2:
            for line, text in enumerate([f"F{key + 1}", "Shift"][: 1 + shifts]):
                at = box.centerx, box.bottom + 31 + 13 * line
                canvas.text(text, at, 16, FAINT_SILK, "centre", box.width + 4)
    if boxes:
        _print_row(canvas, _captions(board.switches, legend), boxes, boxes[0].bottom + 14, used)


def draw_buttons(canvas: Canvas, board: VirtualBoard, legend: Legend) -> None:
    labels, keys = board.buttons.labels, button_keys(board, legend.keys)
    used, captions = board.buttons.used, _captions(board.buttons, legend)
    for number, box in enumerate(layout.buttons(board)):
        is_held = labels[number] in board.buttons.held
        canvas.box(box, METAL if used[number] else _UNUSED, 6)
        cap = box.inflate(-14, -14) if is_held else box.inflate(-8, -8)
        canvas.box(cap, palette.ACCENT if is_held else PLASTIC, cap.width / 2)
        ink = SILK if used[number] else _UNUSED
        canvas.text(captions[number], (box.centerx, box.bottom + 10), 18, ink, "centre", 76)
        if (key := keys.get(labels[number])) and not is_held:
            canvas.text(key.title(), cap.center, 17, palette.FAINT_TEXT, "centre", cap.width)

"""Draws what the window adds to a board: its commands, its speed and its notices."""

from tilewright.app.board.desk import Notice
from tilewright.app.board.keys import KeyRouter, Target
from tilewright.app.board.legend import Legend
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.ui.board import layout

_MOST_LINES = 12
_LINE_HEIGHT = 25


def _draw_chip(canvas: Canvas, box: Box, text: str, *, is_on: bool) -> None:
    canvas.box(box, palette.ACCENT if is_on else palette.KEY_CAP, 6)
    ink = palette.DARK_TEXT if is_on else palette.TEXT
    canvas.text(text, box.center, 20, ink, "centre", box.width - 8)


def draw_foot(canvas: Canvas, keys: KeyRouter, hint: str, width: int, *, is_paused: bool) -> None:
    for number, text in enumerate(("Pause  Ctrl+P", "Step  Ctrl+N", "Power  Ctrl+R")):
        _draw_chip(canvas, layout.command(number), text, is_on=is_paused and not number)
    if others := keys.targets[1:]:
        at = layout.key_target(0).move(-8, 0).midleft
        canvas.text("F12: keys to", at, 20, palette.FAINT_TEXT, "right")
        for number, target in enumerate(keys.targets):
            _draw_chip(canvas, layout.key_target(number), target, is_on=target is keys.target)
        if keys.target is Target.BUTTONS:
            hint = f"Other keys: {' and '.join(others)}.  {hint}"
    left = layout.key_target(len(keys.targets)).left + 10
    canvas.text(hint, (left, layout.FOOT_Y), 20, palette.FAINT_TEXT, "left", width - left - 16)


def draw_first_warning(canvas: Canvas, legend: Legend, width: int) -> None:
    count = len(legend.warnings)
    label = f"{count} warning{'s' * (count > 1)}" if count else "Wiring"
    _draw_chip(canvas, layout.WARNINGS, f"{label}  Ctrl+W", is_on=False)
    first, left = [*legend.warnings, *legend.remarks][0], layout.WARNINGS.right + 10
    line, *rest = canvas.wrap(on_one_line(first), 20, width - left - 40)
    ink = palette.WARNING if count else palette.FAINT_TEXT
    canvas.text(line + " ..." * bool(rest), (left, layout.WARNINGS.centery), 20, ink)


def on_one_line(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def draw_speed(canvas: Canvas, text: str, *, is_true: bool) -> None:
    chip, ink = layout.CHIP, palette.FAINT_TEXT if is_true else palette.ACCENT
    canvas.text(text, (chip.centerx, chip.bottom - 26), 20, ink, "centre", chip.width - 12)


def draw_notice(canvas: Canvas, notice: Notice) -> None:
    """Draws a notice over the circuit board, where no frame covers it."""
    box = layout.CIRCUIT_BOARD.inflate(-24, 0)
    text = on_one_line(notice.text)
    lines = canvas.wrap(text, 23, box.width - 32)[:_MOST_LINES] if text else []
    box.top, box.height = layout.DISPLAY.bottom + 8, 52 + _LINE_HEIGHT * len(lines)
    ink = palette.WARNING if notice.is_error else palette.ACCENT
    canvas.box(box, ink, 10)
    canvas.box(box.inflate(-4, -4), palette.PANEL, 8)
    canvas.text(notice.heading, (box.left + 16, box.top + 26), 26, ink, "left", box.width - 32)
    for number, line in enumerate(lines):
        at = box.left + 16, box.top + 54 + _LINE_HEIGHT * number
        canvas.text(line, at, 23, palette.TEXT, "left", box.width - 32)

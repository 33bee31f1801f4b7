"""The panel with a bar for each move, in a game's hint and in a replay."""

from tilewright.core.player import Analysis, ValueKind
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import ACCENT, BAR, EMPTY_CELL, FAINT_TEXT, PANEL, TEXT
from tilewright.render.text import bar_lengths, chance_text, compact
from tilewright.twenty48.rules import Move

_LEAST_GAP_SHOWN = 0.005
_TITLES = {
    ValueKind.POINTS: "EXPECTED FURTHER SCORE",
    ValueKind.CHANCE: "CHANCE OF WINNING",
    ValueKind.RANKING: "THE MOVES",
}


def _label(values: Analysis[Move], move: Move) -> str:
    best = max(values.values())
    if values.kind is ValueKind.CHANCE:
        return chance_text(values[move])
    if values[move] < best - _LEAST_GAP_SHOWN:
        return compact(values[move] - best)
    return f"{best:,.0f}" if values.kind is ValueKind.POINTS else "best"


def draw_move_values(canvas: Canvas, box: Box, values: Analysis[Move]) -> None:
    canvas.box(box, PANEL)
    title = f"{_TITLES[values.kind]}, {'EXACT' if values.exact else f'AT DEPTH {values.depth}'}"
    canvas.text(title, (box.left + 14, box.top + 18), 17, FAINT_TEXT)
    lengths = bar_lengths(values)
    for move in Move:
        y = box.top + 46 + 27 * move
        colour = ACCENT if move is values.best else TEXT if move in values else FAINT_TEXT
        canvas.text(move.name.title(), (box.left + 14, y), 22, colour)
        track = Box(box.left + 76, y - 8, 190, 16)
        canvas.box(track, EMPTY_CELL, radius=5)
        label = "illegal"
        if move in values:
            bar = Box(track.topleft, (track.width * lengths[move], track.height))
            canvas.box(bar, ACCENT if move is values.best else BAR, radius=5)
            label = _label(values, move)
        canvas.text(label, (box.right - 14, y), 20, colour, "right", most_width=66)

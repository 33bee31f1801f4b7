"""The panel with a bar for each move's chance: in a hint, a grade, a replay and the notebook."""

from tilewright.core.player import ValueKind
from tilewright.render.canvas import Box, Canvas
from tilewright.render.chances import figures_of, reasons_text, title_of
from tilewright.render.palette import ACCENT, BAR, EMPTY_CELL, FAINT_TEXT, TEXT, WARNING
from tilewright.render.text import compact
from tilewright.render.tiles import draw_arrow, draw_marks
from tilewright.twenty48 import Board, Move
from tilewright.twenty48.coach import Advice, Level
from tilewright.twenty48.coach.chances import Chances
from tilewright.twenty48.endgame.formation import CELLS
from tilewright.ui.twenty48.page import Layout
from tilewright.ui.widgets import draw_panel, draw_paragraphs

_FIGURE_WIDTH, _RISK_WIDTH = 76, 132


def draw_chances(
    canvas: Canvas,
    box: Box,
    board: Board,
    chances: Chances,
    best: Move | None,
    played: Move | None = None,
    footer: str = "",
) -> None:
    left, room = box.left + 14, box.width - 28
    # On 4x4 only a formation's table knows a chance between none and sure.
    is_between = any(0 < each.value < 1 for each in chances.by_move.values())
    is_in_formation = (
        chances.table.formation if chances.table else len(board.exponents) == CELLS and is_between
    )
    how = "perfect play in formation" if is_in_formation else "perfect play"
    if not chances.is_exact or chances.level is not Level.BEST:
        how = f"estimated at level {chances.level}"
    title = f"{title_of(chances)}, {how}"
    draw_panel(canvas, box, title.upper())
    figures = figures_of(chances, "±")
    figure_width = _RISK_WIDTH if chances.is_all_but_sure else _FIGURE_WIDTH
    for move in Move:
        y = box.top + 46 + 27 * move
        accent = ACCENT if move is best else WARNING if move is played else None
        colour = accent or (TEXT if move in figures else FAINT_TEXT)
        canvas.text(move.name.title(), (left, y), 22, colour)
        track = Box(left + 62, y - 8, room - figure_width - 70, 16)
        canvas.box(track, EMPTY_CELL, radius=5)
        if move in figures:
            width = track.width * chances.by_move[move].value
            canvas.box(Box(track.topleft, (width, track.height)), accent or BAR, radius=5)
        figure = figures.get(move, "illegal")
        canvas.text(figure, (left + room, y), 20, colour, "right", most_width=figure_width)
    canvas.text(footer, (left, (box.top + 140 + box.bottom) / 2), 21, TEXT, most_width=room)


def _points_text(advice: Advice) -> str:
    analysis = advice.analysis
    if analysis.kind is not ValueKind.POINTS or advice.best is None:
        return ""
    move, points = advice.best.name.title(), analysis[advice.best]
    if analysis.exact:
        return f"{move} expects {points:,.1f} more points"
    is_shown = advice.chances.is_all_but_sure or not advice.is_by_player
    return f"{move} expects about {compact(float(f'{points:.2g}'))} more points" if is_shown else ""


def draw_hint(canvas: Canvas, layout: Layout, hint: Advice, reasons_box: Box | None = None) -> None:
    """Draws the chances and the best move, and says and marks what is wrong with the others."""
    faults = {move: reasons for move, reasons in hint.reasons.items() if reasons}
    draw_chances(
        canvas, layout.coach, hint.board, hint.chances, hint.best, footer=_points_text(hint)
    )
    if faults:
        lines = [f"{move.name.title()}? {reasons_text(each, 1)}" for move, each in faults.items()]
        draw_paragraphs(canvas, reasons_box or layout.reasons, lines)
        cells = {cell for reasons in faults.values() for cell in reasons[0].cells}
        draw_marks(canvas, layout.board, hint.board, cells, WARNING)
    draw_arrow(canvas, layout.board, hint.board, hint.best)

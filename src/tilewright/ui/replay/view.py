"""Draws the window."""

from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import ACCENT, BAR, EMPTY_CELL, FAINT_TEXT, PANEL, TEXT, WARNING
from tilewright.render.review_text import cost_text
from tilewright.twenty48.review import MISTAKE, Review
from tilewright.ui import widgets
from tilewright.ui.replay import layout
from tilewright.ui.replay.layout import TRACK
from tilewright.ui.replay.session import Session
from tilewright.ui.twenty48.move_values import draw_move_values

_CURVE_COLUMNS = 308


def _verdict_lines(review: Review, step: int) -> tuple[str, str]:
    verdict, fall = review.verdicts[step], review.downfall
    played = f"Played {verdict.played.name.lower()}"
    if verdict.share < MISTAKE and fall and fall.turn == step and not fall.is_own_fault:
        return f"{played}: lost to the next tile", "The game never recovered from it"
    if verdict.played is verdict.best:
        return f"{played}: {'the best' if len(review.analyses[step]) > 1 else 'the only'} move", ""
    lost = ", and lost here" if fall and fall.turn == step else ""
    return f"{played}: {verdict.grade}{lost}", f"Cost {cost_text(review, verdict)}"


def _draw_verdict(canvas: Canvas, review: Review, step: int) -> None:
    box = layout.VERDICT
    canvas.box(box, PANEL)
    if step == len(review.verdicts):
        canvas.box(layout.VALUES, PANEL)
        canvas.text("The end of the record", layout.VALUES.center, 22, FAINT_TEXT, "centre")
        return
    draw_move_values(canvas, layout.VALUES, review.analyses[step])
    (title, detail), room = _verdict_lines(review, step), box.width - 28
    colour = WARNING if review.verdicts[step].share >= MISTAKE else TEXT
    canvas.text(title, (box.left + 14, box.top + 20), 26, colour, most_width=room)
    canvas.text(detail, (box.left + 14, box.top + 45), 20, FAINT_TEXT, most_width=room)


def _draw_summary(canvas: Canvas, review: Review, step: int) -> None:
    box, count = layout.SUMMARY, len(review.mistakes)
    canvas.box(box, PANEL)
    accuracy = "" if review.accuracy is None else f"ACCURACY {review.accuracy:.1%}, "
    title = f"{accuracy}{count:,} {'MISTAKE' if count == 1 else 'MISTAKES'}"
    canvas.text(title, (box.left + 14, box.top + 18), 17, FAINT_TEXT)
    for row, verdict in zip(layout.WORST, review.mistakes, strict=False):
        canvas.box(row, palette.KEY_CAP if verdict.turn == step else EMPTY_CELL, 6)
        text = f"Move {verdict.turn + 1:,}: {verdict.grade}"
        cost = f"-{verdict.cost:,.0f}" if review.is_in_points else f"-{verdict.share:.0%}"
        canvas.text(text, (row.left + 8, row.centery), 21, TEXT)
        canvas.text(cost, (row.right - 8, row.centery), 21, WARNING, "right")


def _draw_review(canvas: Canvas, session: Session) -> None:
    if session.review is not None:
        _draw_verdict(canvas, session.review, session.step)
        _draw_summary(canvas, session.review, session.step)
    elif session.review_progress is not None:
        text = session.ai.wait_reason or f"Reviewing... {session.review_progress:.0%}"
        canvas.box(layout.VALUES, PANEL)
        canvas.text(text, layout.VALUES.center, 22, FAINT_TEXT, "centre")


def _mark(share: float, width: float, height: float) -> Box:
    return Box(TRACK.left + TRACK.width * share - width / 2, TRACK.bottom - height, width, height)


def _draw_scrubber(canvas: Canvas, session: Session) -> None:
    review, length = session.review, session.reel.length or 1
    canvas.box(layout.SCRUBBER, PANEL)
    if review is not None and review.prospects and review.is_in_points:
        prospects, width = review.prospects, TRACK.width / _CURVE_COLUMNS
        heights = [prospects[at * length // _CURVE_COLUMNS] for at in range(_CURVE_COLUMNS)]
        scale = TRACK.height / max(*heights, 1)
        for column, height in enumerate(heights):
            box = _mark((column + 0.5) / _CURVE_COLUMNS, width, scale * height)
            canvas.fill(box, palette.KEY_CAP)
    canvas.fill(_mark(0.5, TRACK.width, 4), EMPTY_CELL)
    canvas.fill(Box(TRACK.left, TRACK.bottom - 4, TRACK.width * session.step / length, 4), BAR)
    for verdict in review.mistakes[:_CURVE_COLUMNS] if review else ():
        canvas.fill(_mark(verdict.turn / length, 2, TRACK.height * verdict.share**0.5), WARNING)
    canvas.box(_mark(session.step / length, 6, TRACK.height).inflate(0, 8), ACCENT, 3)


def draw_session(canvas: Canvas, session: Session, now: float) -> None:
    reel, step = session.reel, session.step
    canvas.clear(palette.BACKGROUND)
    left, right = layout.SCRUBBER.left, layout.SCRUBBER.right
    widgets.draw_title(canvas, "Replay", reel.settings, left, right)
    reel.draw(canvas, layout.PICTURE, step, session.progress(now))
    place = f"{step + 1:,}" if step < reel.length else "End"
    figures = {f"{reel.unit}, of {reel.length:,}": place}
    figures |= {name: f"{value:,}" for name, value in reel.figures(step).items()}
    for box, (label, figure) in zip(layout.FIGURES, figures.items(), strict=False):
        widgets.draw_figure(canvas, box, label.upper(), figure)
    _draw_review(canvas, session)
    _draw_scrubber(canvas, session)
    widgets.draw_notice(canvas, layout.PICTURE, session.notices.current)

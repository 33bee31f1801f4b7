"""Draws the window."""

from collections.abc import Iterator

from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import ACCENT, BAR, EMPTY_CELL, FAINT_TEXT, PANEL, TEXT, WARNING
from tilewright.render.reels import BlocksReel
from tilewright.render.review_text import cost_text
from tilewright.twenty48.coach.findings import Review
from tilewright.twenty48.coach.verdict import MISTAKE
from tilewright.ui import widgets
from tilewright.ui.replay import blocks_view
from tilewright.ui.replay.layout import Layout
from tilewright.ui.replay.session import AnyReview, Session
from tilewright.ui.twenty48.chance_panel import draw_chances

_CURVE_COLUMNS = 308


def _verdict_lines(review: Review, step: int) -> tuple[str, str]:
    verdict, fall = review.verdicts[step], review.downfall
    played = f"Played {verdict.played.name.lower()}"
    if verdict.share < MISTAKE and fall and fall.turn == step and not fall.is_own_fault:
        return f"{played}: lost to the next tile", "The game never recovered from it"
    if verdict.played is verdict.best:
        return (
            f"{played}: {'good' if len(review.chances[step].by_move) > 1 else 'the only move'}",
            "",
        )
    lost = ", and lost here" if fall and fall.turn == step else ""
    return f"{played}: {verdict.grade}{lost}", cost_text(review, verdict)


def _draw_verdict(canvas: Canvas, layout: Layout, review: AnyReview, step: int) -> None:
    box, room = layout.verdict, layout.verdict.width - 28
    if step == len(review.verdicts):
        widgets.draw_note(canvas, box, "The end of the record")
        return
    if isinstance(review, Review):
        board, verdict = review.transcript.before(step).board, review.verdicts[step]
        chances = review.chances[step]
        draw_chances(canvas, layout.chances, board, chances, verdict.best, verdict.played)
        title, detail = _verdict_lines(review, step)
    else:
        title, detail = blocks_view.verdict_lines(review, step)
    canvas.box(box, PANEL)
    colour = WARNING if review.verdicts[step].grade in ("mistake", "blunder") else TEXT
    canvas.text(title, (box.left + 14, box.top + 20), 26, colour, most_width=room)
    canvas.text(detail, (box.left + 14, box.top + 45), 20, FAINT_TEXT, most_width=room)


def _worst_rows(review: AnyReview) -> Iterator[tuple[int, str, str]]:
    """Each mistake's turn, its name and its cost."""
    if isinstance(review, Review):
        for verdict in review.mistakes:
            cost = f"-{verdict.cost if review.is_by_chance else verdict.share:.0%}"
            cost = f"-{verdict.cost:,.0f}" if review.is_in_points else cost
            yield verdict.turn, f"Move {verdict.turn + 1:,}: {verdict.grade}", cost
    else:
        for each in review.mistakes:
            yield each.turn, f"Piece {each.turn + 1:,}: {each.grade}", each.played.piece.name


def _draw_summary(canvas: Canvas, layout: Layout, review: AnyReview, step: int) -> None:
    box, count = layout.summary, len(review.mistakes)
    canvas.box(box, PANEL)
    accuracy = "" if review.accuracy is None else f"ACCURACY {review.accuracy:.1%}, "
    title = f"{accuracy}{count:,} {'MISTAKE' if count == 1 else 'MISTAKES'}"
    canvas.text(title, (box.left + 14, box.top + 18), 17, FAINT_TEXT, most_width=box.width - 28)
    for row, (turn, text, cost) in zip(layout.worst, _worst_rows(review), strict=False):
        canvas.box(row, palette.KEY_CAP if turn == step else EMPTY_CELL, 6)
        canvas.text(text, (row.left + 8, row.centery), 21, TEXT, most_width=row.width - 70)
        canvas.text(cost, (row.right - 8, row.centery), 21, WARNING, "right")


def _draw_review(canvas: Canvas, layout: Layout, session: Session) -> None:
    if session.review is not None:
        _draw_verdict(canvas, layout, session.review, session.step)
        _draw_summary(canvas, layout, session.review, session.step)
    elif session.review_progress is not None:
        text = session.ai.wait_reason or f"Reviewing... {session.review_progress:.0%}"
        widgets.draw_note(canvas, layout.verdict, text)


def _mark(track: Box, share: float, width: float, height: float) -> Box:
    return Box(track.left + track.width * share - width / 2, track.bottom - height, width, height)


def _draw_scrubber(canvas: Canvas, layout: Layout, session: Session) -> None:
    review, length, track = session.review, session.reel.length or 1, layout.track
    canvas.box(layout.scrubber, PANEL)
    if review is not None and review.prospects:
        prospects, width = review.prospects, track.width / _CURVE_COLUMNS
        heights = [prospects[at * length // _CURVE_COLUMNS] for at in range(_CURVE_COLUMNS)]
        for column, height in enumerate(heights):
            box = _mark(track, (column + 0.5) / _CURVE_COLUMNS, width, track.height * height)
            canvas.fill(box, palette.KEY_CAP)
    canvas.fill(_mark(track, 0.5, track.width, 4), EMPTY_CELL)
    canvas.fill(Box(track.left, track.bottom - 4, track.width * session.step / length, 4), BAR)
    for verdict in review.mistakes[:_CURVE_COLUMNS] if review else ():
        height = track.height * min(verdict.share, 1) ** 0.5
        canvas.fill(_mark(track, verdict.turn / length, 2, height), WARNING)
    canvas.box(_mark(track, session.step / length, 6, track.height).inflate(0, 8), ACCENT, 3)


def draw_session(canvas: Canvas, layout: Layout, session: Session, now: float) -> None:
    reel, step = session.reel, session.step
    canvas.clear(palette.BACKGROUND)
    left, right = layout.scrubber.left, layout.scrubber.right
    widgets.draw_title(canvas, "Replay", reel.settings, left, right)
    if isinstance(reel, BlocksReel):
        assert not isinstance(session.review, Review)
        blocks_view.draw_piece(canvas, layout, reel, step, session.review)
    else:
        reel.draw(canvas, layout.picture, step, session.progress(now))
    place = f"{step + 1:,}" if step < reel.length else "End"
    figures = {f"{reel.unit}, of {reel.length:,}": place}
    figures["score"] = f"{reel.figures(step)['score']:,}"
    for box, (label, figure) in zip(layout.figures, figures.items(), strict=False):
        widgets.draw_figure(canvas, box, label.upper(), figure)
    _draw_review(canvas, layout, session)
    _draw_scrubber(canvas, layout, session)
    widgets.draw_notice(canvas, layout.picture, session.notices.current)

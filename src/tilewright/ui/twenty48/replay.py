"""The page that replays a game of 2048."""

from tilewright.app.play.twenty48.replay import Twenty48Replay
from tilewright.render.canvas import Box, Canvas
from tilewright.render.chances import HABIT_NAMES, reasons_text
from tilewright.render.palette import WARNING
from tilewright.render.reels import Twenty48Reel
from tilewright.render.tiles import draw_marks
from tilewright.render.twenty48_review import cost_text, habit_text
from tilewright.twenty48.coach.findings import Review
from tilewright.twenty48.coach.habits import MOST_NAMED
from tilewright.twenty48.coach.reasons import Reason
from tilewright.ui.replay import ReplayPage
from tilewright.ui.twenty48.chance_panel import draw_chances
from tilewright.ui.widgets import Button, draw_paragraphs

_CAPTION_HEIGHT = 68


class Twenty48ReplayPage(ReplayPage[Twenty48Replay, Review]):
    def __init__(self, replay: Twenty48Replay) -> None:
        lost_at = Button("L", "Lost at", replay.go_to_downfall)
        habits = Button("H", "Habits", replay.go_to_habit)
        super().__init__(replay, Twenty48Reel(replay.transcript), lost_at, habits)

    def _caption(self, review: Review, reasons: list[Reason]) -> list[str]:
        """Says why the present move cost something, or else what the game's habits were."""
        if costly := self.activity.habit_shown:
            return [f"{habit_text(review, costly)} Here {reasons[0].text}."]
        if reasons:
            return [reasons_text(reasons)]
        named = (
            f"{HABIT_NAMES[each.habit].lower()} ({each.times})"
            for each in review.habits[:MOST_NAMED]
        )
        return [f"Your costliest habits: {', '.join(named)}."] if review.habits else []

    def _draw_step(self, canvas: Canvas, now: float) -> None:
        replay, review, step = self.activity, self.activity.review, self.activity.step
        whole, progress = self.layout.picture, replay.animation.progress(now)
        picture = Box(whole.topleft, (whole.width, whole.height - _CAPTION_HEIGHT - 6))
        self.reel.draw(canvas, picture, step, progress)
        if review is None:
            return
        reasons = review.reasons_at(step) if step < replay.length else []
        if caption := self._caption(review, reasons):
            box = Box(whole.left, whole.bottom - _CAPTION_HEIGHT, whole.width, _CAPTION_HEIGHT)
            draw_paragraphs(canvas, box, caption)
        if step < replay.length:
            board, verdict = replay.transcript.before(step).board, review.verdicts[step]
            cells = {cell for reason in reasons[:2] for cell in reason.cells if progress >= 1}
            draw_marks(canvas, picture, board, cells, WARNING)
            box, chances = self.layout.chances, review.chances[step]
            draw_chances(canvas, box, board, chances, verdict.best, verdict.played)

    def _verdict_lines(self, review: Review, turn: int) -> tuple[str, str]:
        verdict, fall = review.verdicts[turn], review.downfall
        played = f"Played {verdict.played.name.lower()}"
        if not verdict.is_mistake and fall and fall.turn == turn and not fall.is_own_fault:
            return f"{played}: lost to the next tile", "The game never recovered from it"
        if verdict.played is verdict.best:
            had_choice = len(review.chances[turn].by_move) > 1
            return f"{played}: {'good' if had_choice else 'the only move'}", ""
        lost = ", and lost here" if fall and fall.turn == turn else ""
        return f"{played}: {verdict.grade}{lost}", cost_text(review, verdict)

    def _remark_on(self, review: Review, turn: int) -> str:
        verdict = review.verdicts[turn]
        if review.is_in_points:
            return f"-{verdict.cost:,.0f}"
        return f"-{verdict.cost if review.is_by_chance else verdict.share:.0%}"

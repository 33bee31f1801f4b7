"""The page that replays a game of 2048."""

from tilewright.app.play.twenty48.replay import Twenty48Replay
from tilewright.render.canvas import Canvas
from tilewright.render.reels import Twenty48Reel
from tilewright.render.twenty48_text import cost_text
from tilewright.twenty48.coach.findings import MISTAKE, Review
from tilewright.ui.replay import ReplayPage
from tilewright.ui.twenty48.chance_panel import draw_chances
from tilewright.ui.widgets import Button


class Twenty48ReplayPage(ReplayPage[Twenty48Replay, Review]):
    def __init__(self, replay: Twenty48Replay) -> None:
        lost_at = Button("L", "Lost at", replay.go_to_downfall)
        super().__init__(replay, Twenty48Reel(replay.transcript), lost_at)

    def _draw_step(self, canvas: Canvas, now: float) -> None:
        replay, review, step = self.activity, self.activity.review, self.activity.step
        self.reel.draw(canvas, self.layout.picture, step, replay.animation.progress(now))
        if review is not None and step < replay.length:
            board, verdict = replay.transcript.before(step).board, review.verdicts[step]
            box, chances = self.layout.chances, review.chances[step]
            draw_chances(canvas, box, board, chances, verdict.best, verdict.played)

    def _verdict_lines(self, review: Review, turn: int) -> tuple[str, str]:
        verdict, fall = review.verdicts[turn], review.downfall
        played = f"Played {verdict.played.name.lower()}"
        if verdict.share < MISTAKE and fall and fall.turn == turn and not fall.is_own_fault:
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

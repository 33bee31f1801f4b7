"""What a replay does, apart from drawing: where it stands, how it runs, and its review."""

from collections.abc import Callable
from typing import Any

from tilewright.app.play.launch import Launch
from tilewright.blocks import players as blocks_players
from tilewright.blocks.coach.findings import Review as BlocksReview
from tilewright.core.errors import InputError, PlayerError
from tilewright.core.files import explaining_os_errors, home, unused_path
from tilewright.render.reels import Reel, Twenty48Reel
from tilewright.twenty48.coach.findings import Review
from tilewright.twenty48.players import parse_player
from tilewright.ui.ai_link import AiLink
from tilewright.ui.notices import Notices
from tilewright.ui.replay.jobs import GifExport, blocks_review_steps, review_steps
from tilewright.ui.widgets import stepped

AnyReview = Review | BlocksReview

PACES = (1, 2, 4, 8, 15, 30, 60, 200, 1000)
"""Steps a second."""

_FIRST_PACE = 4
_ANIMATION_SECONDS = 0.2
_FASTEST_ANIMATED = 15
_REPORTS_AHEAD = 1000


class Session:
    def __init__(
        self, reel: Reel, launch: Launch[Any], warn: Callable[[str], None], step: int
    ) -> None:
        self.reel, self.step, self._tell_terminal = reel, step, warn
        self.notices = Notices(warn)
        self.pace = _FIRST_PACE
        self.is_playing = False
        self.review: AnyReview | None = None
        self.review_progress: float | None = 0.0
        """The share that is done, while a review is being made."""
        self.opens_at_downfall = False
        """In Blocks, that is the worst mistake."""
        self._export: GifExport | None = None
        self._clock = self._steps_due = 0.0
        self._animation = (0.0, 0.0)
        if isinstance(reel, Twenty48Reel):
            self.ai = AiLink(review_steps, parse_player, launch)
            self.ai.request(launch.player or "auto", (reel.course, launch.goal))
        else:
            self.ai = AiLink(blocks_review_steps, blocks_players.parse_player, launch)
            self.ai.request("auto", reel.course)

    def go_to(self, step: int, now: float) -> None:
        before, self.step = self.step, min(max(step, 0), self.reel.length)
        self.opens_at_downfall = False
        if self.step != before:
            pace = self.pace if self.is_playing else 1
            is_animated = self.step == before + 1 and pace <= _FASTEST_ANIMATED
            self._animation = now, min(_ANIMATION_SECONDS, 1 / pace) if is_animated else 0.0

    def stop_at(self, step: int, now: float) -> None:
        self.is_playing = False
        self.go_to(step, now)

    def progress(self, now: float) -> float:
        """Of the last step's animation."""
        start, seconds = self._animation
        return min(1.0, (now - start) / seconds) if seconds else 1.0

    def toggle_playing(self, now: float) -> None:
        if not self.is_playing and self.step == self.reel.length:
            self.go_to(0, now)
        self.is_playing, self._steps_due = not self.is_playing, 0.5

    def change_pace(self, steps: int) -> None:
        self.pace = stepped(PACES, self.pace, steps)
        self.notices.say(f"{self.pace:,} a second")

    def _finished_review(self) -> AnyReview | None:
        if self.review_progress is not None:
            self.notices.say("The review is not ready yet.")
        return self.review

    def go_to_mistake(self, direction: int, now: float) -> None:
        if review := self._finished_review():
            self._go_to_nearest([each.turn for each in review.mistakes], direction, "mistake", now)

    def go_to_fault(self, now: float) -> None:
        if isinstance(review := self._finished_review(), BlocksReview):
            self._go_to_nearest([each.turn for each in review.faults], 1, "finesse fault", now)

    def _go_to_nearest(self, turns: list[int], direction: int, name: str, now: float) -> None:
        if ahead := [turn for turn in turns if (turn - self.step) * direction > 0]:
            self.stop_at(min(ahead, key=lambda turn: abs(turn - self.step)), now)
        else:
            self.notices.say(f"There is no {'later' if direction > 0 else 'earlier'} {name}.")

    def go_to_downfall(self, now: float) -> None:
        if isinstance(review := self._finished_review(), Review):
            if review.downfall:
                self.stop_at(review.downfall.turn, now)
            else:
                self.notices.say("This game was not lost.")

    def export_gif(self) -> None:
        folder = home() / self.reel.game.lower() / "gifs"
        try:
            if self._export is None:
                with explaining_os_errors(folder, "write in"):
                    folder.mkdir(parents=True, exist_ok=True)
                self._export = GifExport(unused_path(folder, "game", ".gif"), self.reel)
            self.notices.say("Making the GIF...")
        except InputError as error:
            self.notices.warn(f"No GIF was saved: {error}.")

    def _receive_review(self, now: float) -> None:
        try:
            self.ai.receive()
            self.ai.allow(_REPORTS_AHEAD)
        except PlayerError as error:
            self.review_progress = None
            self.notices.warn(f"There is no review: {error}.")
        while self.ai.answers:
            if isinstance(step := self.ai.answers.popleft().plan, AnyReview):
                self.review, self.review_progress = step, None
                self.ai.close()
                worst = (
                    step.downfall if isinstance(step, Review) else next(iter(step.mistakes), None)
                )
                if self.opens_at_downfall and worst:
                    self.stop_at(worst.turn, now)
            elif isinstance(step, str):
                self.notices.say(step)
            else:
                self.review_progress = step

    def update(self, now: float) -> None:
        seconds, self._clock = now - (self._clock or now), now
        if self.review_progress is not None:
            self._receive_review(now)
        if self._export is not None and self._export.is_done:
            outcome, self._export = self._export.outcome(), None
            self.notices.say(outcome)
            self._tell_terminal(outcome)
        if self.is_playing:
            whole, self._steps_due = divmod(self._steps_due + seconds * self.pace, 1)
            self.go_to(self.step + int(whole), now)
            self.is_playing = self.step < self.reel.length
        self.notices.update(now)

    def close(self) -> None:
        self.ai.close()
        if self._export is not None:
            self._tell_terminal(self._export.outcome())
            self._export = None

"""Stepping through a recorded game of either kind, while its review is being made."""

import abc
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Generic, TypeVar

from tilewright.app.play.activity import Dialog, FrontEnd
from tilewright.app.play.pace import MOVES_A_SECOND, Animation, pace_text, stepped
from tilewright.app.worker import Job, Request, Worker
from tilewright.blocks import coach as blocks
from tilewright.core.errors import PlayerError
from tilewright.core.storage import GameT
from tilewright.twenty48 import coach as twenty48

ReviewT = TypeVar("ReviewT", bound=twenty48.Review | blocks.Review)

_PACES, _FIRST_PACE = (*MOVES_A_SECOND, 1000), 4


class Replay(Dialog[GameT], abc.ABC, Generic[GameT, ReviewT]):
    """A game that is shown after `step` of its `length` turns. The result is a game to play on."""

    needs_ai_memory, _failure_heading = True, "There is no review"

    def __init__(self, length: int, request: Request[ReviewT], front_end: FrontEnd) -> None:
        super().__init__(front_end)
        self.length, self.step, self.animation = length, 0, Animation()
        self.pace: float = _FIRST_PACE
        self.is_playing = self._opens_at_worst_turn = False
        self.review: ReviewT | None = None
        self._request, self._exporter = request, Worker(name="its process")
        self._export: Job[Path] | None = None
        self._job: Job[ReviewT] | None = None
        self._clock = self._steps_due = 0.0

    @abc.abstractmethod
    def _worst_turn(self, review: ReviewT) -> int | None: ...

    @abc.abstractmethod
    def _game_here(self, practises: bool) -> GameT | None:
        """Returns the game to play on from this step, or None if it is over there."""

    @property
    def review_status(self) -> str | None:
        """How far the review has come, while it is being made."""
        if self._job and not self._job.is_active:
            return None
        progress = self._job.progress if self._job else 0
        return self.worker.wait_reason or f"Reviewing... {progress:.0%}"

    def await_worst_turn(self) -> None:
        """Goes to where the game went wrong once that is known, unless the user steps first."""
        self._opens_at_worst_turn = True

    def _move_to(self, step: int) -> None:
        before, self.step = self.step, min(max(step, 0), self.length)
        self._opens_at_worst_turn = False
        if self.step == before + 1:
            self.animation = Animation(time.perf_counter(), self.pace if self.is_playing else 1)
        elif self.step != before:
            self.animation = Animation()

    def go_to(self, step: int) -> None:
        self.is_playing = False
        self._move_to(step)

    def toggle_playing(self) -> None:
        if not self.is_playing and self.step == self.length:
            self._move_to(0)
        self.is_playing, self._steps_due = not self.is_playing, 0.5

    def change_speed(self, steps: int) -> None:
        self.pace = stepped(_PACES, self.pace, steps)
        self.notices.say(pace_text(self.pace))

    def _finished_review(self) -> ReviewT | None:
        if self.review_status:
            self.notices.say("The review is not ready yet.")
        return self.review

    def go_to_mistake(self, direction: int) -> None:
        if review := self._finished_review():
            self._go_to_nearest((each.turn for each in review.mistakes), direction, "mistake")

    def _go_to_nearest(self, turns: Iterable[int], direction: int, name: str) -> None:
        if ahead := [turn for turn in turns if (turn - self.step) * direction > 0]:
            self.go_to(min(ahead, key=lambda turn: abs(turn - self.step)))
        else:
            self.notices.say(f"There is no {'later' if direction > 0 else 'earlier'} {name}.")

    def take_over(self, *, practises: bool = False) -> None:
        if (game := self._game_here(practises)) is None:
            self.notices.say("The game is over here. Step back to take over.")
        else:
            self._finish(game)

    def export_gif(self, request: Request[Path]) -> None:
        """Has a GIF saved by a request of the front end's, since that knows how to draw."""
        self._export = self._export or self._exporter.start(request, ahead=1)
        self.notices.say("Making the GIF...")

    def _report_export(self, job: Job[Path], seconds: float = 0) -> None:
        try:
            self._exporter.receive(seconds)
        except PlayerError as error:
            self.notices.warn(f"No GIF was saved: {error}.")
        for path in job.replies:
            self.notices.say(f"Saved {path}")
            self.front_end.warn(f"Saved {path}")
        if job.replies or not job.is_active:
            self._exporter.close()
            self._export = None

    def _show_review(self, review: ReviewT) -> None:
        self.review = review
        self.worker.close()
        if self._opens_at_worst_turn and (turn := self._worst_turn(review)) is not None:
            self.go_to(turn)

    def update(self, now: float) -> None:
        seconds, self._clock = now - (self._clock or now), now
        self._job = self._job or self.worker.start(self._request, ahead=1)
        super().update(now)
        if self._job.replies:
            self._show_review(self._job.replies.popleft())
        if self._export:
            self._report_export(self._export)
        if self.is_playing:
            whole, self._steps_due = divmod(self._steps_due + seconds * self.pace, 1)
            self._move_to(self.step + int(whole))
            self.is_playing = self.step < self.length

    def close(self) -> None:
        super().close()
        while self._export:
            self._report_export(self._export, seconds=1)

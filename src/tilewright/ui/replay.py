"""The page of a replay, with all that is the same for both games."""

import abc
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

import pygame

from tilewright.app.play.replay import Replay, ReviewT
from tilewright.app.worker import Request, Task
from tilewright.core.files import explaining_os_errors, home, unused_path
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import EMPTY_CELL, KEY_CAP, PANEL, TEXT, WARNING
from tilewright.render.reels import Reel
from tilewright.render.tiles import tile_icon
from tilewright.ui import widgets
from tilewright.ui.move_keys import ACROSS
from tilewright.ui.page import Page, Window, window_for
from tilewright.ui.widgets import Button, buttons_in, cells_of

ReplayT = TypeVar("ReplayT", bound=Replay[Any, Any])

_STEPS = ACROSS | {pygame.K_PAGEUP: -50, pygame.K_PAGEDOWN: 50}
_REPEAT_DELAY, _REPEAT_SECONDS = 0.35, 0.04
_CURVE_COLUMNS = 308


@dataclass(frozen=True)
class SaveGif(Request[Path]):
    """Asks for a replay to be saved as a GIF, so that its window keeps moving meanwhile."""

    reel: Reel

    def replies(self, task: Task) -> Iterator[Path]:
        from tilewright.render.gif import write_gif

        with explaining_os_errors(folder := home() / self.reel.game.lower() / "gifs", "write in"):
            folder.mkdir(parents=True, exist_ok=True)
        write_gif(path := unused_path(folder, "game", ".gif"), self.reel, 0, self.reel.length)
        yield path


class Layout(NamedTuple):
    """Where everything is, in the units of the design. Drawing and the mouse both read it."""

    picture: Box
    scrubber: Box
    figures: list[Box]
    chances: Box
    verdict: Box
    summary: Box
    review_bar: Box

    @property
    def track(self) -> Box:
        return self.scrubber.inflate(-28, -16)

    @property
    def worst(self) -> list[Box]:
        """The rows of the list of the worst mistakes."""
        left, top, width, _ = self.summary
        return cells_of(Box(left + 8, top + 34, width - 16, 110), 1, 4, gap=2)


WIDE = Layout(
    picture=Box(24, 72, 576, 500),
    scrubber=Box(24, 584, 952, 68),
    figures=cells_of(Box(624, 72, 352, 70), 2, 1),
    chances=Box(624, 150, 352, 150),
    verdict=Box(624, 308, 352, 62),
    summary=Box(624, 378, 352, 152),
    review_bar=Box(624, 538, 352, 34),
)
TALL = Layout(
    picture=Box(24, 150, 576, 546),
    scrubber=Box(24, 704, 576, 68),
    figures=cells_of(Box(24, 72, 284, 70), 2, 1),
    chances=Box(24, 780, 330, 152),
    verdict=Box(24, 940, 576, 62),
    summary=Box(362, 780, 238, 152),
    review_bar=Box(24, 1010, 576, 34),
)


def _mark(track: Box, share: float, width: float, height: float) -> Box:
    return Box(track.left + track.width * share - width / 2, track.bottom - height, width, height)


class ReplayPage(Page[ReplayT], Generic[ReplayT, ReviewT]):
    """A game's own page adds its picture, its words, a button for the review, and any others."""

    _held: tuple[int, float] | None = None
    """The key that is held down to step, and when it next repeats."""

    def __init__(self, replay: ReplayT, reel: Reel, review_button: Button, *others: Button) -> None:
        super().__init__(replay)
        self.reel, self._review_button, self._other_buttons = reel, review_button, others

    @abc.abstractmethod
    def _draw_step(self, canvas: Canvas, now: float) -> None: ...

    @abc.abstractmethod
    def _verdict_lines(self, review: ReviewT, turn: int) -> tuple[str, str]:
        """Returns what the review says of a turn: a title, and a detail."""

    @abc.abstractmethod
    def _remark_on(self, review: ReviewT, turn: int) -> str:
        """Returns the few characters that end a mistake's row in the list of the worst."""

    def in_own_window(self) -> Window[Self]:
        return window_for("Tilewright Replay", tile_icon(), lambda: self)

    @property
    def layout(self) -> Layout:
        return TALL if self.is_tall else WIDE

    def buttons(self) -> list[Button]:
        replay = self.activity
        main = [
            Button("<", "Back", lambda: self._step_while_held(pygame.K_LEFT)),
            Button(">", "On", lambda: self._step_while_held(pygame.K_RIGHT)),
            Button("Space", "Play", replay.toggle_playing, replay.is_playing),
            Button("5", "Faster", lambda: replay.change_speed(1)),
            Button("6", "Slower", lambda: replay.change_speed(-1)),
            Button("T", "Take over", replay.take_over),
            Button("R", "Practise", lambda: replay.take_over(practises=True)),
            Button("G", "GIF", lambda: replay.export_gif(SaveGif(self.reel))),
            *self._other_buttons,
            Button("Esc", "Close", replay.leave),
        ]
        review = [
            Button("P", "Previous", lambda: replay.go_to_mistake(-1), other_keys=[pygame.K_UP]),
            Button("N", "Next", lambda: replay.go_to_mistake(1), other_keys=[pygame.K_DOWN]),
            self._review_button,
        ]
        return buttons_in(self.bars, main) + buttons_in([self.layout.review_bar], review)

    def _step_while_held(self, key: int, pause: float = _REPEAT_DELAY) -> None:
        self._held = key, time.perf_counter() + pause
        self.activity.go_to(self.activity.step + _STEPS[key])

    def press(self, key: int, now: float) -> None:
        self._held = None
        if key in _STEPS:
            self._step_while_held(key)
        elif key in (pygame.K_HOME, pygame.K_END):
            self.activity.go_to(0 if key == pygame.K_HOME else self.activity.length)
        else:
            super().press(key, now)

    def release(self, key: int, now: float) -> None:
        if self._held and self._held[0] == key:
            self._held = None

    def lose_focus(self) -> None:
        self._held = self._drag_start = None

    def unclick(self, now: float) -> None:
        self.lose_focus()

    def click(self, point: tuple[float, float], now: float) -> None:
        super().click(point, now)
        self.drag(point, now)
        mistakes = self.activity.review.mistakes if self.activity.review else []
        for row, mistake in zip(self.layout.worst, mistakes, strict=False):
            if row.collidepoint(point):
                self.activity.go_to(mistake.turn)

    def drag(self, point: tuple[float, float], now: float) -> None:
        if self._drag_start and self.layout.scrubber.collidepoint(self._drag_start):
            share = (point[0] - self.layout.track.left) / self.layout.track.width
            self.activity.go_to(round(share * self.activity.length))

    def _moving_parts(self, now: float) -> object:
        return self.activity.step, self.activity.animation.progress(now)

    def update(self, now: float) -> bool:
        if self._held and now >= self._held[1]:
            self._step_while_held(self._held[0], _REPEAT_SECONDS)
        return super().update(now)

    def _draw_verdict(self, canvas: Canvas, review: ReviewT) -> None:
        box, step = self.layout.verdict, self.activity.step
        if step == len(review.verdicts):
            widgets.draw_note(canvas, box, "The end of the record")
            return
        (title, detail), room = self._verdict_lines(review, step), box.width - 28
        canvas.box(box, PANEL)
        colour = WARNING if review.verdicts[step].grade in ("mistake", "blunder") else TEXT
        canvas.text(title, (box.left + 14, box.top + 20), 26, colour, most_width=room)
        canvas.text(detail, (box.left + 14, box.top + 45), 20, palette.FAINT_TEXT, most_width=room)

    def _draw_summary(self, canvas: Canvas, review: ReviewT) -> None:
        count = len(review.mistakes)
        accuracy = "" if review.accuracy is None else f"ACCURACY {review.accuracy:.1%}, "
        title = f"{accuracy}{count:,} {'MISTAKE' if count == 1 else 'MISTAKES'}"
        widgets.draw_panel(canvas, self.layout.summary, title)
        for place, row in enumerate(self.layout.worst[:count]):
            mistake = review.mistakes[place]
            text = f"{self.reel.unit.title()} {mistake.turn + 1:,}: {mistake.grade}"
            canvas.box(row, KEY_CAP if mistake.turn == self.activity.step else EMPTY_CELL, 6)
            canvas.text(text, (row.left + 8, row.centery), 21, TEXT, most_width=row.width - 70)
            remark = self._remark_on(review, mistake.turn)
            canvas.text(remark, (row.right - 8, row.centery), 21, WARNING, "right")

    def _draw_scrubber(self, canvas: Canvas, review: ReviewT | None) -> None:
        length, track = self.activity.length or 1, self.layout.track
        share = self.activity.step / length
        canvas.box(self.layout.scrubber, PANEL)
        if review is not None and review.prospects:
            for column in range(_CURVE_COLUMNS):
                height = track.height * review.prospects[column * length // _CURVE_COLUMNS]
                width = track.width / _CURVE_COLUMNS
                canvas.fill(_mark(track, (column + 0.5) / _CURVE_COLUMNS, width, height), KEY_CAP)
        canvas.fill(_mark(track, 0.5, track.width, 4), EMPTY_CELL)
        canvas.fill(Box(track.left, track.bottom - 4, track.width * share, 4), palette.BAR)
        for verdict in review.mistakes[:_CURVE_COLUMNS] if review else ():
            height = track.height * min(verdict.share, 1) ** 0.5
            canvas.fill(_mark(track, verdict.turn / length, 2, height), WARNING)
        canvas.box(_mark(track, share, 6, track.height).inflate(0, 8), palette.ACCENT, 3)

    def draw(self, canvas: Canvas, now: float) -> None:
        replay, reel, layout, step = self.activity, self.reel, self.layout, self.activity.step
        self.draw_frame(canvas, "Replay", reel.settings)
        self._draw_step(canvas, now)
        place = f"{step + 1:,}" if step < reel.length else "End"
        figures = {f"{reel.unit.upper()}, OF {reel.length:,}": place}
        figures["SCORE"] = f"{reel.figures(step)['score']:,}"
        widgets.draw_figures(canvas, layout.figures, figures)
        if replay.review is not None:
            self._draw_verdict(canvas, replay.review)
            self._draw_summary(canvas, replay.review)
        elif status := replay.review_status:
            widgets.draw_note(canvas, layout.verdict, status)
        self._draw_scrubber(canvas, replay.review)
        widgets.draw_notice(canvas, layout.picture, replay.notices.current)

"""The page of a replay, with all that is the same for both games."""

import abc
from typing import Any, Generic, NamedTuple, Self, TypeVar

import pygame

from tilewright.app.play.replay import Replay, ReviewT
from tilewright.core.files import home
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import EMPTY_CELL, KEY_CAP, PANEL, TEXT, WARNING
from tilewright.render.reels import Reel
from tilewright.render.tiles import tile_icon
from tilewright.ui import widgets
from tilewright.ui.gif_export import SaveGif
from tilewright.ui.move_keys import ACROSS
from tilewright.ui.page import Page, Window, window_for
from tilewright.ui.widgets import SPEED_KEYS, Button, Key, buttons_in, cells_of

ReplayT = TypeVar("ReplayT", bound=Replay[Any, Any])

_STEPS = ACROSS | {pygame.K_PAGEUP: -50, pygame.K_PAGEDOWN: 50}
_TO_MISTAKE = {pygame.K_p: -1, pygame.K_n: 1, pygame.K_UP: -1, pygame.K_DOWN: 1}
_REPEAT_DELAY, _REPEAT_SECONDS = 0.35, 0.04
_CURVE_COLUMNS = 308
_REVIEW_KEYS = [(pygame.K_p, "P", "Previous"), (pygame.K_n, "N", "Next")]
_KEYS = [
    (pygame.K_LEFT, "<", "Back"),
    (pygame.K_RIGHT, ">", "On"),
    (pygame.K_SPACE, "Space", "Play"),
    (pygame.K_5, "5", "Faster"),
    (pygame.K_6, "6", "Slower"),
    (pygame.K_t, "T", "Take over"),
    (pygame.K_r, "R", "Practise"),
    (pygame.K_g, "G", "GIF"),
]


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
    """A game's own page adds its picture, its words, and its keys for the two bars of buttons."""

    reel: Reel
    _own_review_key: Key
    _own_keys: tuple[Key, ...] = ()
    _held: tuple[int, float] | None = None
    _is_scrubbing = False

    @abc.abstractmethod
    def _press_own(self, key: int, now: float) -> None: ...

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
        keys = [*_KEYS, *self._own_keys, (pygame.K_ESCAPE, "Esc", "Close")]
        lit = [pygame.K_SPACE] if self.activity.is_playing else []
        review = buttons_in([self.layout.review_bar], [*_REVIEW_KEYS, self._own_review_key])
        return buttons_in(self.bars, keys, lit) + review

    def press(self, key: int, now: float) -> None:
        replay = self.activity
        self._held = (key, now + _REPEAT_DELAY) if key in _STEPS else None
        if key in _STEPS:
            replay.go_to(replay.step + _STEPS[key], now)
        elif key in (pygame.K_HOME, pygame.K_END):
            replay.go_to(0 if key == pygame.K_HOME else replay.length, now)
        elif key in _TO_MISTAKE:
            replay.go_to_mistake(_TO_MISTAKE[key], now)
        elif key == pygame.K_SPACE:
            replay.toggle_playing(now)
        elif key in SPEED_KEYS:
            replay.change_speed(SPEED_KEYS[key])
        elif key == pygame.K_g:
            replay.export_gif(SaveGif(self.reel, home() / self.reel.game.lower() / "gifs"))
        elif key in (pygame.K_t, pygame.K_r):
            replay.take_over(practises=key == pygame.K_r)
        elif key == pygame.K_ESCAPE:
            self.is_open = False
        else:
            self._press_own(key, now)

    def release(self, key: int, now: float) -> None:
        if self._held and self._held[0] == key:
            self._held = None

    def lose_focus(self) -> None:
        self._held, self._is_scrubbing = None, False

    def click(self, point: tuple[float, float], now: float) -> None:
        self._is_scrubbing = self.layout.scrubber.collidepoint(point)
        self.drag(point, now)
        mistakes = self.activity.review.mistakes if self.activity.review else []
        for row, mistake in zip(self.layout.worst, mistakes, strict=False):
            if row.collidepoint(point):
                self.activity.go_to(mistake.turn, now)
        super().click(point, now)

    def drag(self, point: tuple[float, float], now: float) -> None:
        if self._is_scrubbing:
            share = (point[0] - self.layout.track.left) / self.layout.track.width
            self.activity.go_to(round(share * self.activity.length), now)

    def unclick(self, now: float) -> None:
        self.lose_focus()

    def _moving_parts(self, now: float) -> object:
        return self.activity.step, self.activity.animation.progress(now)

    def update(self, now: float) -> bool:
        if self._held and now >= self._held[1]:
            self._held = self._held[0], now + _REPEAT_SECONDS
            self.activity.go_to(self.activity.step + _STEPS[self._held[0]], now)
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

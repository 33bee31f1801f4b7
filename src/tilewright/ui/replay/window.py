"""Connects keys and clicks to the session, and the session to the view."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import pygame

from tilewright.render.canvas import Canvas
from tilewright.render.reels import Reel, Twenty48Reel
from tilewright.render.tiles import tile_icon
from tilewright.twenty48.coach.practice import game_at
from tilewright.ui import shell
from tilewright.ui.launch import Launch
from tilewright.ui.replay import view
from tilewright.ui.replay.layout import TALL, WIDE, Layout
from tilewright.ui.replay.session import Session
from tilewright.ui.widgets import Button, buttons_in, buttons_in_rows, draw_button, key_at

_STEPS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_a: -1, pygame.K_d: 1}
_STEPS |= {pygame.K_PAGEUP: -50, pygame.K_PAGEDOWN: 50}
_TO_MISTAKE = {pygame.K_p: -1, pygame.K_n: 1, pygame.K_UP: -1, pygame.K_DOWN: 1}
_REPEAT_DELAY, _REPEAT_SECONDS = 0.35, 0.04
_REVIEW_KEYS = [
    (pygame.K_p, "P", "Previous"),
    (pygame.K_n, "N", "Next"),
    (pygame.K_l, "L", "Lost at"),
]
_KEYS = [
    (pygame.K_LEFT, "<", "Back"),
    (pygame.K_RIGHT, ">", "On"),
    (pygame.K_SPACE, "Space", "Play"),
    (pygame.K_5, "5", "Faster"),
    (pygame.K_6, "6", "Slower"),
    (pygame.K_t, "T", "Take over"),
    (pygame.K_r, "R", "Practise"),
    (pygame.K_g, "G", "GIF"),
    (pygame.K_ESCAPE, "Esc", "Close"),
]


class ReplayScreen(shell.Screen):
    """Once it has closed, `takeover` is the step to play on from, if the user chose one."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.takeover: int | None = None
        self.practises = False
        self._is_2048 = isinstance(session.reel, Twenty48Reel)
        self._held: tuple[int, float] | None = None
        self._is_scrubbing = False
        self._pacer = shell.Pacer()

    @property
    def layout(self) -> Layout:
        return TALL if self.is_tall else WIDE

    def own_design(self) -> tuple[int, int]:
        return self.layout.design

    def buttons(self) -> list[Button]:
        keys = [key for key in _KEYS if self._is_2048 or key[0] != pygame.K_r]
        review = buttons_in(self.layout.review_bar, _REVIEW_KEYS) if self._is_2048 else []
        return buttons_in_rows(self.layout.bars, keys) + review

    def game_to_play(self) -> Any:
        """For practice, it starts at that position and has tiles of its own."""
        reel, step = self.session.reel, self.takeover or 0
        if self.practises and isinstance(reel, Twenty48Reel):
            return game_at(reel.course.before(step).board, reel.course.rules)
        return reel.course.game_from(step)

    def close(self) -> None:
        self.session.close()

    def _take_over(self, *, practises: bool) -> None:
        if self.session.reel.is_over_at(self.session.step):
            self.session.notices.say("The game is over here. Step back to take over.")
        else:
            self.takeover, self.practises, self.is_open = self.session.step, practises, False

    def _act(self, key: int, now: float) -> None:
        session = self.session
        if key in _STEPS:
            session.stop_at(session.step + _STEPS[key], now)
        elif key in (pygame.K_HOME, pygame.K_END):
            session.stop_at(0 if key == pygame.K_HOME else session.reel.length, now)
        elif key in _TO_MISTAKE:
            session.go_to_mistake(_TO_MISTAKE[key], now)
        elif key == pygame.K_l:
            session.go_to_downfall(now)
        elif key == pygame.K_SPACE:
            session.toggle_playing(now)
        elif key in (pygame.K_5, pygame.K_6):
            session.change_pace(1 if key == pygame.K_5 else -1)
        elif key == pygame.K_g:
            session.export_gif()
        elif key == pygame.K_t or (key == pygame.K_r and self._is_2048):
            self._take_over(practises=key == pygame.K_r)
        elif key == pygame.K_ESCAPE:
            self.is_open = False

    def press(self, key: int, now: float) -> None:
        self._held = (key, now + _REPEAT_DELAY) if key in _STEPS else None
        self._act(key, now)

    def release(self, key: int, now: float) -> None:
        if self._held and self._held[0] == key:
            self._held = None

    def lose_focus(self) -> None:
        self._held, self._is_scrubbing = None, False

    def click(self, point: tuple[float, float], now: float) -> None:
        self._is_scrubbing = self.layout.scrubber.collidepoint(point)
        self.drag(point, now)
        mistakes = self.session.review.mistakes if self.session.review else []
        for row, verdict in zip(self.layout.worst, mistakes, strict=False):
            if row.collidepoint(point):
                self.session.stop_at(verdict.turn, now)
        if key := key_at(self.buttons(), point):
            self.press(key, now)

    def drag(self, point: tuple[float, float], now: float) -> None:
        if self._is_scrubbing:
            share = (point[0] - self.layout.track.left) / self.layout.track.width
            self.session.stop_at(round(share * self.session.reel.length), now)

    def unclick(self, now: float) -> None:
        self.lose_focus()

    def update(self, now: float) -> bool:
        session = self.session
        if self._held and now >= self._held[1]:
            self._held = self._held[0], now + _REPEAT_SECONDS
            self._act(self._held[0], now)
        session.update(now)
        return self._pacer.must_draw((session.step, session.progress(now)), now)

    def draw(self, canvas: Canvas, now: float) -> None:
        view.draw_session(canvas, self.layout, self.session, now)
        for button in self.buttons():
            draw_button(canvas, button, button.key == pygame.K_SPACE and self.session.is_playing)


@contextlib.contextmanager
def replay_window(
    reel: Reel, launch: Launch[Any], warn: Callable[[str], None], step: int = 0
) -> Iterator[tuple[ReplayScreen, Iterator[None]]]:
    """The open window's screen, and its frames."""
    with (
        shell.open_window("Tilewright Replay", WIDE.design, tile_icon()) as window,
        contextlib.closing(Session(reel, launch, warn, step)) as session,
    ):
        screen = ReplayScreen(session)
        yield screen, shell.frames(window, screen, WIDE.design)

"""Connects keys and clicks to the session, and the session to the view."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import pygame

from tilewright.render.canvas import Canvas
from tilewright.render.reels import Reel, Twenty48Reel
from tilewright.render.tiles import tile_icon
from tilewright.ui import shell
from tilewright.ui.launch import Launch
from tilewright.ui.replay import layout, view
from tilewright.ui.replay.session import Session
from tilewright.ui.widgets import draw_button

_STEPS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_a: -1, pygame.K_d: 1}
_STEPS |= {pygame.K_PAGEUP: -50, pygame.K_PAGEDOWN: 50}
_TO_MISTAKE = {pygame.K_p: -1, pygame.K_n: 1, pygame.K_UP: -1, pygame.K_DOWN: 1}
_REPEAT_DELAY, _REPEAT_SECONDS = 0.35, 0.04


class ReplayScreen(shell.Screen):
    """Once it has closed, `takeover` is the step to play on from, if the user chose one."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.takeover: int | None = None
        self._buttons = list(layout.BUTTONS)
        if isinstance(session.reel, Twenty48Reel):
            self._buttons += layout.REVIEW_BUTTONS
        self._held: tuple[int, float] | None = None
        self._is_scrubbing = False
        self._pacer = shell.Pacer()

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
        elif key == pygame.K_t and session.reel.is_over_at(session.step):
            session.notices.say("The game is over here. Step back to take over.")
        elif key in (pygame.K_t, pygame.K_ESCAPE):
            self.takeover, self.is_open = session.step if key == pygame.K_t else None, False

    def press(self, key: int, now: float) -> None:
        self._held = (key, now + _REPEAT_DELAY) if key in _STEPS else None
        self._act(key, now)

    def release(self, key: int, now: float) -> None:
        if self._held and self._held[0] == key:
            self._held = None

    def lose_focus(self) -> None:
        self._held, self._is_scrubbing = None, False

    def click(self, point: tuple[float, float], now: float) -> None:
        self._is_scrubbing = layout.SCRUBBER.collidepoint(point)
        self.drag(point, now)
        mistakes = self.session.review.mistakes if self.session.review else []
        for row, verdict in zip(layout.WORST, mistakes, strict=False):
            if row.collidepoint(point):
                self.session.stop_at(verdict.turn, now)
        for button in self._buttons:
            if button.box.collidepoint(point):
                self.press(button.key, now)

    def drag(self, point: tuple[float, float], now: float) -> None:
        if self._is_scrubbing:
            share = (point[0] - layout.TRACK.left) / layout.TRACK.width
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
        view.draw_session(canvas, self.session, now)
        for button in self._buttons:
            draw_button(canvas, button, button.key == pygame.K_SPACE and self.session.is_playing)


@contextlib.contextmanager
def replay_window(
    reel: Reel, launch: Launch[Any], warn: Callable[[str], None], step: int = 0
) -> Iterator[tuple[ReplayScreen, Iterator[None]]]:
    """The open window's screen, and its frames."""
    with (
        shell.open_window("Tilewright Replay", layout.DESIGN, tile_icon()) as window,
        contextlib.closing(Session(reel, launch, warn, step)) as session,
    ):
        screen = ReplayScreen(session)
        yield screen, shell.frames(window, screen, layout.DESIGN)

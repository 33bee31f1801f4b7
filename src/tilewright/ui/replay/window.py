"""Connects keys and clicks to the session, and the session to the view."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import pygame

from tilewright.app.play.launch import Launch
from tilewright.blocks.diagram import diagram_of
from tilewright.blocks.fumen import fumen_of_diagram, fumen_of_game
from tilewright.blocks.timeline import Timeline, rewound
from tilewright.render.canvas import Canvas
from tilewright.render.reels import BlocksReel, Reel, Twenty48Reel
from tilewright.render.tiles import tile_icon
from tilewright.twenty48.coach.practice import game_at
from tilewright.ui import shell
from tilewright.ui.blocks.copying import copy_fumen
from tilewright.ui.replay import view
from tilewright.ui.replay.layout import TALL, WIDE, Layout
from tilewright.ui.replay.session import Session
from tilewright.ui.widgets import (
    Button,
    buttons_in,
    buttons_in_rows,
    draw_button,
    key_at,
    with_shown_keys,
)

_STEPS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_a: -1, pygame.K_d: 1}
_STEPS |= {pygame.K_PAGEUP: -50, pygame.K_PAGEDOWN: 50}
_TO_MISTAKE = {pygame.K_p: -1, pygame.K_n: 1, pygame.K_UP: -1, pygame.K_DOWN: 1}
_REPEAT_DELAY, _REPEAT_SECONDS = 0.35, 0.04
_REVIEW_KEYS = [(pygame.K_p, "P", "Previous"), (pygame.K_n, "N", "Next")]
_DOWNFALL_KEY, _FAULT_KEY = (pygame.K_l, "L", "Lost at"), (pygame.K_f, "F", "Finesse")
_FUMEN_KEY = pygame.K_c, "C", "Fumen"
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

    moves_by_position = True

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
        keys = _KEYS if self._is_2048 else [*_KEYS[:-1], _FUMEN_KEY, _KEYS[-1]]
        review = [*_REVIEW_KEYS, _DOWNFALL_KEY if self._is_2048 else _FAULT_KEY]
        return buttons_in_rows(self.layout.bars, keys) + buttons_in(self.layout.review_bar, review)

    def game_to_play(self) -> Any:
        """Practice of 2048 starts at that position, and has tiles of its own."""
        reel, step = self.session.reel, self.takeover or 0
        if self.practises and isinstance(reel, Twenty48Reel):
            return game_at(reel.course.before(step).board, reel.course.rules)
        if self.practises and isinstance(reel, BlocksReel):
            return rewound(reel.course.game, step, is_practice=True)
        return reel.course.game_from(step)

    def _copy(self, *, is_whole: bool) -> None:
        notices, step = self.session.notices, self.session.step
        if not isinstance(timeline := self.session.reel.course, Timeline):
            return
        if is_whole:
            copy_fumen(notices, "game", lambda: fumen_of_game(timeline))
        else:
            copy_fumen(notices, "position", lambda: fumen_of_diagram(diagram_of(timeline.at(step))))

    def shortcut(self, key: int) -> None:
        if key == pygame.K_c:
            self._copy(is_whole=True)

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
        elif key == pygame.K_f:
            session.go_to_fault(now)
        elif key == pygame.K_c:
            self._copy(is_whole=False)
        elif key == pygame.K_SPACE:
            session.toggle_playing(now)
        elif key in (pygame.K_5, pygame.K_6):
            session.change_pace(1 if key == pygame.K_5 else -1)
        elif key == pygame.K_g:
            session.export_gif()
        elif key in (pygame.K_t, pygame.K_r):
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
        mistakes = self.session.review.mistakes if self.session.review else ()
        for row, turn in zip(self.layout.worst, (each.turn for each in mistakes), strict=False):
            if row.collidepoint(point):
                self.session.stop_at(turn, now)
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
        for button in with_shown_keys(self.buttons()):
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

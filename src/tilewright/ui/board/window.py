"""Connects keys and the mouse to a virtual board's buttons, switches and serial line."""

import collections
import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import TypeVar

import pygame

from tilewright.gateware.designs import Design
from tilewright.gateware.lib.seven_segment import SEGMENTS
from tilewright.render.canvas import Box, Canvas
from tilewright.ui import shell
from tilewright.ui.board import layout, view
from tilewright.ui.board.monitor_view import draw_monitor
from tilewright.virtual.board import VirtualBoard
from tilewright.virtual.bridge import RxFeed
from tilewright.virtual.monitor import Picture
from tilewright.virtual.pace import Pacer, pacing_in_background
from tilewright.virtual.video_board import VideoBoard

T = TypeVar("T")

_WORK_SECONDS = 0.012
_SLOW_BELOW = 0.9
_ICON_SIDE = 96
_MOST_FRAMES_WAITING = 8

Port = tuple[str, RxFeed]


class BoardScreen(shell.Screen):
    def __init__(
        self, board: VirtualBoard, design: Design, pacer: Pacer, port: Port | None
    ) -> None:
        self._board, self._design, self._pacer, self._port = board, design, pacer, port
        self._buttons = layout.buttons_of(design)
        self._button_of_key = {button.key: name for name, button in self._buttons.items()}
        self._clicked: str | None = None
        self._is_typing = False
        self._drawn: tuple[object, ...] = ()

    def _ask_board(self, method: Callable[[T], None], argument: T) -> None:
        self._pacer.ask(functools.partial(method, argument))

    def press(self, key: int, now: float) -> None:
        self._is_typing = False
        if key in self._button_of_key:
            self._ask_board(self._board.press, self._button_of_key[key])
        elif key in layout.SWITCH_KEYS:
            self._ask_board(self._board.flip, layout.SWITCH_KEYS.index(key))
        elif key == pygame.K_ESCAPE:
            self.is_open = False
        else:
            self._is_typing = True

    def release(self, key: int, now: float) -> None:
        if key in self._button_of_key:
            self._ask_board(self._board.release, self._button_of_key[key])

    def type(self, text: str, now: float) -> None:
        if self._is_typing:
            self._ask_board(self._board.send, text.encode(errors="ignore"))

    def click(self, point: tuple[float, float], now: float) -> None:
        for name, button in self._buttons.items():
            if button.box.collidepoint(point):
                self._clicked = name
                self._ask_board(self._board.press, name)
        for number in range(len(layout.SWITCH_KEYS)):
            if layout.switch(number).inflate(16, 8).collidepoint(point):
                self._ask_board(self._board.flip, number)

    def unclick(self, now: float) -> None:
        if self._clicked is not None:
            self._ask_board(self._board.release, self._clicked)
            self._clicked = None

    def _remark(self) -> str:
        speed = self._pacer.speed
        remarks = [self._port[0]] if self._port else []
        if speed < _SLOW_BELOW:
            remarks.append(f"{speed:.0%} of true speed")
        return "     ".join(remarks)

    def _state(self) -> tuple[object, ...]:
        """All that the picture of the board depends on."""
        board = self._board
        return (
            (board.terminal.bytes_received, board.listener.broken_frames, self._remark()),
            (board.display.brightness(board.cycle).round(1).tolist(), board.leds),
            (board.switches, board.held.copy()),
        )

    def update(self, now: float) -> bool:
        if self._port:
            self._pacer.ask(self._port[1].poll)
        self._pacer.catch_up(_WORK_SECONDS)
        state = self._state()
        changed, self._drawn = state != self._drawn, state
        return changed

    def draw(self, canvas: Canvas, now: float) -> None:
        view.draw_board(canvas, self._board, self._design, self._remark())


class VideoBoardScreen(BoardScreen):
    """It draws each frame in turn, and looks for them twice as often as they come."""

    frame_seconds = shell.FRAME_SECONDS / 2

    def __init__(self, board: VideoBoard, design: Design, pacer: Pacer, port: Port | None) -> None:
        super().__init__(board, design, pacer, port)
        self._video_board, self._picture = board, board.monitor.picture
        self._waiting: collections.deque[Picture] = collections.deque(maxlen=_MOST_FRAMES_WAITING)
        self._has_board_changed = True
        board.monitor.on_frame.append(self._waiting.append)

    def _state(self) -> tuple[object, ...]:
        return *super()._state(), self._video_board.sram.counts.total()

    def update(self, now: float) -> bool:
        if has_frame := bool(self._waiting):
            self._picture = self._waiting.popleft()
        self._has_board_changed = super().update(now)
        return self._has_board_changed or has_frame or self._video_board.monitor.signal is None

    def draw(self, canvas: Canvas, now: float) -> None:
        super().draw(canvas, now)
        draw_monitor(canvas, self._video_board, self._picture)

    def draw_changes(self, canvas: Canvas, now: float) -> None:
        if self._has_board_changed:
            super().draw(canvas, now)
        draw_monitor(canvas, self._video_board, self._picture)


def _icon() -> pygame.Surface:
    icon = pygame.Surface((_ICON_SIDE, _ICON_SIDE))
    view.draw_digit(Canvas(icon, icon.get_size()), Box(20, 6, 48, 84), [1] * SEGMENTS)
    return icon


@contextlib.contextmanager
def board_window(
    board: VirtualBoard, design: Design, port: Port | None = None
) -> Iterator[Iterator[None]]:
    """The open window's frames."""
    size = layout.size_for(design)
    with contextlib.ExitStack() as stack:
        window = stack.enter_context(shell.open_window("Tilewright virtual board", size, _icon()))
        # Without it, a key such as # would not say what it writes.
        pygame.key.start_text_input()
        screen: BoardScreen
        if isinstance(board, VideoBoard):
            pacer = stack.enter_context(pacing_in_background(board))
            screen = VideoBoardScreen(board, design, pacer, port)
        else:
            screen = BoardScreen(board, design, Pacer(board), port)
        yield shell.frames(window, screen, size)

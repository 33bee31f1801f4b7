"""Connects keys and the mouse to a virtual board's buttons, switches and serial line."""

import contextlib
from collections.abc import Iterator

import pygame

from tilewright.gateware.designs import Design
from tilewright.gateware.lib.seven_segment import SEGMENTS
from tilewright.render.canvas import Box, Canvas
from tilewright.ui import shell
from tilewright.ui.board import layout, view
from tilewright.virtual.board import VirtualBoard
from tilewright.virtual.bridge import Inlet
from tilewright.virtual.pace import Pacer

_WORK_SECONDS = 0.012
_SLOW_BELOW = 0.9
_ICON_SIDE = 96
_BUTTON_OF_KEY = {button.key: name for name, button in layout.BUTTONS.items()}


class BoardScreen(shell.Screen):
    def __init__(
        self, board: VirtualBoard, design: Design, port: tuple[str, Inlet] | None = None
    ) -> None:
        self._board, self._design, self._port = board, design, port
        self._pacer = Pacer(board)
        self._clicked: str | None = None
        self._drawn: tuple[object, ...] = ()

    def _flip(self, switch: int) -> None:
        self._board.set_switches(self._board.switches ^ 1 << switch)

    def press(self, key: int, now: float) -> None:
        if key in _BUTTON_OF_KEY:
            self._board.press(_BUTTON_OF_KEY[key])
        elif key in layout.SWITCH_KEYS:
            self._flip(layout.SWITCH_KEYS.index(key))
        elif key == pygame.K_ESCAPE:
            self.is_open = False

    def release(self, key: int, now: float) -> None:
        if key in _BUTTON_OF_KEY:
            self._board.release(_BUTTON_OF_KEY[key])

    def type(self, text: str, now: float) -> None:
        if self.is_open:
            self._board.send(text.encode(errors="ignore"))

    def click(self, point: tuple[float, float], now: float) -> None:
        for name, button in layout.BUTTONS.items():
            if button.box.collidepoint(point):
                self._clicked = name
                self._board.press(name)
        for number in range(len(layout.SWITCH_KEYS)):
            if layout.switch(number).inflate(16, 8).collidepoint(point):
                self._flip(number)

    def unclick(self, now: float) -> None:
        if self._clicked is not None:
            self._board.release(self._clicked)
            self._clicked = None

    def _remark(self) -> str:
        speed = self._pacer.speed
        remarks = [self._port[0]] if self._port else []
        return "     ".join(remarks + [f"{speed:.0%} of true speed"] * (speed < _SLOW_BELOW))

    def update(self, now: float) -> bool:
        board = self._board
        if self._port:
            self._port[1].poll()
        self._pacer.catch_up(_WORK_SECONDS)
        state = (
            (board.terminal.bytes_received, board.listener.broken_frames, self._remark()),
            (board.display.brightness(board.cycle).round(1).tolist(), board.leds),
            (board.switches, sorted(board.held)),
        )
        changed, self._drawn = state != self._drawn, state
        return changed

    def draw(self, canvas: Canvas, now: float) -> None:
        view.draw_board(canvas, self._board, self._design, self._remark())


def _icon() -> pygame.Surface:
    icon = pygame.Surface((_ICON_SIDE, _ICON_SIDE))
    view.draw_digit(Canvas(icon, icon.get_size()), Box(20, 6, 48, 84), [1] * SEGMENTS)
    return icon


@contextlib.contextmanager
def board_window(
    board: VirtualBoard, design: Design, port: tuple[str, Inlet] | None = None
) -> Iterator[Iterator[None]]:
    """The open window's frames."""
    with shell.open_window("Tilewright virtual board", layout.DESIGN, _icon()) as window:
        # Without it, a key such as # would not say what it writes.
        pygame.key.start_text_input()
        yield shell.frames(window, BoardScreen(board, design, port), layout.DESIGN)

"""Connects keys and the mouse to a virtual board, which runs in a thread of its own."""

import collections
import contextlib
import functools
from collections.abc import Iterator

import pygame

from tilewright.core.segment_font import SEGMENTS
from tilewright.fpga.sim.circuit import UnsupportedDesignError
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.fpga.virtual.bridge import RxFeed
from tilewright.fpga.virtual.frame import Frame
from tilewright.fpga.virtual.pace import BackgroundPacer
from tilewright.render.canvas import Box, Canvas
from tilewright.ui import shell
from tilewright.ui.board import foot_view, layout, parts_view, view
from tilewright.ui.board.foot_view import Notice
from tilewright.ui.board.keys import KeyRouter, Target
from tilewright.ui.board.legend import Legend
from tilewright.ui.board.monitor_view import draw_picture
from tilewright.ui.move_keys import letter_meant, shown_key, shown_move_keys

_TRUE_SPEED_FROM = 0.98
_ICON_SIDE = 96
_MOST_FRAMES_WAITING = 4
_LIGHTS_A_SECOND = 30
# A step is a frame, which is waited for for so many slices, or else a frame's usual time.
_SLICES_A_STEP, _STEP_MS = 4, 1000 / 60


class BoardScreen(shell.Screen):
    """It draws each of the monitor's frames in turn, and looks twice as often as they come."""

    frame_seconds = shell.FRAME_SECONDS / 2

    def __init__(self, board: VirtualBoard, legend: Legend, feed: RxFeed | None = None) -> None:
        self._feed = feed
        self._commands = {
            pygame.K_p: self._pause,
            pygame.K_n: self._step,
            pygame.K_r: self._power_cycle,
        }
        self._attach(board, legend)

    def _attach(self, board: VirtualBoard, legend: Legend) -> None:
        self.board, self._legend = board, legend
        self.moves_by_position, self._last_key = legend.moves_by_position, pygame.K_UNKNOWN
        self.notice: Notice | None = None
        self._frame = board.monitor.frame
        self._waiting: collections.deque[Frame] = collections.deque(maxlen=_MOST_FRAMES_WAITING)
        board.monitor.on_frame.append(self._waiting.append)
        self._clicked: str | None = None
        self._drawn: tuple[object, ...] = ()
        self._lights, self._lights_due = parts_view.lights_of(board), 0.0
        self._is_all_new = self._are_lights_new = self._is_frame_new = False
        self.pacer = BackgroundPacer(board)
        self._keys = KeyRouter(board, self.pacer.ask)

    def close(self) -> None:
        self.pacer.stop()

    def show(self, board: VirtualBoard, legend: Legend) -> None:
        """In the place of the last, which must have been closed."""
        target = self._keys.target
        self._attach(board, legend)
        if target in self._keys.targets:
            self._keys.target = target

    def own_design(self) -> tuple[int, int]:
        return layout.size_for(self.board)

    def _pause(self) -> None:
        self.pacer.is_paused = not self.pacer.is_paused

    def _step(self) -> None:
        self.pacer.is_paused = True
        if (board := self.board).monitor.frame:
            self.pacer.ask(functools.partial(board.run_frames, 1, _SLICES_A_STEP))
        else:
            self.pacer.ask(functools.partial(board.run, board.ticks_in(_STEP_MS)))

    def _power_cycle(self) -> None:
        self.pacer.ask(self.board.power_cycle)
        self.pacer.failure = None

    def shortcut(self, key: int) -> None:
        if key in self._commands:
            self._keys.is_typing = False
            self._commands[key]()
        else:
            self._keys.is_typing = self._keys.reaches(Target.UART)

    def press(self, key: int, now: float) -> None:
        self._keys.is_typing, self._last_key = False, key
        if key == pygame.K_F12:
            self._keys.next_target()
        elif key == pygame.K_ESCAPE and self._keys.target is Target.BUTTONS:
            self.is_open = False
        elif key in self._commands and self._keys.has_ctrl:
            self.shortcut(key)
        else:
            self._keys.press(key)

    def release(self, key: int, now: float) -> None:
        self._keys.release(key)

    def type(self, text: str, now: float) -> None:
        if self.moves_by_position and text.isprintable():
            text, self._last_key = letter_meant(self._last_key, text), pygame.K_UNKNOWN
        self._keys.type(text)

    def click(self, point: tuple[float, float], now: float) -> None:
        board = self.board
        for label, box in zip(board.labels("buttons"), layout.buttons(board), strict=True):
            if box.collidepoint(point):
                self._clicked = label
                self.pacer.ask(functools.partial(board.press, label))
        for number, box in enumerate(layout.switches(board)):
            if box.inflate(box.width / 3, 8).collidepoint(point):
                self.pacer.ask(functools.partial(board.flip, number))
        for number, command in enumerate(self._commands.values()):
            if layout.command(number).collidepoint(point):
                command()
        for number, target in enumerate(self._keys.targets):
            if layout.key_target(number).collidepoint(point):
                self._keys.target = target

    def unclick(self, now: float) -> None:
        if self._clicked is not None:
            self.pacer.ask(functools.partial(self.board.release, self._clicked))
            self._clicked = None

    def _speed(self) -> float:
        speed = self.pacer.speed
        return 1 if speed is None or speed >= _TRUE_SPEED_FROM else round(speed, 2)

    def _speed_text(self) -> str:
        board = self.board
        if self.pacer.is_paused or self.pacer.failure:
            return f"paused at {board.now / board.tick_hz:.3f} s"
        if self.pacer.speed is None:
            return ""
        return "true speed" if (speed := self._speed()) == 1 else f"{speed:.0%} of true speed"

    def _notice(self) -> Notice | None:
        if (failure := self.pacer.failure) is None or self.notice:
            return self.notice
        if not isinstance(failure, UnsupportedDesignError):
            raise failure
        return Notice("The design has stopped", str(failure), is_error=True)

    def _state(self, now: float) -> tuple[object, ...]:
        """All that is drawn depends on, but for the lights and the picture."""
        board, frame = self.board, self._frame
        is_dark = frame is None and "vga" in board.parts
        return (
            (board.terminal.bytes_received, board.listener.broken_frames),
            (board.switches, board.held.copy(), board.sram.counts.total() > 0),
            (self._speed_text(), self._keys.target, self._notice()),
            (frame and (frame.size, frame.has_stray_colour), is_dark and int(2 * now)),
        )

    def update(self, now: float) -> bool:
        if self._feed:
            self.pacer.ask(self._feed.poll)
        # For a PS/2 keyboard, Ctrl, F11 and the keypad are keys like any other.
        self.takes_every_key = self._keys.target is Target.PS2
        frame, lights, state = self._frame, self._lights, self._drawn
        if self._waiting:
            self._frame = self._waiting.popleft()
        elif self.board.monitor.frame is None:
            self._frame = None
        if now >= self._lights_due:
            self._lights = parts_view.lights_of(self.board)
            self._lights_due = now + 1 / _LIGHTS_A_SECOND
        self._drawn = self._state(now)
        self._is_frame_new, self._are_lights_new = self._frame is not frame, self._lights != lights
        self._is_all_new = self._drawn != state
        return self._is_all_new or self._are_lights_new or self._is_frame_new

    def draw(self, canvas: Canvas, now: float) -> None:
        is_paused, speed = self.pacer.is_paused, self._speed()
        view.draw_board(canvas, self.board, self._legend, self._lights, self._frame, speed)
        hint, width = self._legend.hint, self.own_design()[0]
        if self.moves_by_position:
            hint = f"{shown_move_keys()} moves, and {shown_key('R')} resets."
        foot_view.draw_foot(canvas, self._keys, hint, width, is_paused=is_paused)
        foot_view.draw_speed(canvas, self._speed_text(), is_true=speed == 1 and not is_paused)
        if notice := self._notice():
            foot_view.draw_notice(canvas, notice)

    def draw_changes(self, canvas: Canvas, now: float) -> None:
        if self._is_all_new or (self._are_lights_new and self._notice()):
            self.draw(canvas, now)
            return
        if self._are_lights_new:
            parts_view.draw_lights(canvas, self.board, self._lights)
        if self._is_frame_new and self._frame:
            draw_picture(canvas, self._frame)


def _icon() -> pygame.Surface:
    icon = pygame.Surface((_ICON_SIDE, _ICON_SIDE))
    parts_view.draw_digit(Canvas(icon, icon.get_size()), Box(20, 6, 48, 84), [1] * SEGMENTS)
    return icon


@contextlib.contextmanager
def board_window(
    board: VirtualBoard, legend: Legend, feed: RxFeed | None = None
) -> Iterator[tuple[BoardScreen, Iterator[None]]]:
    """The open window's screen, and its frames."""
    size = layout.size_for(board)
    with shell.open_window("Tilewright virtual board", size, _icon()) as window:
        # Without it, a key such as # would not say what it writes.
        pygame.key.start_text_input()
        with contextlib.closing(BoardScreen(board, legend, feed)) as screen:
            yield screen, shell.frames(window, screen, size)

"""The window on a desk: it passes on keys and clicks, and draws what has changed."""

import contextlib
from collections.abc import Callable, Iterator

import pygame

from tilewright.app.board.desk import Desk
from tilewright.app.board.keys import Target
from tilewright.app.board.panels import SignalList
from tilewright.core.segment_font import SEGMENTS
from tilewright.render.canvas import Box, Canvas
from tilewright.ui import shell
from tilewright.ui.board import foot_view, layout, panel_view, parts_view, view
from tilewright.ui.board.monitor_view import draw_picture
from tilewright.ui.board.sound import Loudspeaker
from tilewright.ui.move_keys import letter_meant, shown_key, shown_move_keys

_ICON_SIDE = 96
_LIGHTS_A_SECOND = 30
_PAGES = {pygame.K_PAGEUP: -1, pygame.K_PAGEDOWN: 1}


class BoardScreen(shell.Screen):
    """Draws each of the monitor's frames in turn, and looks twice as often as they come."""

    frame_seconds = shell.FRAME_SECONDS / 2

    def __init__(self, desk: Desk) -> None:
        self.desk, self.moves_by_position = desk, desk.legend.moves_by_position
        self._commands = {
            pygame.K_p: desk.toggle_pause,
            pygame.K_n: desk.step,
            pygame.K_r: desk.power_cycle,
        }
        self._list_commands = {pygame.K_w: desk.toggle_warnings, pygame.K_f: self._find}
        self.loudspeaker = Loudspeaker(desk.sound)
        self._last_key = pygame.K_UNKNOWN
        self._let_go: Callable[[], None] | None = None
        self._drawn: tuple[object, ...] = ()
        self._lights, self._lights_due = parts_view.lights_of(desk.board), 0.0
        self._is_all_new = self._are_lights_new = self._is_frame_new = False

    @property
    def _has_remarks(self) -> bool:
        return bool(self.desk.legend.warnings or self.desk.legend.remarks)

    @property
    def _finder(self) -> SignalList | None:
        """The list of signals, while a name is being typed in it."""
        panel = self.desk.panel
        return panel if isinstance(panel, SignalList) and panel.is_finding else None

    def own_design(self) -> tuple[int, int]:
        width, height = layout.size_for(self.desk.board)
        return width, round(layout.WARNINGS.bottom + 8) if self._has_remarks else height

    def _find(self) -> None:
        if signals := self.desk.signals:
            self.desk.pacer.is_paused = signals.is_finding = True
            self.desk.shows_warnings = False

    def _command_for(self, key: int) -> Callable[[], None] | None:
        # A design of our own has neither list, and takes those keys on its serial line.
        return (self._commands | (self._list_commands if self.desk.signals else {})).get(key)

    def shortcut(self, key: int) -> None:
        keys, command = self.desk.keys, self._command_for(key)
        keys.is_typing = not command and keys.reaches(Target.UART)
        if command:
            command()

    def scroll(self, steps: int, point: tuple[float, float]) -> None:
        if panel := self.desk.panel:
            panel.scroll(3 * steps)

    def press(self, key: int, now: float) -> None:
        keys = self.desk.keys
        keys.is_typing, self._last_key = False, key
        if (panel := self.desk.panel) and key in _PAGES:
            panel.scroll(_PAGES[key] * (panel.rows_in_view - 1))
        elif finder := self._finder:
            finder.press(pygame.key.name(key))
        elif key == pygame.K_ESCAPE and self.desk.shows_warnings:
            self.desk.toggle_warnings()
        elif key == pygame.K_F12:
            keys.next_target()
        elif key == pygame.K_ESCAPE and keys.target is Target.BUTTONS:
            self.is_open = False
        elif self._command_for(key) and keys.is_down("ctrl"):
            self.shortcut(key)
        else:
            keys.press(pygame.key.name(key))

    def release(self, key: int, now: float) -> None:
        self.desk.keys.release(pygame.key.name(key))

    def type(self, text: str, now: float) -> None:
        if finder := self._finder:
            finder.type(text)
        if self.moves_by_position and text.isprintable():
            text, self._last_key = letter_meant(self._last_key, text), pygame.K_UNKNOWN
        self.desk.keys.type(text)

    def click(self, point: tuple[float, float], now: float) -> None:
        desk, board = self.desk, self.desk.board
        if (panel := desk.panel) and layout.panel(board).collidepoint(point):
            panel.choose(int((point[1] - layout.panel_rows(board).top) // layout.ROW_HEIGHT))
            return
        if self._has_remarks and layout.WARNINGS.collidepoint(point):
            desk.toggle_warnings()
        for label, box in zip(board.buttons.labels, layout.buttons(board), strict=True):
            if box.collidepoint(point):
                self._let_go = desk.hold_button(label)
        for number, box in enumerate(layout.switches(board)):
            if box.inflate(box.width / 3, 8).collidepoint(point):
                desk.flip_switch(number)
        for number, command in enumerate(self._commands.values()):
            if layout.command(number).collidepoint(point):
                command()
        for number, target in enumerate(desk.keys.targets):
            if layout.key_target(number).collidepoint(point):
                desk.keys.target = target

    def unclick(self, now: float) -> None:
        if self._let_go is not None:
            self._let_go()
            self._let_go = None

    def _state(self, now: float) -> tuple[object, ...]:
        """Returns all that the drawing depends on, but for the lights and the picture."""
        desk, board, frame = self.desk, self.desk.board, self.desk.frame
        is_dark = frame is None and board.monitor.is_wired
        return (
            (board, len(board.uart.received), board.uart.listener.broken_frames),
            (board.switches.levels, board.buttons.held.copy(), board.sram.has_faults),
            (desk.speed_text, desk.keys.target, desk.notice()),
            (panel := desk.panel) and (panel, panel.state, desk.pacer.is_paused and board.now),
            (frame and (frame.size, frame.has_stray_colour), is_dark and int(2 * now)),
        )

    def update(self, now: float) -> bool:
        desk, lights, state = self.desk, self._lights, self._drawn
        board, frame = desk.board, desk.frame
        desk.poll()
        self.loudspeaker.play()
        # For a PS/2 keyboard, Ctrl, F11 and the keypad are keys like any other.
        self.takes_every_key = desk.keys.target is Target.PS2
        if now >= self._lights_due or desk.board is not board:
            self._lights = parts_view.lights_of(desk.board)
            self._lights_due = now + 1 / _LIGHTS_A_SECOND
        self._drawn = self._state(now)
        self._is_frame_new, self._are_lights_new = desk.frame is not frame, self._lights != lights
        self._is_all_new = self._drawn != state
        return self._is_all_new or self._are_lights_new or self._is_frame_new

    def draw(self, canvas: Canvas, now: float) -> None:
        desk = self.desk
        is_paused, speed, hint = desk.pacer.is_paused, desk.speed, desk.legend.hint
        hint = f"Serial port: {desk.port_name}" if desk.port_name else hint
        view.draw_board(canvas, desk.board, desk.legend, self._lights, desk.frame, speed)
        if self.moves_by_position and not desk.port_name:
            hint = f"{shown_move_keys()} moves, and {shown_key('R')} resets."
        foot_view.draw_foot(canvas, desk.keys, hint, self.own_design()[0], is_paused=is_paused)
        foot_view.draw_speed(canvas, desk.speed_text, is_true=speed == 1 and not is_paused)
        if self._has_remarks:
            foot_view.draw_first_warning(canvas, desk.legend, self.own_design()[0])
        if panel := desk.panel:
            panel_view.draw_panel(canvas, desk.board, panel, desk.speed_text)
        if notice := desk.notice():
            foot_view.draw_notice(canvas, notice)

    def draw_changes(self, canvas: Canvas, now: float) -> None:
        if self._is_all_new or (self._are_lights_new and (self.desk.notice() or self.desk.panel)):
            self.draw(canvas, now)
            return
        if self._are_lights_new:
            parts_view.draw_lights(canvas, self.desk.board, self._lights)
        if self._is_frame_new and self.desk.frame:
            draw_picture(canvas, self.desk.frame)


def _icon() -> pygame.Surface:
    icon = pygame.Surface((_ICON_SIDE, _ICON_SIDE))
    parts_view.draw_digit(Canvas(icon, icon.get_size()), Box(20, 6, 48, 84), [1] * SEGMENTS)
    return icon


@contextlib.contextmanager
def board_window(desk: Desk) -> Iterator[tuple[BoardScreen, Iterator[None]]]:
    """Opens a window and starts the desk. It gives the screen, and an iterator over its frames."""
    screen = BoardScreen(desk)
    size = screen.own_design()
    with shell.open_window("Tilewright virtual board", size, _icon()) as window:
        # Without it, a key such as # would not say what it writes.
        pygame.key.start_text_input()
        with desk, contextlib.closing(screen.loudspeaker):
            yield screen, shell.frames(window, screen, size)

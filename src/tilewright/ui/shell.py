"""A resizable window that runs a screen at 60 frames a second."""

import abc
import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from pathlib import Path
from typing import TypeVar

import pygame

from tilewright.app.background import in_background
from tilewright.core.errors import NoDisplayError
from tilewright.render import palette
from tilewright.render.canvas import Canvas
from tilewright.ui.move_keys import key_meant

T = TypeVar("T")

FRAME_SECONDS = 1 / 60
_WAITING_SECONDS = 0.1
_SHORTCUT_MODIFIERS = pygame.KMOD_CTRL | pygame.KMOD_LALT | pygame.KMOD_GUI
_NO_DISPLAY = "there is no display to open a window on"
# Python's default lets a thread that saves the game hold up a frame for 5 ms at each turn.
_THREAD_SWITCH_SECONDS = 0.0005
_MOST_OF_DESKTOP = 0.85
_TALL_SHAPE = 0.87
_FULLSCREEN = pygame.event.custom_type()

# Where a layout has no Latin letters, or digits only with Shift, a key counts by its place.
_KEY_AT_PLACE = {
    getattr(pygame, f"KSCAN_{name.upper()}"): getattr(pygame, f"K_{name}")
    for name in "abcdefghijklmnopqrstuvwxyz0123456789"
} | {getattr(pygame, f"KSCAN_KP_{digit}"): getattr(pygame, f"K_{digit}") for digit in range(10)}


class Screen(abc.ABC):
    """What fills a window. Positions are in the units of its design, at any window size."""

    is_open = True
    frame_seconds = FRAME_SECONDS
    takes_every_key = False
    """Whether Ctrl and the keypad are keys like any other, and not for shortcuts and digits."""

    moves_by_position = False
    """Whether the keys that lie where QWERTY has W, A, S and D count as those, on any layout."""

    is_tall = False
    """Whether the window is clearly taller than it is wide."""

    def own_design(self) -> tuple[int, int] | None:
        """Returns the size of the design, if the layout follows the window's shape."""
        return None

    def front(self) -> "Screen":
        """The screen that has the window for now."""
        return self

    @abc.abstractmethod
    def press(self, key: int, now: float) -> None: ...

    @abc.abstractmethod
    def click(self, point: tuple[float, float], now: float) -> None: ...

    def release(self, key: int, now: float) -> None:
        return

    def lose_focus(self) -> None:
        return

    def drag(self, point: tuple[float, float], now: float) -> None:
        return

    def unclick(self, now: float) -> None:
        return

    def scroll(self, steps: int, point: tuple[float, float]) -> None:
        """The mouse's wheel. Down is positive."""
        return

    def shortcut(self, key: int) -> None:
        """A key with Ctrl, or with Command on a Mac."""
        return

    def drop(self, path: Path) -> None:
        """A file is dropped on the window. This goes to the host, whichever screen is in front."""
        return

    def type(self, text: str, now: float) -> None:
        """What a key writes in the user's layout, also with Shift or Ctrl. It follows `press`."""
        return

    @abc.abstractmethod
    def update(self, now: float) -> bool:
        """Returns whether anything has changed that must be drawn."""

    @abc.abstractmethod
    def draw(self, canvas: Canvas, now: float) -> None: ...

    def draw_changes(self, canvas: Canvas, now: float) -> None:
        """The canvas still has the last picture on it."""
        self.draw(canvas, now)


def _start_video() -> None:
    chosen = os.environ.get("SDL_VIDEODRIVER")
    if sys.platform in ("win32", "darwin"):
        has_screen = "SSH_CONNECTION" not in os.environ
    else:
        has_screen = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    if not (chosen or has_screen):
        raise NoDisplayError(_NO_DISPLAY)
    try:
        pygame.display.init()
    except pygame.error as error:
        raise NoDisplayError(f"{_NO_DISPLAY} ({error})") from error
    # SDL falls back to a driver that shows nothing rather than fail.
    if not chosen and pygame.display.get_driver() in ("offscreen", "dummy"):
        raise NoDisplayError(_NO_DISPLAY)


@contextlib.contextmanager
def open_window(title: str, size: tuple[int, int], icon: pygame.Surface) -> Iterator[pygame.Window]:
    # Copying a finished frame to the screen needs no OpenGL, which is slow to start.
    if sys.platform == "linux" and not os.environ.get("WAYLAND_DISPLAY"):
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    with contextlib.ExitStack() as stack:
        stack.callback(pygame.display.quit)
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        _start_video()
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
        desktop = pygame.display.get_desktop_sizes()[0]
        fit = min(1, _MOST_OF_DESKTOP * min(desktop[0] / size[0], desktop[1] / size[1]))
        opening_size = (round(fit * size[0]), round(fit * size[1]))
        window = pygame.Window(title, opening_size, resizable=True, allow_high_dpi=True)
        # Left to the garbage collector, this could hit a later window at the same address.
        stack.callback(window.destroy)
        window.minimum_size = (size[0] // 3, size[1] // 3)
        window.set_icon(icon)
        # Without this, an input method may take the letter keys for itself.
        pygame.key.stop_text_input()
        yield window


class ClosedEarlyError(Exception):
    """The window was closed while it was waiting."""


def while_loading(window: pygame.Window, design: tuple[int, int], load: Callable[[], T]) -> T:
    """The result of `load`. If it is slow, the window says so, and keeps the keys pressed.

    A saved game is checked move by move, which takes seconds if an AI made it very long.
    """
    text, result = "Opening your saved game...", in_background(load)
    while not wait([result], _WAITING_SECONDS).done:
        if pygame.event.peek((pygame.QUIT, pygame.WINDOWCLOSE)):
            raise ClosedEarlyError
        canvas = Canvas(window.get_surface(), design)
        canvas.clear(palette.BACKGROUND)
        canvas.text(text, (design[0] / 2, design[1] / 2), 36, palette.FAINT_TEXT, "centre")
        window.flip()
    return result.result()


def _key_of(event: pygame.Event, screen: Screen) -> int:
    key: int = event.key
    scancode, is_keypad = getattr(event, "scancode", 0), pygame.K_KP_1 <= key <= pygame.K_KP_0
    by_place = int(_KEY_AT_PLACE.get(scancode, key))
    is_latin = pygame.K_SPACE < key < pygame.K_DELETE and not pygame.K_0 <= by_place <= pygame.K_9
    key = key if is_latin or (is_keypad and screen.takes_every_key) else by_place
    is_shortcut = getattr(event, "mod", 0) & _SHORTCUT_MODIFIERS
    return key_meant(key, scancode) if screen.moves_by_position and not is_shortcut else key


def toggle_fullscreen() -> None:
    pygame.event.post(pygame.Event(_FULLSCREEN))


def clipboard() -> str:
    with contextlib.suppress(pygame.error, UnicodeError):
        return pygame.scrap.get_text()
    return ""


def copy(text: str) -> bool:
    with contextlib.suppress(pygame.error):
        pygame.scrap.put_text(text)
        return True
    return False


def _canvas_for(screen: Screen, window: pygame.Window, design: tuple[int, int]) -> Canvas:
    screen.is_tall = window.size[0] < _TALL_SHAPE * window.size[1]
    return Canvas(window.get_surface(), screen.own_design() or design)


def _press(event: pygame.Event, screen: Screen, now: float) -> None:
    key, modifiers = _key_of(event, screen), getattr(event, "mod", 0)
    if key == pygame.K_F11 and not screen.takes_every_key:
        toggle_fullscreen()
    elif screen.takes_every_key or not modifiers & _SHORTCUT_MODIFIERS:
        screen.press(key, now)
    elif not modifiers & pygame.KMOD_ALT:
        screen.shortcut(key)
    if text := getattr(event, "unicode", ""):
        screen.type(text, now)


def _point(
    event: pygame.Event, screen: Screen, window: pygame.Window, canvas: Canvas, now: float
) -> None:
    density = window.get_surface().get_width() / window.size[0]
    x, y = getattr(event, "pos", None) or pygame.mouse.get_pos()
    point = canvas.to_design(density * x, density * y)
    if event.type == pygame.MOUSEWHEEL:
        screen.scroll(-event.y, point)
    elif event.type == pygame.MOUSEMOTION:
        if event.buttons[0]:
            screen.drag(point, now)
    elif event.button == pygame.BUTTON_LEFT:
        screen.click(point, now)


def frames(window: pygame.Window, host: Screen, design: tuple[int, int]) -> Iterator[None]:
    """Runs `host` until it or the window closes, and yields after each frame."""
    next_frame, is_fullscreen = time.perf_counter(), False
    drawn: Screen | None = None
    while host.is_open:
        now = time.perf_counter()
        for event in pygame.event.get():
            screen = host.front()
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                return
            if event.type == pygame.KEYDOWN:
                _press(event, screen, now)
            elif event.type == pygame.KEYUP:
                screen.release(_key_of(event, screen), now)
            elif event.type == pygame.WINDOWFOCUSLOST:
                screen.lose_focus()
            elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
                screen.unclick(now)
            elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.MOUSEWHEEL):
                _point(event, screen, window, _canvas_for(screen, window, design), now)
            elif event.type == pygame.DROPFILE:
                host.drop(Path(event.file))
            elif event.type == _FULLSCREEN:
                is_fullscreen = not is_fullscreen
                window.set_fullscreen(True) if is_fullscreen else window.set_windowed()
            drawn = drawn if event.type == pygame.MOUSEMOTION else None
        screen = host.front()
        if screen.update(now) or screen is not drawn:
            draw = screen.draw_changes if screen is drawn else screen.draw
            draw(_canvas_for(screen, window, design), now)
            window.flip()
            drawn = screen
        yield
        next_frame = max(next_frame + screen.frame_seconds, time.perf_counter())
        time.sleep(max(0, next_frame - time.perf_counter()))

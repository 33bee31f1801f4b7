"""Connects keys and clicks to the session, and the session to the view."""

import contextlib
import itertools
from collections.abc import Callable, Iterator

import pygame

from tilewright.render.canvas import Box, Canvas
from tilewright.render.tiles import draw_tile
from tilewright.twenty48.players import make_player, parse_player
from tilewright.twenty48.rules import Move
from tilewright.ui import shell
from tilewright.ui.twenty48 import layout, view
from tilewright.ui.twenty48.menu import CHOICES, Menu
from tilewright.ui.twenty48.session import Launch, Session

_MOVES = {
    pygame.K_UP: Move.UP,
    pygame.K_w: Move.UP,
    pygame.K_RIGHT: Move.RIGHT,
    pygame.K_d: Move.RIGHT,
    pygame.K_DOWN: Move.DOWN,
    pygame.K_s: Move.DOWN,
    pygame.K_LEFT: Move.LEFT,
    pygame.K_a: Move.LEFT,
}
_PLAYERS = {
    pygame.K_1: None,
    pygame.K_2: "minimax",
    pygame.K_3: "beam",
    pygame.K_4: "mcts",
    pygame.K_7: "expectimax",
}
_IDLE_REDRAW_SECONDS = 0.1
_ICON_SIDE = 64


class GameScreen(shell.Screen):
    def __init__(self, session: Session, own_player: str | None = None) -> None:
        self.session = session
        self.menu: Menu | None = None
        self._players = dict(_PLAYERS)
        self._buttons = list(layout.BUTTONS)
        self._drawn: tuple[object, ...] = ()
        if own_player is not None:
            self._adopt(own_player)

    def _adopt(self, spec: str) -> None:
        """The command line's player takes over the key of its kind, or else gets one of its own."""
        name = parse_player(spec).name
        key = next((key for key, kind in _PLAYERS.items() if kind == name), None)
        if key is None:
            self._buttons.append(layout.OWN_PLAYER_BUTTON._replace(label=name.split(":")[-1]))
        self._players[key or layout.OWN_PLAYER_BUTTON.key] = spec
        self.session.choose_player(spec)

    def press(self, key: int, now: float) -> None:
        session = self.session
        if self.menu is not None:
            self._press_in_menu(self.menu, key)
        elif key in _MOVES:
            session.move(_MOVES[key], now)
        elif key in self._players:
            session.choose_player(self._players[key])
        elif key in (pygame.K_5, pygame.K_6):
            session.change_pace(1 if key == pygame.K_5 else -1)
        elif key == pygame.K_SPACE:
            session.toggle_pause()
        elif key == pygame.K_h:
            session.ask_hint()
        elif key == pygame.K_u:
            session.undo()
        elif key == pygame.K_r:
            session.restart()
        elif key == pygame.K_m:
            self.menu = Menu(session.game.rules)
        elif key == pygame.K_ESCAPE:
            self.is_open = False

    def _press_in_menu(self, menu: Menu, key: int) -> None:
        move = _MOVES.get(key)
        if move in (Move.UP, Move.DOWN):
            menu.select(1 if move is Move.DOWN else -1)
        elif move is not None:
            menu.change(menu.row, 1 if move is Move.RIGHT else -1)
        elif key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self.session.restart(menu.rules)
            self.menu = None
        elif key in (pygame.K_ESCAPE, pygame.K_m):
            self.menu = None

    def click(self, point: tuple[float, float], now: float) -> None:
        if self.menu is not None:
            for row, steps in itertools.product(range(len(CHOICES)), (-1, 1)):
                if layout.menu_arrow(row, steps).collidepoint(point):
                    self.menu.change(row, steps)
        for button in self._buttons if self.menu is None else layout.MENU_BUTTONS:
            if button.box.collidepoint(point):
                self.press(button.key, now)

    def update(self, now: float) -> bool:
        session = self.session
        session.update(now, held=self.menu is not None)
        # Text that changes by itself, such as a notice's end, can wait for the slow redraw.
        state = (session.game.board, session.animation(now)[1], now // _IDLE_REDRAW_SECONDS)
        changed, self._drawn = state != self._drawn, state
        return changed

    def draw(self, canvas: Canvas, now: float) -> None:
        session = self.session
        view.draw_session(canvas, session, now)
        lit = {key for key, spec in self._players.items() if spec == session.player}
        lit |= {pygame.K_SPACE} if session.paused else set()
        for button in (*self._buttons, layout.MOVE_KEYS):
            view.draw_button(canvas, button, button.key in lit)
        if self.menu is not None:
            view.draw_menu(canvas, self.menu)


def _icon() -> pygame.Surface:
    icon = pygame.Surface((_ICON_SIDE, _ICON_SIDE), pygame.SRCALPHA)
    draw_tile(Canvas(icon, icon.get_size()), Box(icon.get_rect()), 11)
    return icon


@contextlib.contextmanager
def game_window(
    launch: Launch, warn: Callable[[str], None]
) -> Iterator[tuple[GameScreen, Iterator[None]]]:
    """The open window's screen, and its frames."""
    if launch.player is not None:
        # A mistake in a player belongs on the command line that made it.
        make_player(launch.player)
    with shell.open_window("Tilewright", layout.DESIGN, _icon()) as window:
        # A saved game is checked move by move, which takes seconds if an AI made it very long.
        loading = shell.while_waiting(
            window, layout.DESIGN, "Opening your saved game...", lambda: Session(launch, warn)
        )
        with contextlib.closing(loading) as session:
            screen = GameScreen(session, launch.player)
            yield screen, shell.frames(window, screen, layout.DESIGN)


def play_in_window(launch: Launch, warn: Callable[[str], None]) -> None:
    with contextlib.suppress(shell.ClosedEarlyError), game_window(launch, warn) as (_, frames):
        for _frame in frames:
            pass

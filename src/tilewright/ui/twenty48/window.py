"""Connects keys and clicks to the session, and the session to the view."""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

import pygame

from tilewright.render.canvas import Canvas
from tilewright.render.reels import Twenty48Reel
from tilewright.render.tiles import tile_icon
from tilewright.twenty48.players import make_player, parse_player
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.transcript import Transcript
from tilewright.ui import shell
from tilewright.ui.launch import Launch
from tilewright.ui.replay.session import Session as ReplaySession
from tilewright.ui.replay.window import ReplayScreen
from tilewright.ui.twenty48 import layout, view
from tilewright.ui.twenty48.menu import CHOICES, Menu
from tilewright.ui.twenty48.session import Session
from tilewright.ui.widgets import adopt_player, draw_button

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
    pygame.K_8: "ntuple",
}


class GameScreen(shell.Screen):
    def __init__(
        self, session: Session, launch: Launch[Rules], warn: Callable[[str], None]
    ) -> None:
        self.session, self._launch, self._warn = session, launch, warn
        self.replay: ReplayScreen | None = None
        self.menu: Menu | None = None
        self._players = dict(_PLAYERS)
        self._buttons = list(layout.BUTTONS)
        self._pacer = shell.Pacer()
        if (own_player := launch.player) is not None:
            name = parse_player(own_player).name
            adopt_player(name, own_player, self._players, self._buttons, layout.OWN_PLAYER_BUTTON)
            session.choose_player(own_player)
        if layout.STRONGEST_BUTTON.key not in self._players:
            self._players[layout.STRONGEST_BUTTON.key] = "auto"
            self._buttons.append(layout.STRONGEST_BUTTON)

    def _open_review(self) -> None:
        game = self.session.game
        if not game.move_count:
            self.session.notices.say("There is no move to review.")
            return
        self.session.step_aside()
        reel, launch = Twenty48Reel(Transcript.of(game)), replace(self._launch, player=None)
        self.replay = ReplayScreen(ReplaySession(reel, launch, self._warn, reel.length))
        self.replay.session.opens_at_downfall = True

    def front(self) -> shell.Screen:
        if self.replay is not None and not self.replay.is_open:
            step, game = self.replay.takeover, self.session.game
            self.close()
            if step is not None and step < game.move_count:
                self.session.take_over(Transcript.of(game).game_from(step))
            else:
                self.session.come_back()
        return self.replay or self

    def close(self) -> None:
        if self.replay is not None:
            self.replay.session.close()
        self.replay = None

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
        elif key == pygame.K_v:
            self._open_review()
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
        buttons = (
            [*self._buttons, layout.REVIEW_BUTTON] if self.session.game.over else self._buttons
        )
        for button in buttons if self.menu is None else layout.MENU_BUTTONS:
            if button.box.collidepoint(point):
                self.press(button.key, now)

    def update(self, now: float) -> bool:
        session = self.session
        session.is_behind_menu = self.menu is not None
        session.update(now)
        return self._pacer.must_draw((session.game.board, session.animation(now)[1]), now)

    def draw(self, canvas: Canvas, now: float) -> None:
        session = self.session
        view.draw_session(canvas, session, now)
        lit = {key for key, spec in self._players.items() if spec == session.player}
        lit |= {pygame.K_SPACE} if session.paused else set()
        for button in (*self._buttons, layout.MOVE_KEYS):
            draw_button(canvas, button, button.key in lit)
        if self.menu is not None:
            view.draw_menu(canvas, self.menu)


@contextlib.contextmanager
def game_window(
    launch: Launch[Rules], warn: Callable[[str], None]
) -> Iterator[tuple[GameScreen, Iterator[None]]]:
    """The open window's screen, and its frames."""
    # A mistake in a player or its weights belongs on the command line that made it.
    if launch.weights is not None:
        from tilewright.twenty48.learning.weights_file import read_header

        read_header(launch.weights)
    if launch.player is not None:
        make_player(launch.player, weights=launch.weights)
    with shell.open_window("Tilewright", layout.DESIGN, tile_icon()) as window:
        loading = shell.while_loading(window, layout.DESIGN, lambda: Session(launch, warn))
        with (
            contextlib.closing(loading) as session,
            contextlib.closing(GameScreen(session, launch, warn)) as screen,
        ):
            yield screen, shell.frames(window, screen, layout.DESIGN)

"""The window of 2048, which connects keys and clicks to its session."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pygame

from tilewright.app.play.activity import Activity
from tilewright.app.play.launch import Launch
from tilewright.app.play.menus import Menu
from tilewright.app.play.twenty48 import menus
from tilewright.app.play.twenty48.editor import Editor
from tilewright.app.play.twenty48.history import Twenty48History
from tilewright.app.play.twenty48.quiz import Quiz
from tilewright.app.play.twenty48.replay import Twenty48Replay
from tilewright.app.play.twenty48.session import Twenty48Session, check_launch
from tilewright.render.canvas import Canvas
from tilewright.render.tiles import tile_icon
from tilewright.twenty48.game import Game
from tilewright.twenty48.rules import Rules, describe
from tilewright.ui import shell
from tilewright.ui.history import HistoryPage
from tilewright.ui.host import Host
from tilewright.ui.move_keys import shown_key
from tilewright.ui.page import Page, Window, desktop, window_for
from tilewright.ui.twenty48 import view
from tilewright.ui.twenty48.editor import EditorPage
from tilewright.ui.twenty48.page import MOVE_OF_KEY, BoardPage, move_key
from tilewright.ui.twenty48.quiz import QuizPage
from tilewright.ui.twenty48.replay import Twenty48ReplayPage
from tilewright.ui.widgets import Button, buttons_in, cells_of


def _practice_menu(session: Twenty48Session) -> Menu:
    note = f"{shown_key('R')} tries it again, with fresh tiles."
    return replace(menus.practice_menu(session), notes=lambda: [note])


_PAGES: dict[type[Activity], Callable[[Any], Page[Any]]] = {
    Editor: EditorPage,
    Quiz: QuizPage,
    Twenty48History: HistoryPage,
    Twenty48Replay: Twenty48ReplayPage,
}
_MENUS = {
    pygame.K_m: menus.new_game_menu,
    pygame.K_c: menus.coach_menu,
    pygame.K_i: Twenty48Session.players_menu,
    pygame.K_p: _practice_menu,
}
_COMMANDS: dict[int, Callable[[Twenty48Session], None]] = {
    pygame.K_SPACE: Twenty48Session.toggle_pause,
    pygame.K_h: Twenty48Session.ask_hint,
    pygame.K_u: Twenty48Session.undo,
    pygame.K_b: Twenty48Session.bring_back,
    pygame.K_r: Twenty48Session.restart,
    pygame.K_v: Twenty48Session.review,
    pygame.K_n: Twenty48Session.open_notebook,
    pygame.K_l: Twenty48Session.list_games,
}
_COACH_KEYS = [
    (pygame.K_h, "H", "Hint"),
    (pygame.K_c, "C", "Coach"),
    (pygame.K_p, "P", "Practise"),
    (pygame.K_n, "N", "Notebook"),
    (pygame.K_v, "V", "Review"),
    (pygame.K_l, "L", "Past games"),
]


class Twenty48Page(Host[Twenty48Session], BoardPage[Twenty48Session]):
    def _page_for(self, activity: Activity) -> Page[Any]:
        return _PAGES[type(activity)](activity)

    def shortcut(self, key: int) -> None:
        if key == pygame.K_v:
            self.session.paste()
        elif key == pygame.K_c:
            self.session.copy_board()

    def press(self, key: int, now: float) -> None:
        if self.menu:
            self.menu.press(key)
        elif key in MOVE_OF_KEY:
            self.session.move(MOVE_OF_KEY[key], now)
        elif key in _MENUS:
            self._open_menu(_MENUS[key](self.session), key)
        elif key in _COMMANDS:
            _COMMANDS[key](self.session)
        elif key == pygame.K_f:
            shell.toggle_fullscreen()
        elif key == pygame.K_ESCAPE:
            self.is_open = self.session.put_card_away()
        else:
            self._press_for_ai(key)

    def click(self, point: tuple[float, float], now: float) -> None:
        if self.menu:
            self.menu.click(point)
        else:
            super().click(point, now)

    def buttons(self) -> list[Button]:
        session, boxes, keys = self.session, list(self.layout.coach_keys), list(_COACH_KEYS)
        bar = [
            (pygame.K_b, "B", "Last game") if session.left_games else move_key("Move"),
            (pygame.K_u, "U", "Undo"),
            (pygame.K_r, "R", "Try again" if session.practice else "New game"),
            (pygame.K_m, "M", "New game" if session.practice else "Size and rules"),
            (pygame.K_i, "I", "AI players"),
            (pygame.K_f, "F", "Full screen"),
        ]
        if view.shows_ai_keys(session):
            boxes += cells_of(self.layout.coach, 2, 4)[:4]
            keys += [(pygame.K_SPACE, "Space", "Go on" if session.paused else "Pause")]
            keys += [(pygame.K_1, "1", "You play"), (pygame.K_5, "5", "Faster")]
            keys += [(pygame.K_6, "6", "Slower")]
        found = [Button(box, *key) for box, key in zip(boxes, keys, strict=True)]
        review = [view.review_button(self.layout)] if session.shows_ending else []
        return [*buttons_in(self.bars, bar), *found, *review]

    def _moving_parts(self, now: float) -> object:
        session = self.session
        return session.game.board, session.animation.progress(now), session.hint is None

    def draw(self, canvas: Canvas, now: float) -> None:
        game = self.session.game
        self.draw_frame(canvas, "2048", f"{describe(game.rules)}, seed {game.seed}")
        view.draw_session(canvas, self.layout, self.session, now)
        super().draw(canvas, now)


def game_window(launch: Launch[Rules, Game], warn: Callable[[str], None]) -> Window[Twenty48Page]:
    check_launch(launch)
    session = functools.partial(Twenty48Session, launch, desktop(warn))
    return window_for("Tilewright", tile_icon(), lambda: Twenty48Page(session()))

"""The window of 2048, which connects keys and clicks to its session."""

import functools
from collections.abc import Callable
from typing import Any

import pygame

from tilewright.app.play.launch import Launch
from tilewright.app.play.menus import Menu
from tilewright.app.play.twenty48 import menus
from tilewright.app.play.twenty48.editor import Editor
from tilewright.app.play.twenty48.explorer import Explorer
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
from tilewright.ui.move_keys import shown_key
from tilewright.ui.page import Host, Page, Window, desktop, window_for
from tilewright.ui.twenty48 import view
from tilewright.ui.twenty48.editor import EditorPage
from tilewright.ui.twenty48.explorer import ExplorerPage
from tilewright.ui.twenty48.page import MOVE_OF_KEY, BoardPage, move_keys_button
from tilewright.ui.twenty48.quiz import QuizPage
from tilewright.ui.twenty48.replay import Twenty48ReplayPage
from tilewright.ui.widgets import Button, buttons_in, cells_of

_PAGES: dict[type, Callable[[Any], Page[Any]]] = {
    Editor: EditorPage,
    Explorer: ExplorerPage,
    Quiz: QuizPage,
    Twenty48History: HistoryPage,
    Twenty48Replay: Twenty48ReplayPage,
}


class Twenty48Page(Host[Twenty48Session], BoardPage[Twenty48Session]):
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
        elif key == pygame.K_SPACE and (step := self.session.ended_step):
            if menu := menus.go_on(self.session, step, is_done=self.session.has_succeeded):
                self._open_menu(menu, pygame.K_t)
        elif key == pygame.K_SPACE:
            self.session.toggle_pause()
        elif key == pygame.K_ESCAPE:
            self.session.leave()
        else:
            super().press(key, now)

    def _menu_button(self, key: str, label: str, menu: Callable[[Twenty48Session], Menu]) -> Button:
        return Button(key, label, lambda: self._open_menu(menu(self.session), ord(key.lower())))

    def buttons(self) -> list[Button]:
        session, boxes, practice = self.session, self.layout.coach_keys, self.session.practice
        last_game = Button("B", "Last game", session.bring_back)
        rules_label = "New game" if practice else "Size and rules"
        bar = [
            last_game if session.left_games else move_keys_button("Move"),
            Button("U", "Undo", session.undo),
            Button("R", "Try again" if practice else "New game", session.restart),
            self._menu_button("M", rules_label, menus.new_game_menu),
            lessons := self._menu_button("T", "Lessons", menus.lessons_menu),
            self._menu_button("I", "AI players", Twenty48Session.players_menu),
            Button("F", "Full screen", shell.toggle_fullscreen),
        ]
        side = [
            Button("H", "Hint", session.ask_hint),
            self._menu_button("C", "Coach", menus.coach_menu),
            self._menu_button("P", "Practise", lambda s: menus.practice_menu(s, shown_key("R"))),
            Button("N", "Notebook", session.open_notebook),
            Button("V", "Review", session.review),
            Button("L", "Past games", session.list_games),
        ]
        if view.shows_ai_keys(session):
            boxes = boxes + cells_of(self.layout.coach, 2, 4)
            side += [
                Button("Space", "Go on" if session.paused else "Pause", session.toggle_pause),
                Button("1", "You play", lambda: session.choose_player(None)),
                Button("5", "Faster", lambda: session.change_speed(1)),
                Button("6", "Slower", lambda: session.change_speed(-1)),
            ]
        side = [button._replace(box=box) for button, box in zip(side, boxes, strict=False)]
        review = [view.review_button(self.layout, session)] if session.shows_ending else []
        offer = [view.lessons_button(self.layout, lessons.run)] * view.offers_lessons(session)
        return [*buttons_in(self.bars, bar), *side, *review, *offer]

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
    return window_for("Tilewright", tile_icon(), lambda: Twenty48Page(session(), _PAGES))

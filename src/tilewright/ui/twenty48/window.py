"""Connects keys and clicks to the session, and opens the menus and the other screens."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import pygame

from tilewright.app.play.launch import Launch
from tilewright.core.errors import InputError
from tilewright.render.canvas import Canvas
from tilewright.render.reels import Twenty48Reel
from tilewright.render.text import board_text
from tilewright.render.tiles import tile_icon
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import next_goal
from tilewright.twenty48.coach.practice import game_at
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import make_player, parse_player
from tilewright.twenty48.record import read_record
from tilewright.twenty48.rules import Rules, describe
from tilewright.twenty48.transcript import Transcript
from tilewright.ui import shell
from tilewright.ui.host import Host
from tilewright.ui.menus import Menu
from tilewright.ui.replay.session import Session as ReplaySession
from tilewright.ui.replay.window import ReplayScreen
from tilewright.ui.twenty48 import layout, menus, opening, view
from tilewright.ui.twenty48.editor import Editor
from tilewright.ui.twenty48.history import History
from tilewright.ui.twenty48.page import MOVE_OF_KEY, BoardPage, move_key
from tilewright.ui.twenty48.quiz import Quiz
from tilewright.ui.twenty48.session import Session
from tilewright.ui.widgets import Button, Key, cells_of

_PLAYERS = {
    pygame.K_1: None,
    pygame.K_9: "auto",
    pygame.K_2: "minimax",
    pygame.K_3: "beam",
    pygame.K_4: "mcts",
    pygame.K_7: "expectimax",
    pygame.K_8: "ntuple",
}
_COACH_KEYS = [
    (pygame.K_h, "H", "Hint"),
    (pygame.K_c, "C", "Coach"),
    (pygame.K_p, "P", "Practise"),
    (pygame.K_n, "N", "Notebook"),
    (pygame.K_v, "V", "Review"),
    (pygame.K_l, "L", "Past games"),
]


class GameScreen(BoardPage, Host):
    session: Session

    def __init__(
        self, session: Session, launch: Launch[Rules], warn: Callable[[str], None]
    ) -> None:
        self.session, self._launch, self._warn = session, replace(launch, player=None), warn
        self._players = dict(_PLAYERS)
        self._pacer = shell.Pacer()
        if (own_player := launch.player) is not None:
            name = parse_player(own_player).name
            key = next((key for key, kind in _PLAYERS.items() if kind == name), pygame.K_9)
            self._players[key] = own_player
            session.choose_player(own_player)
        self._actions: dict[int, Callable[[], object]] = {
            pygame.K_5: lambda: session.change_pace(1),
            pygame.K_6: lambda: session.change_pace(-1),
            pygame.K_SPACE: session.toggle_pause,
            pygame.K_h: session.ask_hint,
            pygame.K_u: session.undo,
            pygame.K_b: session.bring_back,
            pygame.K_r: session.restart,
            pygame.K_v: self._review,
            pygame.K_n: self._open_notebook,
            pygame.K_l: self._list_games,
            pygame.K_f: shell.toggle_fullscreen,
            pygame.K_ESCAPE: self._escape,
        }
        self._menus: dict[int, Callable[[], Menu]] = {
            pygame.K_m: lambda: menus.new_game_menu(session),
            pygame.K_c: lambda: menus.coach_menu(session),
            pygame.K_i: lambda: menus.players_menu(session, self._players),
            pygame.K_p: lambda: menus.practice_menu(
                session, self._practise, self._edit, self._paste
            ),
        }

    def _come_back(self) -> None:
        self.session.come_back()

    def _practise(self, board: Board, rules: Rules) -> None:
        if (
            board == self.session.game.board
            and self.session.game.move_count
            and not self.session.game.over
        ):
            self.session.ledger.mark_helped(self.session.game)
        try:
            self.session.take_over(game_at(board, rules))
        except InputError as error:
            self.session.notices.say(f"There is nothing to practise: {error}.")

    def _replay(self, game: Transcript, step: int, otherwise: Callable[[], None]) -> ReplayScreen:
        """Its review needs the AI's memory."""
        self.session.ai.close()
        replay = ReplayScreen(ReplaySession(Twenty48Reel(game), self._launch, self._warn, step))

        def afterwards() -> None:
            if replay.takeover is None:
                otherwise()
            elif (
                taken := replay.game_to_play()
            ).board != self.session.game.board or replay.practises:
                self.session.take_over(taken)

        self._cover_with(replay, afterwards)
        return replay

    def _review(self) -> None:
        game = self.session.game
        if not game.move_count:
            self.session.notices.say("There is no move to review.")
            return
        if not game.over:
            self.session.ledger.mark_helped(game)
        replay = self._replay(Transcript.of(game), game.move_count, lambda: None)
        replay.session.opens_at_downfall = True

    def _edit(self) -> None:
        editor = Editor(self.session.game.board, self.session.game.rules)

        def afterwards() -> None:
            if editor.is_accepted:
                self._practise(editor.board, editor.rules)

        self._cover_with(editor, afterwards)

    def _open_notebook(self) -> None:
        quiz = Quiz(self._warn)

        def afterwards() -> None:
            if card := quiz.to_practise:
                is_usual = card.chances.goal == next_goal(card.board)
                self.session.choose_goal(None if is_usual else card.chances.goal)
                self._practise(card.board, card.rules)

        self._cover_with(quiz, afterwards)

    def _list_games(self, selected: int = 0) -> None:
        self.session.ai.close()
        history = History(self.session.game, self._launch, self._warn, selected)

        def afterwards() -> None:
            if game := history.chosen:
                read = read_record if history.goes_on else opening.in_file
                back = functools.partial(self._list_games, history.list.selected)
                self._open(lambda: read(game.path), back)

        self._cover_with(history, afterwards)

    def _open(
        self, read: Callable[[], Transcript | Board | Game], back: Callable[[], None] = lambda: None
    ) -> None:
        self._load(read, functools.partial(self._show, back=back))

    def _show(self, found: Transcript | Board | Game, back: Callable[[], None]) -> None:
        if isinstance(found, Transcript):
            self._replay(found, 0, back)
        elif isinstance(found, Board):
            self._practise(found, self.session.game.rules)
        else:
            self.session.take_over(found)

    def drop(self, path: Path) -> None:
        self.close()
        self.session.come_back()
        self._open(lambda: opening.in_file(path))

    def _paste(self) -> None:
        text = shell.clipboard()
        self._open(lambda: opening.in_text(text))

    def shortcut(self, key: int) -> None:
        if key == pygame.K_v:
            self.menu = None
            self._paste()
        elif key == pygame.K_c and shell.copy(board_text(self.session.game.board)):
            self.session.notices.say("The board is copied.")

    def _escape(self) -> None:
        self.is_open = self.session.put_card_away()

    def press(self, key: int, now: float) -> None:
        if self._in_menu(lambda menu: menu.press(key)):
            return
        if key in MOVE_OF_KEY:
            self.session.move(MOVE_OF_KEY[key], now)
        elif key in self._players:
            self.session.choose_player(self._players[key])
        elif key in self._menus:
            self.menu = self._menus[key]()
            self.menu.place(self.layout.area)
        elif key in self._actions:
            self._actions[key]()

    def click(self, point: tuple[float, float], now: float) -> None:
        if not self._in_menu(lambda menu: menu.click(point)):
            super().click(point, now)

    def bar_keys(self) -> list[Key]:
        session = self.session
        first = (pygame.K_b, "B", "Last game") if session.left_games else move_key("Move")
        return [
            first,
            (pygame.K_u, "U", "Undo"),
            (pygame.K_r, "R", "Try again" if session.practice else "New game"),
            (pygame.K_m, "M", "New game" if session.practice else "Size and rules"),
            (pygame.K_i, "I", "AI players"),
            (pygame.K_f, "F", "Full screen"),
        ]

    def buttons(self) -> list[Button]:
        session, boxes, keys = self.session, list(self.layout.coach_keys), list(_COACH_KEYS)
        if session.shows_ai_keys:
            boxes += cells_of(self.layout.coach, 2, 4)[:4]
            keys += [(pygame.K_SPACE, "Space", "Go on" if session.paused else "Pause")]
            keys += [(pygame.K_1, "1", "You play"), (pygame.K_5, "5", "Faster")]
            keys += [(pygame.K_6, "6", "Slower")]
        found = [Button(box, *key) for box, key in zip(boxes, keys, strict=True)]
        review = [view.review_button(self.layout)] if session.shows_ending else []
        return [*super().buttons(), *found, *review]

    def update(self, now: float) -> bool:
        session = self.session
        self._show_if_loaded()
        session.is_behind_menu = self.menu is not None
        session.update(now)
        state = session.game.board, session.animation(now)[1], session.hint is None
        return self._pacer.must_draw(state, now)

    def draw(self, canvas: Canvas, now: float) -> None:
        game = self.session.game
        self.draw_frame(canvas, "2048", f"{describe(game.rules)}, seed {game.seed}")
        view.draw_session(canvas, self.layout, self.session, now)
        if self.menu is not None:
            self.menu.draw(canvas, self.layout.area)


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
    design = layout.WIDE.design
    with shell.open_window("Tilewright", design, tile_icon()) as window:
        loading = shell.while_loading(window, design, lambda: Session(launch, warn))
        with (
            contextlib.closing(loading) as session,
            contextlib.closing(GameScreen(session, launch, warn)) as screen,
        ):
            yield screen, shell.frames(window, screen, design)

"""The window of Blocks, which connects keys and clicks to its session."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import pygame

from tilewright.app.play.activity import Activity
from tilewright.app.play.blocks import menus
from tilewright.app.play.blocks.history import BlocksHistory
from tilewright.app.play.blocks.replay import BlocksReplay
from tilewright.app.play.blocks.session import BlocksSession, check_launch
from tilewright.app.play.blocks.settings import ACTIONS, read_settings, settings_path
from tilewright.app.play.blocks.settings_editor import SettingsEditor
from tilewright.app.play.launch import Launch
from tilewright.blocks.game import Game
from tilewright.blocks.modes import describe
from tilewright.blocks.motion import Input
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import Rules
from tilewright.blocks.versus import VersusGame
from tilewright.render.canvas import Canvas
from tilewright.render.pieces import draw_preview
from tilewright.ui import shell
from tilewright.ui.blocks import layout, view
from tilewright.ui.blocks.replay import BlocksReplayPage
from tilewright.ui.blocks.settings import VOCABULARY, SettingsPage
from tilewright.ui.blocks.sound import Sounds
from tilewright.ui.history import HistoryPage
from tilewright.ui.host import Host
from tilewright.ui.page import Page, desktop, window_for
from tilewright.ui.widgets import Button

_MOUSE = -1
_ICON_SIDE = 80
_MENUS = {
    "other_rules": menus.new_game_menu,
    "players": BlocksSession.players_menu,
    "practise": menus.practice_menu,
}
_COMMANDS: dict[str, Callable[[BlocksSession], None]] = {
    "pause": lambda session: session.set_paused(not session.paused),
    "hint": BlocksSession.toggle_hints,
    "undo": BlocksSession.undo,
    "review": BlocksSession.review,
    "past_games": BlocksSession.list_games,
    "settings": BlocksSession.open_settings,
    "mute": BlocksSession.toggle_sound,
}


class BlocksPage(Host[BlocksSession]):
    takes_every_key, moves_by_position, has_tall_layout = True, False, False

    def __init__(self, session: BlocksSession) -> None:
        super().__init__(session)
        self._held: set[int] = set()

    def _page_for(self, activity: Activity) -> Page[Any]:
        # That page gets the keys that are let go.
        self._held.clear()
        if isinstance(activity, BlocksReplay):
            return BlocksReplayPage(activity, self.session.settings.colours)
        if isinstance(activity, SettingsEditor):
            return SettingsPage(activity)
        assert isinstance(activity, BlocksHistory)
        return HistoryPage(activity)

    def _act(self, key: int, action: str, now: float) -> None:
        if action in _MENUS:
            self._held.clear()
            self._open_menu(_MENUS[action](self.session), key)
        elif action in _COMMANDS:
            _COMMANDS[action](self.session)
        elif action == "new_game":
            self.session.restart(now)
        elif action == "close":
            self.is_open = False
        else:
            self.session.press(key, Input[action.upper()], now)

    def press(self, key: int, now: float) -> None:
        # Some systems repeat a held key whatever they are asked.
        if key in self._held:
            return
        self._held.add(key)
        if self.menu:
            self.menu.press(key)
        elif action := self.session.settings.action_of_key.get(key):
            self._act(key, action, now)
        elif key == pygame.K_F11:
            shell.toggle_fullscreen()
        else:
            self._press_for_ai(key)

    def release(self, key: int, now: float) -> None:
        self._held.discard(key)
        self.session.release(key, now)

    def _buttons_by_action(self) -> dict[str, Button]:
        session, settings = self.session, self.session.settings
        has_rival = isinstance(session.game, VersusGame)
        boxes = layout.BUTTONS_UNDER_RIVAL if has_rival else layout.ACTION_BUTTONS
        lit = {"pause": session.paused, "hint": session.shows_hints, "mute": not settings.has_sound}
        return {
            name: Button(box, _MOUSE, settings.first_key(name), ACTIONS[name], lit.get(name, False))
            for name, box in boxes.items()
        }

    def buttons(self) -> list[Button]:
        return [*self._buttons_by_action().values()]

    def click(self, point: tuple[float, float], now: float) -> None:
        if self.menu:
            self.menu.click(point)
            return
        for action, button in self._buttons_by_action().items():
            if button.box.collidepoint(point):
                self._act(_MOUSE, action, now)

    def unclick(self, now: float) -> None:
        self.session.release(_MOUSE, now)

    def lose_focus(self) -> None:
        self._held.clear()
        self.session.lose_focus()

    def _moving_parts(self, now: float) -> object:
        return self.session.paused or self.session.game.over or now

    def draw(self, canvas: Canvas, now: float) -> None:
        game = self.session.game
        self.draw_frame(canvas, "Blocks", f"{describe(game.rules)}, seed {game.seed}")
        view.draw_session(canvas, self.session, now)
        super().draw(canvas, now)


def _icon() -> pygame.Surface:
    icon = pygame.Surface((_ICON_SIDE, _ICON_SIDE), pygame.SRCALPHA)
    draw_preview(Canvas(icon, icon.get_size()), Piece.T, icon.get_rect().center)
    return icon


@contextlib.contextmanager
def game_window(
    launch: Launch[Rules, Game], warn: Callable[[str], None]
) -> Iterator[tuple[BlocksPage, Iterator[None]]]:
    """Opens the window, and yields its page and its frames."""
    settings = read_settings(settings_path(), VOCABULARY)
    check_launch(launch)
    with contextlib.closing(Sounds()) as sounds:
        session = functools.partial(BlocksSession, launch, desktop(warn), settings, sounds.play)
        with window_for("Tilewright Blocks", _icon(), lambda: BlocksPage(session())) as opened:
            yield opened

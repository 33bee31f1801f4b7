"""The window of Blocks, which connects keys and clicks to its session."""

import contextlib
import functools
import time
from collections.abc import Callable, Iterator

import pygame

from tilewright.app.play.blocks import menus
from tilewright.app.play.blocks.ai_players import check_launch
from tilewright.app.play.blocks.history import BlocksHistory
from tilewright.app.play.blocks.replay import BlocksReplay
from tilewright.app.play.blocks.session import BlocksSession
from tilewright.app.play.blocks.settings import ACTIONS, read_settings, settings_path
from tilewright.app.play.blocks.settings_editor import SettingsEditor
from tilewright.app.play.launch import Launch
from tilewright.blocks import Game, Input, Piece, Rules
from tilewright.blocks.modes import describe
from tilewright.blocks.versus import VersusGame
from tilewright.render.canvas import Box, Canvas
from tilewright.render.pieces import draw_preview
from tilewright.ui import shell
from tilewright.ui.blocks import view
from tilewright.ui.blocks.replay import BlocksReplayPage
from tilewright.ui.blocks.settings import VOCABULARY, SettingsPage
from tilewright.ui.blocks.sound import Sounds
from tilewright.ui.history import HistoryPage
from tilewright.ui.page import Host, desktop, window_for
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
    "close": BlocksSession.leave,
}


class BlocksPage(Host[BlocksSession]):
    takes_every_key, moves_by_position, has_tall_layout = True, False, False

    def __init__(self, session: BlocksSession) -> None:
        def replay_page(replay: BlocksReplay) -> BlocksReplayPage:
            return BlocksReplayPage(replay, session.settings.colours)

        super().__init__(
            session,
            {BlocksReplay: replay_page, BlocksHistory: HistoryPage, SettingsEditor: SettingsPage},
        )

    def _act(self, key: int, action: str, now: float) -> None:
        if action in _MENUS:
            self._open_menu(_MENUS[action](self.session), key)
        elif action in _COMMANDS:
            _COMMANDS[action](self.session)
        elif action == "new_game":
            self.session.restart(now)
        else:
            self.session.press(key, Input[action.upper()], now)

    def press(self, key: int, now: float) -> None:
        if self.menu:
            self.menu.press(key)
        elif action := self.session.settings.action_of_key.get(key):
            self._act(key, action, now)
        elif key == pygame.K_F11:
            shell.toggle_fullscreen()
        else:
            self._press_other_key(key, now)

    def release(self, key: int, now: float) -> None:
        self.session.release(key, now)

    def _button_for(self, action: str, box: Box) -> Button:
        session, settings = self.session, self.session.settings
        lit = {"pause": session.paused, "hint": session.shows_hints, "mute": not settings.has_sound}

        def run() -> None:
            self._act(_MOUSE, action, time.perf_counter())

        return Button(settings.first_key(action), ACTIONS[action], run, lit.get(action, False), box)

    def buttons(self) -> list[Button]:
        # An opponent's field takes the place of the upper ones.
        top = view.CLEARS_UNDER_RIVAL.bottom if isinstance(self.session.game, VersusGame) else 0
        boxes = view.ACTION_BUTTONS.items()
        return [self._button_for(action, box) for action, box in boxes if box.top > top]

    def unclick(self, now: float) -> None:
        self.session.release(_MOUSE, now)

    def lose_focus(self) -> None:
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

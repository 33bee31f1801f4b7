"""Connects keys and clicks to the session, and opens the menus and the other screens."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import pygame

from tilewright import formats
from tilewright.app.play.launch import Launch
from tilewright.blocks.game import Game, practice_at
from tilewright.blocks.modes import Mode, with_mode
from tilewright.blocks.motion import Input
from tilewright.blocks.notation import read_diagram
from tilewright.blocks.pieces import Piece
from tilewright.blocks.players import make_player, parse_player
from tilewright.blocks.record import read_record
from tilewright.blocks.rules import Rules, is_guideline
from tilewright.blocks.search import MAX_DEPTH
from tilewright.blocks.timeline import Timeline
from tilewright.blocks.versus import STRENGTHS, VersusGame
from tilewright.core.errors import InputError, require_int
from tilewright.core.files import explaining_os_errors
from tilewright.render.canvas import Box, Canvas
from tilewright.render.pieces import draw_preview
from tilewright.render.reels import BlocksReel
from tilewright.ui import shell
from tilewright.ui.blocks import layout, menus, view
from tilewright.ui.blocks.history import History
from tilewright.ui.blocks.keys import Keys, changed, keys_path, read_keys, write_keys
from tilewright.ui.blocks.session import Session
from tilewright.ui.blocks.settings import SettingsScreen
from tilewright.ui.blocks.sound import Sounds
from tilewright.ui.host import Host
from tilewright.ui.menus import Menu
from tilewright.ui.replay.session import Session as ReplaySession
from tilewright.ui.replay.window import ReplayScreen
from tilewright.ui.widgets import Button, draw_button

_RESEARCH_PLAYERS = {pygame.K_2: "dellacherie", pygame.K_3: "bcts", pygame.K_4: "tuned"}
_PLAYERS = {pygame.K_1: None, pygame.K_7: "auto", **_RESEARCH_PLAYERS}
_MOUSE = -1
_ICON_SIDE = 80
_PIECES_WORTH_KEEPING = 10
_SECONDS_TO_CONFIRM = 2


class BlocksScreen(Host):
    session: Session
    takes_every_key = True

    def __init__(
        self, session: Session, launch: Launch[Rules], warn: Callable[[str], None]
    ) -> None:
        self.session, self._launch, self._warn = session, replace(launch, player=None), warn
        self._players = dict(_PLAYERS)
        self._held: set[int] = set()
        self._pacer = shell.Pacer()
        self._restart_asked: tuple[int, float] | None = None
        if (own_player := launch.player) is not None:
            name = parse_player(own_player).name
            key = next((key for key, kind in _PLAYERS.items() if kind == name), pygame.K_9)
            self._players[key] = own_player
            session.choose_player(own_player)
        self._actions: dict[str, Callable[[], object]] = {
            "pause": lambda: session.set_paused(not session.paused),
            "hint": session.toggle_hints,
            "undo": session.undo,
            "review": self._review,
            "past_games": self._list_games,
            "settings": self._open_settings,
            "mute": lambda: self._change({"sound": "off" if session.keys.has_sound else "on"}),
            "close": functools.partial(setattr, self, "is_open", False),
        }
        self._menus: dict[str, Callable[[int], Menu]] = {
            "other_rules": functools.partial(menus.modes_menu, session),
            "players": functools.partial(menus.players_menu, session, self._players),
            "practise": functools.partial(menus.practice_menu, session, self._paste),
        }

    def _step_aside(self) -> None:
        """For a menu or another screen, which also gets the keys that are let go."""
        self._held.clear()
        self.session.release_all()
        self.session.set_paused(self.session.paused or not self.session.is_clock_stopped)

    def _come_back(self) -> None:
        self.session.come_back()

    def _change(self, changes: dict[str, str]) -> Keys:
        session = self.session
        try:
            session.use_keys(changed(read_keys(keys_path()), changes))
            write_keys(keys_path(), session.keys)
        except InputError as error:
            session.use_keys(changed(session.keys, changes))
            session.notices.warn(f"The settings are not saved: {error}.")
        if changes.keys() & {"sound", "volume"}:
            session.sounds.play("clear")
        return session.keys

    def _open_settings(self) -> None:
        self._step_aside()
        # The file may have been edited since the window opened.
        with contextlib.suppress(InputError):
            self.session.use_keys(read_keys(keys_path()))
        screen = SettingsScreen(self.session.keys, self._change, self.session.notices)
        self._cover_with(screen, lambda: None)

    def _replay(self, timeline: Timeline, otherwise: Callable[[], None]) -> None:
        self._step_aside()
        self.session.ai.close()
        reel = BlocksReel(timeline, self.session.keys.colours)
        replay = ReplayScreen(ReplaySession(reel, self._launch, self._warn, 0))
        replay.session.opens_at_downfall = True

        def afterwards() -> None:
            if replay.takeover is None:
                otherwise()
            else:
                self.session.take_over(replay.game_to_play())

        self._cover_with(replay, afterwards)

    def _review(self) -> None:
        if not (game := self.session.game).pieces:
            self.session.notices.say("There is no piece to review.")
            return
        if not game.over:
            self.session.ledger.mark_helped(game)
        self._replay(Timeline(game), lambda: None)

    def _list_games(self, selected: int = 0) -> None:
        self._step_aside()
        history = History(self.session.game, self._warn, selected)

        def afterwards() -> None:
            if (game := history.chosen) and history.goes_on:
                self._load(lambda: read_record(game.path), self.session.take_over)
            elif game:
                back = functools.partial(self._list_games, history.list.selected)
                show = functools.partial(self._replay, otherwise=back)
                self._load(lambda: Timeline(read_record(game.path)), show)

        self._cover_with(history, afterwards)

    def _show(self, found: Timeline | str) -> None:
        if isinstance(found, Timeline):
            self._replay(found, lambda: None)
            return
        if not found.strip():
            raise InputError("it holds no position")
        rules = with_mode(self.session.game.rules, Mode.MARATHON)
        diagram = read_diagram(found, rules.width)
        self.session.take_over(practice_at(diagram.start, rules))
        if diagram.notes:
            self.session.notices.say(" ".join(diagram.notes))

    def _paste(self) -> None:
        text = shell.clipboard()
        self._load(lambda: text, self._show)

    def drop(self, path: Path) -> None:
        def read() -> Timeline | str:
            with explaining_os_errors(path, "read"), path.open("rb") as file:
                found = formats.blocks_in(file, path.name)
            return Timeline(found) if isinstance(found, Game) else found

        self.close()
        self._come_back()
        self._load(read, self._show)

    def _restart(self, now: float) -> None:
        session, game, asked = self.session, self.session.game, self._restart_asked
        is_confirmed = asked is not None and asked[0] == game.seed and now < asked[1]
        if is_confirmed or game.over or game.is_practice or game.pieces < _PIECES_WORTH_KEEPING:
            session.notices.dismiss()
            session.restart()
        else:
            self._restart_asked = game.seed, now + _SECONDS_TO_CONFIRM
            session.notices.say("Press it again to restart.")

    def _act(self, key: int, action: str, now: float) -> None:
        if action.upper() in Input.__members__:
            self.session.press(key, Input[action.upper()], now)
        elif action == "new_game":
            self._restart(now)
        elif action in self._menus:
            self._step_aside()
            self.menu = self._menus[action](key)
            self.menu.place(layout.AREA)
        else:
            self._actions[action]()

    def press(self, key: int, now: float) -> None:
        # Some systems repeat a held key whatever they are asked.
        if key in self._held:
            return
        self._held.add(key)
        if self._in_menu(lambda menu: menu.press(key)):
            return
        if action := self.session.keys.actions.get(key):
            self._act(key, action, now)
        elif key in self._players:
            self.session.choose_player(self._players[key])
        elif key in (pygame.K_5, pygame.K_6):
            self.session.change_speed(1 if key == pygame.K_5 else -1)
        elif key == pygame.K_F11:
            shell.toggle_fullscreen()

    def release(self, key: int, now: float) -> None:
        self._held.discard(key)
        self.session.release(key, now)

    def _buttons(self) -> dict[str, Box]:
        has_rival = isinstance(self.session.game, VersusGame)
        return layout.BUTTONS_UNDER_RIVAL if has_rival else layout.ACTION_BUTTONS

    def click(self, point: tuple[float, float], now: float) -> None:
        if not self._in_menu(lambda menu: menu.click(point)):
            for action, box in self._buttons().items():
                if box.collidepoint(point):
                    self._act(_MOUSE, action, now)

    def unclick(self, now: float) -> None:
        self.session.release(_MOUSE, now)

    def lose_focus(self) -> None:
        self._held.clear()
        if self.session.player is None:
            self._step_aside()

    def update(self, now: float) -> bool:
        self._show_if_loaded()
        self.session.update(now)
        is_still = self.session.paused or self.session.game.over
        return self._pacer.must_draw(is_still or now, now)

    def draw(self, canvas: Canvas, now: float) -> None:
        session, keys = self.session, self.session.keys
        view.draw_session(canvas, session, now)
        lit = {"pause": session.paused, "hint": session.shows_hints, "mute": not keys.has_sound}
        for action, box in self._buttons().items():
            button = Button(box, _MOUSE, keys.labels.get(action, "-"), layout.LABELS[action])
            draw_button(canvas, button, lit.get(action, False))
        if self.menu is not None:
            self.menu.draw(canvas, layout.AREA)


def _icon() -> pygame.Surface:
    icon = pygame.Surface((_ICON_SIDE, _ICON_SIDE), pygame.SRCALPHA)
    draw_preview(Canvas(icon, icon.get_size()), Piece.T, icon.get_rect().center)
    return icon


@contextlib.contextmanager
def game_window(
    launch: Launch[Rules], warn: Callable[[str], None]
) -> Iterator[tuple[BlocksScreen, Iterator[None]]]:
    """The open window's screen, and its frames."""
    keys = read_keys(keys_path())
    # A mistake belongs on the command line that made it, before any saved game is touched.
    rules, name = Game(launch.rules).rules, parse_player(launch.player or "auto").name
    for player in filter(None, [launch.player, rules.opponent]):
        if player not in STRENGTHS:
            make_player(player)
    if name in _RESEARCH_PLAYERS.values() or (name == "auto" and not is_guideline(rules)):
        require_int("depth", launch.limit.depth or 1, 1, MAX_DEPTH)
    with (
        shell.open_window("Tilewright Blocks", layout.DESIGN, _icon()) as window,
        contextlib.closing(Sounds()) as sounds,
    ):
        loading = shell.while_loading(
            window, layout.DESIGN, lambda: Session(launch, keys, sounds, warn)
        )
        with (
            contextlib.closing(loading) as session,
            contextlib.closing(BlocksScreen(session, launch, warn)) as screen,
        ):
            yield screen, shell.frames(window, screen, layout.DESIGN)

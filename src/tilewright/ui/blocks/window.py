"""Connects keys and clicks to the session, and the session to the view."""

import contextlib
from collections.abc import Callable, Iterator

import pygame

from tilewright.blocks.game import Game
from tilewright.blocks.motion import Input
from tilewright.blocks.pieces import Piece
from tilewright.blocks.players import make_player, parse_player
from tilewright.blocks.rules import Rules, is_guideline, preset_of
from tilewright.blocks.search import MAX_DEPTH
from tilewright.blocks.storage import FILES
from tilewright.core.errors import require_int
from tilewright.render.canvas import Canvas
from tilewright.render.pieces import draw_preview
from tilewright.ui import shell
from tilewright.ui.blocks import layout, view
from tilewright.ui.blocks.keys import Keys, read_keys
from tilewright.ui.blocks.repeat import AutoRepeat
from tilewright.ui.blocks.session import Session
from tilewright.ui.launch import Launch
from tilewright.ui.widgets import Button, adopt_player, draw_button

_RESEARCH_PLAYERS = {pygame.K_2: "dellacherie", pygame.K_3: "bcts", pygame.K_4: "tuned"}
_PLAYERS = {pygame.K_1: None, **_RESEARCH_PLAYERS, pygame.K_7: "auto"}
_MOUSE = -1
_ICON_SIDE = 80


class BlocksScreen(shell.Screen):
    takes_every_key = True

    def __init__(self, session: Session, keys: Keys, own_player: str | None = None) -> None:
        self.session, self._keys = session, keys
        self._players = dict(_PLAYERS)
        self._buttons = list(layout.AI_BUTTONS)
        self._held: set[int] = set()
        self._pacer = shell.Pacer()
        if own_player is not None:
            spec = parse_player(own_player)
            adopt_player(
                spec.name, own_player, self._players, self._buttons, layout.OWN_PLAYER_BUTTON
            )
            session.choose_player(own_player)

    def _act(self, key: int, action: str, now: float) -> None:
        session, rules = self.session, self.session.game.rules
        if action.upper() in Input.__members__:
            session.press(key, Input[action.upper()], now)
        elif action == "pause":
            session.set_paused(not session.paused)
        elif action == "hint":
            session.toggle_hints()
        elif action == "new_game":
            session.restart(rules)
        elif action == "other_rules":
            session.restart(Rules.named("lab" if preset_of(rules) == "modern" else "modern"))
        else:
            self.is_open = False

    def _press_number(self, key: int) -> None:
        if key in self._players:
            self.session.choose_player(self._players[key])
        elif key in (pygame.K_5, pygame.K_6):
            self.session.change_speed(1 if key == pygame.K_5 else -1)

    def press(self, key: int, now: float) -> None:
        # Some systems repeat a held key whatever they are asked.
        if key in self._held:
            return
        self._held.add(key)
        if action := self._keys.actions.get(key):
            self._act(key, action, now)
        else:
            self._press_number(key)

    def release(self, key: int, now: float) -> None:
        self._held.discard(key)
        self.session.release(key, now)

    def click(self, point: tuple[float, float], now: float) -> None:
        for button in self._buttons:
            if button.box.collidepoint(point):
                self._press_number(button.key)
        for action, (box, _) in layout.ACTION_BUTTONS.items():
            if box.collidepoint(point):
                self._act(_MOUSE, action, now)

    def unclick(self, now: float) -> None:
        self.session.release(_MOUSE, now)

    def lose_focus(self) -> None:
        self._held.clear()
        self.session.release_all()
        if self.session.player is None:
            self.session.set_paused(True)

    def update(self, now: float) -> bool:
        self.session.update(now)
        is_still = self.session.paused or self.session.game.over
        return self._pacer.must_draw(is_still or now, now)

    def draw(self, canvas: Canvas, now: float) -> None:
        session, labels = self.session, self._keys.labels
        view.draw_session(canvas, session, labels, now)
        for button in self._buttons:
            draw_button(canvas, button, self._players.get(button.key, "") == session.player)
        lit = {"pause": session.paused, "hint": session.shows_hints}
        for action, (box, label) in layout.ACTION_BUTTONS.items():
            button = Button(box, _MOUSE, labels.get(action, "-"), label)
            draw_button(canvas, button, lit.get(action, False))


def _icon() -> pygame.Surface:
    icon = pygame.Surface((_ICON_SIDE, _ICON_SIDE), pygame.SRCALPHA)
    draw_preview(Canvas(icon, icon.get_size()), Piece.T, icon.get_rect().center)
    return icon


@contextlib.contextmanager
def game_window(
    launch: Launch[Rules], warn: Callable[[str], None]
) -> Iterator[tuple[BlocksScreen, Iterator[None]]]:
    """The open window's screen, and its frames."""
    keys = read_keys(FILES.folder / "keys.ini")
    # A mistake belongs on the command line that made it, before any saved game is touched.
    rules, name = Game(launch.rules).rules, parse_player(launch.player or "auto").name
    if launch.player is not None:
        make_player(launch.player)
    if name in _RESEARCH_PLAYERS.values() or (name == "auto" and not is_guideline(rules)):
        require_int("depth", launch.limit.depth or 1, 1, MAX_DEPTH)
    repeat = AutoRepeat(*keys.times.values())
    with shell.open_window("Tilewright Blocks", layout.DESIGN, _icon()) as window:
        loading = shell.while_loading(window, layout.DESIGN, lambda: Session(launch, repeat, warn))
        with contextlib.closing(loading) as session:
            screen = BlocksScreen(session, keys, launch.player)
            yield screen, shell.frames(window, screen, layout.DESIGN)

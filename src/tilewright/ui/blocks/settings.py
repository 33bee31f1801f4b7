"""The screen that changes keys.ini."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import pygame

from tilewright.blocks.pieces import Piece
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.pieces import draw_preview
from tilewright.ui import shell, widgets
from tilewright.ui.blocks import layout
from tilewright.ui.blocks.keys import AI_KEYS, Keys, colour_text, rebinding, usual_settings
from tilewright.ui.menus import Action, Row, RowList, Setting
from tilewright.ui.notices import Notices

_LIST = Box(24, 72, 640, 576)
_PIECES = Box(700, 72, 276, 576)
_BAR = Box(24, 664, 952, 34)
_KEYS = [
    (pygame.K_RETURN, "Enter", "Set the key"),
    (pygame.K_EQUALS, "=", "Add a key"),
    (pygame.K_BACKSPACE, "Backspace", "No key"),
    (pygame.K_ESCAPE, "Esc", "Back to the game"),
]
_FRAMES = [round(frames * 1000 / 60) for frames in range(21)]
_TIMES = {
    "repeat_delay_ms": ("Repeat delay (DAS)", [*range(40, 200, 10), *_FRAMES[2:]]),
    "repeat_rate_ms": ("Repeat rate (ARR)", [5, 10, 25, *_FRAMES[:7]]),
    "soft_drop_ms": ("Soft drop, a row", [0, 5, 10, 17, 25, 33, 50, 100]),
    "countdown_ms": ("Countdown", [0, 500, 1000, 1500, 2000]),
}
_USUAL_HUES = {
    "I": ("cyan", (0, 208, 228)),
    "J": ("blue", (56, 92, 232)),
    "L": ("orange", (244, 140, 24)),
    "O": ("yellow", (244, 214, 32)),
    "S": ("green", (72, 196, 64)),
    "T": ("purple", (172, 72, 212)),
    "Z": ("red", (228, 52, 60)),
}
_COLOUR_NAMES = {colour: name for name, colour in _USUAL_HUES.values()} | {palette.TEXT: "white"}
_COLOUR_NAMES |= {palette.PIECE_COLOURS[piece.name]: f"our {piece.name}" for piece in Piece}


class SettingsScreen(shell.Screen):
    """`change` applies and saves some settings, given as the file's text, and returns them all."""

    takes_every_key = True

    def __init__(
        self, keys: Keys, change: Callable[[dict[str, str]], Keys], notices: Notices
    ) -> None:
        self._keys, self._apply, self._notices = keys, change, notices
        self._pacer = shell.Pacer()
        self._asking: tuple[str, bool] | None = None
        """The action that waits for a key, and whether that is one more."""
        self.list = RowList(self._rows())
        self.list.box = _LIST

    def _change(self, changes: dict[str, str]) -> None:
        self._keys = self._apply(changes)
        self.list.rows = self._rows()

    def _setting(
        self,
        label: str,
        name: str,
        values: Iterable[Any],
        value: Any,
        text_of: Callable[[Any], str],
        stored: Callable[[Any], str] = "{:g}".format,
    ) -> Setting:
        return Setting(
            label, [*values], value, text_of, lambda new: self._change({name: stored(new)})
        )

    def _colour_rows(self) -> list[Row]:
        rows: list[Row] = []
        for piece in Piece:
            colour, name = self._keys.colours[piece.name], f"colour_{piece.name.lower()}"
            values = dict.fromkeys([*_COLOUR_NAMES, colour])
            text_of = functools.partial(_colour_name, piece.name)
            rows.append(
                self._setting(f"Colour of {piece.name}", name, values, colour, text_of, colour_text)
            )
        ours = {name: text for name, text in usual_settings().items() if name.startswith("colour_")}
        usual = {
            f"colour_{piece.lower()}": colour_text(hue) for piece, (_, hue) in _USUAL_HUES.items()
        }
        return [
            Action("Our colours", lambda: self._change(ours), "for any colour vision"),
            Action("Familiar colours", lambda: self._change(usual), "cyan I, purple T and so on"),
            *rows,
        ]

    def _rows(self) -> list[Row]:
        keys = self._keys
        rows: list[Row] = [
            self._setting(
                label, name, sorted({*usual, keys.times[name]}), keys.times[name], "{:g} ms".format
            )
            for name, (label, usual) in _TIMES.items()
        ]
        volumes = sorted({*range(0, 101, 10), keys.volume})
        rows += [
            self._setting("Sound", "sound", (False, True), keys.has_sound, _on_or_off, _on_or_off),
            self._setting("Volume", "volume", volumes, keys.volume, "{:g}%".format),
            *self._colour_rows(),
        ]
        for action, label in layout.LABELS.items():
            names = ", ".join(keys.names.get(action, ())).title() or "no key"
            rows.append(Action(f"Key: {label}", functools.partial(self._ask, action), names))
        return rows

    def _ask(self, action: str, *, adds: bool = False) -> None:
        self._asking = action, adds

    def _selected_action(self) -> str | None:
        place = self.list.selected - (len(self.list.rows) - len(layout.LABELS))
        return [*layout.LABELS][place] if place >= 0 else None

    def _bind(self, key: int, action: str, adds: bool) -> None:
        self._asking = None
        if key in AI_KEYS:
            self._notices.say("That key chooses an AI.")
        elif key != pygame.K_ESCAPE or action == "pause":
            self._change(rebinding(self._keys, action, key, adds=adds))

    def press(self, key: int, now: float) -> None:
        action = self._selected_action()
        if self._asking is not None:
            self._bind(key, *self._asking)
        elif key == pygame.K_ESCAPE:
            self.is_open = False
        elif action and key in (pygame.K_EQUALS, pygame.K_PLUS, pygame.K_KP_PLUS):
            self._ask(action, adds=True)
        elif action and key in (pygame.K_BACKSPACE, pygame.K_DELETE):
            self._change({action: ""})
        elif chosen := self.list.press(key):
            chosen.run()

    def buttons(self) -> list[widgets.Button]:
        return widgets.buttons_in(_BAR, _KEYS)

    def click(self, point: tuple[float, float], now: float) -> None:
        self._asking = None
        if chosen := self.list.click(point):
            chosen.run()
        elif key := widgets.key_at(self.buttons(), point):
            self.press(key, now)

    def scroll(self, steps: int, point: tuple[float, float]) -> None:
        self.list.scroll(steps)

    def update(self, now: float) -> bool:
        self._notices.update(now)
        return self._pacer.must_draw(None, now)

    def draw(self, canvas: Canvas, now: float) -> None:
        canvas.clear(palette.BACKGROUND)
        widgets.draw_title(canvas, "Settings", "saved in keys.ini as you go", _BAR.left, _BAR.right)
        self.list.draw(canvas)
        canvas.box(_PIECES, palette.PANEL)
        for piece, box in zip(Piece, widgets.cells_of(_PIECES, 1, len(Piece)), strict=True):
            draw_preview(canvas, piece, box.center, self._keys.colours)
        for button in self.buttons():
            widgets.draw_button(canvas, button)
        if self._asking is not None:
            lines = [f"for {layout.LABELS[self._asking[0]]}", "A click cancels"]
            widgets.draw_card(canvas, layout.AREA, "Press a key", lines, False)
        widgets.draw_notice(canvas, _LIST, self._notices.current)


def _on_or_off(is_on: bool) -> str:
    return "on" if is_on else "off"


def _colour_name(piece: str, colour: palette.Colour) -> str:
    is_usual = colour == palette.PIECE_COLOURS[piece]
    return "ours" if is_usual else _COLOUR_NAMES.get(colour, colour_text(colour))

"""The editor of the settings of Blocks, which saves each change at once."""

from collections.abc import Callable, Iterable

from tilewright.app.play.activity import Activity, Dialog
from tilewright.app.play.blocks.settings import ACTIONS, AI_KEYS, Settings, colour_text
from tilewright.app.play.menus import Action, Menu, Row, Setting, on_or_off
from tilewright.blocks.pieces import Piece
from tilewright.render.palette import PIECE_COLOURS, TEXT, Colour

_FRAMES = [round(frames * 1000 / 60) for frames in range(21)]
_TIMES = {
    "repeat_delay_ms": ("Repeat delay (DAS)", [*range(40, 200, 10), *_FRAMES[2:]]),
    "repeat_rate_ms": ("Repeat rate (ARR)", [5, 10, 25, *_FRAMES[:7]]),
    "soft_drop_ms": ("Soft drop, a row", [0, 5, 10, 17, 25, 33, 50, 100]),
    "repeat_cut_ms": ("Repeat cut (DCD)", _FRAMES[:11]),
    "safe_lock_ms": ("No drop after a lock", _FRAMES[:11]),
    "countdown_ms": ("Countdown", [0, 500, 1000, 1500, 2000]),
}
_FAMILIAR_COLOURS = {
    "I": ("cyan", (0, 208, 228)),
    "J": ("blue", (56, 92, 232)),
    "L": ("orange", (244, 140, 24)),
    "O": ("yellow", (244, 214, 32)),
    "S": ("green", (72, 196, 64)),
    "T": ("purple", (172, 72, 212)),
    "Z": ("red", (228, 52, 60)),
}
_COLOUR_NAMES = {colour: name for name, colour in _FAMILIAR_COLOURS.values()} | {TEXT: "white"}
_COLOUR_NAMES |= {PIECE_COLOURS[piece.name]: f"our {piece.name}" for piece in Piece}


class SettingsEditor(Dialog[None]):
    """The settings as a menu. `apply` takes changes as the file's text, and returns the result."""

    def __init__(
        self, session: Activity, settings: Settings, apply: Callable[[dict[str, str]], Settings]
    ) -> None:
        super().__init__(session.front_end)
        self.notices, self.settings, self._apply = session.notices, settings, apply
        self.awaiting_key_for: str | None = None
        self._adds_key = False
        self.menu = Menu("Settings", self._rows())

    def _change(self, changes: dict[str, str]) -> None:
        self.settings = self._apply(changes)
        self.menu.rows = self._rows()

    def _paint(self, colours: dict[str, Colour]) -> None:
        self._change({f"colour_{each.lower()}": colour_text(colours[each]) for each in colours})

    def _number_row(
        self, label: str, name: str, usual: Iterable[float], value: float, unit: str
    ) -> Setting[float]:
        row = Setting(label, sorted({*usual, value}), value, lambda number: f"{number:g}{unit}")
        row.on_change = lambda number: self._change({name: f"{number:g}"})
        return row

    def _colour_row(self, piece: str) -> Setting[Colour]:
        names = _COLOUR_NAMES | {PIECE_COLOURS[piece]: "ours"}
        row = Setting(f"Colour of {piece}", [*names], self.settings.colours[piece])
        row.text_of = lambda colour: names.get(colour, colour_text(colour))
        row.on_change = lambda colour: self._paint({piece: colour})
        return row

    def _rows(self) -> list[Row]:
        settings = self.settings
        rows: list[Row] = [
            self._number_row(label, name, usual, settings.times[name], " ms")
            for name, (label, usual) in _TIMES.items()
        ]
        sound = Setting("Sound", (False, True), settings.has_sound, on_or_off)
        sound.on_change = lambda is_on: self._change({"sound": on_or_off(is_on)})
        ours = {piece.name: PIECE_COLOURS[piece.name] for piece in Piece}
        familiar = {piece: colour for piece, (_, colour) in _FAMILIAR_COLOURS.items()}
        rows += [
            sound,
            self._number_row("Volume", "volume", range(0, 101, 10), settings.volume, "%"),
            Action("Our colours", lambda: self._paint(ours), "for any colour vision"),
            Action("Familiar colours", lambda: self._paint(familiar), "cyan I, purple T and so on"),
            *(self._colour_row(piece.name) for piece in Piece),
        ]
        for action, label in ACTIONS.items():
            names = ", ".join(settings.key_names.get(action, ())).title() or "no key"
            rows.append(Action(f"Key: {label}", self.await_key, names))
        return rows

    @property
    def _selected_action(self) -> str | None:
        place = self.menu.selected - (len(self.menu.rows) - len(ACTIONS))
        return [*ACTIONS][place] if place >= 0 else None

    def await_key(self, *, adds: bool = False) -> None:
        """Lets the next key be the selected action's only one, or if it `adds`, one more."""
        self.awaiting_key_for, self._adds_key = self._selected_action, adds

    def give_key(self, key: int, *, is_escape: bool) -> None:
        """Ends the wait for a key. Escape cancels it, unless the key is for pausing."""
        action, self.awaiting_key_for = self.awaiting_key_for, None
        if key in AI_KEYS:
            self.notices.say("That key chooses an AI.")
        elif action and (action == "pause" or not is_escape):
            self._change(self.settings.rebinding(action, key, adds=self._adds_key))

    def unbind(self) -> None:
        if action := self._selected_action:
            self._change({action: ""})

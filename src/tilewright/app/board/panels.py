"""The lists that a desk shows over its board: the warnings, and the signals while it is paused."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from tilewright.fpga.sim.inspector import Inspector

T = TypeVar("T")

_WIDEST_IN_BINARY, _WIDEST_IN_DECIMAL, _MOST_HEX_DIGITS = 10, 32, 12
_WORDS_IN_A_PREVIEW = 3


class Page:
    """A list that scrolls."""

    rows_in_view = 16
    _first = _count = 0

    def in_view(self, rows: Sequence[T]) -> Sequence[T]:
        self._count = len(rows)
        self.scroll(0)
        return rows[self._first : self._first + self.rows_in_view]

    def scroll(self, rows: int) -> None:
        self._first = max(0, min(self._first + rows, self._count - self.rows_in_view))

    def choose(self, row: int) -> None:
        """Acts on a click on that row in view."""

    @property
    def position(self) -> str:
        last = min(self._count, self._first + self.rows_in_view)
        return f"{self._first + 1:,}-{last:,} of {self._count:,}" * (
            self._count > self.rows_in_view
        )

    @property
    def state(self) -> object:
        """All that the list's look depends on, but for the board."""
        return self._first


class Remarks(Page):
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts or ["There are no warnings."]


class Row(NamedTuple):
    name: str
    value: str
    detail: str
    has_changed: bool


def _row(name: str, value: int, width: int, *, has_changed: bool) -> Row:
    digits = f"{value:0{(width + 3) // 4}x}"
    in_hex = (
        f"'h{digits}" if len(digits) <= _MOST_HEX_DIGITS else f"...{digits[-_MOST_HEX_DIGITS:]}"
    )
    if width > _WIDEST_IN_DECIMAL:
        return Row(name, in_hex, f"{width:,} bits", has_changed)
    detail = f"{width}'b{value:0{width}b}" if width <= _WIDEST_IN_BINARY else f"{width}{in_hex}"
    return Row(name, str(value), detail * (width > 1), has_changed)


class SignalList(Page):
    """The signals whose names hold what is `sought`, the outermost first, or one array's words."""

    def __init__(self, inspector: Inspector, sought: str = "") -> None:
        self._inspector, self.sought = inspector, sought
        self.is_finding = False
        self._array: str | None = None
        self._before: dict[str, int] = {}

    @property
    def state(self) -> object:
        return self._first, self.sought, self.is_finding, self._array

    def _names(self) -> Sequence[str]:
        names = (*self._inspector.widths, *self._inspector.arrays)
        found = (name for name in names if self.sought.lower() in name.lower())
        return self.in_view(sorted(found, key=lambda name: name.lower().rpartition(".")))

    def _values(self) -> list[tuple[str, int, int]]:
        """Lists the name, the value and the width of each row in view. An array has no width."""
        inspector = self._inspector
        if array := self._array:
            words = inspector.arrays[array]
            indices = self.in_view(range(words.first, words.first + words.count))
            return [(f"{array}[{n}]", inspector.word(array, n), words.width) for n in indices]
        return [
            (name, inspector.value(name), width)
            if (width := inspector.widths.get(name))
            else (name, 0, 0)
            for name in self._names()
        ]

    def _preview(self, name: str) -> Row:
        first, count, width, *_ = self._inspector.arrays[name]
        indices = range(first, first + min(count, _WORDS_IN_A_PREVIEW))
        words = (_row("", self._inspector.word(name, n), width, has_changed=False) for n in indices)
        shown = " ".join(word.value for word in words) + " ..." * (count > _WORDS_IN_A_PREVIEW)
        return Row(f"{name} (click to open)", shown, f"{count:,} x {width} bits", False)

    def rows(self) -> list[Row]:
        return [
            _row(name, value, width, has_changed=self._before.get(name, value) != value)
            if width
            else self._preview(name)
            for name, value, width in self._values()
        ]

    def remember(self) -> None:
        """Notes the values in view, so that those which a step changes stand out."""
        self._before = {name: value for name, value, _ in self._values()}

    def choose(self, row: int) -> None:
        """Opens the array in that row, or closes the one that is open."""
        names = [] if self._array else self._names()
        name = names[row] if 0 <= row < len(names) else None
        if self._array or name in self._inspector.arrays:
            self._array, self._first = name, 0

    def press(self, key: str) -> None:
        if key in ("return", "enter", "escape"):
            self.is_finding = False
        self.sought = {"backspace": self.sought[:-1], "escape": ""}.get(key, self.sought)

    def type(self, text: str) -> None:
        if text.isprintable():
            self.sought, self._array = self.sought + text, None

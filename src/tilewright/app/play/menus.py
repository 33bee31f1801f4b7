"""Menus as data: what can be chosen, and what choosing it does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass
class Action:
    label: str
    run: Callable[[], object]
    detail: str = ""
    shortcut: str = ""
    """A letter or a digit that runs it."""


@dataclass
class Setting(Generic[T]):
    """A choice among `values`. A `value` from elsewhere, such as the command line, joins them."""

    label: str
    values: Sequence[T]
    value: T
    text_of: Callable[[T], str] = str
    on_change: Callable[[T], object] = lambda _value: None

    def __post_init__(self) -> None:
        self.values = [*dict.fromkeys([*self.values, self.value])]

    def change(self, steps: int) -> None:
        self.value = self.values[(self.values.index(self.value) + steps) % len(self.values)]
        self.on_change(self.value)


Row = Action | Setting[Any]


@dataclass
class Menu:
    """A list of rows, of which one is selected. `accept` acts on all its settings at once."""

    title: str
    rows: Sequence[Row]
    notes: Callable[[], list[str]] = list
    accept: Action | None = None
    selected: int = 0
    is_open: bool = True

    def close(self) -> None:
        self.is_open = False

    def choose(self, action: Action | None) -> None:
        self.close()
        if action:
            action.run()

    def confirm(self) -> None:
        """Chooses the selected action, or on a setting accepts them all."""
        row = self.rows[self.selected] if self.rows else None
        self.choose(row if isinstance(row, Action) else self.accept)

    def move_selection(self, steps: int) -> None:
        self.selected = max(min(self.selected + steps, len(self.rows) - 1), 0)


def on_or_off(is_on: bool) -> str:
    return "on" if is_on else "off"

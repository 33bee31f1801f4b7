"""The choices for a new game."""

from dataclasses import replace
from typing import Any, NamedTuple

from tilewright.twenty48.rules import MAX_SIDE, MIN_SIDE, PRESETS, Rules, Spawn, preset_of


class Choice(NamedTuple):
    label: str
    values: tuple[Any, ...]


_SIDES = tuple(range(MIN_SIDE, MAX_SIDE + 1))
CHOICES = (
    Choice("Width", _SIDES),
    Choice("Height", _SIDES),
    Choice("Rules", tuple(PRESETS)),
    Choice("Difficulty", tuple(Spawn)),
)
_EXPLANATIONS = {
    "classic": "Tiles slide as far as they can. Play goes on after 2048.",
    "lab": "Tiles step one cell a move. The game ends at 2048.",
    Spawn.CLOSEST: "New tiles appear closest to the others.",
    Spawn.RANDOM: "New tiles appear in any empty cell.",
    Spawn.FURTHEST: "New tiles appear furthest from the others.",
}


class Menu:
    def __init__(self, rules: Rules) -> None:
        self._before = rules
        preset = preset_of(rules) if preset_of(rules) in PRESETS else "classic"
        self.values: list[Any] = [rules.width, rules.height, preset, rules.spawn]
        self.row = 0

    def select(self, steps: int) -> None:
        self.row = (self.row + steps) % len(CHOICES)

    def change(self, row: int, steps: int) -> None:
        self.row, values = row, CHOICES[row].values
        self.values[row] = values[(values.index(self.values[row]) + steps) % len(values)]

    @property
    def explanations(self) -> list[str]:
        return [_EXPLANATIONS[value] for value in self.values if value in _EXPLANATIONS]

    @property
    def rules(self) -> Rules:
        width, height, preset, spawn = self.values
        rules = Rules.named(preset, width=width, height=height, spawn=spawn)
        # A tile to stop at that came from the command line lasts as long as the preset does.
        is_same_preset = preset == preset_of(self._before)
        return replace(rules, stop_at=self._before.stop_at) if is_same_preset else rules

"""What the text on a board's terminal says."""

import re
from typing import Literal, NamedTuple

from tilewright.twenty48.board import Board
from tilewright.twenty48.game import Game
from tilewright.twenty48.rules import PRESETS, WINNING_TILE, Rules, Spawn, preset_of

Status = Literal["waiting", "typing", "playing", "won", "lost"]

_BORDER = r"(?:\+-{6}){4}\+\n"
_GRID = rf"(?P<grid>{_BORDER}(?:(?:\|[ .0-9]{{5}} ){{4}}\|\n{_BORDER}){{4}})"
_SETTINGS = rf"\nRules: (?P<rules>{'|'.join(PRESETS)})  Difficulty: (?P<spawn>{'|'.join(Spawn)})\n"
_FIGURES = rf"Sum: (?P<sum>[0-9]{{1,10}})  Seed: (?P<seed>[0-9]{{1,10}}){_SETTINGS}"
_FEET: dict[Status, str] = {
    "playing": _FIGURES + "Arrows or WASD",
    "won": _FIGURES + "You won",
    "lost": _FIGURES + "You lost",
    "typing": rf"Type a seed, or none: ?(?P<seed>[0-9]{{1,10}})?{_SETTINGS}",
    "waiting": "Press a button",
}
_SCREENS = {status: re.compile(_GRID + foot) for status, foot in _FEET.items()}


class Shown(NamedTuple):
    status: Status
    board: Board
    tile_sum: int | None = None
    seed: int | None = None
    rules: Rules | None = None


def board_rules(preset: str, spawn: str) -> Rules:
    return Rules.named(preset, spawn=spawn, stop_at=WINNING_TILE)


def read_screen(text: str) -> Shown | None:
    """Returns the game that a terminal shows, or None if the text is not a whole screen of it."""
    for status, pattern in _SCREENS.items():
        if match := pattern.match(text):
            fields = match.groupdict()
            lines = fields["grid"].replace(".", "0").splitlines()[1::2]
            try:
                board = Board.from_rows(map(int, line.split("|")[1:-1]) for line in lines)
            except ValueError:
                return None
            tile_sum, seed = (int(n) if (n := fields.get(key)) else None for key in ("sum", "seed"))
            rules = board_rules(fields["rules"], fields["spawn"]) if "rules" in fields else None
            return Shown(status, board, tile_sum, seed, rules)
    return None


def screen_for(game: Game) -> Shown:
    status: Status = "won" if game.won else "lost" if game.over else "playing"
    return Shown(status, game.board, game.board.tile_sum, game.seed, game.rules)


def differences(shown: Shown, wanted: Shown) -> list[str]:
    def facts(screen: Shown) -> dict[str, object]:
        rules = screen.rules
        return {
            "the tiles": " / ".join(" ".join(map(str, row)) for row in screen.board.rows),
            "the sum": screen.tile_sum,
            "the state": screen.status,
            "the seed": screen.seed,
            "the settings": rules and f"{preset_of(rules)}, {rules.spawn}",
        }

    expected = facts(wanted)
    return [
        f"{name} should be {expected[name]}, not {fact}"
        for name, fact in facts(shown).items()
        if fact != expected[name]
    ]

"""A descriptor for each game. A command asks it, and never looks at a game's name."""

from tilewright.cli.games.blocks import Blocks
from tilewright.cli.games.descriptor import GameDescriptor
from tilewright.cli.games.twenty48 import Twenty48
from tilewright.core.errors import InputError, one_of, quoted

GAMES: tuple[GameDescriptor, ...] = (Twenty48(), Blocks())


def game_named(name: str) -> GameDescriptor:
    for game in GAMES:
        if name.strip().lower() in (game.name, *game.aliases):
            return game
    raise InputError(f"game must be {one_of(game.name for game in GAMES)}, not {quoted(name)}")


def game_with(rules: object) -> GameDescriptor:
    """The game whose rules those are."""
    return next(game for game in GAMES if isinstance(rules, game.rules_type))

"""A descriptor for each game. A front end asks it, and never tests a game's name or type."""

from pathlib import Path

from tilewright.app.games.blocks import Blocks
from tilewright.app.games.descriptor import AnyDescriptor
from tilewright.app.games.twenty48 import Twenty48
from tilewright.app.options import Options
from tilewright.core.errors import InputError, one_of, quoted

GAMES: tuple[type[AnyDescriptor], ...] = (Twenty48, Blocks)


def game_named(name: str) -> type[AnyDescriptor]:
    for game in GAMES:
        if name.strip().lower() in game.names:
            return game
    raise InputError(f"game must be {one_of(game.names[0] for game in GAMES)}, not {quoted(name)}")


def game_with(rules: object, options: Options) -> AnyDescriptor:
    """Sets up the game of a record, whose rules those are."""
    return next(game for game in GAMES if isinstance(rules, game.rules_type))(options, rules)


def game_to_hint(words: list[str], options: Options) -> AnyDescriptor:
    """Sets up the game that the arguments and options of `hint` are for."""
    return Blocks(options) if Blocks.recognises(words, options) else Twenty48(options)


def last_game() -> Path:
    """Finds the record of the game that was last played in a window."""
    dated = [found for game in GAMES if (found := game.files.last_played())]
    if not dated:
        raise InputError("no game has been played in the window yet, so name a file")
    return max(dated)[1]

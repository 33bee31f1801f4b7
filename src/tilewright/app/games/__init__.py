"""A descriptor for each game. A front end asks it, and never tests a game's name or type."""

from pathlib import Path

from tilewright.app.games.blocks import BLOCKS
from tilewright.app.games.descriptor import AnyDescriptor
from tilewright.app.games.options import PositionOptions, RuleOptions
from tilewright.app.games.twenty48 import TWENTY48
from tilewright.core.errors import InputError, one_of, quoted

GAMES: tuple[AnyDescriptor, ...] = (TWENTY48, BLOCKS)


def game_named(name: str) -> AnyDescriptor:
    for game in GAMES:
        if name.strip().lower() in (game.name, *game.aliases):
            return game
    raise InputError(f"game must be {one_of(game.name for game in GAMES)}, not {quoted(name)}")


def game_with(rules: object) -> AnyDescriptor:
    """Finds the game whose rules those are."""
    return next(game for game in GAMES if isinstance(rules, game.rules_type))


def game_to_hint(words: list[str], position: PositionOptions, asked: RuleOptions) -> AnyDescriptor:
    """Finds the game of a position. The first game takes whatever no other recognises."""
    return next(game for game in reversed(GAMES) if game.recognises(words, position, asked))


def last_game() -> Path:
    """Finds the record of the game that was last played in a window."""
    dated = [found for game in GAMES if (found := game.files.last_played())]
    if not dated:
        raise InputError("no game has been played in the window yet, so name a file")
    return max(dated)[1]

"""Plays a board through its keys, and holds every screen to the software's rules."""

from collections.abc import Callable

from tilewright.core.errors import FailedCheckError
from tilewright.gateware.host.screen import Shown, board_rules, differences, screen_for
from tilewright.twenty48.game import Game
from tilewright.twenty48.rules import Move, Spawn, preset_of

Ask = Callable[[bytes], Shown]
"""Sends one key, and returns the screen that answers it."""

_MOVE_KEYS = {Move.UP: b"w", Move.RIGHT: b"d", Move.DOWN: b"s", Move.LEFT: b"a"}
_PRESET_KEYS = {None: "", "classic": "i", "lab": "l"}
_SPAWN_KEYS = {None: "", Spawn.CLOSEST: "c", Spawn.RANDOM: "n", Spawn.FURTHEST: "f"}


def keys_to_start(seed: int | None, preset: str | None = None, spawn: Spawn | None = None) -> bytes:
    """Returns the keys that start a game. The switches and the moment decide what is left out."""
    return f"#{_PRESET_KEYS[preset]}{_SPAWN_KEYS[spawn]}{'' if seed is None else seed}\r".encode()


def check(shown: Shown, game: Game) -> None:
    if shown != (wanted := screen_for(game)):
        when = f"after move {game.move_count:,}" if game.move_count else "at the start"
        raise FailedCheckError(
            f"the board differs from the rules {when} of seed {game.seed}: "
            f"{'; '.join(differences(shown, wanted))}. Either its gateware is wrong, or a button "
            "was pressed"
        )


def start_game(ask: Ask, seed: int | None, preset: str | None, spawn: Spawn | None) -> Game:
    """Starts a game on the board, and returns its twin."""
    *_, shown = (ask(bytes([key])) for key in keys_to_start(seed, preset, spawn))
    if shown.status != "playing" or shown.rules is None or shown.seed is None:
        raise FailedCheckError("the board did not start a game when it was told to")
    rules = board_rules(preset or preset_of(shown.rules), spawn or shown.rules.spawn)
    game = Game(rules, shown.seed if seed is None else seed)
    check(shown, game)
    return game


def follow(ask: Ask, move: Move, game: Game) -> None:
    """Makes on the board the move that `game` has just made."""
    check(ask(_MOVE_KEYS[move]), game)

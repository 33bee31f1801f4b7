"""Tilewright: 2048 as a game, an engine and gateware. The names here are shared by every game."""

from tilewright.core.errors import IllegalMoveError, InputError, PlayerError, TilewrightError
from tilewright.core.limit import Cancellation, Limit
from tilewright.core.player import Analysis, Player, ValueKind

__version__ = "0.2.0"

__all__ = [
    "Analysis",
    "Cancellation",
    "IllegalMoveError",
    "InputError",
    "Limit",
    "Player",
    "PlayerError",
    "TilewrightError",
    "ValueKind",
]

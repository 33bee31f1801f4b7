"""Tilewright: 2048 as a game, an engine and gateware. The names here are shared by every game."""

import os
import sys

# `python -m tilewright` puts the current folder first on the path, where a stray `numbers.py`
# would be run by the imports below. It stays only if this package itself was found there.
if (
    sys.argv[:1] == ["-m"]
    and sys.orig_argv[-len(sys.argv)].removeprefix("-m") == __name__
    and not sys.flags.safe_path
    and os.path.join(sys.path[0], __name__) not in __path__  # noqa: PTH118
):
    del sys.path[0]

from tilewright.core.errors import IllegalMoveError, InputError, PlayerError, TilewrightError
from tilewright.core.limit import Cancellation, Limit
from tilewright.core.player import Analysis, Player, ValueKind

__version__ = "0.3.0"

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

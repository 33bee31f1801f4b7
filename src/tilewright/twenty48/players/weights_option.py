"""Refuses a network that none of the chosen players would use."""

import os
from collections.abc import Sequence

from tilewright.core.errors import InputError, one_of
from tilewright.twenty48.players import parse_player
from tilewright.twenty48.rules import Rules


def check_weights(
    weights: str | os.PathLike[str] | None, players: Sequence[str], rules: Rules
) -> None:
    if weights is None:
        return
    if not any(parse_player(player).is_open_to("weights") for player in players):
        raise InputError(
            f"--weights is for auto, hybrid and ntuple, and not used by {one_of(players)}"
        )
    if (rules.width, rules.height) != (4, 4):
        raise InputError(f"--weights is for 4x4, not {rules.width}x{rules.height}")

"""The menu of the games in a match of TETR.IO's."""

import functools
from collections.abc import Callable

from tilewright.app.play.menus import Action, Menu
from tilewright.blocks.tetrio import Replay


def games_menu(replay: Replay, open_game: Callable[[int, int], None]) -> Menu:
    rows = []
    for number, side in replay.places():
        recording, run = replay.rounds[number][side], functools.partial(open_game, number, side)
        rows.append(
            Action(f"Round {number + 1}: {recording.player}", run, "won" * recording.has_won)
        )
    return Menu("Review which game?", rows)

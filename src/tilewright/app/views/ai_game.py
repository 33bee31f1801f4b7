"""The result of `solve` as JSON."""

from typing import Any

from tilewright.app.ai_game import AiGame, Ending
from tilewright.app.games import game_with


def ai_game_fields(played: AiGame[Any], ending: Ending) -> dict[str, object]:
    game = played.game
    return {
        "seed": game.seed,
        "player": played.name,
        **game_with(game.rules).views.game_fields(game),
        "capped": not game.over and not ending.was_interrupted,
        "interrupted": ending.was_interrupted,
        "seconds": round(ending.seconds, 6),
    }

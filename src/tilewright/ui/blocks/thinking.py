"""What the AI's process does for Blocks."""

import functools
from collections.abc import Iterator

from tilewright.blocks.autoplay import plan_for
from tilewright.blocks.players import make_player, prepare
from tilewright.ui.thinker import Request, Thought

_player_for = functools.lru_cache(maxsize=2)(make_player)


def think(request: Request) -> Iterator[Thought]:
    game = request.game
    player = _player_for(request.player, seed=game.seed, jobs=request.jobs)
    prepare(player, game.rules, request.limit)

    def thoughts() -> Iterator[Thought]:
        while not game.over:
            analysis, plan = plan_for(game, player, request.limit)
            yield analysis, plan
            game.follow(plan)

    return thoughts()

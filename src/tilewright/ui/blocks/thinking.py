"""What the AIs' processes do for Blocks."""

import functools
from collections.abc import Iterator

from tilewright.blocks.autoplay import plan_for, rival_plan
from tilewright.blocks.players import make_player, prepare
from tilewright.core.player import Player
from tilewright.ui.thinker import Request, Thought

_player_for = functools.lru_cache(maxsize=2)(make_player)


def _ready_player(request: Request) -> Player:
    player = _player_for(request.player, seed=request.game.seed, jobs=request.jobs)
    prepare(player, request.game.rules, request.limit)
    return player


def think(request: Request) -> Iterator[Thought]:
    game, player = request.game, _ready_player(request)

    def thoughts() -> Iterator[Thought]:
        while not game.over:
            analysis, plan = plan_for(game, player, request.limit, request.pace)
            yield analysis, plan
            game.follow(plan)

    return thoughts()


def think_for_rival(request: Request) -> Iterator[Thought]:
    """Of one piece only, since garbage may come before the next."""
    return iter([rival_plan(request.game, _ready_player(request))])

"""What the AI's process does for 2048."""

import functools
from collections.abc import Iterator

from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.players import hint_limit, make_player, prepare
from tilewright.twenty48.record import MAX_MOVES
from tilewright.ui.thinker import Request, Thought

_player_for = functools.lru_cache(maxsize=2)(make_player)


def think(request: Request) -> Iterator[Thought]:
    game, limit = request.game, request.limit
    player = _player_for(request.player, seed=game.seed, jobs=request.jobs, weights=request.weights)
    prepare(player, game.board, game.rules)
    if request.is_hint:
        limit = hint_limit(player, game.board, game.rules, limit)
    return ((analysis, analysis.best) for analysis in autoplay(game, player, limit, MAX_MOVES))

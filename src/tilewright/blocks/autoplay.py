"""A player plays a game."""

import time
from collections.abc import Iterator, Sequence

from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game
from tilewright.blocks.match import Match
from tilewright.blocks.players import consult, pause_of
from tilewright.blocks.reach import Plan, choices_in
from tilewright.blocks.research import ResearchGame
from tilewright.blocks.rules import Rules, is_research
from tilewright.core.errors import PlayerError
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player

AnyGame = Game | ResearchGame


def new_game(rules: Rules, seed: int | None) -> AnyGame:
    return ResearchGame(rules, seed) if is_research(rules) else Game(rules, seed)


def plan_for(game: Game, player: Player, limit: Limit) -> tuple[Analysis[Placement], Plan]:
    position, plans = choices_in(game, pause=pause_of(player))
    analysis = consult(player, position, game.rules, limit)
    assert analysis.best is not None
    return analysis, plans[analysis.best]


def play_round(match: Match, players: Sequence[Player], limit: Limit) -> list[float]:
    """Each side places a piece, and then the garbage crosses. Returns the seconds that each took.

    A player that fails forfeits.
    """
    seconds = []
    for side, (game, player) in enumerate(zip(match.games, players, strict=True)):
        start, game.ai_used = time.perf_counter(), True
        try:
            plan = plan_for(game, player, limit)[1]
        except PlayerError as error:
            match.forfeits[side], plan = str(error), ()
        seconds.append(time.perf_counter() - start)
        game.follow(plan)
    match.exchange()
    return seconds


def autoplay(
    game: AnyGame, player: Player, limit: Limit, max_pieces: int
) -> Iterator[Analysis[Placement]]:
    """Places a piece, and yields its analysis, until the game is over or capped."""
    game.ai_used = True
    while game.pieces < max_pieces and not game.over:
        if isinstance(game, Game):
            analysis, plan = plan_for(game, player, limit)
            game.follow(plan)
        else:
            analysis = consult(player, game.position, game.rules, limit)
            assert analysis.best is not None
            game.place(analysis.best)
        yield analysis

"""A player plays a game."""

from collections.abc import Iterator

from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game
from tilewright.blocks.players import consult
from tilewright.blocks.reach import Plan, choices_in
from tilewright.blocks.research import ResearchGame
from tilewright.blocks.rules import Rules, is_research
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player

AnyGame = Game | ResearchGame


def new_game(rules: Rules, seed: int | None) -> AnyGame:
    return ResearchGame(rules, seed) if is_research(rules) else Game(rules, seed)


def plan_for(game: Game, player: Player, limit: Limit) -> tuple[Analysis[Placement], Plan]:
    position, plans = choices_in(game)
    analysis = consult(player, position, game.rules, limit)
    assert analysis.best is not None
    return analysis, plans[analysis.best]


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

"""A player plays a game."""

from collections.abc import Iterator

from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import consult
from tilewright.twenty48.rules import Move, Rules


def default_max_moves(rules: Rules) -> int:
    """Gives a cap that no game on 4x4 reaches. On larger boards a player could go on for days."""
    return 100_000 if rules.width * rules.height <= 16 else 20_000


def autoplay(game: Game, player: Player, limit: Limit, max_moves: int) -> Iterator[Analysis[Move]]:
    """Makes the player's best move, and yields its analysis, until the game is over or capped."""
    game.ai_used = True
    while game.move_count < max_moves and not game.over:
        analysis = consult(player, game.board, game.rules, limit)
        assert analysis.best is not None
        game.play(analysis.best)
        yield analysis

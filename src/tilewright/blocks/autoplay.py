"""A player plays a game."""

import math
import time
from collections.abc import Iterator, Sequence

from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game, continuation_of
from tilewright.blocks.match import Match
from tilewright.blocks.modes import Mode, mode_of
from tilewright.blocks.players import closing, consult, make_player, pause_of, prepare
from tilewright.blocks.reach import Plan, choices_in
from tilewright.blocks.research import ResearchGame
from tilewright.blocks.rules import Rules, is_research
from tilewright.blocks.versus import VersusGame, opponent_in
from tilewright.core.errors import PlayerError
from tilewright.core.generator import MAX_SEED, Generator
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player

AnyGame = Game | ResearchGame

# A player whose presses take no time would stop the clock of any mode that has one.
_PACE_WITHOUT_PAUSES = 10
_WORST_SLIP = 8
_SLIP_STRIDE = 0x9E3779B1


def new_keyed_game(rules: Rules, seed: int | None = None) -> Game:
    return VersusGame(rules, seed) if rules.opponent else Game(rules, seed)


def new_game(rules: Rules, seed: int | None) -> AnyGame:
    return ResearchGame(rules, seed) if is_research(rules) else new_keyed_game(rules, seed)


def _paced(game: Game, plan: Plan, pace: float) -> Plan:
    """Delays a plan's hard drop to keep the pace, as long as the piece does not lock by itself."""
    a_piece = game.rules.ticks_a_second / pace
    # Rounding follows the count of pieces, so that the mean is right.
    ticks = math.floor((game.pieces + 1) * a_piece) - math.floor(game.pieces * a_piece)
    trial, waits = continuation_of(game), 0
    trial.follow(plan[:-1])
    for _ in range(ticks - plan.count(None)):
        trial.tick()
        if trial.pieces != game.pieces:
            break
        waits += 1
    return (*plan[:-1], *(None,) * waits, plan[-1])


def _choice_in(analysis: Analysis[Placement], game: Game, slips: int) -> Placement:
    chance = Generator((game.seed + _SLIP_STRIDE * game.pieces) & MAX_SEED)
    if not slips or chance.pick(100) >= slips:
        assert analysis.best is not None
        return analysis.best
    ranked = sorted(analysis, key=analysis.__getitem__, reverse=True)
    return ranked[min(1 + chance.pick(_WORST_SLIP), len(ranked) - 1)]


def plan_for(
    game: Game, player: Player, limit: Limit, pace: float | None = None, slips: int = 0
) -> tuple[Analysis[Placement], Plan]:
    """Asks a player for its next piece. `pace` and `slips` are as an `Opponent` has them."""
    position, plans = choices_in(game, pause=pause_of(player))
    analysis = consult(player, position, game.rules, limit)
    plan = plans[_choice_in(analysis, game, slips)]
    if not pace and not pause_of(player) and mode_of(game.rules) is not Mode.MARATHON:
        pace = _PACE_WITHOUT_PAUSES
    return analysis, _paced(game, plan, pace) if pace else plan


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


def rival_player(game: VersusGame) -> Player:
    player = make_player(opponent_in(game.rules).player, seed=game.rival.seed, jobs=1)
    prepare(player, game.rules, Limit())
    return player


def rival_plan(rival: Game, player: Player) -> tuple[Analysis[Placement], Plan]:
    _, pace, slips = opponent_in(rival.rules)
    return plan_for(rival, player, Limit(), pace, slips)


def _play_against(
    game: VersusGame, player: Player, limit: Limit, max_pieces: int, pace: float | None
) -> Iterator[Analysis[Placement]]:
    with closing(rival_player(game)) as opponent:
        while game.pieces < max_pieces and not game.over:
            analysis, plan = plan_for(game, player, limit, pace)
            for step in plan:
                while game.wants_plan:
                    game.take_plan(rival_plan(game.rival, opponent)[1])
                    game.catch_up()
                game.follow([step])
            yield analysis


def autoplay(
    game: AnyGame, player: Player, limit: Limit, max_pieces: int, pace: float | None = None
) -> Iterator[Analysis[Placement]]:
    """Places a piece, and yields its analysis, until the game is over or capped."""
    game.ai_used = True
    if isinstance(game, VersusGame):
        yield from _play_against(game, player, limit, max_pieces, pace)
    while game.pieces < max_pieces and not game.over:
        if isinstance(game, Game):
            analysis, plan = plan_for(game, player, limit, pace)
            game.follow(plan)
        else:
            analysis = consult(player, game.position, game.rules, limit)
            assert analysis.best is not None
            game.place(analysis.best)
        yield analysis

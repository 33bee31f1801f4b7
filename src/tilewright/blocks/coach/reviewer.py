"""Reviews a game of Blocks, by comparing each placement with the judge's."""

import itertools
import statistics
from collections.abc import Callable
from dataclasses import replace

from tilewright.blocks.autoplay import plan_for
from tilewright.blocks.bot import POINTS_A_LINE, Aim
from tilewright.blocks.coach.advice import plan_from, position_at
from tilewright.blocks.coach.findings import WORST_SHARE, Review, Verdict
from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game
from tilewright.blocks.players import TBP, aim_of, consult, make_player, parse_player
from tilewright.blocks.position import Position
from tilewright.blocks.reach import choices_in
from tilewright.blocks.rules import Rules
from tilewright.blocks.timeline import Timeline
from tilewright.core.errors import InputError
from tilewright.core.limit import Limit, is_unbounded
from tilewright.core.machine import require_jobs
from tilewright.core.player import Analysis, Player
from tilewright.core.reviews import progress_reporter, require_limit, require_type

MOST_PIECES = 20_000
_PIECES_TO_SET_THE_SCALE = 21
_LINE_LIMIT, _PLAN_LIMIT = Limit(nodes=20_000), Limit(nodes=3_000)


class _Judge:
    """Judges placements by the values that one player gives them."""

    def __init__(self, player: Player, limit: Limit) -> None:
        self._player, self._limit = player, limit

    def _analyse(self, position: Position, rules: Rules, bots_limit: Limit) -> Analysis[Placement]:
        return consult(self._player, position, rules, self._limit_for(rules, bots_limit))

    def _limit_for(self, rules: Rules, bots_limit: Limit) -> Limit:
        is_usual = aim_of(self._player, rules) and is_unbounded(self._limit)
        return bots_limit if is_usual else self._limit

    def _loss(self, position: Position, rules: Rules, best: Placement, other: Placement) -> float:
        """Searches each placement alone, since a shared search soon gives up a poor start."""
        first, second = (
            self._analyse(replace(position, placements=(each,)), rules, _LINE_LIMIT)
            for each in (best, other)
        )
        if aim_of(self._player, rules) and first.depth != second.depth:
            # A search ends early when every way loses the game.
            return float("inf") if first.depth > second.depth else 0.0
        return max(first[best] - second[other], 0.0)

    def scale(self, rules: Rules) -> float:
        """Measures what a position's median placement typically loses, in the judge's own game."""
        game, losses = Game(replace(rules, start_level=1), 0), []
        while game.pieces < _PIECES_TO_SET_THE_SCALE and not game.over:
            position = choices_in(game)[0]
            analysis, plan = plan_for(game, self._player, self._limit_for(rules, _LINE_LIMIT))
            ranked = sorted(analysis, key=analysis.__getitem__, reverse=True)
            losses.append(self._loss(position, rules, ranked[0], ranked[len(ranked) // 2]))
            game.follow(plan)
        usable = [each for each in losses if 0 < each < float("inf")]
        return statistics.median(usable) if usable else 1.0

    def verdict(self, before: Game, after: Game, scale: float) -> Verdict:
        lock, rules = after.last_lock, before.rules
        position = position_at(before.state, before.level)
        assert lock is not None
        played = lock.placement.canonical._replace(uses_hold=lock.used_hold)
        # `played` is not added if only a half turn or quicker keys reach it, so that a hint agrees.
        best = consult(self._player, position, rules, self._limit).best
        assert best is not None
        is_winning = after.won and not rules.goal_ticks and not rules.opponent
        loss = 0.0 if best == played or is_winning else self._loss(position, rules, best, played)
        first = best if loss else played
        plan = plan_from(before.state, first, self._player, self._limit_for(rules, _PLAN_LIMIT))
        worths = {Aim.ATTACK: 1, Aim.SCORE: POINTS_A_LINE * before.level}
        worth = worths.get(aim) if (aim := aim_of(self._player, rules)) else None
        cost = worth * loss if worth and loss < WORST_SHARE * scale else None
        return Verdict(
            before.pieces, played, plan, min(loss / scale, WORST_SHARE), cost, lock.fault
        )


def review(
    game: Game,
    *,
    player: str = "auto",
    limit: Limit | None = None,
    jobs: int | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Review:
    """Grades each placement of a game, as `tilewright review` does.

    `on_progress` is called with the share of the work that is done.
    """
    require_type("game", game, (Game,), "a Game of Blocks")
    require_type("player", player, (str,), "a player's name")
    if parse_player(player).name == TBP:
        raise InputError("a TBP bot gives no values, and so cannot judge a game")
    limit, chosen = require_limit(limit), make_player(player, jobs=require_jobs(jobs))
    if len(timeline := Timeline(game)) > MOST_PIECES:
        raise InputError(f"a review takes at most {MOST_PIECES:,} pieces, not {len(timeline):,}")
    judge, report = _Judge(chosen, limit), progress_reporter(limit, on_progress)
    scale, verdicts, prospects = judge.scale(game.rules), [], []
    for before, after in itertools.pairwise(map(timeline.at, range(len(timeline) + 1))):
        verdicts.append(judge.verdict(before, after, scale))
        prospects.append(max(1 - max(before.field.heights) / game.rules.height, 0))
        report(after.pieces / len(timeline))
    return Review(timeline, tuple(verdicts), aim_of(chosen, game.rules), tuple(prospects))

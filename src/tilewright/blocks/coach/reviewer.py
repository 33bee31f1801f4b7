"""Reviews a game of Blocks, by comparing each placement with the coach's."""

import itertools
import queue
import statistics
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from tilewright.blocks.bot import POINTS_A_LINE, Aim
from tilewright.blocks.coach.advice import (
    make_coach,
    perfect_clear_for,
    plan_from,
    planned,
    position_at,
)
from tilewright.blocks.coach.findings import INACCURACY, WORST_SHARE, Review, Verdict
from tilewright.blocks.coach.judge import Judge
from tilewright.blocks.coach.reasons import covered_cells, reason_for
from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game
from tilewright.blocks.players import TBP, aim_of, make_player, parse_player
from tilewright.blocks.position import Position
from tilewright.blocks.rules import Rules
from tilewright.blocks.state import State
from tilewright.blocks.timeline import Timeline
from tilewright.core.errors import InputError
from tilewright.core.limit import Limit
from tilewright.core.machine import require_jobs
from tilewright.core.reviews import progress_reporter, require_limit, require_type

MOST_PIECES = 20_000
# A first look clears most placements. The others get the search of a hint, and a closer look.
_FIRST_LOOK_NODES, _HINT_NODES, _CLOSER_LOOK_NODES, _PLAN_NODES = 4_000, 50_000, 20_000, 2_000
_LEAST_DOUBT = 0.15
_NOISE = 0.25
"""A smaller share may be no more than the difference between two searches."""


class _Loss(NamedTuple):
    share: float = 0.0
    value: float = 0.0
    """In the terms of the last judge."""


class _Panel:
    """A placement loses only if every judge says so. The first of them names the better one."""

    def __init__(self, judges: Sequence[Judge], scales: Sequence[float]) -> None:
        self._judges, self._scales, self._coach = judges, scales, judges[0]

    def _loss(self, position: Position, best: tuple[Placement, ...], played: Placement) -> _Loss:
        shares, value = [], 0.0
        for judge, scale in zip(self._judges, self._scales, strict=True):
            value = judge.loss(position, best, played, _CLOSER_LOOK_NODES)
            if value <= _NOISE * scale * bool(judge.aim):
                return _Loss()
            shares.append(value / scale)
        # One judge's fear of topping out is not taken for a certainty.
        capped = (min(share, WORST_SHARE) for share in shares)
        return _Loss(min(shares) if min(shares) >= WORST_SHARE else statistics.fmean(capped), value)

    def _is_in_doubt(self, position: Position, played: Placement) -> bool:
        if not self._coach.aim:
            return True
        best = self._coach.analyse(position, _FIRST_LOOK_NODES).best
        assert best is not None
        if best == played:
            return False
        # A short search may think well of a new hole.
        if covered_cells(position.field.place(played)[0]) > covered_cells(position.field):
            return True
        loss = self._coach.loss(position, (best,), played, _FIRST_LOOK_NODES)
        return loss >= _LEAST_DOUBT * self._scales[0]

    def _better_than(
        self, played: Placement, state: State, position: Position
    ) -> Iterator[tuple[Placement, ...]]:
        """Yields the lines that may be better: a whole perfect clear, and then one placement."""
        if perfect := perfect_clear_for(state, self._coach.aim, position.placements):
            after = state.locked(played)
            if after.last_clear.is_perfect or perfect_clear_for(after, self._coach.aim):
                return
            yield perfect
        if position.placements and self._is_in_doubt(position, played):
            best = self._coach.analyse(position, _HINT_NODES).best
            if best is not None and best != played:
                yield (best,)

    def verdict(self, before: Game, after: Game) -> Verdict:
        lock, rules, state = after.last_lock, before.rules, before.state
        assert lock is not None
        position = position_at(state, before.level)
        # `played` is not added if only a half turn or quicker keys reach it, so that a hint agrees.
        played = lock.placement.canonical._replace(uses_hold=lock.used_hold)
        is_winning = after.won and not rules.goal_ticks and not rules.opponent
        for better in () if is_winning else self._better_than(played, state, position):
            if (loss := self._loss(position, better, played)).share:
                break
        else:
            return Verdict(before.pieces, played, planned(state, [played]), 0.0, 0.0, lock.fault)
        player, limit = self._coach.player, self._coach.limit_of(_PLAN_NODES)
        plan = planned(state, better) if better[1:] else plan_from(state, better[0], player, limit)
        reason = None
        if loss.share >= INACCURACY:
            own = plan_from(state, played, player, limit)
            reason = reason_for(state, own, plan, loses=loss.share == float("inf"))
        worths = {Aim.ATTACK: 1, Aim.SCORE: POINTS_A_LINE * before.level}
        worth = worths.get(aim) if (aim := self._judges[-1].aim) else None
        cost = worth * loss.value if worth and loss.value < WORST_SHARE * self._scales[-1] else None
        share = min(loss.share, WORST_SHARE)
        return Verdict(before.pieces, played, plan, share, cost, lock.fault, reason)


def _judges_for(player: str, limit: Limit, rules: Rules, jobs: int) -> list[Judge]:
    """The stacking coach is joined by the bot that attacks, so that neither style is imposed."""
    coach = make_coach(player, rules, jobs=jobs)
    is_stacking = aim_of(coach, rules) is Aim.STACKING
    others = [make_player(f"bot:aim={Aim.ATTACK}", jobs=jobs)] if is_stacking else []
    return [Judge(each, limit, rules) for each in (coach, *others)]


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
    limit, rules, cores = require_limit(limit), game.rules, require_jobs(jobs)
    if len(timeline := Timeline(game)) > MOST_PIECES:
        raise InputError(f"a review takes at most {MOST_PIECES:,} pieces, not {len(timeline):,}")
    # Our bot judges several placements at once. Any other player is given all the cores itself.
    judges = _judges_for(player, limit, rules, 1)
    threads = cores if judges[0].aim else 1
    judges = judges if judges[0].aim else _judges_for(player, limit, rules, cores)
    report, scales = progress_reporter(limit, on_progress), [each.scale() for each in judges]
    panels = queue.SimpleQueue[_Panel]()
    for number in range(threads):
        panels.put(_Panel(_judges_for(player, limit, rules, 1) if number else judges, scales))

    def judged(pair: tuple[Game, Game]) -> Verdict:
        panel = panels.get()
        try:
            return panel.verdict(*pair)
        finally:
            panels.put(panel)

    moments, verdicts = [*map(timeline.at, range(len(timeline) + 1))], list[Verdict]()
    pool = ThreadPoolExecutor(threads)
    try:
        for verdict in (pool.map if threads > 1 else map)(judged, itertools.pairwise(moments)):
            verdicts.append(verdict)
            report(len(verdicts) / len(timeline))
    finally:
        pool.shutdown(cancel_futures=True)
    prospects = (max(1 - max(each.field.heights) / rules.height, 0) for each in moments[:-1])
    return Review(timeline, tuple(verdicts), judges[0].aim, tuple(prospects))

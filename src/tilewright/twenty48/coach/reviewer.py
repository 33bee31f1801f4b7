"""Finds the chances of a game's moves: all of them quickly, and the doubtful ones in depth."""

import functools
import heapq
import itertools
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tilewright.core.errors import InputError
from tilewright.core.limit import Cancellation, Limit, is_unbounded
from tilewright.core.machine import require_jobs
from tilewright.core.reviews import progress_reporter, require_limit, require_type
from tilewright.twenty48.coach.chances import Effort, next_goal
from tilewright.twenty48.coach.findings import INACCURACY, Assessment, Review
from tilewright.twenty48.endgame import is_small, require_goal
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import (
    check_weights,
    consult,
    make_player,
    parse_player,
    prepare,
    searcher_of,
)
from tilewright.twenty48.transcript import MOST_MOVES, Moment, Transcript

_MOVES_A_TASK = 100
_MOST_SECOND_LOOKS = 400
# Where chances come from playouts alone, a second look takes far longer.
_MOST_PLAYED_OUT = 100
# A lost game's last moves decide where it was lost.
_LAST_MOVES = 20
_FIRST_PASS_SHARE = 0.7


class _Judge:
    """Assesses positions on one thread, with an estimator and a player of its own."""

    def __init__(
        self,
        transcript: Transcript,
        goal: int | None,
        player: str,
        weights: str | os.PathLike[str] | None,
        limit: Limit,
    ) -> None:
        from tilewright.twenty48.coach.estimator import Estimator, is_played_out

        self._rules, self._goal, start = transcript.rules, goal, transcript.before(0).board
        self._is_named = player != "auto" or weights
        self._estimator = Estimator(limit=None if self._is_named else limit)
        self._player = make_player(player, jobs=1, weights=weights)
        self._most_looks = (
            _MOST_PLAYED_OUT if is_played_out(start, self._rules) else _MOST_SECOND_LOOKS
        )
        self._most_looks = len(transcript) if is_small(start) else self._most_looks
        limits, self._is_heuristic = [limit] * 2, False
        # A named player judges by the long game, also where the rules would stop it at a tile.
        self._long_game = replace(self._rules, stop_at=None)
        if self._is_named:
            prepare(self._player, start, self._long_game)
            if searcher := searcher_of(self._player, start, self._long_game):
                self._is_heuristic = searcher.evaluation == "heuristic"
                if is_unbounded(limit):
                    limits = searcher.quick_and_deep_limits(start)
        self._limits = [replace(each, cancellation=limit.cancellation) for each in limits]

    def assess(self, moment: Moment, is_thorough: bool) -> Assessment:
        (board, score), limit = moment, self._limits[is_thorough]
        goal = next_goal(board, self._goal)
        effort = Effort.REVIEW if is_thorough else Effort.GLANCE
        chances = self._estimator.chances(board, self._rules, goal, effort)
        if self._is_named:
            values = consult(self._player, board, self._long_game, limit)
            return Assessment(chances, score, values, self._is_heuristic)
        if is_thorough and chances.is_of_small_board and goal != self._goal:
            chances = chances.excusing_best_scores(consult(self._player, board, self._rules, limit))
        return Assessment(chances, score)

    def doubtful_turns(self, review: Review) -> list[int]:
        def behind(turn: int) -> float:
            chances, verdict = review.chances[turn], review.verdicts[turn]
            return max(verdict.share, chances.top.value - chances.by_move[verdict.played].value)

        turns = range(len(review.assessments))
        suspects = (turn for turn in turns if behind(turn) >= INACCURACY)
        return sorted({*heapq.nlargest(self._most_looks, suspects, behind), *turns[-_LAST_MOVES:]})


def review(
    game: Game | Transcript,
    *,
    goal: int | None = None,
    player: str = "auto",
    weights: str | os.PathLike[str] | None = None,
    limit: Limit | None = None,
    jobs: int | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Review:
    """Grades each move of a game, as `tilewright review --no-keep` does.

    `on_progress` is called with the share of the work that is done.
    """
    require_type("game", game, (Game, Transcript), "a Game of 2048, or one from read_games")
    require_type("player", player, (str,), "a player's name")
    require_type("weights", weights, (str, os.PathLike, type(None)), "a path")
    check_weights(weights, [player], game.rules)
    goal, limit = None if goal is None else require_goal(goal), require_limit(limit)
    transcript = Transcript.of(game) if isinstance(game, Game) else game
    if (count := len(transcript)) > MOST_MOVES:
        raise InputError(f"a review takes at most {MOST_MOVES:,} moves, not {count:,}")
    report, cores = progress_reporter(limit, on_progress), require_jobs(jobs)
    per_thread, stop = threading.local(), Cancellation()
    new_judge = functools.partial(
        _Judge, transcript, goal, player, weights, replace(limit, cancellation=stop)
    )
    # What must be loaded or compiled is so once, before the threads start.
    (first_judge := new_judge()).assess(transcript.before(0), False)

    def assess(turns: Sequence[int], is_thorough: bool) -> list[Assessment]:
        per_thread.judge = getattr(per_thread, "judge", None) or new_judge()
        moments = itertools.islice(transcript.moments(turns[0]), len(turns))
        wanted = itertools.takewhile(lambda _: not stop.cancelled, moments)
        return [per_thread.judge.assess(each, is_thorough) for each in wanted]

    # A user's own player may not be safe on two threads.
    threads = ThreadPoolExecutor(cores if parse_player(player).is_built_in else 1)
    assessments: list[Assessment] = []
    try:
        spans = [range(count)[at : at + _MOVES_A_TASK] for at in range(0, count, _MOVES_A_TASK)]
        for part in threads.map(assess, spans, itertools.repeat(False)):
            assessments += part
            report(_FIRST_PASS_SHARE * len(assessments) / count)
        turns = first_judge.doubtful_turns(Review(transcript, tuple(assessments)))
        parts = threads.map(assess, [[turn] for turn in turns], itertools.repeat(True))
        for done, (turn, part) in enumerate(zip(turns, parts, strict=True), 1):
            assessments[turn] = part[0]
            report(1 - (1 - _FIRST_PASS_SHARE) * (1 - done / len(turns)))
    finally:
        stop.cancel()
        threads.shutdown(cancel_futures=True)
    return Review(transcript, tuple(assessments), goal)

"""Finds the chances of a game's moves: all of them quickly, and the doubtful ones in depth."""

import functools
import heapq
import itertools
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from tilewright.core.errors import InputError
from tilewright.core.limit import Cancellation, Limit, is_unbounded
from tilewright.core.machine import require_jobs
from tilewright.core.player import Player
from tilewright.core.reviews import progress_reporter, require_limit, require_type
from tilewright.twenty48.coach.chances import Effort
from tilewright.twenty48.coach.findings import Assessment, Review
from tilewright.twenty48.coach.goals import goal_ahead
from tilewright.twenty48.coach.judge import Judge, OwnTables, opened_tables
from tilewright.twenty48.coach.verdicts import INACCURACY
from tilewright.twenty48.endgame import is_small, require_goal
from tilewright.twenty48.game import Game
from tilewright.twenty48.levels.ladder import Level, level_for_game, level_named, require_fit
from tilewright.twenty48.players import (
    check_weights,
    consult,
    make_player,
    parse_player,
    prepare,
    searcher_of,
)
from tilewright.twenty48.transcript import MOST_MOVES, Moment, Transcript

if TYPE_CHECKING:
    from tilewright.twenty48.endgame.table import Table

_MOVES_A_TASK = 100
_MOST_SECOND_LOOKS = 400
# Where chances come from playouts alone, a second look takes far longer.
_MOST_PLAYED_OUT = 100
# A lost game's last moves decide where it was lost.
_LAST_MOVES = 20
# The worst mistakes are looked at as hard as a hint would, in so many rounds of so many.
_LAST_ROUNDS, _WORST_MISTAKES = 2, 6
_FIRST_PASS_SHARE = 0.7


class _Terms(NamedTuple):
    """What a game is judged by."""

    level: Level
    goal: int | None
    tables: Sequence["Table"]
    player: str
    weights: str | os.PathLike[str] | None
    limit: Limit

    @property
    def names_a_player(self) -> bool:
        return self.player != "auto" or self.weights is not None


class _Assessor:
    """Assesses positions on one thread, with a judge and a player of its own."""

    def __init__(self, transcript: Transcript, terms: _Terms) -> None:
        self._rules, self._terms, limit = transcript.rules, terms, terms.limit
        self._start = start = transcript.before(0).board
        self._judge = Judge(terms.tables, None if terms.names_a_player else limit)
        limits, self._is_heuristic = [limit] * 2, False
        # A named player judges by the long game, also where the rules would stop it at a tile.
        self._long_game = replace(self._rules, stop_at=None)
        if terms.names_a_player:
            prepare(self._player, start, self._long_game)
            if searcher := searcher_of(self._player, start, self._long_game):
                self._is_heuristic = searcher.evaluation == "heuristic"
                if is_unbounded(limit):
                    limits = searcher.quick_and_deep_limits(start)
        self._limits = [replace(each, cancellation=limit.cancellation) for each in limits]

    @functools.cached_property
    def _player(self) -> Player:
        return make_player(self._terms.player, jobs=1, weights=self._terms.weights)

    def assess(self, moment: Moment, effort: Effort) -> Assessment:
        (board, score), is_thorough, level = moment, effort is not Effort.GLANCE, self._terms.level
        rules, limit = self._rules, self._limits[is_thorough]
        goal = goal_ahead(self._terms.goal, self._start, board)
        goal = goal or self._judge.tables_goal(board, rules, level)
        chances = self._judge.chances(board, rules, level, goal, effort)
        if self._terms.names_a_player:
            values = consult(self._player, board, self._long_game, limit)
            return Assessment(chances, score, values, self._is_heuristic)
        if is_thorough and chances.is_of_small_board and goal is None:
            chances = chances.excusing_best_scores(consult(self._player, board, rules, limit))
        return Assessment(chances, score)


def _doubtful_turns(review: Review) -> list[int]:
    """Chooses the moves that get a second look. A level's chances gain nothing from one."""
    if review.level is not Level.BEST and review.is_by_chance:
        return []
    from tilewright.twenty48.coach.estimator import is_played_out

    def behind(turn: int) -> float:
        chances, verdict = review.chances[turn], review.verdicts[turn]
        return max(verdict.share, chances.gap_of(verdict.played))

    turns, start = range(len(review.assessments)), review.position_before(0)
    most = _MOST_PLAYED_OUT if is_played_out(start, review.rules) else _MOST_SECOND_LOOKS
    suspects = (turn for turn in turns if behind(turn) >= INACCURACY)
    worst = heapq.nlargest(len(turns) if is_small(start) else most, suspects, behind)
    return sorted({*worst, *turns[-_LAST_MOVES:]})


def _worst_turns(review: Review) -> set[int]:
    is_estimated = review.level is Level.BEST and review.is_by_chance and not review.is_exact
    return {each.turn for each in review.mistakes[:_WORST_MISTAKES] if is_estimated}


def _assessed(blank: Review, terms: _Terms, cores: int, report: Callable[[float], None]) -> Review:
    """Assesses every move, and then some of them again with more effort."""
    transcript, per_thread, stop = blank.transcript, threading.local(), Cancellation()
    terms, count = terms._replace(limit=replace(terms.limit, cancellation=stop)), len(transcript)
    # What must be loaded or compiled is so once, before the threads start.
    _Assessor(transcript, terms).assess(transcript.before(0), Effort.GLANCE)

    def assess(turns: Sequence[int], effort: Effort) -> list[Assessment]:
        per_thread.assessor = getattr(per_thread, "assessor", None) or _Assessor(transcript, terms)
        moments = itertools.islice(transcript.moments(turns[0]), len(turns))
        wanted = itertools.takewhile(lambda _: not stop.cancelled, moments)
        return [per_thread.assessor.assess(each, effort) for each in wanted]

    def assess_again(turns: Sequence[int], effort: Effort, share_done: float) -> Review:
        parts = threads.map(assess, [[turn] for turn in turns], itertools.repeat(effort))
        for done, (turn, part) in enumerate(zip(turns, parts, strict=True), 1):
            assessments[turn] = part[0]
            report(1 - (1 - share_done) * (1 - done / len(turns)))
        return replace(blank, assessments=tuple(assessments))

    # A user's own player may not be safe on two threads.
    threads = ThreadPoolExecutor(cores if parse_player(terms.player).is_built_in else 1)
    assessments: list[Assessment] = []
    try:
        spans = [range(count)[at : at + _MOVES_A_TASK] for at in range(0, count, _MOVES_A_TASK)]
        for part in threads.map(assess, spans, itertools.repeat(Effort.GLANCE)):
            assessments += part
            report(_FIRST_PASS_SHARE * len(assessments) / count)
        doubtful = _doubtful_turns(replace(blank, assessments=tuple(assessments)))
        found, settled = assess_again(doubtful, Effort.REVIEW, _FIRST_PASS_SHARE), set[int]()
        for _ in range(_LAST_ROUNDS):
            if turns := _worst_turns(found) - settled:
                found, settled = assess_again(sorted(turns), Effort.HINT, 1), settled | turns
        report(1)
    finally:
        stop.cancel()
        threads.shutdown(cancel_futures=True)
    return found


def review(
    game: Game | Transcript,
    *,
    goal: int | None = None,
    level: Level | str | int | None = None,
    player: str = "auto",
    weights: str | os.PathLike[str] | None = None,
    tables: OwnTables = (),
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
    require_type("tables", tables, (list, tuple), "a list of tables or of their names")
    check_weights(weights, [player], game.rules)
    goal, limit = None if goal is None else require_goal(goal), require_limit(limit)
    transcript = Transcript.of(game) if isinstance(game, Game) else game
    if (count := len(transcript)) > MOST_MOVES:
        raise InputError(f"a review takes at most {MOST_MOVES:,} moves, not {count:,}")
    terms = _Terms(Level.BEST, goal, opened_tables(tables), player, weights, limit)
    start, last, rules = transcript.before(0).board, transcript.last.board, transcript.rules
    if level is not None:
        terms = terms._replace(level=level_named(level))
        require_fit(terms.level, start, rules, goal)
        require_fit(terms.level, last, rules, None)
    elif not (terms.names_a_player or tables) and is_unbounded(limit):
        terms = terms._replace(level=level_for_game(start, last, rules, goal))
    blank = Review(transcript, (), goal, terms.level, level is not None, bool(tables))
    return _assessed(blank, terms, require_jobs(jobs), progress_reporter(limit, on_progress))

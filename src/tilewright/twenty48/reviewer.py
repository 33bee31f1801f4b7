"""Values every move of a game: all of them quickly, and then the costly ones in depth."""

import heapq
import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.core.limit import Cancellation, Limit, is_unbounded
from tilewright.core.player import ValueKind
from tilewright.twenty48.endgame import is_small
from tilewright.twenty48.players import consult, make_player, parse_player, prepare, searcher_of
from tilewright.twenty48.review import INACCURACY, Assessment, Review, verdict_on
from tilewright.twenty48.rules import Spawn
from tilewright.twenty48.transcript import MOST_MOVES, Moment, Transcript

_MOVES_A_TASK = 100
_MOST_DEEP_SEARCHES = 400
# A lost game's last moves decide where it was lost.
_LAST_MOVES = 40
_SECOND_OPINION_LIMIT = Limit(nodes=20_000)


@dataclass(frozen=True, kw_only=True)
class Reviewer:
    player: str
    weights: Path | None
    limit: Limit
    jobs: int

    def steps(self, transcript: Transcript) -> Iterator[float | Review]:
        """The share of the work that is done, from time to time, and last the review."""
        if (count := len(transcript)) > MOST_MOVES:
            raise InputError(f"a review takes at most {MOST_MOVES:,} moves, not {count:,}")
        per_thread, stop = threading.local(), Cancellation()
        quick_limit, *deep_limits = _Judge(self, transcript).limits

        def assess(turns: Sequence[int], limit: Limit) -> list[Assessment]:
            per_thread.judge = getattr(per_thread, "judge", None) or _Judge(self, transcript)
            limit, moments = replace(limit, cancellation=stop), transcript.moments(turns[0])
            return [per_thread.judge.assess(turn, next(moments), limit) for turn in turns]

        # A user's own player may not be safe on two threads.
        threads = ThreadPoolExecutor(self.jobs if parse_player(self.player).is_built_in else 1)
        assessments: list[Assessment] = []
        try:
            spans = [range(count)[at : at + _MOVES_A_TASK] for at in range(0, count, _MOVES_A_TASK)]
            for part in threads.map(assess, spans, itertools.repeat(quick_limit)):
                assessments += part
                yield 0.8 * len(assessments) / count
            for limit in deep_limits:
                turns = _turns_to_search_deeply(Review(transcript, assessments))
                parts = threads.map(assess, [[turn] for turn in turns], itertools.repeat(limit))
                for done, (turn, part) in enumerate(zip(turns, parts, strict=True)):
                    assessments[turn] = part[0]
                    yield 0.8 + 0.2 * done / len(turns)
        finally:
            stop.cancel()
            threads.shutdown(cancel_futures=True)
        yield Review(transcript, assessments)

    def review(
        self, transcript: Transcript, on_progress: Callable[[float], None] | None = None
    ) -> Review:
        steps = self.steps(transcript)
        while not isinstance(step := next(steps), Review):
            if on_progress:
                on_progress(step)
        return step


class _Judge:
    """One thread's players."""

    def __init__(self, reviewer: Reviewer, transcript: Transcript) -> None:
        self._transcript = transcript
        # A move is judged by the long game, also where the rules would stop it at a tile.
        self._rules = rules = replace(transcript.rules, stop_at=None)
        self._is_default_judge = reviewer.player == "auto" and reviewer.weights is None
        # MCTS, which `auto` would take here, values only its favourite move well.
        start = transcript.before(0).board
        is_for_mcts = self._is_default_judge and rules.spawn != Spawn.RANDOM and not is_small(start)
        spec = "expectimax" if is_for_mcts else reviewer.player
        self._player = make_player(spec, jobs=1, weights=reviewer.weights)
        self._second_opinion = make_player("expectimax", jobs=1)
        prepare(self._player, start, rules)
        searcher = searcher_of(self._player, start, rules)
        self._is_heuristic = searcher is not None and searcher.evaluation == "heuristic"
        self.limits = [reviewer.limit]
        if searcher is not None and is_unbounded(reviewer.limit):
            self.limits = searcher.quick_and_deep_limits(start)

    def assess(self, turn: int, moment: Moment, limit: Limit) -> Assessment:
        values = consult(self._player, moment.board, self._rules, limit)
        first = Assessment(values, moment.score, is_heuristic=self._is_heuristic)
        is_learned = self._is_default_judge and values.kind is ValueKind.POINTS and not values.exact
        if not is_learned or verdict_on(self._transcript, turn, first).share < INACCURACY:
            return first
        # A network undervalues a sound way to play that is not its own.
        values = consult(self._second_opinion, moment.board, self._rules, _SECOND_OPINION_LIMIT)
        second = Assessment(values, moment.score, is_heuristic=True)
        return first._replace(share_cap=verdict_on(self._transcript, turn, second).share)


def _turns_to_search_deeply(review: Review) -> list[int]:
    suspects = (each for each in review.verdicts if each.share >= INACCURACY)
    worst = heapq.nlargest(_MOST_DEEP_SEARCHES, suspects, key=lambda each: each.cost)
    return sorted({each.turn for each in worst} | {*range(len(review.analyses))[-_LAST_MOVES:]})

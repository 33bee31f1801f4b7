"""Runs self-play on several threads, which share one network without locks."""

import abc
import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from tilewright.native.jit import Record
from tilewright.native.memory import aligned_record
from tilewright.twenty48.network.shape import RANKS

if TYPE_CHECKING:
    from tilewright.twenty48.network.chance_file import ChanceHeader
    from tilewright.twenty48.network.weights_file import Header

Curve = list[tuple[int, int, int]]
"""The moves, games and points of all training so far, at intervals."""

# The fewest games whose mean makes a point of the learning curve.
_CURVE_GAMES = 50
# The curve gets a point when the moves have grown by this factor.
_CURVE_GROWTH = 1.01
_ENDLESS = 2**62


@dataclass(frozen=True)
class Progress:
    """The totals of self-play. Restarts and practice count toward the moves, and nothing else."""

    moves: int = 0
    games: int = 0
    score: int = 0
    games_by_top_rank: tuple[int, ...] = (0,) * RANKS

    def since(self, earlier: Self) -> "Progress":
        tops = np.subtract(self.games_by_top_rank, earlier.games_by_top_rank).tolist()
        moves, games = self.moves - earlier.moves, self.games - earlier.games
        return Progress(moves, games, self.score - earlier.score, tuple(tops))

    @property
    def mean_score(self) -> float:
        return self.score / self.games if self.games else 0.0

    @property
    def reach(self) -> dict[int, float]:
        """The share of games that made each tile, for the tiles that any did."""
        counts = {1 << rank: sum(self.games_by_top_rank[rank:]) for rank in range(1, RANKS)}
        return {tile: count / self.games for tile, count in counts.items() if count}


class SelfPlay(abc.ABC):
    """Runs self-play. With one job, it learns the same however the run is cut into calls."""

    def __init__(
        self,
        header: "Header | ChanceHeader",
        curve: Curve,
        worker: np.dtype[np.void],
        jobs: int,
        games: int | None,
    ) -> None:
        self.header, self._curve = header, curve
        """The header as it was when this run began."""
        self._score_before = curve[-1][2] if curve else 0
        self._workers = [aligned_record(worker) for _ in range(min(jobs, games or jobs))]
        streams = np.random.SeedSequence([header.training.seed, header.training.moves])
        for job, stream in enumerate(streams.generate_state(len(self._workers), np.uint64)):
            share = _ENDLESS if games is None else len(range(job, games, len(self._workers)))
            self._workers[job]["games_to_start"] = share
            self._workers[job]["draws"] = int(stream) >> 2
        self.is_finished = False

    @abc.abstractmethod
    def _play(self, worker: Record) -> bool:
        """Plays for some hundredths of a second, and returns whether any games are left."""

    @abc.abstractmethod
    def save(self, path: Path) -> None:
        """Writes all that is needed to resume."""

    @abc.abstractmethod
    def pack(self, path: Path) -> None:
        """Writes a small copy that can only play."""

    def _total(self, name: str) -> Record:
        return np.sum([worker[name] for worker in self._workers], axis=0)

    @property
    def progress(self) -> Progress:
        """The totals since this run began."""
        moves, games, score = (int(self._total(name)) for name in ("moves", "games", "score"))
        return Progress(moves, games, score, tuple(self._total("games_by_top_rank").tolist()))

    @property
    def totals(self) -> tuple[int, int, int]:
        """The moves, games and points of all training so far."""
        before, now = self.header.training, self.progress
        return before.moves + now.moves, before.games + now.games, self._score_before + now.score

    @property
    def curve(self) -> Curve:
        return list(dict.fromkeys([*self._curve, self.totals]))

    @property
    def mean_scores(self) -> list[tuple[int, float]]:
        """The curve as pairs of the moves so far and the mean score since the point before."""
        return [
            (moves, (score - score_before) / (games - games_before))
            for (_, games_before, score_before), (moves, games, score) in itertools.pairwise(
                [(0, 0, 0), *self.curve]
            )
            if games >= games_before + _CURVE_GAMES
        ]

    def _play_until(self, worker: Record, deadline: float, stop: threading.Event) -> bool:
        """Plays until the deadline, and returns whether the worker has games left to play."""
        while not stop.is_set():
            if not self._play(worker):
                return False
            moves, games, _ = self._curve[-1] if self._curve else (0, 0, 0)
            if worker is self._workers[0]:
                point = self.totals
                if point[0] >= _CURVE_GROWTH * moves and point[1] >= games + _CURVE_GAMES:
                    self._curve.append(point)
            # Checked last, since starting a thread may take longer than a short run.
            if time.perf_counter() >= deadline:
                break
        return True

    def run(self, seconds: float) -> None:
        """Learns for about so long. When it returns, even by Ctrl-C, every thread has stopped."""
        if seconds <= 0:
            return
        deadline, stop = time.perf_counter() + seconds, threading.Event()
        # The pool does not wait for a thread that it was starting when Ctrl-C came.
        locks = [threading.Lock() for _ in self._workers]

        def play_with_lock(worker: Record, lock: threading.Lock) -> bool:
            with lock:
                return self._play_until(worker, deadline, stop)

        with ThreadPoolExecutor(len(self._workers), "trainer") as threads:
            try:
                futures = [
                    threads.submit(play_with_lock, *each)
                    for each in zip(self._workers, locks, strict=True)
                ]
                self.is_finished = not any([each.result() for each in futures])  # noqa: C419
            finally:
                stop.set()
                for lock in locks:
                    with lock:
                        pass

"""Runs self-play on several threads, which share one network without locks."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from tilewright.core.errors import InputError
from tilewright.native.jit import Record
from tilewright.native.memory import aligned_record
from tilewright.twenty48.endgame.book import Book, shipped_book
from tilewright.twenty48.network.method import SURE_SURVIVAL, Method
from tilewright.twenty48.network.shape import RANKS, UNITS_PER_POINT
from tilewright.twenty48.network.weights_file import Header
from tilewright.twenty48.rules import describe
from tilewright.twenty48.search.model import build_learned_model
from tilewright.twenty48.training.episodes import WORKER, play_and_learn
from tilewright.twenty48.training.learner import CURVE_GAMES, Learner

# Some hundredths of a second between looks at the clock.
_ROUNDS = 4096
_ENDLESS = 2**62
# The curve gets a point when the moves have grown by this factor.
_CURVE_GROWTH = 1.01
_REWARD_SHARE_OUTSIDE_BLOCK = 0.75


@dataclass(frozen=True)
class Progress:
    """The totals of self-play. Restarts count toward the moves, and toward nothing else."""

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


def _set_rewards(worker: Record, method: Method) -> None:
    worker["discount"] = 1
    if method.survival:
        worker["discount"] = 1 - 1 / method.survival
        worker["prize"] = prize = SURE_SURVIVAL * UNITS_PER_POINT
        worker["move_reward"] = reward = prize // method.survival
        worker["outside_reward"] = reward * (_REWARD_SHARE_OUTSIDE_BLOCK if method.block else 1)


def _book_for(header: Header) -> Book:
    if not header.training.method.tables:
        return Book(())
    if not (book := shipped_book()).applies_to(header.rules):
        raise InputError(f"the shipped tables are not for {describe(header.rules)}")
    book.read_whole()
    return book


class Trainer:
    """Runs self-play. With one job, it learns the same however the run is cut into calls."""

    def __init__(self, learner: Learner, jobs: int, games: int | None) -> None:
        self.learner = learner
        self._before = training = learner.header.training
        self._score_before = learner.curve[-1][2] if learner.curve else 0
        rules = learner.header.rules
        self._model = build_learned_model(rules, learner.header.network)
        self._book = _book_for(learner.header)
        self._workers = [aligned_record(WORKER) for _ in range(min(jobs, games or jobs))]
        streams = np.random.SeedSequence([training.seed, training.moves])
        for job, stream in enumerate(streams.generate_state(len(self._workers), np.uint64)):
            worker, method = self._workers[job], training.method
            share = _ENDLESS if games is None else len(range(job, games, len(self._workers)))
            worker["games_to_start"], worker["draws"] = share, int(stream) >> 2
            worker["start_tiles"], worker["restarts"] = rules.start_tiles, method.restarts
            worker["horizon"], worker["trace_decay"] = method.horizon, method.trace_decay
            worker["corner"], worker["late_starts"] = method.corner, method.late_starts
            _set_rewards(worker, method)
            worker["rate"] = method.alpha / learner.header.network.features
        self._play(self._workers[0], 0)
        self.is_finished = False

    def _play(self, worker: Record, rounds: int) -> bool:
        weights, coherence, book = self.learner.weights, self.learner.coherence, self._book
        return play_and_learn(
            self._model, book.index, book.slots, worker, weights, coherence, rounds
        )

    def _total(self, name: str) -> Record:
        return np.sum([worker[name] for worker in self._workers], axis=0)

    @property
    def progress(self) -> Progress:
        """The totals since this trainer was made."""
        moves, games, score = (int(self._total(name)) for name in ("moves", "games", "score"))
        return Progress(moves, games, score, tuple(self._total("games_by_top_rank").tolist()))

    def _curve_point(self) -> tuple[int, int, int]:
        before, now = self._before, self.progress
        return before.moves + now.moves, before.games + now.games, self._score_before + now.score

    def _play_until(self, worker: Record, deadline: float, stop: threading.Event) -> bool:
        """Plays until the deadline, and returns whether the worker has games left to play."""
        curve = self.learner.curve
        while not stop.is_set():
            if not self._play(worker, _ROUNDS):
                return False
            moves, games, _ = curve[-1] if curve else (0, 0, 0)
            if worker is self._workers[0]:
                point = self._curve_point()
                if point[0] >= _CURVE_GROWTH * moves and point[1] >= games + CURVE_GAMES:
                    curve.append(point)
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

    def snapshot(self) -> Learner:
        """Gives the learner with its account brought up to date. It shares the weights."""
        point, curve = self._curve_point(), self.learner.curve
        lives = self._total("lives_by_top_rank") + self._before.lives_by_top_rank
        training = replace(
            self._before, moves=point[0], games=point[1], lives_by_top_rank=tuple(lives.tolist())
        )
        header = replace(self.learner.header, training=training)
        return replace(self.learner, header=header, curve=list(dict.fromkeys([*curve, point])))

    def save(self, path: Path) -> None:
        self.snapshot().save(path)

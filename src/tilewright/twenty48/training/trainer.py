"""The self-play of a network that learns points or survival."""

from dataclasses import replace
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.native.jit import Record
from tilewright.twenty48.endgame.book import Book, shipped_book
from tilewright.twenty48.network.method import SURE_SURVIVAL, Method
from tilewright.twenty48.network.shape import UNITS_PER_POINT
from tilewright.twenty48.network.weights_file import Header
from tilewright.twenty48.rules import describe
from tilewright.twenty48.search.model import build_learned_model
from tilewright.twenty48.training.episodes import WORKER, play_and_learn
from tilewright.twenty48.training.learner import Learner
from tilewright.twenty48.training.packing import write_packed
from tilewright.twenty48.training.self_play import SelfPlay

# Some hundredths of a second between looks at the clock.
_ROUNDS = 4096
_REWARD_SHARE_OUTSIDE_BLOCK = 0.75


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


class Trainer(SelfPlay):
    def __init__(self, learner: Learner, jobs: int, games: int | None) -> None:
        header, method, rules = learner.header, learner.header.training.method, learner.header.rules
        super().__init__(header, learner.curve, WORKER, jobs, games)
        self.learner = learner
        self._model, self._book = build_learned_model(rules, header.network), _book_for(header)
        for worker in self._workers:
            worker["start_tiles"], worker["restarts"] = rules.start_tiles, method.restarts
            worker["horizon"], worker["trace_decay"] = method.horizon, method.trace_decay
            worker["corner"], worker["late_starts"] = method.corner, method.late_starts
            _set_rewards(worker, method)
            worker["rate"] = method.alpha / header.network.features
        self._play(self._workers[0], 0)

    def _play(self, worker: Record, rounds: int = _ROUNDS) -> bool:
        weights, coherence, book = self.learner.weights, self.learner.coherence, self._book
        return play_and_learn(
            self._model, book.index, book.slots, worker, weights, coherence, rounds
        )

    def snapshot(self) -> Learner:
        """Gives the learner with its account brought up to date. It shares the weights."""
        (moves, games, _), before = self.totals, self.learner.header.training
        lives = tuple((self._total("lives_by_top_rank") + before.lives_by_top_rank).tolist())
        training = replace(before, moves=moves, games=games, lives_by_top_rank=lives)
        header = replace(self.learner.header, training=training)
        return replace(self.learner, header=header, curve=self.curve)

    def save(self, path: Path) -> None:
        self.snapshot().save(path)

    def pack(self, path: Path) -> None:
        write_packed(path, self.snapshot())

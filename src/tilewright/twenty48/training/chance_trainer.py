"""A chance network in training: its checkpoint, and the self-play that it learns from."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tilewright.core.errors import InputError
from tilewright.core.machine import require_memory
from tilewright.core.meter import UNLIMITED
from tilewright.core.network_file import Tensor
from tilewright.native.jit import Record
from tilewright.native.memory import aligned_zeros
from tilewright.twenty48.chance import replies
from tilewright.twenty48.chance.evaluation import build_model, worths_in
from tilewright.twenty48.endgame.book import Book, shipped_book
from tilewright.twenty48.network.chance_file import (
    CHANCE_FORMAT,
    UNITS_PER_LOGIT,
    ChanceHeader,
    Worths,
    in_units,
    worths_of,
    write_chance_file,
)
from tilewright.twenty48.network.quantised import fill_from_packed
from tilewright.twenty48.network.weights_file import ROW, is_packed, stored_rows
from tilewright.twenty48.stretches import KINDS
from tilewright.twenty48.training import lives, starts
from tilewright.twenty48.training.learner import ROOM_FOR_CHECKPOINT, curve_of
from tilewright.twenty48.training.packing import packed_tensors
from tilewright.twenty48.training.self_play import Curve, SelfPlay

# By the board's cells.
_PACKED_BYTES = {16: 34_000_000, 12: 6_000_000}
# Some hundredths of a second between looks at the clock.
_LIVES = 200
_FIRST_PAR = 0.9
_SEARCH_BUDGET = 3.0
# The step at an alpha of 1, in log-odds, for all of a new board's weights together.
_FULL_RATE = 4.0
# The packer takes a weight's use to be at least 1.
_USE_PER_SQUARE = 1e4
# A packed file has no squares. These are of a weight that some hundreds of boards have used.
_SQUARES_IF_KEPT = 2.0


@dataclass
class ChanceLearner:
    """All that a checkpoint holds."""

    header: ChanceHeader
    weights: Tensor
    """Each weight in log-odds, and beside it the sum of the squares of its errors."""
    worths: Worths
    curve: Curve


def new_chance_learner(header: ChanceHeader) -> ChanceLearner:
    size = header.network.size
    require_memory(f"training {header.network}", int(8 * size * ROOM_FOR_CHECKPOINT))
    weights = aligned_zeros(8 * size).view(np.float32).reshape(-1, ROW, 2)
    # Written now, so that the system finds the pages before the clock starts.
    weights[:] = 0
    return ChanceLearner(header, weights, Worths(np.full(KINDS, _FIRST_PAR), {}), [])


def load_chance_learner(path: Path, header: ChanceHeader) -> ChanceLearner:
    with CHANCE_FORMAT.open(path) as file:
        learner = replace(new_chance_learner(header), worths=worths_of(file))
        if is_packed(file):
            fill_from_packed(file, units := np.zeros(header.network.size, np.int16))
            kept, weights = np.flatnonzero(units), learner.weights.reshape(-1, 2)
            weights[kept, 0], weights[kept, 1] = units[kept] / UNITS_PER_LOGIT, _SQUARES_IF_KEPT
            return learner
        rows = stored_rows(file, header.network.size)
        learner.weights[rows] = stored = file.tensor("weights", "F32", len(rows), ROW, 2)
        if not np.isfinite(stored).all() or stored[..., 1].min(initial=0) < 0:
            raise InputError("its weights are damaged")
        return replace(learner, curve=curve_of(file))


class ChanceTrainer(SelfPlay):
    def __init__(self, learner: ChanceLearner, jobs: int, games: int | None) -> None:
        header, method = learner.header, learner.header.training.method
        super().__init__(header, learner.curve, lives.WORKER, jobs, games)
        self.learner = learner
        self._book = shipped_book() if method.tables else Book(())
        self._book.read_whole()
        self._model = build_model(header.network, learner.worths, self._book)
        if method.search:
            self._units = aligned_zeros(2 * header.network.size).view(np.int16).reshape(-1, ROW)
            rows, weights = self._used_rows()
            self._units[rows] = in_units(weights[..., 0])
            self._model["weights"] = self._units.ctypes.data
        for worker in self._workers:
            replies.make_selective(work := worker["work"])
            work["next_check"], worker["budget"] = UNLIMITED, _SEARCH_BUDGET * method.search
            starts.fill_plan(worker, header.rules)
            worker["rate"], worker["trace_decay"] = _FULL_RATE * method.alpha, method.trace_decay
            worker["moves_before"] = header.training.moves
        self._play(self._workers[0], 0)

    def _play(self, worker: Record, count: int = _LIVES) -> bool:
        book, weights = self._book, self.learner.weights.reshape(-1)
        return lives.live_and_learn(self._model, book.index, book.slots, worker, weights, count)

    def _write(self, path: Path, tensors: dict[str, Tensor]) -> None:
        header, (moves, games, _) = self.learner.header, self.totals
        header = replace(header, training=replace(header.training, moves=moves, games=games))
        write_chance_file(path, header, worths_in(self._model, self._book), tensors)

    def _used_rows(self) -> tuple[Tensor, Tensor]:
        rows = np.flatnonzero(self.learner.weights.view(np.int64).reshape(-1, ROW).any(axis=1))
        return rows, self.learner.weights.take(rows, axis=0)

    def save(self, path: Path) -> None:
        rows, weights = self._used_rows()
        curve = np.array(self.curve, np.int64).reshape(-1, 3)
        self._write(path, {"rows": rows, "weights": weights, "curve": curve})

    def pack(self, path: Path) -> None:
        (rows, weights), network = self._used_rows(), self.learner.header.network
        units, use = in_units(weights[..., 0]), weights[..., 1] * _USE_PER_SQUARE
        most_bytes = _PACKED_BYTES[network.width * network.height]
        self._write(path, packed_tensors(network.size, rows, units, use, 1, most_bytes))

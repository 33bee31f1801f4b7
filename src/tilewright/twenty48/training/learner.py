"""A network in training: all that a checkpoint holds."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tilewright.core.errors import InputError
from tilewright.core.machine import require_memory
from tilewright.core.network_file import NetworkFile, Tensor
from tilewright.native.memory import aligned_zeros
from tilewright.twenty48.network.shape import Network
from tilewright.twenty48.network.weights_file import (
    ROW,
    WEIGHTS_FORMAT,
    Header,
    header_of,
    is_packed,
    stored_rows,
    write_weights,
)
from tilewright.twenty48.training.self_play import Curve

# A checkpoint is gathered in memory before it is written.
ROOM_FOR_CHECKPOINT = 1.5


@dataclass
class Learner:
    header: Header
    weights: Tensor
    coherence: Tensor
    """For each weight, the sum of its errors and the sum of their sizes. Empty if not in use."""
    curve: Curve

    def changed_rows(self) -> Tensor:
        # Far faster than `any` along so short an axis.
        halves = (self.weights.reshape(-1, ROW) != self.header.initial_weight).view(np.int64)
        return np.flatnonzero(np.logical_or(halves[:, 0], halves[:, 1]))

    def save(self, path: Path) -> None:
        rows = self.changed_rows()
        tensors = {"rows": rows, "weights": self.weights.reshape(-1, ROW).take(rows, axis=0)}
        if len(self.coherence):
            tensors["coherence"] = self.coherence.reshape(-1, ROW, 2).take(rows, axis=0)
        tensors["curve"] = np.array(self.curve, np.int64).reshape(-1, 3)
        write_weights(path, self.header, tensors)


def new_learner(header: Header) -> Learner:
    size = header.network.size
    sums = 2 * size if header.training.method.coherence else 0
    require_memory(f"training {header.network}", int(4 * (size + sums) * ROOM_FOR_CHECKPOINT))
    weights = aligned_zeros(4 * size).view(np.int32)
    coherence = aligned_zeros(4 * sums).view(np.float32)
    # Written now, so that the system finds the pages before the clock starts.
    weights[:], coherence[:] = header.initial_weight, 0
    return Learner(header, weights, coherence.reshape(-1, 2), [])


def _parent_stages(stored: Network, wanted: Network) -> list[int]:
    """Gives, for each wanted stage, the stored one that has played its boards until now."""
    if stored.tuples != wanted.tuples:
        raise InputError(f"it holds {stored}, not {replace(wanted, stages=())}")
    if not set(stored.stages) <= set(wanted.stages):
        raise InputError(f"it holds {stored}; stages can be added, but not taken away")
    return [sum(old <= start for old in stored.stages) for start in (0, *wanted.stages)]


def require_unpacked(file: NetworkFile) -> None:
    if is_packed(file):
        raise InputError("it is packed for play; go on from the file that it was made from")


def curve_of(file: NetworkFile) -> Curve:
    return [(a, b, c) for a, b, c in file.tensor("curve", "I64", None, 3).tolist()]


def load_learner(path: Path, header: Header) -> Learner:
    """Loads a checkpoint under `header`. A new stage copies the one that it splits from."""
    with WEIGHTS_FORMAT.open(path) as file:
        stored = header_of(file).network
        parents = _parent_stages(stored, header.network)
        require_unpacked(file)
        learner, rows = new_learner(header), stored_rows(file, stored.size)
        weights = file.tensor("weights", "I32", len(rows), ROW)
        sums = None
        if len(learner.coherence) and "coherence" in file.names:
            sums = file.tensor("coherence", "F32", len(rows), ROW, 2)
        stage_rows = stored.stage_size // ROW
        for stage, parent in enumerate(parents):
            own = rows // stage_rows == parent
            places = rows[own] + (stage - parent) * stage_rows
            learner.weights.reshape(-1, ROW)[places] = weights[own]
            # A new stage has no history of errors, so it learns at the full rate.
            if sums is not None and parents.index(parent) == stage:
                learner.coherence.reshape(-1, ROW, 2)[places] = sums[own]
        learner.curve = curve_of(file)
    return learner

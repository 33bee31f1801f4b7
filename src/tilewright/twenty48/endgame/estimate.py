"""What a table will take, judged before it is built."""

import math
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tilewright.core.errors import InputError
from tilewright.core.machine import require_memory
from tilewright.twenty48.endgame.problem import Problem

# Of the arrangements in a formation, where large tiles bar many moves.
_REACHED_SHARE = 0.2
_SECONDS_A_BOARD = 5e-7
_SERIAL_SHARE = 0.15
_DISK_BYTES_A_BOARD = {"score": 3.5, "chance": 2.5}
# Three hash tables, and a layer's boards and values.
_MEMORY_BYTES_A_BOARD = 160
_BASE_MEMORY = 250e6
# A slot of a hash table is found from 32 bits.
_MOST_BOARDS_A_LAYER = 2**30


@dataclass(frozen=True)
class Estimate:
    boards: int
    widest_layer: int
    seconds: float
    disk_bytes: int
    memory_bytes: int

    @property
    def duration(self) -> str:
        for unit, seconds in ("days", 86_400), ("hours", 3600), ("minutes", 60):
            if self.seconds >= 2 * seconds:
                return f"{self.seconds / seconds:,.0f} {unit}"
        return f"{math.ceil(self.seconds)} s"


def _arrangements_by_layer(problem: Problem) -> np.typing.NDArray[np.float64]:
    """Counts the boards of each layer whose tiles had room to be built: a cell a doubling."""
    cells, size = problem.free_cells, problem.last_sum // 2 + 1
    # By tiles placed and half their sum, from the highest rank down.
    ways = np.zeros((cells + 1, size))
    ways[0, 0] = 1
    for rank in range((problem.end_tile or problem.last_sum).bit_length() - 2, 0, -1):
        before, weight = ways.copy(), 1 << rank - 1
        for placed in range(cells):
            for added in range(1, min(cells + 1 - rank - placed, (size - 1) // weight) + 1):
                choices, shift = math.comb(cells - placed, added), added * weight
                ways[placed + added, shift:] += choices * before[placed, : size - shift]
    # An afterstate has an empty cell.
    counts = ways[:cells].sum(axis=0) * len(problem.arrangements) / len(problem.symmetries)
    return np.asarray(counts * (_REACHED_SHARE if problem.formation else 1))


def estimate(problem: Problem, jobs: int) -> Estimate:
    layers = _arrangements_by_layer(problem)
    boards, widest = math.ceil(layers.sum()), math.ceil(layers.max())
    return Estimate(
        boards,
        widest,
        boards * _SECONDS_A_BOARD * (_SERIAL_SHARE + (1 - _SERIAL_SHARE) / jobs),
        int(boards * _DISK_BYTES_A_BOARD["chance" if problem.goal else "score"]),
        int(_BASE_MEMORY + widest * _MEMORY_BYTES_A_BOARD),
    )


def require_room(problem: Problem, expected: Estimate, folder: Path, written: int = 0) -> None:
    """Refuses a table that would not fit. An earlier build has `written` some bytes already."""
    work = f"the table {problem.name}, of about {expected.boards:,} boards,"
    require_memory(work, expected.memory_bytes)
    if expected.widest_layer > _MOST_BOARDS_A_LAYER:
        raise InputError(f"{work} has a layer of more than {_MOST_BOARDS_A_LAYER:,}")
    if expected.disk_bytes - written > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"{work} needs {expected.disk_bytes / 1e9:,.1f} GB of disk, "
            f"and {free / 1e9:,.1f} GB is free in {folder}"
        )

"""Loads a level's network, and brings a `Board` into its search."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tilewright.core.network_file import NetworkFormat, Tensor
from tilewright.native.jit import Record
from tilewright.native.memory import aligned_record, aligned_zeros
from tilewright.twenty48.board import MOVES, Board
from tilewright.twenty48.levels import network, person
from tilewright.twenty48.levels.ladder import GOALS, Level
from tilewright.twenty48.network.quantised import fill_from_packed
from tilewright.twenty48.rules import Move
from tilewright.twenty48.search import bitboard

LEVEL_FORMAT = NetworkFormat("tilewright-2048-level", version=1)
UNITS_PER_LOGIT = 4096
# The search follows a line while its probability is at least one in so many.
_REACH = 60.0


class LevelNetwork(NamedTuple):
    model: Record
    weights: Tensor
    checksum: str


def path_of(level: Level) -> Path:
    return Path(__file__).with_name(f"level-{level}.safetensors")


def score_scale_of(level: Level) -> float:
    """Gives a score that the level is all but sure not to add."""
    return 64.0 * level.tile


@functools.cache
def load_level(level: Level) -> LevelNetwork:
    with LEVEL_FORMAT.open(path_of(level)) as file:
        weights = aligned_zeros(2 * network.LANES * network.layout()[2]).view(np.int16)
        fill_from_packed(file, weights)
        skills = file.fields["judgement"], file.fields["foresight"]
        model = person.build_model(*skills, score_scale_of(level), 1 / UNITS_PER_LOGIT)
        return LevelNetwork(model, weights.reshape(-1, network.LANES), file.checksum)


class Outlook(NamedTuple):
    """What a level can expect of one move."""

    chances: dict[int, float]
    """By goal."""
    further_score: float
    """This counts the move's own points."""
    share: float
    """How often the level makes this move."""
    habit: float
    """How well the move keeps the corner and the order. Only differences mean anything."""


class Outlooks(NamedTuple):
    by_move: dict[Move, Outlook]
    depth: int
    nodes: int


class LevelEngine:
    """Finds what each move holds for one level. It serves one thread at a time."""

    def __init__(self, level: Level) -> None:
        self.network, self._work = load_level(level), aligned_record(person.WORKSPACE)

    def outlooks(self, board: Board, reach: float = _REACH) -> Outlooks:
        (model, weights, _), work = self.network, self._work
        person.weigh(model, weights, work, bitboard.encode(bytes(board.exponents)), reach)
        options, scale, by_move = work["options"][0], float(model["score_scale"]), {}
        columns = (
            options[name].tolist() for name in ("after", "figures", "gain", "share", "habit")
        )
        for move, after, figures, gain, share, habit in zip(MOVES, *columns, strict=True):
            if after:
                chances = dict(zip(GOALS, figures, strict=False))
                score = scale * (gain + figures[network.SCORE_LANE])
                by_move[move] = Outlook(chances, score, share, habit)
        return Outlooks(by_move, int(work["deepest"]), int(work["nodes"]))

"""Tunes the default evaluation's weights by CMA-ES, on whole 4x4 games of expectimax.

It starts from the weights in the package and prints the current estimate after each generation.
The games draw their tiles from a stream of their own, so no seed of a real game is ever seen.
"""

import argparse
import json
import time
from concurrent.futures import ThreadPoolExecutor

import cma
import numba
import numpy as np

from tilewright.core.machine import available_cores
from tilewright.core.meter import UNLIMITED
from tilewright.twenty48 import Rules
from tilewright.twenty48.search import bitboard, layout, tree
from tilewright.twenty48.search.expectation import WORKSPACE, budget_for, search_to_depth
from tilewright.twenty48.search.heuristic import Weights
from tilewright.twenty48.search.model import Evaluation, build_model
from tilewright.twenty48.search.transpositions import ENTRY_BYTES

TABLE_ENTRIES = 1 << 12
BUDGET = budget_for(1e-4)


@numba.njit(nogil=True)
def play(model, search, work, values, depth, draw):
    """One game's score, taken from its last board as if every new tile had been a 2."""
    board = tree.with_drawn_tile(draw & 0, model, draw)
    while True:
        work.salt = draw = tree.next_draw(draw)
        top_rank = score = 0
        for cell in range(0, 64, 4):
            rank = layout.rank_at(board, cell)
            top_rank = max(top_rank, rank)
            score += max(rank - 1, 0) << rank
        tree.begin_search(board, model, search, values, top_rank, UNLIMITED // 2)
        if values.max() == tree.ILLEGAL or top_rank == bitboard.TOP_RANK:
            return score
        search_to_depth(board, model, search, work, values, depth, BUDGET)
        board = tree.with_drawn_tile(layout.successors(board, model)[values.argmax()], model, draw)


def mean_score(weights: Weights, depth: int, streams: list[int]) -> float:
    ranks = tuple(range(bitboard.TOP_RANK + 1))
    model = build_model(Rules(), Evaluation.HEURISTIC, weights, ranks, True)
    table = np.zeros(TABLE_ENTRIES * ENTRY_BYTES, np.uint8)
    search, work = np.zeros(1, tree.SEARCH)[0], np.zeros(1, WORKSPACE)[0]
    search["node_limit"] = search["deadline"] = UNLIMITED
    work["table"], work["entries"] = table.ctypes.data, TABLE_ENTRIES
    return float(np.mean([play(model, search, work, np.empty(4), depth, s) for s in streams]))


def weights_at(start: Weights, point: list[float]) -> Weights:
    """A step of one multiplies a weight by e, or adds one to a power."""
    return Weights(
        *(
            float(f"{max(0, value + step) if 'power' in name else value * np.exp(step):.3g}")
            for name, value, step in zip(Weights._fields, start, point, strict=True)
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, default=3)
    parser.add_argument("--games", type=int, default=50, help="for each candidate")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--sigma", type=float, default=0.3, help="the first step size")
    parser.add_argument("--start", type=json.loads, default={}, help="weights, as printed")
    options = parser.parse_args()
    start = Weights(**options.start)
    strategy = cma.CMAEvolutionStrategy(
        [0.0] * len(start), options.sigma, {"popsize": 24, "seed": 1, "verbose": -9}
    )
    random = np.random.default_rng(1)
    end = time.monotonic() + 60 * options.minutes
    with ThreadPoolExecutor(available_cores()) as threads:
        while time.monotonic() < end:
            points = strategy.ask()
            streams = random.integers(2**62, size=options.games).tolist()
            futures = [
                threads.submit(mean_score, weights_at(start, point), options.depth, streams)
                for point in points
            ]
            scores = [future.result() for future in futures]
            strategy.tell(points, [-score for score in scores])
            estimate = json.dumps(weights_at(start, strategy.mean)._asdict())
            print(f"{np.mean(scores):.0f} {estimate}", flush=True)


if __name__ == "__main__":
    main()

"""Times expectimax beside nneonneo/2048-ai, on the same positions and to the same depth.

The peer sets its own depth from the number of distinct tiles, and does not count the move being
chosen, so ours is one more. Both cut off at a probability of 1e-4. Each position is timed on all
three sides in turn, so that a noisy machine slows them alike.
"""

import argparse
import collections
import contextlib
import ctypes
import os
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from tilewright import Limit
from tilewright.render.text import table_text
from tilewright.twenty48 import Board, Game, Move, Rules, make_player
from tilewright.twenty48.autoplay import autoplay

PEERS_MOVES = (Move.UP, Move.DOWN, Move.LEFT, Move.RIGHT)


class Peer:
    def __init__(self, library: Path) -> None:
        self._library = ctypes.CDLL(str(library.resolve()))
        self._library.init_tables()
        self._library.score_toplevel_move.argtypes = [ctypes.c_uint64, ctypes.c_int]
        self._library.score_toplevel_move.restype = ctypes.c_float

    def analyse(self, board: Board) -> dict[Move, float]:
        word = sum(exponent << 4 * cell for cell, exponent in enumerate(board.exponents))
        score = self._library.score_toplevel_move
        return {move: score(word, number) for number, move in enumerate(PEERS_MOVES)}


def depth_for(board: Board) -> int:
    return max(3, len(set(board.exponents) - {0}) - 2) + 1


def positions(games: int, every: int) -> Iterator[Board]:
    for seed in range(games):
        game = Game(Rules(), seed)
        for _ in autoplay(game, make_player("expectimax"), Limit(), 100_000):
            if game.move_count % every == 0 and not game.over:
                yield game.board


@contextlib.contextmanager
def c_output_into(log: BinaryIO) -> Iterator[None]:
    """The peer prints a line for each move, with its count of nodes."""
    terminal = os.dup(1)
    os.dup2(log.fileno(), 1)
    try:
        yield
    finally:
        ctypes.CDLL(None).fflush(None)
        os.dup2(terminal, 1)


def row(label: str, count: int, seconds: list[float]) -> list[str]:
    times = [f"{1000 * each / count:.2f}" for each in seconds]
    return [label, str(count), *times, *(f"{seconds[0] / each:.2f}x" for each in seconds[1:])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the peer's built 2048.so")
    parser.add_argument("--games", type=int, default=4)
    parser.add_argument("--every", type=int, default=100, help="moves between sampled positions")
    options = parser.parse_args()
    peer, rules = Peer(options.library), Rules()
    ours = [make_player("expectimax:cutoff=1e-4", jobs=jobs) for jobs in (1, 2)]
    boards = list(positions(options.games, options.every))
    for player in ours:
        player.analyse(boards[-1], rules, Limit(depth=8))

    seconds = collections.defaultdict(lambda: [0.0, 0.0, 0.0])
    counts = collections.Counter(map(depth_for, boards))
    our_nodes = 0
    with tempfile.TemporaryFile() as log:
        with c_output_into(log):
            for board in boards:
                depth, start = depth_for(board), time.perf_counter()
                peer.analyse(board)
                seconds[depth][0] += time.perf_counter() - start
                for side, player in enumerate(ours, 1):
                    start = time.perf_counter()
                    analysis = player.analyse(board, rules, Limit(depth=depth))
                    seconds[depth][side] += time.perf_counter() - start
                    our_nodes += analysis.nodes * (side == 1)
        log.seek(0)
        peer_nodes = sum(map(int, re.findall(rb"eval'd (\d+) moves", log.read())))

    table = [["our depth", "positions", "peer ms", "1 core ms", "2 cores ms", "1 core", "2 cores"]]
    table += [row(str(depth), counts[depth], seconds[depth]) for depth in sorted(counts)]
    table += [row("all", len(boards), [sum(side) for side in zip(*seconds.values(), strict=True)])]
    print(table_text(table))
    print(f"Moves tried: the peer {peer_nodes:,}, ours on one core {our_nodes:,}")


if __name__ == "__main__":
    main()

"""A baseline: any legal move, each as likely as the next."""

import hashlib

from tilewright.core.generator import require_seed
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis
from tilewright.twenty48.board import Board
from tilewright.twenty48.rules import Move, Rules


class Random:
    """Plays at random, by a hash of its seed and the position, which a game never repeats."""

    def __init__(self, *, seed: int = 0) -> None:
        self._seed = require_seed(seed)

    def analyse(self, board: Board, rules: Rules, limit: Limit | None = None) -> Analysis[Move]:
        noise = hashlib.blake2b(repr((self._seed, board.exponents)).encode()).digest()
        values = {
            move: int.from_bytes(noise[4 * move : 4 * move + 4]) / 2**32
            for move in board.legal_moves(rules)
        }
        return Analysis(values, depth=1)

"""Expectimax with a learned n-tuple network at its leaves."""

import functools
from pathlib import Path

from tilewright.core.errors import InputError, quoted, require_number
from tilewright.core.limit import Limit, effective_limit
from tilewright.core.player import ValueKind
from tilewright.native.jit import Record
from tilewright.twenty48.board import Board
from tilewright.twenty48.network import SHIPPED_WEIGHTS
from tilewright.twenty48.network.chance_file import CHANCE_FORMAT
from tilewright.twenty48.network.quantised import QuantisedNetwork, load_quantised
from tilewright.twenty48.network.shape import RANKS
from tilewright.twenty48.players.expectimax import Expectimax, OwnDepth
from tilewright.twenty48.rules import Rules
from tilewright.twenty48.search.model import Evaluation, build_learned_model
from tilewright.twenty48.search.position import LearnedPosition
from tilewright.twenty48.search.whole_game import Ending, play_at_depth_one

WIDEST_MARGIN = 1e9
_MORE_FOR_SINGLE = 4
_RANK_OF_TILE = {1 << rank: rank for rank in range(6, RANKS)}


@functools.lru_cache(maxsize=4)
def _model_for(network: QuantisedNetwork, rules: Rules) -> Record:
    counts_points = not network.header.training.method.survival
    model = build_learned_model(rules, network.header.network, counts_points=counts_points)
    model["weights"] = network.weights.ctypes.data
    model["unit"], model["offset"] = network.unit, network.offset
    return model


class Ntuple(Expectimax):
    """Expectimax over a network's values. A tile above `downgrade` is seen as a smaller one.

    A move that looks more than `margin` points worse than another is not followed.
    """

    def __init__(
        self,
        *,
        weights: str | None = None,
        downgrade: int | None = None,
        margin: float = 20_000,
        cutoff: float | None = None,
        jobs: int | None = None,
    ) -> None:
        super().__init__(eval=Evaluation.SCORE, cutoff=cutoff, jobs=jobs)
        self.margin = require_number("margin", margin, 0, WIDEST_MARGIN)
        for work in self._workspaces:
            work["margin"] = self.margin
        if downgrade is not None and downgrade not in _RANK_OF_TILE:
            raise InputError(f"downgrade must be a tile from 64 to 32768, not {quoted(downgrade)}")
        path = SHIPPED_WEIGHTS if weights is None else Path(str(weights)).expanduser()
        if CHANCE_FORMAT.is_format_of(path):
            raise InputError(f"{path} is a chance network, which auto and hybrid play")
        self._network, self.depth_in_play = load_quantised(path), 5
        training = self._network.header.training
        self._kind = ValueKind.RANKING if training.method.survival else ValueKind.POINTS
        known = training.known_rank
        self.known_rank = known if downgrade is None else _RANK_OF_TILE[downgrade]
        self._knows_last_tile = bool(training.method.survival) and downgrade is None

    def _known_rank_on(self, board: Board) -> int:
        """Gives the highest rank that the network knows. One of survival knows its last tile.

        Halving that tile would show it merges that are not there.
        """
        return self.known_rank + (self._knows_last_tile and board.tile_sum < 4 << self.known_rank)

    def position(self, board: Board, rules: Rules) -> LearnedPosition:
        if (board.width, board.height) != (4, 4):
            name = type(self).__name__.lower()
            raise InputError(f"the {name} player plays 4x4, not {board.width}x{board.height}")
        model = _model_for(self._network, rules)
        # A network forecasts only as far as it has played, and sees larger tiles as smaller ones.
        kind = self._kind if board.tile_sum >> self.known_rank == 0 else ValueKind.RANKING
        return LearnedPosition(board, rules, model, self._known_rank_on(board), kind)

    def whole_game(self, rules: Rules, seed: int, limit: Limit, most_moves: int) -> Ending | None:
        """Plays the game of this seed to its end, if compiled code can do all of that."""
        is_greedy = effective_limit(limit, self.own_limit, Limit()) == Limit(depth=1)
        if not is_greedy or self._kind is not ValueKind.POINTS:
            return None
        model = _model_for(self._network, rules)
        return play_at_depth_one(model, self.known_rank, rules, seed, most_moves)

    def default_limit(self, board: Board, *, single: bool = False) -> Limit:
        if self.cutoff is None:
            return OwnDepth(depth=self.depth_in_play + _MORE_FOR_SINGLE * single)
        return super().default_limit(board, single=single)

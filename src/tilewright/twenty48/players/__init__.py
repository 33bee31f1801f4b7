"""The players of 2048. A player's module, and Numba with it, loads only when it is first made."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from tilewright.core.errors import InputError, one_of
from tilewright.core.limit import Limit, is_unbounded
from tilewright.core.player import Analysis, Player, checked_analysis
from tilewright.core.player_spec import PlayerSpec
from tilewright.twenty48.board import Board
from tilewright.twenty48.rules import Move, Rules

if TYPE_CHECKING:
    from tilewright.twenty48.players.base import Searcher

BUILT_IN = {
    "auto": f"{__name__}.auto:Auto",
    "hybrid": f"{__name__}.hybrid:Hybrid",
    "perfect": f"{__name__}.perfect:Perfect",
    "ntuple": f"{__name__}.ntuple:Ntuple",
    "expectimax": f"{__name__}.expectimax:Expectimax",
    "minimax": f"{__name__}.minimax:Minimax",
    "beam": f"{__name__}.beam:Beam",
    "mcts": f"{__name__}.mcts:Mcts",
    "greedy": f"{__name__}.greedy:Greedy",
    "random": f"{__name__}.random_moves:Random",
}


def parse_player(spec: str) -> PlayerSpec:
    return PlayerSpec.parse(spec, BUILT_IN)


def make_player(
    spec: str = "auto",
    *,
    seed: int = 0,
    jobs: int | None = None,
    weights: str | os.PathLike[str] | None = None,
    tables: str | None = None,
) -> Player:
    """Makes a player from `name:setting=value,...` or `package.module:Name:setting=value,...`.

    The other arguments go to the players that have such a setting, unless `spec` sets it.
    """
    offered = {"seed": seed, "jobs": jobs, "weights": weights and os.fspath(weights)}
    offered["tables"] = tables
    return parse_player(spec).build({k: v for k, v in offered.items() if v is not None})


def _is_built_in(player: Player) -> bool:
    return type(player).__module__.startswith(__name__)


def searcher_of(player: Player, board: Board, rules: Rules) -> "Searcher | None":
    """Gives the compiled search that answers for `player` here, if there is one."""
    if _is_built_in(player) and hasattr(player, "searcher"):
        return cast("Searcher", player.searcher(board, rules))
    return None


def hint_limit(player: Player, board: Board, rules: Rules, limit: Limit) -> Limit:
    """Gives `limit`, or for an empty one, more thought than a move in a whole game can have."""
    searcher = searcher_of(player, board, rules)
    if searcher is None or not is_unbounded(limit):
        return limit
    return replace(searcher.default_limit(board, single=True), cancellation=limit.cancellation)


def prepare(player: Player, board: Board, rules: Rules) -> None:
    """Lets a built-in player load or compile before anything is timed."""
    if searcher := searcher_of(player, board, rules):
        searcher.prepare(board, rules)


def consult(player: Player, board: Board, rules: Rules, limit: Limit) -> Analysis[Move]:
    """Asks a player. The answer of a user's own is checked, and its failure is explained."""
    if _is_built_in(player):
        return cast(Analysis[Move], player.analyse(board, rules, limit))
    legal = board.legal_moves(rules)
    return checked_analysis(player, board, rules, limit, legal) if legal else Analysis({})


def check_weights(
    weights: str | os.PathLike[str] | None, players: Sequence[str], rules: Rules
) -> None:
    """Refuses a network that none of the chosen players would use."""
    if weights is None:
        return
    if not any(parse_player(player).is_open_to("weights") for player in players):
        raise InputError(
            f"--weights is for auto, hybrid and ntuple, and not used by {one_of(players)}"
        )
    if (rules.width, rules.height) != (4, 4):
        from tilewright.twenty48.network.chance_file import CHANCE_FORMAT

        if not CHANCE_FORMAT.is_format_of(Path(weights).expanduser()):
            raise InputError(f"--weights is for 4x4, not {rules.width}x{rules.height}")

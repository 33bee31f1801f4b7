"""What a player is, and what it answers."""

import enum
import numbers
import sys
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

from tilewright.core.errors import PlayerError, explain, quoted, require_member
from tilewright.core.limit import Limit

MoveT = TypeVar("MoveT")


class Player(Protocol):
    """Anything that can value the moves of a position. It never sees the game's generator."""

    def analyse(self, position: Any, rules: Any, limit: Limit, /) -> Mapping[Any, float]:
        """Gives a value for each legal move, higher being better."""


class ValueKind(enum.StrEnum):
    POINTS = "points"
    """The score still to come, the move's own included."""
    CHANCE = "chance"
    """The chance of reaching a goal, from 0 to 1."""
    RANKING = "ranking"
    """Higher is better among the moves of one position, and that is all."""


class Analysis(dict[MoveT, float]):
    """A value for each legal move, with the depth that was finished and the nodes that it took.

    `kind` says what the values are, and `exact` that they are those of perfect play.
    """

    def __init__(
        self,
        values: Mapping[MoveT, float],
        depth: int = 0,
        nodes: int = 0,
        *,
        kind: ValueKind = ValueKind.RANKING,
        exact: bool = False,
    ) -> None:
        super().__init__(values)
        self.depth = depth
        self.nodes = nodes
        self.kind = require_member("kind", kind, ValueKind)
        self.exact = exact

    @property
    def best(self) -> MoveT | None:
        """The first move with the highest value, or None if the game is over."""
        return max(self, key=self.__getitem__, default=None)


def checked_analysis(
    player: Player, position: object, rules: object, limit: Limit, legal: Sequence[MoveT]
) -> Analysis[MoveT]:
    """Asks a player that may misbehave. Values for moves that are not `legal` are dropped."""
    name = type(player).__name__
    try:
        answer = player.analyse(position, rules, limit)
    except (Exception, SystemExit) as error:
        raise PlayerError(f"player {name} failed: {explain(error)}") from error
    if not isinstance(answer, Mapping):
        raise PlayerError(
            f"player {name} must return a dict with a value for each legal move, "
            f"not {quoted(answer)}"
        )
    for move in legal:
        value = answer.get(move)
        if not isinstance(value, numbers.Real) or not abs(value) <= sys.float_info.max:
            raise PlayerError(
                f"player {name} must give the legal move {getattr(move, 'name', move)} "
                f"a finite number, not {quoted(value)}"
            )
    values = {move: float(answer[move]) for move in legal}
    if isinstance(answer, Analysis):
        depth, nodes = int(answer.depth), int(answer.nodes)
        return Analysis(values, depth, nodes, kind=answer.kind, exact=bool(answer.exact))
    return Analysis(values)

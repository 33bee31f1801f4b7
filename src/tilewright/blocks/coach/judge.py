"""Says how much worse one placement is than another, by the values of one player."""

import statistics
from dataclasses import replace

from tilewright.blocks.autoplay import plan_for
from tilewright.blocks.bot import DISCOUNT
from tilewright.blocks.coach.advice import with_unseen_piece
from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game
from tilewright.blocks.players import aim_of, consult
from tilewright.blocks.position import Position, position_of, state_of
from tilewright.blocks.reach import choices_in
from tilewright.blocks.rules import Rules
from tilewright.core.limit import Limit, is_unbounded
from tilewright.core.player import Analysis, Player

_PIECES_TO_SET_THE_SCALE = 21
_SCALE_NODES = 3_000


class Judge:
    def __init__(self, player: Player, limit: Limit, rules: Rules) -> None:
        self.player, self._limit, self._rules = player, limit, rules
        self.aim = aim_of(player, rules)

    def limit_of(self, nodes: int) -> Limit:
        """Gives our bot so many nodes, unless the user has set a limit."""
        return Limit(nodes=nodes) if self.aim and is_unbounded(self._limit) else self._limit

    def analyse(self, position: Position, nodes: int) -> Analysis[Placement]:
        return consult(self.player, position, self._rules, self.limit_of(nodes))

    def _line(
        self, position: Position, line: tuple[Placement, ...], nodes: int
    ) -> tuple[int, float]:
        """Gives how far a line of placements lives, and its value. It searches on from the last."""
        state, earned = state_of(position, self._rules), 0.0
        state = with_unseen_piece(state) if len(line) >= len(state.queue) else state
        for number, placement in enumerate(line[:-1]):
            state = state.locked(placement)
            earned += DISCOUNT**number * state.last_clear.attack
        if line[1:]:
            position = position_of(state, (), position.level)
        found = self.analyse(replace(position, placements=line[-1:]), nodes)
        return found.depth + len(line) - 1, earned + DISCOUNT ** (len(line) - 1) * found[line[-1]]

    def loss(
        self, position: Position, best: tuple[Placement, ...], other: Placement, nodes: int
    ) -> float:
        """Searches each alone, since a shared search soon gives up a poor start."""
        (depth, value), (own_depth, own) = (
            self._line(position, s, nodes) for s in (best, (other,))
        )
        if self.aim and depth != own_depth and not best[1:]:
            # A search ends early when every way loses the game.
            return float("inf") if depth > own_depth else 0.0
        return max(value - own, 0.0)

    def scale(self) -> float:
        """Measures what a position's median placement typically loses, in the judge's own game."""
        game, losses = Game(replace(self._rules, start_level=1), 0), []
        while game.pieces < _PIECES_TO_SET_THE_SCALE and not game.over:
            position = choices_in(game)[0]
            analysis, plan = plan_for(game, self.player, self.limit_of(_SCALE_NODES))
            ranked = sorted(analysis, key=analysis.__getitem__, reverse=True)
            losses.append(self.loss(position, (ranked[0],), ranked[len(ranked) // 2], _SCALE_NODES))
            game.follow(plan)
        usable = [each for each in losses if 0 < each < float("inf")]
        return statistics.median(usable) if usable else 1.0

"""A game against an opponent that plays by the clock, and the opponents that have names."""

import collections
import copy
from collections.abc import Sequence
from typing import NamedTuple, Self

from tilewright.blocks.game import Game, Step
from tilewright.blocks.rules import Rules
from tilewright.core.generator import MAX_SEED

# So much lag is made up for, since even a quick opponent's answer takes some frames to arrive.
_LONGEST_LAG_SECONDS = 0.5


class Opponent(NamedTuple):
    player: str
    pace: float = 2
    """The pieces that it places in a second."""
    slips: int = 0
    """The percentage of its pieces that do not go where it thinks best."""


STRENGTHS = {
    "beginner": Opponent("auto:depth=1,aim=survival", 0.5, 35),
    "easy": Opponent("auto:depth=2,nodes=1000", 0.5, 20),
    "medium": Opponent("auto:depth=2,nodes=1000", 1.0, 8),
    "hard": Opponent("auto:depth=3,nodes=1000", 1.5, 4),
    "expert": Opponent("auto:nodes=10000", 2.5),
    "full": Opponent("auto", 4),
}


def opponent_in(rules: Rules) -> Opponent:
    """Gives the opponent that the rules name: a strength, or else any player."""
    opponent = STRENGTHS.get(rules.opponent, Opponent(rules.opponent))
    return opponent._replace(pace=rules.opponent_pace or opponent.pace)


class VersusGame(Game):
    """A game against `rival`, whose clock follows this one as far as its `plan` goes."""

    def __init__(self, rules: Rules, seed: int | None = None) -> None:
        super().__init__(rules, seed)
        self.rival = Game(rules, MAX_SEED - self.seed)
        self.plan: collections.deque[Step] = collections.deque()

    @property
    def wants_plan(self) -> bool:
        return not self.plan and not self.over

    @property
    def is_rival_late(self) -> bool:
        return self.wants_plan and self._ticks_lost(0) > 0

    def _ticks_lost(self, planned: int) -> int:
        made_up = max(planned, round(_LONGEST_LAG_SECONDS * self.rules.ticks_a_second))
        return self.ticks - self.rival.ticks - made_up

    def take_plan(self, plan: Sequence[Step]) -> None:
        """Starts the rival on its next piece. If it is late, it loses the time and never hurries.

        Its thinking counts towards the time that the plan takes.
        """
        if (lost := self._ticks_lost(plan.count(None))) > 0:
            self.rival._stall(lost)
        self.plan.extend(plan)

    def tick(self) -> None:
        super().tick()
        if self.plan:
            self.catch_up()

    def catch_up(self) -> None:
        """Lets the rival play on to this moment, and hands over the garbage both ways."""
        rival = self.rival
        while self.plan and rival.ticks < self.ticks and not self.over:
            pieces = rival.pieces
            rival.follow([self.plan.popleft()])
            if rival.pieces != pieces:
                self.plan.clear()
        self.settle_outcome()
        if not self.over:
            rival.receive_from(self)
            self.receive_from(rival)

    def settle_outcome(self) -> None:
        if self.rival.over and not self.over:
            self._win()

    def _forget(self) -> None:
        super()._forget()
        self.rival._forget()

    def __copy__(self) -> Self:
        twin = super().__copy__()
        twin.rival, twin.plan = copy.copy(self.rival), self.plan.copy()
        return twin

"""The real game. Only inputs and ticks advance it, so a seed and their log replay it exactly."""

import copy
from collections.abc import Iterable
from typing import NamedTuple, Self

from tilewright.blocks import scoring
from tilewright.blocks.field import Placement
from tilewright.blocks.motion import Falling, Input, Motion
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import Rules, Scoring, is_research
from tilewright.blocks.stack import Stack
from tilewright.core.errors import InputError, quoted

Step = Input | None
"""An input, or None for a tick."""


class Lock(NamedTuple):
    placement: Placement
    cleared: dict[int, str]
    award: scoring.Award


class Game(Stack):
    """Without a seed, one is drawn. Once it is over, inputs and ticks do nothing."""

    def __init__(self, rules: Rules | None = None, seed: int | None = None) -> None:
        rules = Rules() if rules is None else rules
        if not isinstance(rules, Rules):
            raise TypeError("a game takes Rules, such as Rules.named('lab')")
        if is_research(rules):
            raise InputError("the research game has no keys: it is for solve, bench and train")
        super().__init__(rules, seed)
        self.ticks = 0
        self.may_hold = rules.can_hold
        self.last_lock: Lock | None = None
        self._streak = scoring.Streak()
        self._log = bytearray()
        self._logged_ticks = 0
        self._falling: Falling | None
        self._spawn(self._take_next())

    @property
    def piece(self) -> Placement | None:
        """Where the piece in play is."""
        if self._falling is None:
            return None
        return Placement(self._motion.piece, *self._falling[:3])

    @property
    def ghost(self) -> Placement | None:
        """Where it would land."""
        if self._falling is None:
            return None
        landing_row = self._motion.landing_row(self._falling)
        return Placement(self._motion.piece, *self._falling[:2], landing_row)

    def press(self, action: Input) -> bool:
        """Acts at once, and returns whether that changed anything."""
        if not isinstance(action, Input):
            raise InputError(f"an input must be an Input, not {quoted(action)}")
        return self._press(action, limits_lifts=True)

    def _press(self, action: Input, *, limits_lifts: bool) -> bool:
        if self._falling is None or not self._act(action, self._falling, limits_lifts):
            return False
        self._log += f"{self.ticks - self._logged_ticks or ''}{action}".encode()
        self._logged_ticks = self.ticks
        return True

    def tick(self) -> None:
        if self._falling is not None:
            self.ticks += 1
            if (falling := self._motion.ticked(self._falling)) is None:
                self._settle(self._falling)
            else:
                self._falling = falling

    def follow(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step is None:
                self.tick()
            else:
                self.press(step)

    def _act(self, action: Input, falling: Falling, limits_lifts: bool) -> bool:
        motion, earns_drops = self._motion, self.rules.scoring is Scoring.FULL
        if action is Input.HOLD:
            if not self.may_hold:
                return False
            incoming = self._take_next() if self.held is None else self.held
            self.held, self.may_hold = motion.piece, False
            self._spawn(incoming)
        elif action is Input.HARD_DROP:
            landed = motion.lowered(falling, falling.row)
            self.score += earns_drops * scoring.HARD_DROP_POINTS * (falling.row - landed.row)
            self._settle(landed)
        elif action is Input.SOFT_DROP:
            self._falling = motion.lowered(falling, 1)
            if self._falling is falling:
                return False
            self.score += earns_drops * scoring.SOFT_DROP_POINTS
        elif (steered := motion.steered(falling, action, limits_lifts=limits_lifts)) is None:
            return False
        else:
            self._falling = steered
        return True

    def _spawn(self, piece: Piece) -> None:
        self._motion = Motion(self.field, piece, self.rules, self.level)
        self._falling = self._motion.spawned()
        self.over = self._falling is None

    def _settle(self, falling: Falling) -> None:
        placement, level = Placement(self._motion.piece, *falling[:3]), self.level
        spin = scoring.spin_of(self.field, placement.piece, falling)
        cleared = self._lock(placement)
        if self.rules.scoring is Scoring.FULL:
            award, self._streak = scoring.full_award(len(cleared), level, spin, self._streak)
        else:
            award = scoring.plain_award(len(cleared), level)
        self.score += award.points
        self.last_lock = Lock(placement, cleared, award)
        if placement.row >= self.rules.height:
            self._falling, self.over = None, True
        else:
            self.may_hold = self.rules.can_hold
            self._spawn(self._take_next())

    def __copy__(self) -> Self:
        twin = super().__copy__()
        twin._log = self._log.copy()
        return twin


def log_of(game: Game) -> str:
    """A letter for each input that did something, and a number for each run of ticks."""
    return f"{game._log.decode()}{game.ticks - game._logged_ticks or ''}"


def retrace(game: Game, steps: Iterable[Step]) -> None:
    """Follows the steps of a log, in which every input did something.

    The first release lifted a piece any number of times, and its records hold such turns.
    """
    for step in steps:
        if step is None:
            game.tick()
        else:
            game._press(step, limits_lifts=False)


def in_flight(game: Game) -> tuple[Motion, Falling]:
    if game._falling is None:
        raise InputError("the game is over")
    return game._motion, game._falling


def continuation_of(game: Game) -> Game:
    """A game that stands where `game` does and deals the same pieces, without its log."""
    twin = copy.copy(game)
    twin._log.clear()
    return twin

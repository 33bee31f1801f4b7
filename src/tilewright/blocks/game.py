"""The real game. Only inputs and ticks advance it, so a seed and their log replay it exactly."""

import copy
from collections.abc import Iterable
from typing import Self

from tilewright.blocks import scoring
from tilewright.blocks.field import Placement
from tilewright.blocks.motion import Falling, Input, Motion
from tilewright.blocks.rules import Rules, Scoring, is_research
from tilewright.blocks.stack import GARBAGE, Lock, Stack
from tilewright.core.errors import InputError, quoted, require_int

_MOST_ROWS_AT_ONCE = 100_000

Step = Input | None
"""An input, or None for a tick."""
Event = Step | int
"""What a log holds: a step, or so many rows of garbage that arrive."""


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
        self.last_lock: Lock | None = None
        self._log = bytearray()
        self._logged_ticks = 0
        self._falling: Falling | None
        self._spawn()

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
        self._write(action)
        return True

    def _write(self, letters: str) -> None:
        self._log += f"{self.ticks - self._logged_ticks or ''}{letters}".encode()
        self._logged_ticks = self.ticks

    def receive(self, rows: int) -> None:
        """Garbage, which waits until a piece locks."""
        if require_int("rows", rows, 0, _MOST_ROWS_AT_ONCE) and not self.over:
            self.state = self.state.attacked(rows)
            self._write(GARBAGE * rows)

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
            self.state = self.state.hold().dealt(self._dealer)
            self._spawn()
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

    def _spawn(self) -> None:
        self._motion = Motion(self.field, self.state.queue[0], self.rules, self.level)
        self._falling = None if self.state.is_locked_out else self._motion.spawned()
        self.over = self._falling is None

    def _settle(self, falling: Falling) -> None:
        self.last_lock = self._lock(self._motion.landing(falling))
        self._spawn()

    def __copy__(self) -> Self:
        twin = super().__copy__()
        twin._log = self._log.copy()
        return twin


def log_of(game: Game) -> str:
    """A letter for each input that did something, and a number for each run of ticks."""
    return f"{game._log.decode()}{game.ticks - game._logged_ticks or ''}"


def retrace(game: Game, events: Iterable[Event]) -> None:
    """Follows the events of a log, in which every input did something.

    The first release lifted a piece any number of times, and its records hold such turns.
    """
    for event in events:
        if event is None:
            game.tick()
        elif isinstance(event, int):
            game.receive(event)
        else:
            game._press(event, limits_lifts=False)


def in_flight(game: Game) -> tuple[Motion, Falling]:
    if game._falling is None:
        raise InputError("the game is over")
    return game._motion, game._falling


def continuation_of(game: Game) -> Game:
    """A game that stands where `game` does and deals the same pieces, without its log."""
    twin = copy.copy(game)
    twin._log.clear()
    return twin

"""The real game. Only inputs and ticks advance it, so a seed and their log replay it exactly."""

import copy
import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from tilewright.blocks import scoring
from tilewright.blocks.field import Placement
from tilewright.blocks.finesse import Keystrokes, Touch, fault_in
from tilewright.blocks.motion import SIDEWAYS, Falling, Input, Motion
from tilewright.blocks.rules import Gravity, Rules, Scoring, is_research
from tilewright.blocks.stack import Lock, Stack
from tilewright.blocks.start import GARBAGE, Start
from tilewright.blocks.state import State
from tilewright.core.errors import InputError, quoted, require_int

_MOST_ROWS_AT_ONCE = 100_000
# Timed gravity waits so long, and then goes up a level at each interval.
_CALM_SECONDS, _SECONDS_A_LEVEL = 120, 10
_POINTS_A_ROW = {
    Input.SOFT_DROP: scoring.SOFT_DROP_POINTS,
    Input.HARD_DROP: scoring.HARD_DROP_POINTS,
}


@dataclass(frozen=True)
class Stall:
    """A time in which an opponent thought: its clock ran on, and its piece stood still."""

    ticks: int


Step = Input | None
"""An input, or None for a tick."""
Event = tuple[Input | None, Touch] | int | Stall | None
"""What a record holds: an input or an idle press, so many rows of garbage, a stall, or a tick."""


class Game(Stack):
    """A game of Blocks. Without a seed, one is drawn. Once over, it ignores inputs and ticks."""

    def __init__(
        self, rules: Rules | None = None, seed: int | None = None, *, start: Start | None = None
    ) -> None:
        rules = Rules() if rules is None else rules
        if not isinstance(rules, Rules):
            raise TypeError("a game takes Rules, such as Rules.named('lab')")
        if is_research(rules):
            raise InputError("the research game has no keys: it is for solve, bench and train")
        super().__init__(rules, seed, start)
        self.ticks = self.received = self.faults = self.locked_keys = 0
        self.won = False
        self.is_practice = start is not None
        self.keystrokes = Keystrokes()
        self.last_lock: Lock | None = None
        self._log, self._touches = bytearray(), bytearray()
        self._logged_ticks = 0
        self._travelling: tuple[tuple[int, int], ...] = ()
        """The tick at which each recent attack can rise, and its rows."""
        self._falling: Falling | None
        self._spawn()

    @property
    def level(self) -> int:
        if self.rules.gravity is not Gravity.TIMED:
            return super().level
        late_seconds = max(self.ticks // self.rules.ticks_a_second - _CALM_SECONDS, 0)
        return super().level + late_seconds // _SECONDS_A_LEVEL

    @property
    def piece(self) -> Placement | None:
        """Where the piece in play is."""
        if self._falling is None:
            return None
        return Placement(self._motion.piece, *self._falling[:3])

    @property
    def ghost(self) -> Placement | None:
        """Where the piece in play would land."""
        if self._falling is None:
            return None
        landing_row = self._motion.landing_row(self._falling)
        return Placement(self._motion.piece, *self._falling[:2], landing_row)

    def press(self, action: Input) -> bool:
        """Acts at once, and returns whether that changed anything."""
        if not isinstance(action, Input):
            raise InputError(f"an input must be an Input, not {quoted(action)}")
        return self._press(action, Touch.UNKNOWN, limits_lifts=True)

    def _press(self, action: Input, touch: Touch, *, limits_lifts: bool) -> bool:
        if (falling := self._falling) is None:
            return False
        if (moved := self._moved(action, falling, limits_lifts)) is None:
            if touch is Touch.PRESS:
                self._press_idly()
            return False
        is_blocked = action in SIDEWAYS and not self._motion.steered(moved, action)
        self.keystrokes = self.keystrokes.after(action, touch, is_blocked=is_blocked)
        self._touches += touch.encode()
        self._write(action)
        self._act(action, falling, moved)
        return True

    def _press_idly(self) -> None:
        self.keystrokes = self.keystrokes._replace(presses=self.keystrokes.presses + 1)
        self._touches += Touch.IDLE.encode()

    def _write(self, letters: str) -> None:
        self._log += f"{self.ticks - self._logged_ticks or ''}{letters}".encode()
        self._logged_ticks = self.ticks

    def receive(self, rows: int) -> None:
        """Takes rows of garbage, which wait until a piece locks."""
        if require_int("rows", rows, 0, _MOST_ROWS_AT_ONCE) and not self.over:
            self.state = self.state.attacked(rows)
            self.received += rows
            self._travelling += ((self.ticks + self.rules.garbage_ticks, rows),)
            self._write(GARBAGE * rows + " " * self.rules.holes_by_attack)

    def receive_from(self, opponent: "Game") -> None:
        """Takes what the opponent has sent since the last time."""
        totals = itertools.accumulate(opponent.attacks) if opponent.sent > self.received else ()
        for total in (*totals, opponent.sent):
            self.receive(max(total - self.received, 0))

    def _advanced(self, placement: Placement) -> State:
        self._travelling = tuple(each for each in self._travelling if each[0] > self.ticks)
        return self.state.advance(
            placement,
            self._digger,
            multiplier=scoring.attack_multiplier(self.rules, self.ticks),
            travelling=sum(rows for _, rows in self._travelling),
        )

    def tick(self) -> None:
        if self._falling is not None:
            self.ticks += 1
            if (falling := self._motion.ticked(self._falling)) is None:
                self._settle(self._falling)
            else:
                self._falling = falling
            if self.ticks == self.rules.goal_ticks and not self.over:
                self._win()

    def _stall(self, ticks: int) -> None:
        self._write(f"({ticks})")
        self._logged_ticks = self.ticks = self.ticks + ticks

    def follow(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step is None:
                self.tick()
            else:
                self.press(step)

    def _moved(self, action: Input, falling: Falling, limits_lifts: bool) -> Falling | None:
        """Gives the piece after an input, or None if the input does nothing."""
        if action is Input.HOLD:
            return falling if self.may_hold else None
        if action is Input.HARD_DROP:
            return self._motion.lowered(falling, falling.row)
        if action is Input.SOFT_DROP:
            lowered = self._motion.lowered(falling, 1)
            return None if lowered is falling else lowered
        return self._motion.steered(falling, action, limits_lifts=limits_lifts)

    def _act(self, action: Input, before: Falling, after: Falling) -> None:
        self._falling = after
        if self.rules.scoring is Scoring.FULL:
            self.score += _POINTS_A_ROW.get(action, 0) * (before.row - after.row)
        if action is Input.HOLD:
            self.state = self.state.hold()
            self._deal()
            self._spawn()
        elif action is Input.HARD_DROP:
            self._settle(after)

    def _spawn(self) -> None:
        self.keystrokes = self.keystrokes.for_new_piece()
        self._motion = Motion(self.field, self.state.queue[0], self.rules, self.level)
        self._falling = None if self.state.is_locked_out else self._motion.spawned()
        self.over = self._falling is None

    def _win(self) -> None:
        self._falling, self.over, self.won = None, True, True

    def _settle(self, falling: Falling) -> None:
        placement = self._motion.landing(falling)
        self._place(placement, self._advanced(placement))

    def _place(self, placement: Placement, after: State) -> None:
        fault = fault_in(self._motion, placement, self.keystrokes.steering)
        self.last_lock = self._lock(placement, after)._replace(fault=fault)
        self.faults += fault is not None
        self.locked_keys = self.keystrokes.presses
        self._spawn()
        if 0 < self.rules.goal_lines <= self.lines or 0 < self.rules.goal_garbage <= self.dug:
            self._win()

    def _forget(self) -> None:
        self._log.clear()
        self._touches.clear()

    def __copy__(self) -> Self:
        twin = super().__copy__()
        twin._log, twin._touches = self._log.copy(), self._touches.copy()
        return twin


def practice_at(start: Start, rules: Rules, seed: int | None = None) -> Game:
    if (game := Game(rules, seed, start=start)).over:
        raise InputError("the piece has no room to appear in that field")
    game.ai_used = True
    return game


def log_of(game: Game) -> str:
    """Gives the log: a letter for each input that acted, and a number for each run of ticks.

    The ticks of a stall are in brackets.
    """
    return f"{game._log.decode()}{game.ticks - game._logged_ticks or ''}"


def touches_of(game: Game) -> str:
    """Gives a mark for each input in the log, and for each press that did nothing."""
    return game._touches.decode()


def press_key(game: Game, action: Input, touch: Touch) -> bool:
    """Acts as `Game.press` does, for a person's key that goes down or repeats."""
    return game._press(action, touch, limits_lifts=True)


def retrace(game: Game, events: Iterable[Event]) -> None:
    """Follows the events of a log, in which every input did something.

    So it lifts a piece as often as the log does: stored games may have more lifts than play allows.
    """
    for event in events:
        if event is None:
            game.tick()
        elif isinstance(event, int):
            game.receive(event)
        elif isinstance(event, Stall):
            game._stall(event.ticks)
        elif event[0] is None:
            game._press_idly()
        else:
            game._press(event[0], event[1], limits_lifts=False)


def in_flight(game: Game) -> tuple[Motion, Falling]:
    if game._falling is None:
        raise InputError("the game is over")
    return game._motion, game._falling


def continuation_of(game: Game) -> Game:
    """Makes a game that stands where `game` does and deals the same pieces, without its log."""
    twin = copy.copy(game)
    twin._forget()
    return twin

"""Follows a replay's keys to the subframe, since it does not say where the pieces went."""

import math
from dataclasses import dataclass

from tilewright.blocks.finesse import Touch
from tilewright.blocks.imported import ImportedGame
from tilewright.blocks.motion import SIDEWAYS, Input
from tilewright.blocks.tetrio.garbage import Garbage
from tilewright.blocks.tetrio.piece import PieceInPlay
from tilewright.blocks.tetrio.settings import INSTANT_DROP, Settings

FRAMES_A_SECOND = 60

_QUARTERS = {Input.CLOCKWISE: 1, Input.HALF_TURN: 2, Input.ANTICLOCKWISE: 3}
_TURNS = {quarters: action for action, quarters in _QUARTERS.items()}
_SAFE_FRAMES = 7
_INSTANT_ROWS, _LEAST_SOFT_DROP = 400, 0.05
_LINES_A_LEVEL_SQUARED = 5


@dataclass
class _Direction:
    """The frames for which its key has been held, and those since it last repeated."""

    charge: float = 0
    since_repeat: float = 0


class Playback:
    def __init__(self, game: ImportedGame, settings: Settings, garbage: Garbage) -> None:
        self._game, self._settings, self._garbage = game, settings, garbage
        self._handling = settings.handling
        self._held: set[Input] = set()
        self._directions = {action: _Direction() for action in SIDEWAYS}
        self._latest = Input.LEFT
        self._subframe, self._safe_frames = 0.0, 0
        self._level, self._level_lines = settings.startinglevel, 0
        self._take_piece()

    def _grown(self, first: float, a_second: float, margin: float) -> float:
        return first + a_second / FRAMES_A_SECOND * max(self._game.ticks - margin, 0)

    @property
    def _gravity(self) -> float:
        settings = self._settings
        if not settings.levels:
            return self._grown(settings.g, settings.gincrease, settings.gmargin)
        base = min(max(settings.gbase - (self._level - 1) * settings.gspeed, 1e-9), 1)
        return 1 / max(FRAMES_A_SECOND * math.pow(base, self._level - 1), 1 / _INSTANT_ROWS)

    def _count_lines(self, lines: int) -> None:
        settings = self._settings
        self._level_lines += lines
        while settings.levels and lines:
            growing = self._level * settings.levelspeed * _LINES_A_LEVEL_SQUARED
            needed = max(
                math.ceil(settings.levelstaticspeed if settings.levelstatic else growing), 1
            )
            if self._level_lines < needed:
                break
            self._level, self._level_lines = self._level + 1, self._level_lines - needed

    def _land_if_instant(self) -> None:
        factor, height = self._handling.sdf, self._settings.boardheight
        is_dropping = Input.SOFT_DROP in self._held and self._handling.may20g
        is_fast = factor == INSTANT_DROP or self._gravity * factor > height
        if self._gravity > height or (is_dropping and is_fast):
            self._piece.drop()

    def _cut_charge(self) -> None:
        """The DAS cut delay holds back a key that had run the piece into a wall."""
        if self._piece.is_at_wall and self._handling.dcd:
            for each in self._directions.values():
                each.charge = min(each.charge, self._handling.das - self._handling.dcd)
                each.since_repeat = self._handling.arr

    def _take_piece(self) -> None:
        if start := self._game.piece:
            self._piece = PieceInPlay(self._game.motion, start)

    def _begin_piece(self) -> None:
        self._cut_charge()
        self._take_piece()
        if self._game.over:
            return
        if self._handling.ihs == "hold" and Input.HOLD in self._held and self._game.may_hold:
            self._hold()
            return
        quarters = sum(_QUARTERS.get(each, 0) for each in self._held) % 4
        if self._handling.irs == "hold" and quarters:
            self._piece.turn(_TURNS[quarters])
        self._land_if_instant()

    def _hold(self) -> None:
        self._game.hold()
        self._begin_piece()

    def _lock(self, *, is_dropped: bool) -> None:
        game, settings, placement = self._game, self._settings, self._piece.placement
        growth = settings.garbagemultiplier, settings.garbageincrease, settings.garbagemargin
        after = game.state.locked(placement, self._grown(*growth))
        self._garbage.cancel(game.state.garbage - after.garbage)
        self._garbage.note_sent(after.last_clear.attacks)
        frame = game.ticks - (not is_dropped)
        if not after.last_clear.lines and (holes := self._garbage.holes_rising(frame)):
            after = after.risen(holes)
        self._count_lines(after.last_clear.lines)
        game.lock(placement, after)
        self._begin_piece()

    def _step(self) -> bool:
        if has_moved := self._piece.step(1 if self._latest is Input.RIGHT else -1):
            self._land_if_instant()
        return has_moved

    def _repeat(self, frames: float) -> None:
        if self._latest not in self._held:
            return
        direction, delay, rate = (
            self._directions[self._latest],
            self._handling.das,
            self._handling.arr,
        )
        charged_for = max(frames - max(delay - direction.charge, 0), 0)
        direction.charge = min(direction.charge + frames, delay)
        if direction.charge < delay:
            return
        direction.since_repeat += charged_for
        steps = math.floor(direction.since_repeat / rate) if rate else self._settings.boardwidth
        direction.since_repeat -= rate * steps
        for _ in range(steps):
            if not self._step():
                break
            self._game.note_key(self._latest, Touch.REPEAT)

    def _fall(self, frames: float) -> None:
        self._safe_frames = max(self._safe_frames - 1, 0)
        piece, factor, rows = self._piece, self._handling.sdf, self._gravity * frames
        if Input.SOFT_DROP in self._held:
            slow = max(rows * factor, _LEAST_SOFT_DROP * factor)
            rows = _INSTANT_ROWS * frames if factor == INSTANT_DROP else slow
        rows += piece.extra_gravity * frames
        while rows > 0 and piece.fall(min(rows, 1)):
            rows -= min(rows, 1)
        if rows > 0:
            piece.locking += frames
            if piece.locking > self._settings.locktime or piece.is_out_of_resets:
                self._safe_frames = _SAFE_FRAMES * self._handling.safelock
                self._lock(is_dropped=False)

    def _pass(self, frames: float) -> None:
        if not self._game.over:
            self._repeat(frames)
            self._fall(frames)

    def run_to(self, frame: int, subframe: float = 0) -> None:
        while self._game.ticks < frame and not self._game.over:
            self._game.ticks += 1
            self._pass(1 - self._subframe)
            self._subframe = 0
        if subframe > self._subframe:
            self._pass(subframe - self._subframe)
            self._subframe = subframe

    def press(self, action: Input, *, was_held_before: bool = False) -> None:
        """`was_held_before` is for a key that went down before the game began."""
        if self._game.over:
            return
        self._held.add(action)
        self._game.note_key(action, Touch.PRESS)
        if action in SIDEWAYS:
            charge = (self._handling.das - self._handling.dcd) * was_held_before
            self._latest, self._directions[action] = action, _Direction(charge, self._handling.arr)
            self._step()
        elif action in _QUARTERS:
            is_allowed = action is not Input.HALF_TURN or self._settings.allow180
            if is_allowed and self._piece.turn(action):
                self._cut_charge()
        elif action is Input.HOLD and self._game.may_hold:
            self._hold()
        elif action is Input.HARD_DROP and self._settings.allow_harddrop and not self._safe_frames:
            self._piece.drop()
            self._lock(is_dropped=True)

    def release(self, action: Input) -> None:
        self._held.discard(action)
        if action in SIDEWAYS:
            other = Input.LEFT if action is Input.RIGHT else Input.RIGHT
            self._latest = other if other in self._held else self._latest
            if self._handling.cancel:
                self._directions[other] = _Direction(0, self._handling.arr)

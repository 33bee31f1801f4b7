"""The fewest presses that bring a piece to each place, while gravity acts: `Motion`, compiled.

A press is a step, a turn, a direction held until the piece is stopped, or the soft drop held for
any number of rows. A pause follows each.
"""

from typing import NamedTuple

import numpy as np

from tilewright.blocks.field import MAX_WIDTH
from tilewright.blocks.motion import NO_TURN, Falling, Motion
from tilewright.blocks.movegen import (
    ALIKE,
    CELLS,
    CORNERS,
    FULL_SPIN,
    HEIGHTS,
    KICKS,
    MINI_SPIN,
    NO_SPIN,
    QUARTER_TURNS,
    SHIFTS,
    SPINNING_KICKS,
    SPINS,
    directions_under,
    move_code,
)
from tilewright.blocks.pieces import BOX_SIDE, LAST_KICK, ROTATIONS, Piece
from tilewright.blocks.rules import has_all_spins, has_spins
from tilewright.native.intrinsics import bit_length, unsigned
from tilewright.native.jit import Array, inline, kernel

CLOCKWISE, ANTICLOCKWISE, HALF_TURN, LEFT, RIGHT, DOWN, PER_ACTION = range(7)
"""A press's code is its key, and `PER_ACTION` for each time that the key acts."""

_MOST_PRESSES = 48
_MARGIN, _COLUMNS, _ROWS = 4, 32, 64
_PLACES = ROTATIONS * MAX_WIDTH * _ROWS
_T = int(Piece.T)
_GONE = Falling(-1, 0, 0, 0)
"""Stands for a piece that is blocked, or has locked."""
_PARENT, _PRESS, _PRESSES = range(len(_GONE), len(_GONE) + 3)
# The flags of a place: a bit for each spin that it was met and listed with, and this one.
_LISTED, _DROPPED_THROUGH = len(SPINS), 1 << 2 * len(SPINS)


class _Physics(NamedTuple):
    piece: int
    directions: int
    has_spins: bool
    has_all_spins: bool
    lock_ticks: int
    lock_resets: int
    step: int
    row_progress: int
    pause: int
    may_hold_keys: bool
    blocked: Array
    """By rotation and column, a bit for each row at which the piece does not fit."""
    filled: Array


@inline
def _blocked(world: _Physics, rotation: int, column: int) -> int:
    return int(world.blocked[unsigned(rotation * _COLUMNS + _MARGIN + column)])


@inline
def _fits(world: _Physics, rotation: int, column: int, row: int) -> bool:
    return row >= 0 and not _blocked(world, rotation, column) >> row & 1


@inline
def _landing_row(world: _Physics, falling: Falling) -> int:
    return bit_length(_blocked(world, falling.rotation, falling.column) & (1 << falling.row) - 1)


@inline
def _at(
    world: _Physics, falling: Falling, rotation: int, column: int, row: int, kick: int, lift: int
) -> Falling:
    _, _, _, lowest_row, progress, ground_ticks, resets, _, lifts = falling
    lifts += lift
    if row < lowest_row:
        lowest_row, ground_ticks, resets, lifts = row, 0, 0, 0
    elif resets < world.lock_resets and falling.row == _landing_row(world, falling):
        ground_ticks, resets = 0, resets + 1
    return Falling(rotation, column, row, lowest_row, progress, ground_ticks, resets, kick, lifts)


@inline
def _lowered(world: _Physics, falling: Falling, rows: int) -> Falling:
    row = max(falling.row - rows, _landing_row(world, falling))
    if row == falling.row:
        return falling
    return _at(world, falling, falling.rotation, falling.column, row, NO_TURN, 0)


@inline
def _steered(world: _Physics, falling: Falling, press: int) -> Falling:
    rotation, column, row = falling[:3]
    if press >= LEFT:
        column += 1 if press == RIGHT else -1
        is_free = _fits(world, rotation, column, row)
        return _at(world, falling, rotation, column, row, NO_TURN, 0) if is_free else _GONE
    direction = press if press == HALF_TURN else int(press == CLOCKWISE)
    if direction >= world.directions:
        return _GONE
    turned, is_plus = (rotation + QUARTER_TURNS[direction]) & 3, world.directions > HALF_TURN
    turn = unsigned(int(is_plus)), unsigned(world.piece), unsigned(rotation), unsigned(direction)
    shifts = SHIFTS[turn]
    for kick in range(KICKS[turn] if world.directions > 1 else 1):
        x, y = shifts[kick, 0], shifts[kick, 1]
        if _fits(world, turned, column + x, row + y):
            lift = int(y > shifts[0, 1])
            if lift and falling.lifts and max(falling.resets, falling.lifts) >= world.lock_resets:
                break
            noted = kick if SPINNING_KICKS[turn] == LAST_KICK else 0
            return _at(world, falling, turned, column + x, row + y, noted, lift)
    return _GONE


@inline
def _ticked(world: _Physics, falling: Falling) -> Falling:
    rows, progress, resting = 0, falling.progress + world.step, 0
    if progress >= world.row_progress:
        rows, progress = divmod(progress, world.row_progress)
    if falling.row > _landing_row(world, falling):
        falling = _lowered(world, falling, rows) if rows else falling
    elif falling.ground_ticks + 1 >= world.lock_ticks and (world.lock_ticks or rows):
        return _GONE
    elif world.lock_ticks:
        progress, resting = 0, 1
    rotation, column, row, lowest_row, _, ground_ticks, resets, kick, lifts = falling
    return Falling(
        rotation, column, row, lowest_row, progress, ground_ticks + resting, resets, kick, lifts
    )


@inline
def _after_ticks(world: _Physics, falling: Falling, ticks: int) -> Falling:
    for _ in range(ticks):
        if falling.rotation >= 0:
            falling = _ticked(world, falling)
    return falling


@inline
def _spin_of(world: _Physics, falling: Falling) -> int:
    """Gives the spin that the piece would have if it were dropped now."""
    if falling.kick == NO_TURN or not (
        world.has_all_spins or (world.has_spins and world.piece == _T)
    ):
        return NO_SPIN
    if falling.row > _landing_row(world, falling):
        return NO_SPIN
    faced = behind = 0
    for corner in range(BOX_SIDE if world.piece == _T else 0):
        x = CORNERS[falling.rotation, corner, 0]
        y = falling.row + CORNERS[falling.rotation, corner, 1]
        is_filled = 1 if y < 0 else world.filled[_MARGIN + falling.column + x] >> y & 1
        faced, behind = faced + is_filled * (corner < 2), behind + is_filled * (corner >= 2)
    if faced + behind >= 3:
        return FULL_SPIN if faced == 2 or falling.kick == LAST_KICK else MINI_SPIN
    rotation, column, row = falling[:3]
    can_step = _fits(world, rotation, column - 1, row) or _fits(world, rotation, column + 1, row)
    can_move = can_step or _fits(world, rotation, column, row + 1)
    return MINI_SPIN if world.has_all_spins and not can_move else NO_SPIN


@inline
def _place(rotation: int, column: int, row: int) -> int:
    return unsigned((row * MAX_WIDTH + column) * ROTATIONS + rotation)


@inline
def _enqueued(
    world: _Physics,
    queue: Array,
    flags: Array,
    count: int,
    falling: Falling,
    parent: int,
    press: int,
) -> int:
    """Queues the piece after its pause, unless it has been there. Returns the new count."""
    falling = _after_ticks(world, falling, world.pause)
    if falling.rotation < 0:
        return count
    place, flag = _place(*falling[:3]), 1 << _spin_of(world, falling)
    if flags[place] & flag:
        return count
    flags[place] |= flag
    entry = queue[unsigned(count)]
    for field, number in enumerate(falling):
        entry[field] = number
    entry[_PARENT], entry[_PRESS] = parent, press
    entry[_PRESSES] = queue[parent, _PRESSES] + 1 if count else 0
    return count + 1


@inline
def _enqueued_drops(
    world: _Physics, queue: Array, flags: Array, count: int, falling: Falling, parent: int
) -> int:
    """Queues each place that holding the soft drop passes, at a row for each tick."""
    press = DOWN
    while falling.rotation >= 0 and falling.row > _landing_row(world, falling):
        place = _place(*falling[:3])
        if flags[place] & _DROPPED_THROUGH:
            break
        flags[place] |= _DROPPED_THROUGH
        falling = _after_ticks(world, _lowered(world, falling, 1), min(world.pause, 1))
        press += PER_ACTION
        count = _enqueued(world, queue, flags, count, falling, parent, press)
    return count


@inline
def _enqueued_slide(
    world: _Physics, queue: Array, flags: Array, count: int, falling: Falling, parent: int, key: int
) -> int:
    """Queues the end of a slide, with the key held. The steps after the first take no time."""
    press, further = key + PER_ACTION, _steered(world, falling, key)
    while further.rotation >= 0:
        falling, press, further = further, press + PER_ACTION, _steered(world, further, key)
    return _enqueued(world, queue, flags, count, falling, parent, press)


@inline
def _survey(world: _Physics, width: int, height: int) -> None:
    world.blocked[:] = -1
    for rotation in range(ROTATIONS):
        for column in range(width):
            rows = -1 << height - HEIGHTS[world.piece, rotation] + 1
            for x, y in CELLS[world.piece, rotation]:
                rows |= world.filled[_MARGIN + column + x] >> y
            world.blocked[rotation * _COLUMNS + _MARGIN + column] = rows


@kernel
def _search(
    given: Array,
    filled: Array,
    blocked: Array,
    queue: Array,
    flags: Array,
    moves: Array,
    plans: Array,
) -> int:
    """Searches breadth first. A row of `plans` gets the presses for one of `moves`."""
    piece, directions, spins, lock_ticks, resets, step, row_progress, pause, holds = given[:9]
    width, height = given[9:11]
    kinds = piece, directions, spins > 0, spins > 1
    timing = lock_ticks, resets, step, row_progress, pause
    world = _Physics(*kinds, *timing, holds != 0, blocked, filled)
    _survey(world, width, height)
    count, done, found = _enqueued(world, queue, flags, 0, _falling_in(given[11:]), 0, 0), 0, 0
    while done < count:
        falling, presses = _falling_in(queue[done]), queue[done, _PRESSES]
        rotation, spin = ALIKE[piece, falling.rotation], _spin_of(world, falling)
        row = _landing_row(world, falling)
        place = _place(rotation, falling.column, row)
        if not flags[place] >> _LISTED + spin & 1:
            flags[place] |= 1 << _LISTED + spin
            moves[found], entry = move_code(piece, rotation, falling.column, row, spin), done
            plans[found] = 0
            for number in range(presses - 1, -1, -1):
                plans[found, number], entry = queue[entry, _PRESS], queue[entry, _PARENT]
            found += 1
        if presses < _MOST_PRESSES:
            for press in range(CLOCKWISE, RIGHT + 1):
                steered = _steered(world, falling, press)
                count = _enqueued(world, queue, flags, count, steered, done, press + PER_ACTION)
                if press >= LEFT and world.may_hold_keys and steered.rotation >= 0:
                    count = _enqueued_slide(world, queue, flags, count, steered, done, press)
            if world.may_hold_keys:
                count = _enqueued_drops(world, queue, flags, count, falling, done)
        done += 1
    return found


@inline
def _falling_in(numbers: Array) -> Falling:
    rotation, column, row, lowest_row, progress, ground_ticks, resets, kick, lifts = numbers[:9]
    return Falling(rotation, column, row, lowest_row, progress, ground_ticks, resets, kick, lifts)


def presses_from(
    motion: Motion, start: Falling, pause: int, *, may_hold_keys: bool
) -> list[tuple[int, bytes]]:
    """Lists each move's code, and its presses before the hard drop. `pause` is in ticks."""
    rules, field = motion.rules, motion.field
    kinds = motion.piece, directions_under(rules), has_spins(rules) + has_all_spins(rules)
    timing = rules.lock_ticks, rules.lock_resets, *motion.speed, pause, may_hold_keys
    given = np.array([*kinds, *timing, field.width, field.height, *start], np.int64)
    filled = np.array([-1] * _MARGIN + [*field.columns] + [-1] * _MARGIN, np.int64)
    most = len(SPINS) * ROTATIONS * field.width * field.height
    queue, flags = np.empty((most, _PRESSES + 1), np.int64), np.zeros(_PLACES, np.uint8)
    moves, plans = np.empty(most, np.int64), np.empty((most, _MOST_PRESSES), np.uint8)
    blocked = np.empty(ROTATIONS * _COLUMNS, np.int64)
    found = _search(given, filled, blocked, queue, flags, moves, plans)
    presses = plans[:found].view(f"S{_MOST_PRESSES}").ravel().tolist()
    return list(zip(moves[:found].tolist(), presses, strict=True))

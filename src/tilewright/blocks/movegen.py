"""Every place where a piece can lock, by any steps, turns and drops, and with which spin.

A lane is a column and a bit is a row, so one vector holds all the places of one rotation. The
places that the piece has reached spread through those where it fits, until nothing grows.
"""

import functools
from collections.abc import Sequence

import numpy as np

from tilewright.blocks.field import Field, Placement
from tilewright.blocks.pieces import (
    BOX_SIDE,
    FIRST_ALIKE,
    LAST_KICK,
    ROTATIONS,
    SHAPES,
    T_CORNERS,
    Piece,
    Spin,
    has_spinning_kick,
    turn_shifts,
)
from tilewright.blocks.rules import (
    Rules,
    Turning,
    has_all_spins,
    has_kicks,
    has_spins,
    spawn_place,
    spawn_top,
)
from tilewright.native.intrinsics import lowest_bit, popcount, unsigned, without_lowest_bit
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.native.memory import aligned_record
from tilewright.native.simd import (
    SIXTEEN,
    Lanes,
    bit_length,
    common_bits,
    from_left,
    from_right,
    highest,
    load16,
    nonzero,
    repeat16,
    store,
)

ROWS = 31
"""The rows that a piece can reach, which is at least five over the highest that one appears in."""
WALL = (1 << ROWS) - 1
"""A full column. The lanes beyond the field's width hold it."""
MOST_MOVES = 3 * ROTATIONS * SIXTEEN * SIXTEEN
SPINS = tuple(Spin)
NO_SPIN, MINI_SPIN, FULL_SPIN = range(len(SPINS))

CELLS = np.array([[shape.cells for shape in shapes] for shapes in SHAPES])
HEIGHTS = np.array([[shape.height for shape in shapes] for shapes in SHAPES])
ALIKE = np.array(FIRST_ALIKE)
CORNERS = np.array(T_CORNERS)
QUARTER_TURNS = np.array([3, 1, 2])
"""By direction: anticlockwise, clockwise, and a half turn."""
_MOST_KICKS = 6


def _tabulate_turns() -> tuple[Array, Array, Array]:
    shape = 2, len(Piece), ROTATIONS, len(QUARTER_TURNS)
    shifts, (counts, spinning) = np.zeros((*shape, _MOST_KICKS, 2), int), np.zeros((2, *shape), int)
    for index in np.ndindex(shape):
        is_plus, piece, before = bool(index[0]), Piece(index[1]), index[2]
        after = int(before + QUARTER_TURNS[index[3]]) % ROTATIONS
        counts[index] = len(tries := turn_shifts(piece, before, after, is_plus))
        shifts[index][: len(tries)] = tries
        spinning[index] = LAST_KICK if has_spinning_kick(before, after, is_plus) else -1
    return shifts, counts, spinning


SHIFTS, KICKS, SPINNING_KICKS = _tabulate_turns()
"""By whether it is SRS+, piece, rotation and direction: how each try of a turn moves the piece,
how many tries there are, and which of them makes a full T-spin of a mini one."""
DISTINCT = np.array([len(set(alike)) for alike in FIRST_ALIKE])
# Loaded from `SIXTEEN - column`, these are the cells of a piece in that column.
_SPREAD = np.array(
    [
        [[0] * SIXTEEN + [*shape.columns, *[0] * SIXTEEN][:SIXTEEN] for shape in shapes]
        for shapes in SHAPES
    ],
    np.int32,
)
_T = int(Piece.T)
# Vectors lie between margins, so that a load at an offset moves them sideways.
_MARGIN, _PADDED = 8, 32

MOVEGEN = np.dtype(
    [
        ("columns", "i4", _PADDED),
        ("scratch", "i4", _PADDED),
        ("walls", "i4", SIXTEEN),
        *((name, "i4", (ROTATIONS, _PADDED)) for name in ("free", "reached", "cornered")),
        *((name, "i4", (ROTATIONS, SIXTEEN)) for name in ("turned", "last_kicked")),
        ("locks", "i4", (len(SPINS), ROTATIONS, SIXTEEN)),
        ("moves", "i4", MOST_MOVES),
        ("spawns", "i8", (len(Piece), 2)),
        *((name, "i8") for name in ("roof", "open_below", "kicks", "directions")),
        *((name, "i8") for name in ("is_plus", "has_spins", "has_all_spins", "falls_at_once")),
        ("padding", "i8", 2),
    ]
)


@inline
def move_code(piece: int, rotation: int, column: int, row: int, spin: int) -> int:
    return spin << 15 | piece << 12 | rotation << 10 | column << 6 | row


@inline
def move_parts(code: int) -> tuple[int, int, int, int, int]:
    return code >> 12 & 7, code >> 10 & 3, code >> 6 & 15, code & 63, code >> 15


@inline
def cells_at(piece: int, rotation: int, column: int, row: int) -> Lanes:
    start = (piece * ROTATIONS + rotation + 1) * 2 * SIXTEEN - SIXTEEN - column
    return load16(_SPREAD, start) << row


@inline
def cleared(gen: Record, columns: Lanes) -> tuple[Lanes, int]:
    """Returns the columns without their full rows, and how many those were."""
    full = common_bits(columns)
    lines = popcount(full)
    while full:
        below = (full & -full) - 1
        columns = (columns & below) | ((columns >> 1) & ~below) | load16(gen.walls, 0)
        full = without_lowest_bit(full) >> 1
    return columns, lines


@inline
def _get(vectors: Array, rotation: int, x: int = 0) -> Lanes:
    return load16(vectors, rotation * _PADDED + _MARGIN + x)


@inline
def _put(vectors: Array, rotation: int, lanes: Lanes) -> Lanes:
    return store(vectors, rotation * _PADDED + _MARGIN, lanes)


@inline
def _lowered(lanes: Lanes, rows: int) -> Lanes:
    """Shifts each lane, so that bit y becomes what bit y + `rows` was."""
    return (lanes >> max(rows, 0)) << max(-rows, 0)


@inline
def _resting(free: Lanes) -> Lanes:
    return free & ((free << 1) ^ -1)


@inline
def _fallen(places: Lanes, free: Lanes) -> Lanes:
    """Adds to the places all that they fall through, in steps that double."""
    for rows in (1, 2, 4, 8, 16):
        places |= (places >> rows) & free
        free &= free >> rows
    return places


@inline
def _steerable(gen: Record, places: Lanes, free: Lanes) -> Lanes:
    return places & _resting(free) if gen.falls_at_once else places


@inline
def _stepped(places: Lanes) -> Lanes:
    return from_left(places, 0) | from_right(places, 0)


@inline
def _is_filled(gen: Record, rotation: int, corner: int) -> Lanes:
    x, y = CORNERS[rotation, corner, 0], CORNERS[rotation, corner, 1]
    floor = 1 if y < 0 else 0
    return _lowered(_get(gen.columns, 0, x), y) | floor


@inline
def _with_three_corners(gen: Record, rotation: int) -> Lanes:
    a, b = _is_filled(gen, rotation, 0), _is_filled(gen, rotation, 1)
    c, d = _is_filled(gen, rotation, 2), _is_filled(gen, rotation, 3)
    return (a & b & (c | d)) | (c & d & (a | b))


@inline
def _immobile(free: Lanes) -> Lanes:
    return _resting(free) & ((_stepped(free) | (free >> 1)) ^ -1)


@inline
def _spin_places(gen: Record, piece: int, rotation: int, free: Lanes) -> Lanes:
    """Finds where a piece that has just turned has spun."""
    places = _immobile(free) if gen.has_all_spins else repeat16(0)
    return places | (_with_three_corners(gen, rotation) & _resting(free)) if piece == _T else places


@inline
def _survey(gen: Record, piece: int, is_open: bool, can_spin: bool) -> bool:
    """Finds where it fits, and in the open its straight drops. Returns whether those are all."""
    unsettled = repeat16(0)
    for rotation in range(ROTATIONS):
        blocked = repeat16(0)
        for cell in range(BOX_SIDE):
            x, y = CELLS[piece, rotation, cell, 0], CELLS[piece, rotation, cell, 1]
            blocked |= _get(gen.columns, 0, x) >> y
        inside = (2 << gen.roof - HEIGHTS[piece, rotation]) - 1
        free = _put(gen.free, rotation, (blocked ^ -1) & inside)
        sky = free & (repeat16(-1) << bit_length(blocked)) if is_open else repeat16(0)
        cornered = _spin_places(gen, piece, rotation, free) if can_spin else repeat16(0)
        unsettled |= free ^ _put(gen.reached, rotation, sky)
        unsettled |= _put(gen.cornered, rotation, cornered)
        store(gen.turned, SIXTEEN * rotation, repeat16(0))
        store(gen.last_kicked, SIXTEEN * rotation, repeat16(0))
    return not nonzero(unsettled)


@inline
def _spread_sideways(gen: Record, rotation: int) -> Lanes:
    """Spreads a rotation's places by steps and drops, and returns those it can turn from."""
    free, reached = _get(gen.free, rotation), _get(gen.reached, rotation)
    while True:
        reached = _fallen(reached, free)
        steerable = _steerable(gen, reached, free)
        grown = reached | (_stepped(steerable) & free)
        if not nonzero(grown ^ reached):
            _put(gen.reached, rotation, reached)
            return steerable
        reached = grown


@inline
def _turn(gen: Record, piece: int, before: int, direction: int, places: Lanes) -> int:
    """Turns from these places, and returns the bit of the new rotation if that has grown."""
    after, grown = (before + QUARTER_TURNS[direction]) & 3, 0
    turn = unsigned(gen.is_plus), unsigned(piece), unsigned(before), unsigned(direction)
    shifts = SHIFTS[turn]
    for kick in range(min(gen.kicks, KICKS[turn])):
        x, y = shifts[kick, 0], shifts[kick, 1]
        fitting = places & _lowered(_get(gen.free, after, x), y)
        places ^= fitting
        wanted = (_get(gen.reached, after, x) ^ -1) | _get(gen.cornered, after, x)
        if nonzero(fitting & _lowered(wanted, y)):
            _put(gen.scratch, 0, fitting)
            arrived, reached = _lowered(_get(gen.scratch, 0, -x), -y), _get(gen.reached, after)
            if nonzero(_put(gen.reached, after, reached | arrived) ^ reached):
                grown = 1 << after
            kind = gen.last_kicked if kick == SPINNING_KICKS[turn] else gen.turned
            store(kind, SIXTEEN * after, load16(kind, SIXTEEN * after) | arrived)
    return grown


@inline
def _add_locks(gen: Record, piece: int, rotation: int, spin: int, places: Lanes) -> None:
    first = ALIKE[piece, rotation]
    start = (spin * ROTATIONS + first) * SIXTEEN
    store(gen.locks, start, places if first == rotation else places | load16(gen.locks, start))


@inline
def _sort_by_spin(gen: Record, piece: int, rotation: int, reached: Lanes, spawned: Lanes) -> Lanes:
    """Stores the spins, and returns the places that it reaches with none."""
    cornered, start = _get(gen.cornered, rotation), SIXTEEN * rotation
    turned = load16(gen.turned, start) & cornered
    kicked = load16(gen.last_kicked, start) & cornered
    if piece == _T:
        three = _with_three_corners(gen, rotation)
        faced = _is_filled(gen, rotation, 0) & _is_filled(gen, rotation, 1) & three
        _add_locks(gen, piece, rotation, FULL_SPIN, (turned & faced) | (kicked & three))
        turned, kicked = turned & (faced ^ -1), kicked & (three ^ -1)
    _add_locks(gen, piece, rotation, MINI_SPIN, turned | kicked)
    moved = _stepped(_steerable(gen, reached, _get(gen.free, rotation))) | (reached >> 1) | spawned
    return reached & (moved | (cornered ^ -1))


@subroutine
def find_locks(gen: Record, piece: int) -> int:
    """Fills `gen.locks` for the field of `set_field`. Returns how many kinds of spin it has."""
    columns = _get(gen.columns, 0)
    can_spin = gen.has_all_spins != 0 or (piece == _T and gen.has_spins != 0)
    is_open = not gen.falls_at_once and highest(columns ^ load16(gen.walls, 0)) < gen.open_below
    is_settled, growing, spawned = _survey(gen, piece, is_open, can_spin), 0b1111, repeat16(0)
    if not is_open:
        column, row = gen.spawns[piece, 0], gen.spawns[piece, 1]
        gen.reached[0, _MARGIN + column] = gen.free[0, _MARGIN + column] & 1 << row
        growing, spawned = 1, _get(gen.reached, 0)
    while growing and not is_settled:
        rotation, growing = lowest_bit(growing), without_lowest_bit(growing)
        places = _spread_sideways(gen, rotation)
        for direction in range(gen.directions):
            growing |= _turn(gen, piece, rotation, direction, places)
    for rotation in range(ROTATIONS):
        reached = _get(gen.reached, rotation)
        if can_spin:
            start = repeat16(0) if rotation else spawned
            reached = _sort_by_spin(gen, piece, rotation, reached, start)
        _add_locks(gen, piece, rotation, NO_SPIN, reached & _resting(_get(gen.free, rotation)))
    return 1 if not can_spin else len(SPINS) if piece == _T else 1 + MINI_SPIN


@inline
def set_field(gen: Record, columns: Lanes) -> None:
    _put(gen.columns, 0, columns)


@subroutine
def list_moves(gen: Record, piece: int, every_spin: bool, count: int) -> int:
    """Adds to the first `count` of `gen.moves`. Unless `every_spin`, a place has its best one."""
    spins = find_locks(gen, piece)
    for rotation in range(DISTINCT[piece]):
        listed = repeat16(0)
        for spin in range(spins - 1, -1, -1):
            locks = load16(gen.locks, (spin * ROTATIONS + rotation) * SIXTEEN) & (listed ^ -1)
            if not every_spin:
                listed |= locks
            columns = nonzero(_put(gen.scratch, 0, locks))
            while columns:
                column, columns = lowest_bit(columns), without_lowest_bit(columns)
                rows = int(gen.scratch[unsigned(_MARGIN + column)])
                while rows:
                    code = move_code(piece, rotation, column, lowest_bit(rows), spin)
                    gen.moves[unsigned(count)] = code
                    count, rows = count + 1, without_lowest_bit(rows)
    return count


def directions_under(rules: Rules) -> int:
    """Counts the turns that players are offered. Only SRS+ has the half turn among them."""
    return 1 + has_kicks(rules) + (rules.turning is Turning.SRS_PLUS)


def set_rules(gen: Record, rules: Rules, *, falls_at_once: bool = False) -> None:
    """Prepares a generator for the rules. With `falls_at_once`, a piece lands before each input."""
    gen["columns"], gen["walls"] = WALL, lanes_of(Field.empty(rules.width, rules.height))
    gen["spawns"] = [spawn_place(rules, piece) for piece in Piece]
    gen["roof"] = min(rules.height + rules.hidden_rows, ROWS)
    gen["open_below"] = 1 << spawn_top(rules) + 1 - BOX_SIDE
    gen["is_plus"], gen["has_all_spins"] = rules.turning is Turning.SRS_PLUS, has_all_spins(rules)
    gen["kicks"], gen["directions"] = (
        _MOST_KICKS if has_kicks(rules) else 1,
        directions_under(rules),
    )
    gen["has_spins"], gen["falls_at_once"] = has_spins(rules), falls_at_once


def lanes_of(field: Field) -> list[int]:
    return [column & WALL for column in field.columns] + [WALL] * (SIXTEEN - field.width)


@kernel
def _moves_on(gen: Record, columns: Array, piece: int) -> int:
    set_field(gen, load16(columns, 0))
    return list_moves(gen, piece, True, 0)


@functools.cache
def placement_for(code: int, uses_hold: bool) -> Placement:
    piece, rotation, column, row, spin = move_parts(code)
    return Placement(Piece(piece), rotation, column, row, uses_hold, SPINS[spin])


def find_placements(
    field: Field, rules: Rules, pieces: Sequence[Piece], *, falls_at_once: bool = False
) -> list[Placement]:
    """Lists where the piece in play can lock, and then where the one that the hold brings can.

    `pieces` has the first or both of them. The caller checks the arguments.
    """
    gen, columns = aligned_record(MOVEGEN), np.array(lanes_of(field), np.int32)
    set_rules(gen, rules, falls_at_once=falls_at_once)
    placements: list[Placement] = []
    for piece, uses_hold in zip(pieces, (False, True), strict=False):
        # A piece that has no room to appear cannot be held either.
        if not (count := _moves_on(gen, columns, int(piece))):
            break
        placements += [placement_for(code, uses_hold) for code in gen["moves"][:count].tolist()]
    return placements

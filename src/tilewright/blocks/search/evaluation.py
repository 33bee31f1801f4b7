"""Clears the full rows of a batch of placements, and weighs the features of what is left."""

from tilewright.blocks.features import FEATURES
from tilewright.native.intrinsics import unsigned
from tilewright.native.jit import Record, inline, subroutine
from tilewright.native.simd import (
    SIXTEEN,
    Lanes,
    bit_length,
    load16,
    maximum,
    minimum,
    nonzero,
    popcount,
    repeat16,
    store,
)

(
    _LANDING_HEIGHT,
    _ERODED_CELLS,
    _ROW_TRANSITIONS,
    _COLUMN_TRANSITIONS,
    _HOLES,
    _WELLS,
    _HOLE_DEPTH,
    _ROWS_WITH_HOLES,
    _DIVERSITY,
    _LANDING_HEIGHT_SQUARED,
    _HIGHEST_COLUMN,
    _HEIGHTS_SQUARED,
    _EDGE_HEIGHTS,
    _BUMPINESS,
    _STEEP_STEPS,
    _DEEP_WELLS,
    _NO_PLACE_FOR_O,
    _NO_PLACE_FOR_S_OR_Z,
    _NO_PLACE_FOR_J_OR_L,
    _PLACES_FOR_S_OR_Z,
    _COLUMNS_WITH_HOLES,
    _HIGHEST_HOLE,
    _ROWS_OVER_HOLES,
    _GAPS_OVER_HOLES,
) = range(len(FEATURES))
_WALL_HEIGHT = 64


@inline
def _holes_of(column: Lanes, height: Lanes) -> Lanes:
    return ((repeat16(1) << height) - 1) ^ column


@inline
def _over(holes: Lanes, column: Lanes) -> Lanes:
    """The cells of a column that are above one of its holes."""
    return column & (repeat16(0) - (holes & (repeat16(0) - holes)))


@inline
def _clear_rows(search: Record, ply: Record, batch: Record, full: Lanes) -> Lanes:
    """Returns the piece's cells that were in them."""
    cells = repeat16(0)
    for x in range(search.width):
        cells += popcount((load16(batch.columns, SIXTEEN * x) ^ ply.columns[unsigned(x)]) & full)
    while nonzero(full):
        # In a lane with no full row left, this is every bit.
        below = (full & (repeat16(0) - full)) - 1
        for x in range(search.width):
            column = load16(batch.columns, SIXTEEN * x)
            store(batch.columns, SIXTEEN * x, (column & below) | ((column >> 1) & (below ^ -1)))
        full = (full & (full - 1)) >> 1
    return cells


@inline
def _well_sum(search: Record, batch: Record) -> Lanes:
    """Each cell in `search.wells` counts once for itself, and once for each gap straight below."""
    total, left = repeat16(0), repeat16(1)
    while nonzero(left):
        left = repeat16(0)
        for x in range(search.width):
            wells, gaps = load16(search.wells, SIXTEEN * x), load16(batch.columns, SIXTEEN * x) ^ -1
            # Two rows a pass, since the end of this loop cannot be predicted.
            lower = (wells >> 1) & gaps
            total += popcount(wells) + popcount(lower)
            left |= store(search.wells, SIXTEEN * x, (lower >> 1) & gaps)
    return total


@inline
def _published_features(search: Record, batch: Record) -> Lanes:
    left = load16(batch.columns, SIXTEEN * search.width)
    column, left_height = load16(batch.columns, 0), repeat16(_WALL_HEIGHT)
    across = down = hole_count = depth = rows_with_holes = steps = repeat16(0)
    for x in range(search.width):
        right, height = load16(batch.columns, SIXTEEN * (x + 1)), bit_length(column)
        holes = _holes_of(column, height)
        across += popcount(column ^ left)
        down += popcount(column ^ ((column << 1) | 1))
        hole_count += popcount(holes)
        depth += popcount(_over(holes, column))
        rows_with_holes |= holes
        store(search.wells, SIXTEEN * x, left & right & (column ^ -1))
        # Steps of -2 to 2 land on bits 1 to 5.
        steps |= repeat16(1) << minimum(maximum(height - left_height + 3, 0), 6)
        left, column, left_height = column, right, height
    weights = search.weights
    return (
        (across + popcount(column ^ left)) * weights[_ROW_TRANSITIONS]
        + down * weights[_COLUMN_TRANSITIONS]
        + hole_count * weights[_HOLES]
        + _well_sum(search, batch) * weights[_WELLS]
        + depth * weights[_HOLE_DEPTH]
        + popcount(rows_with_holes) * weights[_ROWS_WITH_HOLES]
        + popcount(steps & 0b111110) * weights[_DIVERSITY]
    )


@inline
def _surface_features(search: Record, batch: Record) -> Lanes:
    first = height = highest = bit_length(load16(batch.columns, 0))
    squares, before = height * height, repeat16(-_WALL_HEIGHT)
    bumpiness = steep = deep_wells = flat = for_s = for_z = for_j = for_l = repeat16(0)
    for x in range(1, search.width):
        following = bit_length(load16(batch.columns, SIXTEEN * x))
        step, height = following - height, following
        size = maximum(step, repeat16(0) - step)
        highest = maximum(highest, height)
        squares += height * height
        bumpiness += size
        steep += size > 2
        deep_wells += (repeat16(-2) > before) & (step > 2)
        # Where each piece would rest with no gap under it.
        is_flat, was_flat = step == 0, before == 0
        flat |= is_flat
        for_s += (step == -1) + (was_flat & (step == 1))
        for_z += (step == 1) + ((before == -1) & is_flat)
        for_j |= is_flat | (step == 2)
        for_l |= is_flat | (step == -2)
        before = step
    weights = search.weights
    return (
        highest * weights[_HIGHEST_COLUMN]
        + squares * weights[_HEIGHTS_SQUARED]
        + (first + height) * weights[_EDGE_HEIGHTS]
        + bumpiness * weights[_BUMPINESS]
        + steep * weights[_STEEP_STEPS]
        + (deep_wells + (repeat16(-2) > before)) * weights[_DEEP_WELLS]
        + (flat == 0) * weights[_NO_PLACE_FOR_O]
        + ((for_s == 0) + (for_z == 0)) * weights[_NO_PLACE_FOR_S_OR_Z]
        + ((for_j == 0) + (for_l == 0)) * weights[_NO_PLACE_FOR_J_OR_L]
        + (minimum(for_s, 3) + minimum(for_z, 3)) * weights[_PLACES_FOR_S_OR_Z]
    )


@inline
def _digging_features(search: Record, batch: Record) -> Lanes:
    columns = rows_with_holes = rows_over = gaps = repeat16(0)
    for x in range(search.width):
        column = load16(batch.columns, SIXTEEN * x)
        holes = _holes_of(column, bit_length(column))
        columns += holes > 0
        rows_with_holes |= holes
        rows_over |= _over(holes, column)
    for x in range(search.width):
        gaps += popcount((load16(batch.columns, SIXTEEN * x) ^ -1) & rows_over)
    weights = search.weights
    return (
        columns * weights[_COLUMNS_WITH_HOLES]
        + bit_length(rows_with_holes) * weights[_HIGHEST_HOLE]
        + popcount(rows_over) * weights[_ROWS_OVER_HOLES]
        + gaps * weights[_GAPS_OVER_HOLES]
    )


@subroutine
def evaluate(search: Record, ply: Record, batch: Record) -> None:
    """`batch.columns` holds the pieces, and `batch.for_placing` twice their landing heights."""
    full, eroded = load16(batch.columns, 0), repeat16(0)
    for x in range(1, search.width):
        full &= load16(batch.columns, SIXTEEN * x)
    lines = store(batch.lines, 0, popcount(full))
    if nonzero(full):
        eroded = lines * _clear_rows(search, ply, batch, full)
    landing, weights = load16(batch.for_placing, 0), search.weights
    value = (
        landing * weights[_LANDING_HEIGHT]
        + landing * landing * weights[_LANDING_HEIGHT_SQUARED]
        + eroded * weights[_ERODED_CELLS]
    )
    store(batch.for_placing, 0, value)
    value += _published_features(search, batch)
    if search.uses_all_features:
        value += _surface_features(search, batch) + _digging_features(search, batch)
    store(batch.values, 0, value)

"""Clears the full rows of a batch of placements, and weighs the features of what is left."""

from tilewright.blocks.features import FEATURES
from tilewright.native.intrinsics import unsigned
from tilewright.native.jit import Record, inline, subroutine
from tilewright.native.simd import (
    SIXTEEN,
    Lanes,
    add_bytes,
    bit_length,
    count_by_byte,
    cut_to,
    fill_down,
    load16,
    load_like,
    maximum,
    minimum,
    nonzero,
    popcount,
    repeat16,
    repeat16_narrow,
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
_NARROW_ROWS = 15


@inline
def _over_holes(column: Lanes) -> Lanes:
    """Finds the cells that are above a hole. Adding one carries through those that are not."""
    return column & (column + 1)


@inline
def _clear_rows(search: Record, ply: Record, batch: Record, full: Lanes) -> Lanes:
    """Clears the full rows, and returns how many of the piece's cells were in them."""
    cells = repeat16(0)
    for x in range(search.width):
        added = load16(batch.columns, SIXTEEN * x) ^ ply.columns[unsigned(x)]
        cells += count_by_byte(added & full)
    while nonzero(full):
        # In a lane with no full row left, this is every bit.
        below = (full & (repeat16(0) - full)) - 1
        for x in range(search.width):
            column = load16(batch.columns, SIXTEEN * x)
            store(batch.columns, SIXTEEN * x, (column & below) | ((column >> 1) & (below ^ -1)))
        full = (full & (full - 1)) >> 1
    return add_bytes(cells)


@inline
def _descend_wells(search: Record, x: int, zero: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Goes two rows down the wells, since the end of such passes cannot be predicted."""
    upper = load_like(search.wells, SIXTEEN * x, zero)
    gaps = load_like(search.gaps, SIXTEEN * x, zero)
    lower = (upper >> 1) & gaps
    return upper, lower, store(search.wells, SIXTEEN * x, (lower >> 1) & gaps)


@inline
def _well_sum(search: Record, zero: Lanes) -> Lanes:
    """Counts each cell of `search.wells` once, and again for each gap straight below it."""
    total, left = repeat16(0), zero + 1
    while nonzero(left):
        left = counts = zero
        # Neighbours have no wells in the same row, so they are counted together.
        for x in range(0, search.width, 2):
            upper, lower, rest = _descend_wells(search, x, zero)
            next_upper, next_lower, next_rest = _descend_wells(search, x + 1, zero)
            counts += count_by_byte(upper | next_upper) + count_by_byte(lower | next_lower)
            left |= rest | next_rest
        total += add_bytes(counts)
    return total


@inline
def _cell_features(search: Record, batch: Record, zero: Lanes) -> Lanes:
    """Weighs the features of cells in lanes like `zero`, which no column may fill."""
    wall = load16(batch.columns, SIXTEEN * search.width)
    left, column = cut_to(wall, zero), cut_to(load16(batch.columns, 0), zero)
    # A row that the lanes leave out has a transition at each wall.
    left_out = (add_bytes(count_by_byte(left)) - search.ceiling) * -2
    across = down = hole_count = depth = rows_with_holes = zero
    for x in range(search.width):
        right = cut_to(load16(batch.columns, SIXTEEN * (x + 1)), zero)
        holes = fill_down(column) ^ column
        across += count_by_byte(column ^ left)
        down += count_by_byte(column ^ ((column << 1) | 1))
        hole_count += count_by_byte(holes)
        depth += count_by_byte(_over_holes(column))
        rows_with_holes |= holes
        gaps = store(search.gaps, SIXTEEN * x, column ^ -1)
        store(search.wells, SIXTEEN * x, left & right & gaps)
        left, column = column, right
    weights = search.weights
    return (
        (add_bytes(across + count_by_byte(column ^ left)) + left_out) * weights[_ROW_TRANSITIONS]
        + add_bytes(down) * weights[_COLUMN_TRANSITIONS]
        + add_bytes(hole_count) * weights[_HOLES]
        + _well_sum(search, zero) * weights[_WELLS]
        + add_bytes(depth) * weights[_HOLE_DEPTH]
        + add_bytes(count_by_byte(rows_with_holes)) * weights[_ROWS_WITH_HOLES]
    )


@inline
def _diversity(search: Record, batch: Record) -> Lanes:
    steps, before = repeat16(0), bit_length(load16(batch.columns, 0))
    for x in range(1, search.width):
        height = bit_length(load16(batch.columns, SIXTEEN * x))
        # Steps of -2 to 2 land on bits 1 to 5.
        steps |= repeat16(1) << minimum(maximum(height - before + 3, 0), 6)
        before = height
    return popcount(steps & 0b111110)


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
        holes = fill_down(column) ^ column
        columns += holes > 0
        rows_with_holes |= holes
        rows_over |= _over_holes(column)
    for x in range(search.width):
        gaps += count_by_byte((load16(batch.columns, SIXTEEN * x) ^ -1) & rows_over)
    weights = search.weights
    return (
        columns * weights[_COLUMNS_WITH_HOLES]
        + bit_length(rows_with_holes) * weights[_HIGHEST_HOLE]
        + popcount(rows_over) * weights[_ROWS_OVER_HOLES]
        + add_bytes(gaps) * weights[_GAPS_OVER_HOLES]
    )


@subroutine
def evaluate(search: Record, ply: Record, batch: Record) -> None:
    """Values a batch: `columns` has the pieces in, and `for_placing` twice their heights."""
    full = used = load16(batch.columns, 0)
    for x in range(1, search.width):
        full &= load16(batch.columns, SIXTEEN * x)
        used |= load16(batch.columns, SIXTEEN * x)
    eroded = store(batch.lines, 0, repeat16(0))
    if nonzero(full):
        lines = store(batch.lines, 0, popcount(full))
        eroded = lines * _clear_rows(search, ply, batch, full)
    landing, weights = load16(batch.for_placing, 0), search.weights
    value = (
        landing * weights[_LANDING_HEIGHT]
        + landing * landing * weights[_LANDING_HEIGHT_SQUARED]
        + eroded * weights[_ERODED_CELLS]
    )
    store(batch.for_placing, 0, value)
    if nonzero(used >> _NARROW_ROWS):
        value += _cell_features(search, batch, repeat16(0))
    else:
        value += _cell_features(search, batch, repeat16_narrow(0))
    if weights[_DIVERSITY]:
        value += _diversity(search, batch) * weights[_DIVERSITY]
    if search.uses_all_features:
        value += _surface_features(search, batch) + _digging_features(search, batch)
    store(batch.values, 0, value)

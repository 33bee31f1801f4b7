"""Moves and evaluates one row or column, held as a byte for each rank, first cell lowest."""

from tilewright.native.jit import Record, inline

EDGE = 0
INNER = 1


@inline
def move_line(model: Record, line: int) -> int:
    """Moves a line toward its first cell."""
    moved = 0
    tiles = 0
    position = 0
    unpaired = 0
    target = 0
    while line:
        rank = line & 0xFF
        if rank:
            if rank == unpaired:
                moved ^= rank << 8 * target
                tiles -= 1
                rank += 1
                unpaired = 0
            else:
                unpaired = rank
            target = max(tiles, position - 1) if model.steps else tiles
            moved |= rank << 8 * target
            tiles += 1
        line >>= 8
        position += 1
    return moved


@inline
def line_value(model: Record, line: int, length: int, kind: int) -> float:
    """Evaluates an `EDGE` or `INNER` line as a whole number, so sums in any order agree."""
    value = rise = fall = roughness = 0.0
    previous = line & 0xFF
    last_tile = 0
    for position in range(length):
        rank = line >> 8 * position & 0xFF
        edges_away = kind + (0 < position < length - 1)
        value += model.cell_value[edges_away & 3, rank]
        step = model.order_level[rank] - model.order_level[previous]
        rise += max(step, 0.0)
        fall += max(-step, 0.0)
        previous = rank
        if rank:
            if rank == last_tile:
                value += model.pair_value[rank]
            elif last_tile:
                roughness += abs(model.rough_level[rank] - model.rough_level[last_tile])
            last_tile = rank
    penalty = model.disorder[kind] * min(rise, fall) + model.roughness[kind] * roughness
    return value - int(penalty)

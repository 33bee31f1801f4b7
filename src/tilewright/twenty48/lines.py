"""What a move does to one row or column. Cells are exponents, the side moved toward first."""

import functools

from tilewright.twenty48.rules import Move, Movement

Line = tuple[int, ...]


def destinations(line: Line, movement: Movement) -> dict[int, int]:
    """Says where the tile at each position goes. Two that merge have the same destination."""
    groups: list[list[int]] = []
    for position, exponent in enumerate(line):
        if not exponent:
            continue
        if groups and len(groups[-1]) == 1 and line[groups[-1][0]] == exponent:
            groups[-1].append(position)
        else:
            groups.append([position])
    # A group's index is where it ends if it slides. In a step it starts from its furthest tile.
    return {
        position: packed if movement is Movement.SLIDE else max(packed, group[-1] - 1)
        for packed, group in enumerate(groups)
        for position in group
    }


@functools.lru_cache(maxsize=1 << 15)
def move_line(line: Line, movement: Movement) -> tuple[Line, int]:
    """Returns the line after the move, and the points gained."""
    moved = [0] * len(line)
    gained = 0
    for source, target in destinations(line, movement).items():
        if moved[target]:
            moved[target] += 1
            gained += 1 << moved[target]
        else:
            moved[target] = line[source]
    return tuple(moved), gained


@functools.cache
def line_slices(width: int, height: int, move: Move) -> tuple[slice, ...]:
    """Gives the slices that cut a board's cells, in reading order, into the lines of a move."""
    if move in (Move.LEFT, Move.RIGHT):
        spans = [range(row * width, (row + 1) * width) for row in range(height)]
    else:
        spans = [range(column, width * height, width) for column in range(width)]
    if move in (Move.RIGHT, Move.DOWN):
        spans = [span[::-1] for span in spans]
    return tuple(slice(s.start, s.stop if s.stop >= 0 else None, s.step) for s in spans)


def journeys_of(cells: Line, width: int, move: Move, movement: Movement) -> dict[int, int]:
    """Gives the cell that each tile of a board goes to, by the cell that it comes from."""
    numbers = range(len(cells))
    return {
        numbers[line][source]: numbers[line][target]
        for line in line_slices(width, len(cells) // width, move)
        for source, target in destinations(cells[line], movement).items()
    }

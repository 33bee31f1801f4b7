"""Reads a reason as a player would, and checks it on the rows of a classic game."""

import itertools
import re

MOVES = "up", "right", "down", "left"


def lines(rows, move):
    """Gives each line's cells, from the side that is moved toward."""
    across = [[(r, c) for c in range(len(rows[0]))] for r in range(len(rows))]
    found = (
        across if move in ("left", "right") else [list(line) for line in zip(*across, strict=True)]
    )
    return [line[::-1] if move in ("right", "down") else line for line in found]


def slide(rows, move):
    """Gives the rows after a move, where each tile went, and the tiles that merged."""
    after, went, merged = [[0] * len(rows[0]) for _ in rows], {}, []
    for line in lines(rows, move):
        tiles, places = [(r, c) for r, c in line if rows[r][c]], iter(line)
        while tiles:
            r, c = place = next(places)
            values = [rows[y][x] for y, x in tiles[:2]]
            count = 2 if values[1:] == values[:1] else 1
            after[r][c] = values[0] * count
            merged += values[: count - 1]
            went |= dict.fromkeys(tiles[:count], place)
            tiles = tiles[count:]
    return after, went, merged


def cells(rows, tile):
    return [(r, c) for r, row in enumerate(rows) for c, each in enumerate(row) if each == tile]


def replies(rows):
    return {move: after for move in MOVES if (after := slide(rows, move)[0]) != rows}


def positions(after):
    for r, c in (empty := cells(after, 0)):
        for tile, chance in (2, 0.9), (4, 0.1):
            rows = [list(row) for row in after]
            rows[r][c] = tile
            yield chance / len(empty), rows


def jam(after, tiles):
    if len(cells(after, 0)) > tiles:
        return 0
    return sum(
        chance * min((jam(each, tiles - 1) for each in replies(rows).values()), default=1)
        for chance, rows in positions(after)
    )


def walls(rows, tile):
    """Counts the most walls that such a tile touches."""
    last_row, last_column = len(rows) - 1, len(rows[0]) - 1
    counts = ((r in (0, last_row)) + (c in (0, last_column)) for r, c in cells(rows, tile))
    return max(counts, default=0)


def top(rows):
    return max(map(max, rows))


def edge(rows, name):
    toward = {"top": "up", "bottom": "down"}.get(name.split()[0], name.split()[0])
    return [line[0] for line in lines(rows, toward)]


def is_locked(rows, name):
    tiles = [rows[r][c] for r, c in edge(rows, name)]
    return all(tiles) and all(a != b for a, b in itertools.pairwise(tiles))


def around(rows, r, c):
    places = (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)
    return [rows[y][x] for y, x in places if 0 <= y < len(rows) and 0 <= x < len(rows[0])]


def touch(rows, tile, *others):
    return any(
        all(around(rows, *cell).count(each) >= others.count(each) for each in others)
        for cell in cells(rows, tile)
    )


def can_merge(rows, tile):
    return any(tile in slide(rows, move)[2] for move in MOVES)


def is_so_often(words, chance):
    if not (match := re.fullmatch(r"\s*(about )?(\d+) [a-z ]+ in (\d+)", words)):
        return words.strip() in ("any new tile", "") and abs(chance - 1) < 1e-9
    allowed = 0.1 * min(chance, 1 - chance) if match[1] else 0
    return abs(int(match[2]) / int(match[3]) - chance) <= allowed + 1e-9


def forced(after, test):
    return sum(chance for chance, rows in positions(after) if replies(rows) and test(replies(rows)))


def can_make(tile, start, rows, moves):
    return len(cells(rows, tile)) > len(cells(start, tile)) or (
        moves > 0 and any(can_make(tile, start, each, moves - 1) for each in replies(rows).values())
    )


def is_true(text, rows, played, best):
    """Tells whether a reason holds of the move played. One that it cannot read is an error."""
    (own, went, merged), (other, _, merged_by_other) = slide(rows, played), slide(rows, best)
    numbers = [*map(int, re.findall(r"\d+", text))]
    first, last = (numbers or [0])[0], (numbers or [0])[-1]

    def is_pulled(name):
        line = edge(rows, name)
        return all(any(went[c] not in line for c in cells(rows, n) if c in line) for n in numbers)

    def is_ousted(found):
        return all(walls(each, top(each)) < 2 for each in found.values())

    def is_buried():
        return touch(own, *numbers) and 4 * first <= min(numbers[1:])

    claims = {
        r"it lifts your \d+ out of the corner": lambda: (
            first == top(rows) and (walls(rows, first), walls(own, first) < 2) == (2, True)
        ),
        rf"it leaves your \d+ out of the corner, where {best} brings it in": lambda: (
            max(walls(rows, first), walls(own, first)) < walls(other, first) == 2
        ),
        r"it pulls your \d+ away from the wall": lambda: (
            walls(rows, first) > walls(own, first) == 0
        ),
        rf"it leaves your \d+ in the middle, where {best} takes it to a wall": lambda: (
            walls(other, first) > walls(own, first) == walls(rows, first) == 0
        ),
        r"it pulls your [\d, and]+ out of the (.*)": is_pulled,
        r"it unlocks the (.*)": lambda name: is_locked(rows, name) and not is_locked(own, name),
        rf"it leaves the (.*) unlocked, where {best} locks it": lambda name: (
            is_locked(other, name) and not is_locked(own, name) and not is_locked(rows, name)
        ),
        r"(.*) then forces? you to move (\w+)": lambda often, move: is_so_often(
            often, forced(own, lambda found: [*found] == [move])
        ),
        r"(.*) then forces? your \d+ out of the corner": lambda often: (
            walls(own, last) == 2 and is_so_often(often, forced(own, is_ousted))
        ),
        r"(.*) then ends? the game": lambda often: is_so_often(often, jam(own, 1)),
        r"the board then jams within (\d) new tiles(.*), even with the safest play": (
            lambda tiles, often: is_so_often(often, jam(own, int(tiles)))
        ),
        r"it leaves a gap behind the \d+, where a new tile can land": lambda: touch(own, 0, first),
        r"it buries an? \d+ (?:behind|between) the .*": is_buried,
        rf"it leaves an? \d+ buried (?:behind|between) the .*, where {best} frees it": is_buried,
        rf"it (parts|does not merge) the two \d+s, which {best} would merge": lambda verb: (
            first in merged_by_other
            and first not in merged
            and can_merge(own, first) == (verb != "parts")
        ),
        rf"it leaves no two \d+s in line to merge, where {best} does": lambda: (
            can_merge(other, first) and not can_merge(own, first)
        ),
        rf"it puts off your next \d+, which {best} makes within \d moves if no new tile gets .*": (
            lambda: can_make(first, rows, other, last - 1) > can_make(first, rows, own, last - 1)
        ),
        r"it parts the \d+ from the \d+": lambda: (
            touch(rows, *numbers) and not touch(own, *numbers)
        ),
        rf"it leaves the \d+ apart from the \d+, where {best} joins them": lambda: (
            touch(other, *numbers) and not touch(own, *numbers) and not touch(rows, *numbers)
        ),
        rf"it leaves \d+ empty cells?, where {best} leaves \d+": lambda: (
            [len(cells(each, 0)) for each in (own, other)] == numbers
        ),
    }
    for pattern, check in claims.items():
        if match := re.fullmatch(pattern, text):
            return check(*match.groups())
    raise ValueError(f"no player could read {text!r}")

"""What a table solves: a whole small board or a formation, for the score or for a goal."""

import functools
import hashlib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from tilewright.core.errors import InputError, quoted
from tilewright.core.presets import fields_to_store, stored_rules
from tilewright.twenty48.board import MOVES, Board
from tilewright.twenty48.endgame import require_goal
from tilewright.twenty48.endgame.formation import CELLS, SIDE, Formation, Placing
from tilewright.twenty48.endgame.words import LARGE, SYMMETRIES, places_under, small_sum, word_of
from tilewright.twenty48.rules import VARIANTS, Rules, Spawn, describe, variants_of

HIGHEST_SUM = (1 << LARGE) - 2
"""Up to this sum, no tile can reach the rank that stands for a large one."""

_HIGHEST_GOAL = 1 << LARGE - 1
# How far past its goal a formation's small tiles may add up. Later boards count as lost.
_MOST_SPARE = 96
_LEAST_SPARE = 16
# A formation is solved from every board whose small tiles are so few. Where large tiles roam it
# starts from none, since the moves then reach nearly all the others.
_MOST_START_TILES = 3
_SMALL_BOARD_NAME = re.compile(rf"\dx\d(-({'|'.join(VARIANTS)}|start\d+|stop\d+))*")
_GOAL_NAMES = {"score", *(str(1 << rank) for rank in range(1, LARGE))}


@dataclass(frozen=True)
class Problem:
    """What a table solves. With no `goal`, values are expected scores. Make one with `of`."""

    rules: Rules
    formation: Formation | None
    goal: int | None
    sequel: "Problem | None" = None
    """Play goes on in this one, with the goal as one more large tile. A chance is that of both."""

    @classmethod
    def of(cls, rules: Rules, formation: Formation | None = None, goal: int | None = None) -> Self:
        """Makes a problem. Two that differ in nothing that counts come out equal."""
        if not isinstance(rules, Rules):
            raise InputError(f"rules must be Rules, such as Rules(width=3), not {quoted(rules)}")
        width, height = max(rules.width, rules.height), min(rules.width, rules.height)
        if width > SIDE:
            raise InputError(f"a table's board is at most 4x4, not {rules.width}x{rules.height}")
        stop_at = rules.stop_at
        if goal is not None:
            require_goal(goal, min(stop_at or _HIGHEST_GOAL, _HIGHEST_GOAL))
        if goal is not None or (stop_at or 0) > min(2 << width * height, _HIGHEST_GOAL):
            stop_at = None
        rules = replace(rules, width=width, height=height, stop_at=stop_at)
        if formation is not None:
            if height != SIDE:
                raise InputError(f"a formation is on 4x4, not {width}x{height}")
            if goal is None:
                raise InputError("a formation needs a goal, such as 512")
            if rules.spawn is not Spawn.RANDOM:
                raise InputError(
                    f"a formation needs random spawns: where {rules.spawn} ones fall depends on "
                    "the size of the large tiles"
                )
            rules = replace(rules, start_tiles=Rules().start_tiles)
        return cls(rules, formation, goal)

    def followed_by(self, sequel: "Problem") -> Self:
        if self.formation is None or sequel.formation is None:
            raise InputError("only a formation can go on in another")
        if self.has_roaming_tiles or sequel.has_roaming_tiles:
            raise InputError("a table whose large tiles move freely cannot be joined to another")
        if sequel.rules != self.rules or sequel.sequel is not None:
            raise InputError("the table to go on in must have the same rules, and end at its goal")
        turns = [places_under(symmetry, SIDE, SIDE) for symmetry in SYMMETRIES]
        ends = {
            frozenset(places[cell] for cell in (*large, goal_cell))
            for large, goal_cells in self.placings
            for goal_cell, places in itertools.product(goal_cells, turns)
        }
        if ends.isdisjoint(placing.large for placing in sequel.placings):
            raise InputError(
                f"the formation {self.formation} and its goal never make {sequel.formation}"
            )
        if (sequel.goal or 0) > (self.goal or 0):
            raise InputError(f"the table to go on in must have a goal of at most {self.goal}")
        return replace(self, sequel=sequel)

    @classmethod
    def on_board(cls, board: Board, rules: Rules, goal: int | None = None) -> Self:
        """Makes the problem of a whole board, whose size replaces that in the rules."""
        start_tiles = min(rules.start_tiles, len(board.exponents))
        sized = replace(rules, width=board.width, height=board.height, start_tiles=start_tiles)
        return cls.of(sized, goal=goal)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        picture = fields["formation"]
        formation = None if picture is None else Formation.parse(picture)
        problem = cls.of(stored_rules(Rules, fields["rules"]), formation, fields["goal"])
        if (then := fields.get("then")) is None:
            return problem
        if not isinstance(then, dict):
            raise InputError(f"then must have a formation and a goal, not {quoted(then)}")
        sequel = cls.of(problem.rules, Formation.parse(then["formation"]), then["goal"])
        return problem.followed_by(sequel)

    @property
    def fields(self) -> dict[str, Any]:
        picture = self.formation and self.formation.picture
        fields = {"rules": fields_to_store(self.rules), "formation": picture, "goal": self.goal}
        if self.sequel is None:
            return fields
        return fields | {"then": {key: self.sequel.fields[key] for key in ("formation", "goal")}}

    @property
    def name(self) -> str:
        """A name that is fit for a file, and different for each problem."""
        rules, formation = self.rules, self.formation
        parts = [f"{rules.width}x{rules.height}"]
        if formation is not None:
            digest = hashlib.sha256(formation.picture.encode()).hexdigest()[:8]
            parts = [formation.name or f"formation-{digest}"]
        parts += variants_of(rules)
        if rules.start_tiles != Rules().start_tiles:
            parts.append(f"start{rules.start_tiles}")
        if rules.stop_at is not None:
            parts.append(f"stop{rules.stop_at}")
        sequel = ["then", self.sequel.name] if self.sequel else []
        return "-".join([*parts, str(self.goal or "score"), *sequel])

    def is_misnamed_as(self, name: str) -> bool:
        """Tells whether that names another small board, or this problem with another goal."""
        stem, _, goal = name.rpartition("-")
        is_usual = _SMALL_BOARD_NAME.fullmatch(stem) or stem == self.name.rpartition("-")[0]
        return bool(is_usual) and goal in _GOAL_NAMES and name != self.name

    def __str__(self) -> str:
        aim = f"the chance of {self.goal}" if self.goal else "the expected score"
        place = f" in the formation {self.formation}" if self.formation else ""
        if self.sequel is not None:
            place += f", and then of {self.sequel.goal} in {self.sequel.formation}"
        return f"{aim}{place}, under {describe(self.rules)}"

    def applies_to(self, rules: Rules) -> bool:
        """Tells whether tiles move and appear the same way under these rules."""
        return variants_of(rules) == variants_of(self.rules)

    @property
    def end_tile(self) -> int | None:
        """The tile that ends play."""
        return self.goal or self.rules.stop_at

    @property
    def large_count(self) -> int:
        return self.formation.large_count if self.formation else 0

    @property
    def has_roaming_tiles(self) -> bool:
        return self.formation is not None and self.formation.has_roaming_tiles

    @property
    def free_cells(self) -> int:
        return len(self.places) - self.large_count

    @property
    def last_sum(self) -> int:
        """The sum of the last layer that is solved."""
        # A tile needs a cell for each doubling from 4.
        most = min(4 << self.free_cells, HIGHEST_SUM)
        if self.end_tile is None:
            return most
        if self.formation is None:
            return min(most, self.end_tile // 2 * self.free_cells)
        return min(most, self.end_tile + min(max(self.end_tile // 2, _LEAST_SPARE), _MOST_SPARE))

    @functools.cached_property
    def places(self) -> tuple[int, ...]:
        return places_under(0, self.rules.width, self.rules.height)

    @functools.cached_property
    def placings(self) -> tuple[Placing, ...]:
        if self.formation is None:
            return (Placing(frozenset(), frozenset(self.places)),)
        return self.formation.placings

    @functools.cached_property
    def arrangements(self) -> frozenset[frozenset[int]]:
        """Each set of cells that the large tiles may hold."""
        count = self.large_count
        return frozenset(cells for each in self.placings for cells in each.arrangements(count))

    @functools.cached_property
    def symmetries(self) -> list[int]:
        """The symmetries that keep the problem. Of a board's images, the lowest is stored."""
        width, height = self.rules.width, self.rules.height
        if self.formation is None:
            return [symmetry for symmetry in SYMMETRIES if width == height or not symmetry & 4]

        def image(symmetry: int, placing: Placing) -> Placing:
            places = places_under(symmetry, SIDE, SIDE)
            return Placing(*(frozenset(places[cell] for cell in cells) for cells in placing))

        placings = set(self.placings)
        return [each for each in SYMMETRIES if {image(each, p) for p in placings} == placings]

    def stored_word(self, ranks: tuple[int, ...]) -> int:
        width, height = self.rules.width, self.rules.height
        return min(word_of(ranks, places_under(each, width, height)) for each in self.symmetries)

    def goal_cells(self, ranks: tuple[int, ...]) -> frozenset[int] | None:
        """Gives the cells where the goal counts, or None if the large tiles are out of place."""
        large = {place for place, rank in zip(self.places, ranks, strict=True) if rank == LARGE}
        kept = [each.goal_cells for each in self.placings if each.large <= large]
        return frozenset.union(*kept) if kept and len(large) == self.large_count else None

    def has_ended(self, ranks: tuple[int, ...]) -> bool:
        cells = self.goal_cells(ranks) or ()
        tiles = zip(self.places, ranks, strict=True)
        return any(1 << rank == self.end_tile and place in cells for place, rank in tiles)

    def is_final(self, ranks: tuple[int, ...]) -> bool:
        """Tells whether play has ended with nothing to come. A table holds no such board."""
        return self.sequel is None and self.has_ended(ranks)

    def with_new_tiles(self, large: frozenset[int], count: int) -> Iterator[tuple[int, ...]]:
        """Yields every way to put so many 2s and 4s beside the large tiles."""
        bare = [LARGE if place in large else 0 for place in self.places]
        free = [cell for cell, rank in enumerate(bare) if not rank]
        for cells in itertools.combinations(free, count):
            for new in itertools.product((1, 2), repeat=count):
                tiles = dict(zip(cells, new, strict=True))
                yield tuple(tiles.get(cell, rank) for cell, rank in enumerate(bare))

    def _first_boards(self) -> Iterator[tuple[int, ...]]:
        rules = self.rules
        if self.formation is not None:
            most = 0 if self.has_roaming_tiles else _MOST_START_TILES
            counts = range(min(most + 1, CELLS - self.large_count))
            for large, count in itertools.product(self.arrangements, counts):
                yield from self.with_new_tiles(large, count)
            return
        for ranks in self.with_new_tiles(frozenset(), rules.start_tiles):
            opening = Board(rules.width, rules.height, ranks)
            legal = opening.legal_moves(rules)
            yield from (opening.slide(move, rules)[0].exponents for move in MOVES if move in legal)

    def starts(self) -> dict[int, set[int]]:
        """Gives, by layer, the afterstates from which all the others are reached."""
        layers: dict[int, set[int]] = {}
        for ranks in set(self._first_boards()):
            if not self.has_ended(ranks):
                layers.setdefault(small_sum(ranks), set()).add(self.stored_word(ranks))
        return layers

"""A network, the endgame tables and a search, which all give the chance of getting through."""

import functools
import os
from pathlib import Path

from tilewright.core.errors import InputError, require_int, require_number
from tilewright.core.machine import require_jobs
from tilewright.twenty48.board import Board
from tilewright.twenty48.endgame.book import shipped_book
from tilewright.twenty48.endgame.library import by_reach, open_table
from tilewright.twenty48.network import shipped_chances_for
from tilewright.twenty48.network.chance_file import CHANCE_FORMAT, load_chance_network
from tilewright.twenty48.network.method import SURE_SURVIVAL
from tilewright.twenty48.players.base import Chooser, Searcher
from tilewright.twenty48.players.best_chance import BestChance
from tilewright.twenty48.players.ntuple import WIDEST_MARGIN, Ntuple
from tilewright.twenty48.players.tables_first import TablesFirst
from tilewright.twenty48.rules import Rules, describe, variants_of

_MOST_DEEPER = 20


class Hybrid(Chooser):
    """Takes the best chance. `tables` names more of them, which decide where they know a move.

    With `weights` that value points, or under other rules, it is `ntuple` behind the tables.
    """

    def __init__(
        self,
        *,
        tables: str | None = None,
        deeper: int = 0,
        weights: str | None = None,
        downgrade: int | None = None,
        margin: float = 100_000,
        cutoff: float | None = None,
        jobs: int | None = None,
    ) -> None:
        self._deeper = require_int("deeper", deeper, 0, _MOST_DEEPER)
        self._margin = require_number("margin", margin, 0, WIDEST_MARGIN)
        self._cutoff = None if cutoff is None else require_number("cutoff", cutoff, 0, 1)
        self._downgrade, self._jobs = downgrade, require_jobs(jobs)
        names = [] if tables is None else str(tables).split(os.pathsep)
        self._own_tables = [each for each in by_reach(map(open_table, names)) if each.problem.goal]
        self._weights = None if weights is None else Path(str(weights)).expanduser()
        self._by_chances: dict[Path, Searcher] = {}
        # Only a network of points is downgraded, so to ask for that is to ask for one.
        self._values_points = (
            downgrade is not None
            if self._weights is None
            else not CHANCE_FORMAT.is_format_of(self._weights)
        )
        # A bad file or setting is refused now, and not at the first move.
        if self._values_points:
            _ = self._by_points
        elif self._weights is not None:
            self._by_chance(self._weights)

    @functools.cached_property
    def _by_points(self) -> Searcher:
        player = Ntuple(
            weights=None if self._weights is None else str(self._weights),
            downgrade=self._downgrade,
            margin=self._margin,
            cutoff=self._cutoff,
            jobs=self._jobs,
        )
        player.depth_in_play += self._deeper
        return TablesFirst(player, self._own_tables, shipped_book())

    def _by_chance(self, path: Path) -> Searcher:
        if path not in self._by_chances:
            margin, network = self._margin / SURE_SURVIVAL, load_chance_network(path)
            player = BestChance(network, self._deeper, self._cutoff, margin)
            tables = self._own_tables
            self._by_chances[path] = TablesFirst(player, tables, None) if tables else player
        return self._by_chances[path]

    def _choice(self, board: Board, rules: Rules) -> Searcher:
        size = board.width, board.height
        if self._weights is not None and not self._values_points:
            own = load_chance_network(self._weights).header.rules
            if variants_of(rules) or sorted(size) != [own.height, own.width]:
                raise InputError(f"{self._weights} plays only {describe(own)}")
            return self._by_chance(self._weights)
        shipped = None if self._values_points or variants_of(rules) else shipped_chances_for(*size)
        if shipped is not None:
            return self._by_chance(shipped)
        if size != (4, 4):
            raise InputError(
                f"the hybrid player plays 4x4 and classic 4x3, not this {size[0]}x{size[1]} game"
            )
        return self._by_points

"""The player that attacks, and `auto`, which is that player wherever it can play."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from tilewright.blocks.bot import Aim
from tilewright.blocks.bot.network_file import read_network, shipped_network, specialty_of
from tilewright.blocks.bot.search import Search
from tilewright.blocks.bot.workspace import new_workspace
from tilewright.blocks.checks import check_width
from tilewright.blocks.field import Placement
from tilewright.blocks.modes import Mode, describe, mode_of
from tilewright.blocks.players import BuiltInPlayer, is_network
from tilewright.blocks.players.linear import Tuned
from tilewright.blocks.position import Position, position_of
from tilewright.blocks.rules import Rules, is_guideline
from tilewright.blocks.stack import Stack
from tilewright.core.errors import InputError, require_member
from tilewright.core.limit import Limit, effective_limit
from tilewright.core.machine import require_jobs
from tilewright.core.player import Analysis
from tilewright.native.jit import Record

USUAL_NODES = 50_000

_AIMS = {Mode.SPRINT: Aim.SURVIVAL, Mode.ULTRA: Aim.SCORE, Mode.DIG: Aim.SURVIVAL}


class Bot(BuiltInPlayer):
    """The beam search with its network. Threads that share one bot take turns."""

    def __init__(
        self, aim: str | None = None, weights: str | None = None, jobs: int | None = None
    ) -> None:
        self.aim = None if aim is None else require_member("aim", aim, Aim)
        self.jobs = require_jobs(jobs)
        self._network = None if weights is None else read_network(Path(str(weights)).expanduser())
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._turn = threading.Lock()
        self._threads = ThreadPoolExecutor(self.jobs - 1) if self.jobs > 1 else None
        self._works: dict[Rules, list[Record]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("aim", "jobs", "own_limit", "_network")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_afresh()

    def aim_under(self, rules: Rules) -> Aim:
        return self.aim or _AIMS.get(mode_of(rules), Aim.ATTACK)

    def _workspaces(self, rules: Rules) -> list[Record]:
        if rules not in self._works:
            if not is_guideline(rules):
                raise InputError(
                    f"the bot plays modern, versus or tetrio on 10x20, not {describe(rules)}"
                )
            network = self._network or shipped_network(specialty_of(rules, self.aim_under(rules)))
            self._works = {rules: [new_workspace(network, rules) for _ in range(self.jobs)]}
        return self._works[rules]

    def prepare(self, rules: Rules, limit: Limit) -> None:
        works, state = self._workspaces(rules), Stack(replace(rules, previews=2), 0).state
        with self._turn:
            search = Search(works, self._threads, Limit(nodes=USUAL_NODES // 100))
            search.run(position_of(state, state.placements()), rules, self.aim_under(rules))

    def _answer(self, position: Position, rules: Rules, limit: Limit) -> Analysis[Placement]:
        check_width(position.field, rules)
        limit = effective_limit(limit, self.own_limit, Limit())
        if limit.nodes is None and limit.time is None:
            limit = replace(limit, nodes=USUAL_NODES)
        with self._turn:
            search = Search(self._workspaces(rules), self._threads, limit)
            aim = self.aim_under(rules)
            return search.run(position, rules, aim) if position.placements else Analysis({})


class Auto(Tuned):
    """The bot where it can play, and else `tuned`. A file of `weights` chooses one of them."""

    def __init__(
        self, weights: str | None = None, aim: str | None = None, jobs: int | None = None
    ) -> None:
        has_network = weights is not None and is_network(str(weights))
        super().__init__(None if has_network else weights)
        self._needs_bot = has_network or aim not in (None, Aim.SURVIVAL)
        if weights is not None and not has_network and aim is not None:
            raise InputError("aim is for the bot, which takes no weights in JSON")
        is_tuned = weights is not None and not has_network
        self._bot = None if is_tuned else Bot(aim, weights, jobs)

    def aim_under(self, rules: Rules) -> Aim | None:
        plays = self._needs_bot or is_guideline(rules)
        return self._bot.aim_under(rules) if self._bot and plays else None

    def _bot_for(self, rules: Rules) -> Bot | None:
        if self._bot is None or not self.aim_under(rules):
            return None
        self._bot.own_limit = self.own_limit
        return self._bot

    def prepare(self, rules: Rules, limit: Limit) -> None:
        if bot := self._bot_for(rules):
            bot.prepare(rules, limit)
        else:
            super().prepare(rules, limit)

    def _answer(self, position: Position, rules: Rules, limit: Limit) -> Analysis[Placement]:
        if position.field.width == rules.width and (bot := self._bot_for(rules)):
            return bot._answer(position, rules, limit)
        return super()._answer(position, rules, limit)

"""The players of Blocks. Their module, and Numba with it, loads only when one is first made."""

import abc
import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace

from tilewright.blocks.bot import Aim
from tilewright.blocks.checks import check_rules
from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game
from tilewright.blocks.motion import USUAL_PAUSE
from tilewright.blocks.position import Position, check_position
from tilewright.blocks.reach import choices_in
from tilewright.blocks.rules import Rules, is_research
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player, checked_analysis
from tilewright.core.player_spec import PlayerSpec

BUILT_IN = {
    "auto": f"{__name__}.bot:Auto",
    "bot": f"{__name__}.bot:Bot",
    "tuned": f"{__name__}.linear:Tuned",
    "bcts": f"{__name__}.linear:Bcts",
    "dellacherie": f"{__name__}.linear:Dellacherie",
}
TBP = "tbp"
_TBP_PLAYER = "tilewright.blocks.tbp.player:TbpPlayer"
# A player and the name of its first setting, as in `bot:weights=` or `mine:Bot:book=`.
_WITH_SETTINGS = re.compile(r"[\w.\s]+(:[\w\s]+)?:[\w\s,]+=")


class BuiltInPlayer(abc.ABC):
    own_limit: Limit | None = None
    """Bounds that take the place of those that `analyse` is given."""
    pause = USUAL_PAUSE
    """The ticks between two of its presses."""

    def aim_under(self, rules: Rules) -> Aim | None:
        """Gives the aim, if our bot plays under these rules. It gains from any number of nodes."""
        return None

    @abc.abstractmethod
    def prepare(self, rules: Rules, limit: Limit) -> None:
        """Loads or compiles what it needs, and refuses rules or a limit that it cannot take."""

    def analyse(
        self, position: Position, rules: Rules, limit: Limit | None = None
    ) -> Analysis[Placement]:
        check_position(position)
        check_rules(rules)
        return self._answer(position, rules, limit or Limit())

    @abc.abstractmethod
    def _answer(self, position: Position, rules: Rules, limit: Limit) -> Analysis[Placement]:
        """Values the moves of a position that has been checked."""

    def close(self) -> None:  # noqa: B027
        """Ends whatever it has running."""


def is_network(path: str) -> bool:
    return path.strip().lower().endswith(".safetensors")


def parse_player(spec: str) -> PlayerSpec:
    """Parses a player's text. A file of weights is a player too, and so is `tbp:COMMAND`."""
    text = spec.strip()
    head, _, command = text.partition(":")
    if head.strip().lower() == TBP:
        return PlayerSpec(TBP, _TBP_PLAYER, {"command": command.strip()})
    if not _WITH_SETTINGS.match(text):
        if is_network(text):
            return replace(PlayerSpec.parse("bot", BUILT_IN), settings={"weights": text})
        if text.lower().endswith(".json"):
            return replace(PlayerSpec.parse("tuned", BUILT_IN), settings={"weights": text})
    return PlayerSpec.parse(spec, BUILT_IN)


def make_player(spec: str = "auto", *, seed: int = 0, jobs: int | None = None) -> Player:
    """Makes a player from `name:setting=value`, `package.module:Name`, `tbp:COMMAND` or a file.

    `seed` and `jobs` go to a player that has such a setting, unless `spec` sets it.
    """
    return parse_player(spec).build({"seed": seed} | ({} if jobs is None else {"jobs": jobs}))


@contextlib.contextmanager
def closing(player: Player) -> Iterator[Player]:
    try:
        yield player
    finally:
        if isinstance(player, BuiltInPlayer):
            player.close()


def prepare(player: Player, rules: Rules, limit: Limit) -> None:
    """Lets a built-in player and the planner load or compile before anything is timed."""
    if isinstance(player, BuiltInPlayer):
        player.prepare(rules, limit)
    if not is_research(rules):
        choices_in(Game(rules, 0))


def aim_of(player: Player, rules: Rules) -> Aim | None:
    return player.aim_under(rules) if isinstance(player, BuiltInPlayer) else None


def pause_of(player: Player) -> int:
    return player.pause if isinstance(player, BuiltInPlayer) else USUAL_PAUSE


def consult(player: Player, position: Position, rules: Rules, limit: Limit) -> Analysis[Placement]:
    """Asks a player. The answer of a user's own is checked, and its failure is explained."""
    if isinstance(player, BuiltInPlayer):
        return player.analyse(position, rules, limit)
    return checked_analysis(player, position, rules, limit, position.placements)

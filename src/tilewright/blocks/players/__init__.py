"""The players of Blocks. Their module, and Numba with it, loads only when one is first made."""

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from tilewright.blocks.field import Placement
from tilewright.blocks.position import Position
from tilewright.blocks.rules import Rules
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player, checked_analysis
from tilewright.core.player_spec import PlayerSpec

if TYPE_CHECKING:
    from tilewright.blocks.players.linear import LinearPlayer

BUILT_IN = {
    "auto": f"{__name__}.linear:Tuned",
    "tuned": f"{__name__}.linear:Tuned",
    "bcts": f"{__name__}.linear:Bcts",
    "dellacherie": f"{__name__}.linear:Dellacherie",
}


def parse_player(spec: str) -> PlayerSpec:
    """The name of a file of weights is a player too."""
    if spec.strip().lower().endswith(".json") and "weights=" not in spec.replace(" ", ""):
        return replace(PlayerSpec.parse("tuned", BUILT_IN), settings={"weights": spec.strip()})
    return PlayerSpec.parse(spec, BUILT_IN)


def make_player(spec: str = "auto", *, seed: int = 0) -> Player:
    """A player from `name:setting=value,...`, `package.module:Name` or `weights.json`.

    `seed` goes to a player that has such a setting, unless `spec` sets it.
    """
    return parse_player(spec).build({"seed": seed})


def as_built_in(player: Player) -> "LinearPlayer | None":
    return cast("LinearPlayer", player) if type(player).__module__.startswith(__name__) else None


def prepare(player: Player, rules: Rules, limit: Limit) -> None:
    """Lets a built-in player load or compile before anything is timed."""
    if built_in := as_built_in(player):
        built_in.prepare(rules, limit)


def consult(player: Player, position: Position, rules: Rules, limit: Limit) -> Analysis[Placement]:
    """A player's answer. That of a user's own player is checked, and its failure is explained."""
    if built_in := as_built_in(player):
        return built_in.analyse(position, rules, limit)
    return checked_analysis(player, position, rules, limit, position.placements)

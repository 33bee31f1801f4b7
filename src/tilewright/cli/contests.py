"""What `bench` needs to know of each game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from tilewright.arena import blocks, twenty48
from tilewright.arena.games import Fixture, Outcome, Standing
from tilewright.blocks import players as blocks_players
from tilewright.blocks import rules as blocks_rules
from tilewright.core.limit import Limit
from tilewright.core.player_spec import PlayerSpec
from tilewright.twenty48.players import parse_player
from tilewright.twenty48.rules import describe


@dataclass(frozen=True, kw_only=True)
class Contest:
    play_fixture: Callable[[Fixture], Outcome]
    parse_player: Callable[[str], PlayerSpec]
    describe: Callable[[Any], str]
    usual_limit: Limit
    own_keys: Callable[[Standing], Mapping[str, object]]
    most_milestones: int
    # The game's own words.
    score: str
    moves: str
    milestone: str
    success: str


CONTESTS = {
    "2048": Contest(
        play_fixture=twenty48.play_fixture,
        parse_player=parse_player,
        describe=describe,
        # The players' own defaults are for watching one game. This gives them equal work, and less.
        usual_limit=Limit(nodes=10_000),
        own_keys=lambda standing: {"reach": twenty48.reach_table(standing), "wins": standing.wins},
        most_milestones=64,
        score="score",
        moves="moves",
        milestone="tile",
        success="won",
    ),
    "blocks": Contest(
        play_fixture=blocks.play_fixture,
        parse_player=blocks_players.parse_player,
        describe=blocks_rules.describe,
        usual_limit=Limit(depth=1),
        own_keys=lambda standing: {},
        most_milestones=8,
        score="lines",
        moves="pieces",
        milestone="lines",
        success="capped",
    ),
}

"""Blocks, as the commands see it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tilewright.blocks.autoplay import new_game
from tilewright.blocks.players import make_player, parse_player
from tilewright.blocks.rules import Rules, describe, is_guideline, is_research
from tilewright.blocks.storage import FILES
from tilewright.cli import options
from tilewright.cli.games.descriptor import Contest, GameDescriptor, RuleOptions, Window
from tilewright.cli.shows import BlocksShow
from tilewright.cli.train_blocks import train_blocks
from tilewright.cli.train_options import TrainOptions
from tilewright.core.errors import InputError, require_int
from tilewright.core.limit import Limit
from tilewright.core.player_spec import PlayerSpec
from tilewright.ui.launch import Launch

_USUAL_PIECES, _USUAL_RESEARCH_PIECES = 1_000, 1_000_000
_MOST_PIECES, _MOST_RESEARCH_PIECES = 100_000, 10**15


class Blocks(GameDescriptor):
    files = FILES
    rules_type = Rules
    aliases = ("tetris",)

    def rules(self, asked: RuleOptions) -> Rules:
        if (asked.spawn, asked.stop_at) != (None, None):
            raise InputError("--spawn and --stop-at are for 2048, not blocks")
        preset = "modern" if asked.name is None else asked.name
        return options.blocks_rules_from(preset, asked.size, asked.level)

    def describe(self, rules: Rules) -> str:
        return describe(rules)

    def move_cap(self, asked: int | None, rules: Rules) -> int:
        if asked is None:
            return _USUAL_RESEARCH_PIECES if is_research(rules) else _USUAL_PIECES
        most = _MOST_RESEARCH_PIECES if is_research(rules) else _MOST_PIECES
        return require_int("max-pieces", asked, 1, most)

    def parse_player(self, text: str) -> PlayerSpec:
        return parse_player(text)

    def check_weights(self, weights: Path | None, players: Sequence[str], rules: Rules) -> None:
        if weights is not None:
            raise InputError("--weights is for 2048; for blocks, give the file as --player")

    def show(
        self, rules: Rules, seed: int | None, player: str, *, weights: Path | None, jobs: int
    ) -> BlocksShow:
        game = new_game(rules, seed)
        return BlocksShow(game, player, make_player(player, seed=game.seed, jobs=jobs))

    def contest(self) -> Contest:
        from tilewright.arena.blocks import play_fixture
        from tilewright.cli import attack

        return Contest(
            play_fixture=play_fixture,
            usual_preset="research",
            usual_limit=lambda rules: Limit() if is_guideline(rules) else Limit(depth=1),
            first_usual_limit=Limit(depth=1),
            own_keys=attack.keys_of,
            own_table=attack.table_of,
            successes=lambda standing: standing.capped,
            most_milestones=8,
            score="lines",
            moves="pieces",
            milestone="lines",
            success="capped",
        )

    def train(self, asked: TrainOptions) -> None:
        train_blocks(asked)

    def window(self, launch: Launch[Rules], warn: Callable[[str], None]) -> Window:
        from tilewright.ui.blocks.window import game_window

        return game_window(launch, warn)

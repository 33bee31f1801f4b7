"""2048, as the commands see it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tilewright.app.play.launch import Launch
from tilewright.cli import inputs, options
from tilewright.cli.games.descriptor import (
    Contest,
    GameDescriptor,
    RuleOptions,
    StartOptions,
    Window,
    refuse,
)
from tilewright.cli.shows import Twenty48Show
from tilewright.cli.train_2048 import train_2048
from tilewright.cli.train_options import TrainOptions
from tilewright.core.errors import InputError, require_int
from tilewright.core.limit import Limit
from tilewright.core.player_spec import PlayerSpec
from tilewright.render.text import board_text
from tilewright.twenty48.autoplay import default_max_moves
from tilewright.twenty48.coach.practice import dealt, game_at
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import make_player, parse_player
from tilewright.twenty48.players.weights_option import check_weights
from tilewright.twenty48.record import MAX_MOVES
from tilewright.twenty48.rules import Rules, describe
from tilewright.twenty48.storage import FILES


class Twenty48(GameDescriptor):
    files = FILES
    rules_type = Rules
    bench_preset = "classic"

    def rules(self, asked: RuleOptions) -> Rules:
        refuse(asked, "level mode lines opponent opponent_pps", "blocks, not 2048")
        return options.rules_from(asked.name, asked.size, asked.spawn, asked.stop_at)

    def describe(self, rules: Rules) -> str:
        return describe(rules)

    def move_cap(self, asked: int | None, rules: Rules) -> int:
        if asked is None:
            return default_max_moves(rules)
        return require_int("max-moves", asked, 1, MAX_MOVES)

    def parse_player(self, text: str) -> PlayerSpec:
        return parse_player(text)

    def check_weights(self, weights: Path | None, players: Sequence[str], rules: Rules) -> None:
        check_weights(weights, players, rules)

    def show(
        self,
        rules: Rules,
        seed: int | None,
        player: str,
        *,
        weights: Path | None,
        jobs: int,
        pace: float | None,
    ) -> Twenty48Show:
        game = Game(rules, seed)
        return Twenty48Show(
            game, player, make_player(player, seed=game.seed, jobs=jobs, weights=weights)
        )

    def contest(self, rules: Rules) -> Contest:
        from tilewright.arena.twenty48 import play_fixture, reach_table

        return Contest(
            play_fixture=play_fixture,
            # The players' own defaults are for watching one game. This is equal work, and less.
            usual_limit=Limit(nodes=10_000),
            games_when_bare=6,
            own_keys=lambda standing: {"reach": reach_table(standing), "wins": standing.wins},
            successes=lambda standing: standing.wins,
            most_milestones=64,
            score="score",
            moves="moves",
            milestone="tile",
            success="won",
        )

    def train(self, asked: TrainOptions) -> None:
        train_2048(asked)

    def window(self, launch: Launch[Rules], warn: Callable[[str], None]) -> Window:
        from tilewright.ui.twenty48.window import game_window

        return game_window(launch, warn)

    def game_at(self, start: StartOptions, asked: RuleOptions, seed: int | None) -> Game:
        refuse(start, "queue hold page", "blocks, not 2048")
        if start.endgame is not None and start.position is not None:
            raise InputError("give --from or --endgame, not both")
        text = (
            board_text(dealt(start.endgame or "", seed))
            if start.position is None
            else start.position
        )
        board = inputs.one_board([text], inputs.board_format_from(asked.size, start.nibbles))
        return game_at(board, self.rules(asked), seed)

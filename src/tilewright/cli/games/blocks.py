"""Blocks, as the commands see it."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tilewright.app.play.launch import Launch
from tilewright.blocks.autoplay import new_game
from tilewright.blocks.diagram import Diagram
from tilewright.blocks.game import Game, practice_at
from tilewright.blocks.modes import Mode, describe, mode_of, with_mode
from tilewright.blocks.players import BUILT_IN, make_player, parse_player
from tilewright.blocks.rules import MAX_GOAL, PACES, Rules, is_guideline, is_research
from tilewright.blocks.storage import FILES
from tilewright.blocks.versus import STRENGTHS
from tilewright.cli import options, output
from tilewright.cli.blocks_inputs import PositionOptions, position_in
from tilewright.cli.games.descriptor import (
    Contest,
    GameDescriptor,
    RuleOptions,
    StartOptions,
    Window,
    refuse,
)
from tilewright.cli.shows import BlocksShow
from tilewright.cli.train_blocks import train_blocks
from tilewright.cli.train_options import TrainOptions
from tilewright.core.errors import (
    InputError,
    one_of,
    quoted,
    require_int,
    require_member,
    require_number,
)
from tilewright.core.limit import Limit
from tilewright.core.player_spec import PlayerSpec

_USUAL_PIECES, _USUAL_RESEARCH_PIECES = 1_000, 1_000_000
_MOST_PIECES, _MOST_RESEARCH_PIECES = 100_000, 10**15
_LINE_GOALS = {Mode.SPRINT: "goal_lines", Mode.DIG: "goal_garbage"}


def _mode_changes(mode: Mode, asked: RuleOptions) -> dict[str, object]:
    changes: dict[str, object] = {}
    if mode is not Mode.VERSUS:
        refuse(asked, "opponent opponent_pps", f"--mode versus, not {mode}")
    if mode not in _LINE_GOALS:
        refuse(asked, "lines", f"--mode sprint or dig, not {mode}")
    if asked.lines is not None:
        changes[_LINE_GOALS[mode]] = require_int("lines", asked.lines, 1, MAX_GOAL)
    if asked.opponent is not None:
        changes["opponent"] = _opponent_named(asked.opponent)
    if asked.opponent_pps is not None:
        changes["opponent_pace"] = require_number("opponent-pps", asked.opponent_pps, *PACES)
    return changes


def _opponent_named(text: str) -> str:
    if (name := text.strip()).lower() in STRENGTHS:
        return name.lower()
    if name.isalpha() and name.lower() not in BUILT_IN:
        raise InputError(f"opponent must be {one_of([*STRENGTHS, 'a player'])}, not {quoted(text)}")
    parse_player(name)
    return name


class Found(NamedTuple):
    diagram: Diagram
    rules: Rules
    game: Game | None
    """The recorded game whose last position it is."""


class Blocks(GameDescriptor):
    files = FILES
    rules_type = Rules
    aliases = ("tetris",)
    bench_preset = "research"

    def rules(self, asked: RuleOptions) -> Rules:
        if (asked.spawn, asked.stop_at) != (None, None):
            raise InputError("--spawn and --stop-at are for 2048, not blocks")
        preset = "modern" if asked.name is None else asked.name
        rules = options.blocks_rules_from(preset, asked.size, asked.level)
        usual = Mode.MARATHON if asked.opponent is None else Mode.VERSUS
        mode = usual if asked.mode is None else require_member("mode", asked.mode, Mode)
        return with_mode(rules, mode, **_mode_changes(mode, asked))

    def describe(self, rules: Rules) -> str:
        return describe(rules)

    def move_cap(self, asked: int | None, rules: Rules) -> int:
        if asked is None and mode_of(rules) is not Mode.MARATHON:
            return _MOST_PIECES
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
        self,
        rules: Rules,
        seed: int | None,
        player: str,
        *,
        weights: Path | None,
        jobs: int,
        pace: float | None,
    ) -> BlocksShow:
        game = new_game(rules, seed)
        return BlocksShow(game, player, make_player(player, seed=game.seed, jobs=jobs), pace)

    def pace(self, asked: float | None, rules: Rules) -> float | None:
        if asked is not None and is_research(rules):
            raise InputError("the research game has no clock, and so no --pps")
        return None if asked is None else require_number("pps", asked, *PACES)

    def contest(self, rules: Rules) -> Contest:
        from tilewright.arena.blocks import play_fixture
        from tilewright.cli import blocks_standings

        is_marathon = mode_of(rules) is Mode.MARATHON
        return Contest(
            play_fixture=play_fixture,
            usual_limit=Limit() if is_guideline(rules) else Limit(depth=1),
            first_usual_limit=Limit(depth=1),
            own_keys=functools.partial(blocks_standings.keys_of, rules),
            own_table=functools.partial(blocks_standings.table_of, rules),
            successes=lambda standing: standing.capped if is_marathon else standing.wins,
            is_by_score=is_marathon,
            most_milestones=8,
            score="lines",
            moves="pieces",
            milestone="lines",
            success="capped" if is_marathon else "won",
        )

    def train(self, asked: TrainOptions) -> None:
        train_blocks(asked)

    def window(self, launch: Launch[Rules], warn: Callable[[str], None]) -> Window:
        from tilewright.ui.blocks.window import game_window

        return game_window(launch, warn)

    def position(self, words: list[str], position: PositionOptions, asked: RuleOptions) -> Found:
        """Reads a position. Rules that are not asked for are those of the game that it is from."""
        width = self.rules(asked).width
        diagram, game = position_in(words, width, position)
        if game and asked == RuleOptions():
            return Found(diagram, game.rules, game)
        preset, height, mode, _ = diagram.origin
        size = None if height is None else f"{game.rules.width if game else width}x{height}"
        asked = asked._replace(
            name=asked.name or preset, size=asked.size or size, mode=asked.mode or mode
        )
        return Found(diagram, self.rules(asked), game)

    def game_at(self, start: StartOptions, asked: RuleOptions, seed: int | None) -> Game:
        refuse(start, "endgame nibbles", "2048, not blocks")
        words = [] if start.position is None else [start.position]
        position = PositionOptions(start.queue, start.hold, start.page)
        diagram, rules, _ = self.position(words, position, asked)
        for note in diagram.notes:
            output.note(note)
        return practice_at(diagram.start, rules, seed)

"""Blocks, as the front ends see it."""

import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from tilewright.app import inputs
from tilewright.app.games.descriptor import GameDescriptor, Tell
from tilewright.app.options import RULES, Options, size_from
from tilewright.app.views import blocks as views
from tilewright.blocks import field
from tilewright.blocks.autoplay import AnyGame, autoplay, new_game
from tilewright.blocks.coach import Advice, Review, Setup, advise, review
from tilewright.blocks.coach.setup import Overrides, setup_of
from tilewright.blocks.diagram import diagram_of
from tilewright.blocks.game import Game, practice_at
from tilewright.blocks.modes import Mode, describe, mode_of, with_mode
from tilewright.blocks.notation import EXAMPLE, read_diagram
from tilewright.blocks.players import BUILT_IN, make_player, parse_player, prepare
from tilewright.blocks.rules import (
    MAX_GOAL,
    MAX_START_LEVEL,
    PACES,
    Rules,
    is_guideline,
    is_research,
)
from tilewright.blocks.storage import FILES
from tilewright.blocks.timeline import Timeline, rewound
from tilewright.blocks.versus import STRENGTHS
from tilewright.core.errors import (
    InputError,
    one_of,
    quoted,
    require_int,
    require_member,
    require_number,
)
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis
from tilewright.render import blocks_text, plot
from tilewright.twenty48.notation import Size

if TYPE_CHECKING:
    from tilewright.arena.games import Contest

_NOT_FOR_RECORDS = "2048 here: a game of Blocks has its own level"
_LARGEST_FIELD = Size(field.MAX_WIDTH, field.MAX_HEIGHT)
_USUAL_PIECES, _USUAL_RESEARCH_PIECES = 1_000, 1_000_000
_MOST_PIECES, _MOST_RESEARCH_PIECES = 100_000, 10**15
_LINE_GOALS = {Mode.SPRINT: "goal_lines", Mode.DIG: "goal_garbage"}


def _mode_changes(mode: Mode, options: Options) -> dict[str, object]:
    changes: dict[str, object] = {}
    if mode is not Mode.VERSUS:
        options.refuse("opponent opponent_pps", f"--mode versus, not {mode}")
    if mode not in _LINE_GOALS:
        options.refuse("lines", f"--mode sprint or dig, not {mode}")
    if options.lines is not None:
        changes[_LINE_GOALS[mode]] = require_int("lines", options.lines, 1, MAX_GOAL)
    if options.opponent is not None:
        changes["opponent"] = _opponent_named(options.opponent)
    if options.opponent_pps is not None:
        changes["opponent_pace"] = require_number("opponent-pps", options.opponent_pps, *PACES)
    return changes


def _opponent_named(text: str) -> str:
    if (name := text.strip()).lower() in STRENGTHS:
        return name.lower()
    if name.isalpha() and name.lower() not in BUILT_IN:
        raise InputError(f"opponent must be {one_of([*STRENGTHS, 'a player'])}, not {quoted(text)}")
    parse_player(name)
    return name


class Blocks(GameDescriptor[Rules]):
    files, names, rules_type = FILES, ("blocks", "tetris"), Rules
    unit, watchable_pace, bench_preset = "pieces", 25, "research"
    foreign_options: ClassVar[dict[str, str]] = {
        "spawn stop_at endgame follow nibbles exponents columns goal table": "2048, not blocks",
        "weights": "2048; for blocks, give the file as --player",
    }
    views, texts = views, blocks_text
    describe = staticmethod(describe)
    parse_player = staticmethod(parse_player)
    plot_review = staticmethod(plot.plot_blocks_review)

    @staticmethod
    def rules_from(options: Options) -> Rules:
        changes: dict[str, Any] = {}
        if options.size is not None:
            changes = size_from(options.size, field.MIN_SIDE, _LARGEST_FIELD)._asdict()
        if options.level is not None:
            level = (
                int(options.level)
                if re.fullmatch(r"\s*\+?\d{1,9}\s*", options.level)
                else options.level
            )
            changes["start_level"] = require_int("level", level, 1, MAX_START_LEVEL)
        rules = Rules.named("modern" if options.rules is None else options.rules, **changes)
        usual = Mode.MARATHON if options.opponent is None else Mode.VERSUS
        mode = usual if options.mode is None else require_member("mode", options.mode, Mode)
        rules = with_mode(rules, mode, **_mode_changes(mode, options))
        if options.pps is not None:
            if is_research(rules):
                raise InputError("the research game has no clock, and so no --pps")
            require_number("pps", options.pps, *PACES)
        return rules

    def move_cap(self) -> int:
        asked, rules = self.options.max_moves, self.rules
        if asked is None and mode_of(rules) is not Mode.MARATHON:
            return _MOST_PIECES
        if asked is None:
            return _USUAL_RESEARCH_PIECES if is_research(rules) else _USUAL_PIECES
        most = _MOST_RESEARCH_PIECES if is_research(rules) else _MOST_PIECES
        return require_int("max-pieces", asked, 1, most)

    def setup_in(self, words: list[str]) -> Setup:
        """Reads a position. Rules that are not asked for are those of the game that it is from."""
        asked, width = self.options, self.rules.width
        changes = Overrides(asked.queue, asked.hold, asked.combo, asked.back_to_back, asked.garbage)
        read = inputs.blocks_in(words, width)
        if isinstance(read, str):
            diagram = read_diagram(read, width, asked.page)
        elif not asked.given(RULES):
            return setup_of(read, None, changes)
        else:
            diagram, width = diagram_of(read), read.rules.width
        preset, height, mode, _ = diagram.origin
        size = None if height is None else f"{width}x{height}"
        asked = replace(
            asked, rules=asked.rules or preset, size=asked.size or size, mode=asked.mode or mode
        )
        return setup_of(diagram, self.rules_from(asked), changes)

    def practice_game(self, tell: Tell) -> Game:
        state, diagram = self.setup_in([] if self.options.start is None else [self.options.start])
        for note in diagram.notes:
            tell(note)
        return practice_at(diagram.start, state.rules, self.options.seed)

    def new_game(self) -> AnyGame:
        if self.options.out is not None and is_research(self.rules):
            raise InputError("the research game has no inputs, and so no record for --out")
        return new_game(self.rules, self.options.seed)

    def autoplay(self, game: AnyGame, cap: int) -> Iterator[Analysis[Any]]:
        ai = self.options
        player = make_player(ai.player, seed=game.seed, jobs=ai.cores)
        prepare(player, game.rules, ai.limit)
        return autoplay(game, player, ai.limit, cap, ai.pps)

    def rewound(self, game: AnyGame) -> AnyGame:
        return rewound(game, game.pieces, is_practice=False) if isinstance(game, Game) else game

    def contest(self) -> "Contest":
        from tilewright.app.views.standings import blocks_fields
        from tilewright.arena.blocks import play_fixture
        from tilewright.arena.games import Contest
        from tilewright.render.standings import blocks_table

        is_marathon = mode_of(self.rules) is Mode.MARATHON
        return Contest(
            play_fixture=play_fixture,
            usual_limit=Limit() if is_guideline(self.rules) else Limit(depth=1),
            own_fields=functools.partial(blocks_fields, self.rules),
            own_table=functools.partial(blocks_table, self.rules),
            most_milestones=8,
            is_by_score=is_marathon,
            can_be_won=not is_marathon,
            score="lines",
            moves="pieces",
            milestone="lines",
        )

    @classmethod
    def recognises(cls, words: list[str], options: Options) -> bool:
        """Tells whether the arguments and options of `hint` are for Blocks."""
        is_named = words and words[0].lower() in cls.names
        if is_named or options.given("queue hold page combo back_to_back garbage mode"):
            return True
        # A person who follows a game has yet to type its board, so nothing may wait for one here.
        return not options.follow and inputs.holds_blocks(words)

    def hints(self, words: list[str], tell: Tell) -> Iterator[Advice]:
        ai, piped = self.options, [inputs.STANDARD_INPUT] if inputs.is_piped() else []
        if words and words[0].lower() in self.names:
            words = words[1:]
        if not (setup := self.setup_in(words or piped)).state.queue:
            raise InputError(f"no piece is known, so name them, as in: hint blocks {EXAMPLE}")
        yield advise(setup, player=ai.player, limit=ai.limit, seed=ai.seed or 0, jobs=ai.cores)

    def review(self, played: Game, on_progress: Callable[[float], None]) -> Review:
        (ai := self.options).refuse("level", _NOT_FOR_RECORDS)
        return review(
            played, player=ai.player, limit=ai.limit, jobs=ai.cores, on_progress=on_progress
        )

    def course(self, played: Game) -> Timeline:
        self.options.refuse("level", _NOT_FOR_RECORDS)
        return Timeline(played)

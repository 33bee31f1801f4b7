"""Blocks, as the front ends see it."""

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tilewright.app import inputs
from tilewright.app.ai_game import BlocksAiGame
from tilewright.app.games.descriptor import GameDescriptor, Tell, refusing
from tilewright.app.games.options import (
    PlayerOptions,
    PositionOptions,
    RuleOptions,
    refuse,
    size_from,
)
from tilewright.app.views import blocks as views
from tilewright.blocks import field
from tilewright.blocks.autoplay import new_game
from tilewright.blocks.coach import Advice, Review, Setup, advise, review
from tilewright.blocks.coach.setup import Overrides, setup_of
from tilewright.blocks.diagram import diagram_of
from tilewright.blocks.fumen import fumen_of_game
from tilewright.blocks.game import Game, practice_at
from tilewright.blocks.modes import Mode, describe, mode_of, with_mode
from tilewright.blocks.notation import EXAMPLE, read_diagram
from tilewright.blocks.players import BUILT_IN, make_player, parse_player
from tilewright.blocks.rules import (
    MAX_GOAL,
    MAX_START_LEVEL,
    PACES,
    Rules,
    is_guideline,
    is_research,
)
from tilewright.blocks.storage import FILES
from tilewright.blocks.timeline import Timeline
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
from tilewright.render import blocks_text
from tilewright.render.plot import plot_blocks_review
from tilewright.twenty48.notation import Size

if TYPE_CHECKING:
    from tilewright.arena.games import Contest

_ALIASES = ("tetris",)
_LARGEST_FIELD = Size(field.MAX_WIDTH, field.MAX_HEIGHT)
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


def rules_from(asked: RuleOptions) -> Rules:
    if (asked.spawn, asked.stop_at) != (None, None):
        raise InputError("--spawn and --stop-at are for 2048, not blocks")
    changes: dict[str, Any] = {}
    if asked.size is not None:
        changes = size_from(asked.size, field.MIN_SIDE, _LARGEST_FIELD)._asdict()
    if asked.level is not None:
        changes["start_level"] = require_int("level", asked.level, 1, MAX_START_LEVEL)
    rules = Rules.named("modern" if asked.name is None else asked.name, **changes)
    usual = Mode.MARATHON if asked.opponent is None else Mode.VERSUS
    mode = usual if asked.mode is None else require_member("mode", asked.mode, Mode)
    return with_mode(rules, mode, **_mode_changes(mode, asked))


def _check_weights(weights: Path | None, players: Sequence[str], rules: Rules) -> None:
    if weights is not None:
        raise InputError("--weights is for 2048; for blocks, give the file as --player")


def _move_cap(asked: int | None, rules: Rules) -> int:
    if asked is None and mode_of(rules) is not Mode.MARATHON:
        return _MOST_PIECES
    if asked is None:
        return _USUAL_RESEARCH_PIECES if is_research(rules) else _USUAL_PIECES
    most = _MOST_RESEARCH_PIECES if is_research(rules) else _MOST_PIECES
    return require_int("max-pieces", asked, 1, most)


def _pace(asked: float | None, rules: Rules) -> float | None:
    if asked is not None and is_research(rules):
        raise InputError("the research game has no clock, and so no --pps")
    return None if asked is None else require_number("pps", asked, *PACES)


def _overrides(position: PositionOptions) -> Overrides:
    return Overrides(*(getattr(position, name) for name in Overrides._fields))


def _setup_in(words: list[str], position: PositionOptions, asked: RuleOptions) -> Setup:
    """Reads a position. Rules that are not asked for are those of the game that it is from."""
    refuse(position, "endgame nibbles exponents columns", "2048, not blocks")
    width = rules_from(asked).width
    read = inputs.blocks_in(words, width)
    if isinstance(read, str):
        diagram = read_diagram(read, width, position.page)
    elif asked == RuleOptions():
        return setup_of(read, None, _overrides(position))
    else:
        diagram, width = diagram_of(read), read.rules.width
    preset, height, mode, _ = diagram.origin
    size = None if height is None else f"{width}x{height}"
    asked = asked._replace(
        name=asked.name or preset, size=asked.size or size, mode=asked.mode or mode
    )
    return setup_of(diagram, rules_from(asked), _overrides(position))


def _game_at(
    word: str | None, position: PositionOptions, asked: RuleOptions, seed: int | None, tell: Tell
) -> Game:
    state, diagram = _setup_in([] if word is None else [word], position, asked)
    for note in diagram.notes:
        tell(note)
    return practice_at(diagram.start, state.rules, seed)


def _ai_game(rules: Rules, seed: int | None, ai: PlayerOptions, pace: float | None) -> BlocksAiGame:
    game = new_game(rules, seed)
    return BlocksAiGame(game, ai.player, make_player(ai.player, seed=game.seed, jobs=ai.jobs), pace)


def _contest(rules: Rules) -> "Contest":
    from tilewright.app.views.standings import blocks_fields
    from tilewright.arena.blocks import play_fixture
    from tilewright.arena.games import Contest
    from tilewright.render.standings import blocks_table

    is_marathon = mode_of(rules) is Mode.MARATHON
    return Contest(
        play_fixture=play_fixture,
        usual_limit=Limit() if is_guideline(rules) else Limit(depth=1),
        own_fields=functools.partial(blocks_fields, rules),
        own_table=functools.partial(blocks_table, rules),
        successes=lambda standing: standing.capped if is_marathon else standing.wins,
        is_by_score=is_marathon,
        most_milestones=8,
        score="lines",
        moves="pieces",
        milestone="lines",
        success="capped" if is_marathon else "won",
    )


def _is_named_in(words: list[str]) -> bool:
    return bool(words) and words[0].lower() in (FILES.name, *_ALIASES)


def _recognises(words: list[str], position: PositionOptions, asked: RuleOptions) -> bool:
    own_options = (*_overrides(position), position.page, asked.mode)
    if _is_named_in(words) or any(each is not None for each in own_options):
        return True
    # A person who follows a game has yet to type its board, so nothing may wait for one here.
    return not position.follow and inputs.holds_blocks(words)


def _hints(
    words: list[str], position: PositionOptions, asked: RuleOptions, ai: PlayerOptions, tell: Tell
) -> Iterator[Advice]:
    refuse(ai, "goal table weights", "2048, not blocks")
    words, piped = (
        words[_is_named_in(words) :],
        [inputs.STANDARD_INPUT] if inputs.is_piped() else [],
    )
    setup = _setup_in(words or piped, position, asked)
    if not setup.state.queue:
        raise InputError(f"no piece is known, so name them, as in: hint blocks {EXAMPLE}")
    yield advise(setup, player=ai.player, limit=ai.limit, seed=ai.seed, jobs=ai.jobs)


def _review(game: Game, ai: PlayerOptions, on_progress: Callable[[float], None]) -> Review:
    return review(game, player=ai.player, limit=ai.limit, jobs=ai.jobs, on_progress=on_progress)


BLOCKS: GameDescriptor[Rules, Advice, Review] = GameDescriptor(
    files=FILES,
    aliases=_ALIASES,
    views=views,
    texts=blocks_text,
    rules_type=Rules,
    rules=rules_from,
    describe=describe,
    parse_player=parse_player,
    check_weights=_check_weights,
    move_cap=_move_cap,
    pace=_pace,
    game_at=_game_at,
    ai_game=_ai_game,
    bench_preset="research",
    contest=_contest,
    recognises=_recognises,
    hints=_hints,
    follower=refusing("--follow is for 2048, not blocks"),
    review=_review,
    plot_review=plot_blocks_review,
    course=Timeline,
    fumen=fumen_of_game,
)

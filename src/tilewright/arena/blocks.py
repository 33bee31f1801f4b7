"""A game of Blocks for the arena, and a duel."""

import contextlib
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from tilewright.arena.games import Fixture, Outcome, Standing
from tilewright.arena.statistics import wilson_interval
from tilewright.blocks.autoplay import autoplay, new_game, play_round
from tilewright.blocks.figures import clears_under
from tilewright.blocks.game import Game
from tilewright.blocks.match import SIDES, Match, to_document
from tilewright.blocks.modes import Mode, mode_of
from tilewright.blocks.players import aim_of, closing, parse_player, prepare
from tilewright.blocks.rules import has_spins, preset_of
from tilewright.core.player import Player

POINTS, WINNING_TICKS, WINNING_PIECES = "points", "winning_ticks", "winning_pieces"
_DUEL_COUNTS = ("wins", "forfeits", "attack", "pieces", "microseconds")
"""A duel counts each for both sides, as `_side_count` names them."""


def _outcome(
    lines: int, pieces: int, is_lost: bool, start: float, nodes: int, total_depth: int
) -> Outcome:
    seconds = time.perf_counter() - start
    milestone = 2 ** (lines.bit_length() - 1) if lines else 0
    return Outcome(lines, milestone, pieces, False, not is_lost, seconds, nodes, total_depth)


def _player_in(fixture: Fixture) -> Player:
    spec = parse_player(fixture.player).with_weights(fixture.weights)
    return spec.build({"seed": fixture.seed, "jobs": 1})


def _compiled_game(fixture: Fixture, player: Player) -> Outcome | None:
    """Plays the research game wholly in compiled code, if the player is weights and a depth."""
    from tilewright.blocks.players.linear import LinearPlayer
    from tilewright.blocks.search.research import run_research

    rules = fixture.rules
    if not isinstance(player, LinearPlayer) or aim_of(player, rules):
        return None
    if not (depth := player.fixed_depth(fixture.limit)):
        return None
    size = rules.width, rules.height
    run_research(player.weights, size, 0, most_pieces=0)
    start = time.perf_counter()
    totals = run_research(
        player.weights, size, fixture.seed, depth=depth, most_pieces=fixture.max_moves
    )
    placed = totals.pieces - totals.losses
    return _outcome(totals.lines, placed, totals.losses > 0, start, totals.nodes, depth * placed)


def play_fixture(fixture: Fixture) -> Outcome:
    rules, limit = fixture.rules, fixture.limit
    with closing(_player_in(fixture)) as player:
        if preset_of(rules) == "research" and (outcome := _compiled_game(fixture, player)):
            return outcome
        game = new_game(rules, fixture.seed)
        prepare(player, rules, limit)
        nodes = total_depth = 0
        start = time.perf_counter()
        for analysis in autoplay(game, player, limit, fixture.max_moves, fixture.pace):
            nodes += analysis.nodes
            total_depth += analysis.depth
        outcome = _outcome(game.lines, game.pieces, game.over, start, nodes, total_depth)
    counts = {"attack": game.attack} | {kind: game.clears[kind] for kind in clears_under(rules)}
    counts = counts if has_spins(rules) else {}
    if isinstance(game, Game) and mode_of(rules) is not Mode.MARATHON:
        taken = {WINNING_TICKS: game.ticks, WINNING_PIECES: game.pieces} if game.won else {}
        counts |= {POINTS: game.score} | taken
        outcome = replace(outcome, won=game.won)
    return replace(outcome, counts=counts)


@dataclass(frozen=True, kw_only=True)
class Duel(Outcome):
    """The outcome of a match for its first side, with its record and the reasons of any forfeit."""

    record: Mapping[str, object]
    forfeits: list[str]


def _side_count(side: int, name: str) -> str:
    return f"opponent_{name}" if side else name


def has_forfeit(outcome: Outcome) -> bool:
    return any(outcome.counts.get(_side_count(side, "forfeits")) for side in SIDES)


def play_duel(fixture: Fixture) -> Duel:
    assert fixture.opponent is not None
    match, seconds = Match(fixture.rules, fixture.seed), [0.0, 0.0]
    sides = fixture, replace(fixture.opponent, seed=match.games[1].seed)
    match.players, first = [side.player for side in sides], match.games[0]
    with contextlib.ExitStack() as stack:
        players = [stack.enter_context(closing(_player_in(side))) for side in sides]
        for player in players:
            prepare(player, fixture.rules, fixture.limit)
        start = time.perf_counter()
        while not match.over and first.pieces < fixture.max_moves:
            taken = play_round(match, players, fixture.limit)
            seconds = [sum(pair) for pair in zip(seconds, taken, strict=True)]
        outcome = _outcome(first.lines, first.pieces, match.over, start, 0, 0)
    counts: dict[str, int] = {}
    for side, game in enumerate(match.games):
        has_won, has_forfeited = match.winner == side, match.forfeits[side] is not None
        own = has_won, has_forfeited, game.attack, game.pieces, 1e6 * seconds[side]
        counts |= {
            _side_count(side, name): int(n) for name, n in zip(_DUEL_COUNTS, own, strict=True)
        }
    fields = vars(replace(outcome, won=match.winner == 0, counts=counts))
    return Duel(**fields, record=to_document(match), forfeits=[*filter(None, match.forfeits)])


class SideFigures:
    """How one side has done in a series of duels. The attributes are the keys of its JSON."""

    def __init__(self, duels: Standing, side: int) -> None:
        totals = (duels.tally(_side_count(side, name)).total for name in _DUEL_COUNTS)
        wins, forfeits, attack, pieces, microseconds = totals
        games, losses = duels.scores.count, duels.tally(_side_count(1 - side, "wins")).total
        self.wins, self.losses, self.draws = wins, losses, games - wins - losses
        self.forfeits = forfeits
        self.win_rate, self.win_interval = wins / games, wilson_interval(wins, games)
        self.attack_per_piece = attack / pieces if pieces else None
        self.mean_pieces = pieces / games
        self.ms_per_piece = microseconds / 1000 / (pieces + forfeits)

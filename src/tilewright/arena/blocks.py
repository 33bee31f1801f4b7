"""A game of Blocks for the arena."""

import time

from tilewright.arena.games import Fixture, Outcome
from tilewright.blocks.autoplay import autoplay, new_game
from tilewright.blocks.players import as_built_in, parse_player, prepare
from tilewright.blocks.rules import preset_of


def _outcome(
    lines: int, pieces: int, is_lost: bool, start: float, nodes: int, total_depth: int
) -> Outcome:
    seconds = time.perf_counter() - start
    milestone = 2 ** (lines.bit_length() - 1) if lines else 0
    return Outcome(lines, milestone, pieces, False, not is_lost, seconds, nodes, total_depth)


def play_fixture(fixture: Fixture) -> Outcome:
    rules, limit = fixture.rules, fixture.limit
    player = (
        parse_player(fixture.player).with_weights(fixture.weights).build({"seed": fixture.seed})
    )
    built_in = as_built_in(player)
    if built_in and preset_of(rules) == "research" and (depth := built_in.fixed_depth(limit)):
        from tilewright.blocks.search.research import run_research

        size = rules.width, rules.height
        run_research(built_in.weights, size, 0, most_pieces=0)
        start = time.perf_counter()
        totals = run_research(
            built_in.weights, size, fixture.seed, depth=depth, most_pieces=fixture.max_moves
        )
        placed = totals.pieces - totals.losses
        return _outcome(
            totals.lines, placed, totals.losses > 0, start, totals.nodes, depth * placed
        )
    game = new_game(rules, fixture.seed)
    prepare(player, rules, limit)
    nodes = total_depth = 0
    start = time.perf_counter()
    for analysis in autoplay(game, player, limit, fixture.max_moves):
        nodes += analysis.nodes
        total_depth += analysis.depth
    return _outcome(game.lines, game.pieces, game.over, start, nodes, total_depth)

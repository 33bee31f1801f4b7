"""A game of 2048 for the arena."""

import time

from tilewright.arena.games import Fixture, Outcome, Standing, powers_up_to
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import make_player, prepare
from tilewright.twenty48.rules import WINNING_TILE


def play_fixture(fixture: Fixture) -> Outcome:
    """Plays on one thread, with a new player, so that no other game can affect this one."""
    game = Game(fixture.rules, fixture.seed)
    player = make_player(fixture.player, seed=fixture.seed, jobs=1)
    prepare(player, game.board, game.rules)
    nodes = total_depth = 0
    start = time.perf_counter()
    for analysis in autoplay(game, player, fixture.limit, fixture.max_moves):
        nodes += analysis.nodes
        total_depth += analysis.depth
    seconds = time.perf_counter() - start
    tile, moves = game.board.max_tile, game.move_count
    return Outcome(game.score, tile, moves, game.won, not game.over, seconds, nodes, total_depth)


def reach_table(standing: Standing) -> dict[str, float]:
    tiles = powers_up_to(max(*standing.milestones, WINNING_TILE))
    return {str(tile): standing.reach(tile) for tile in tiles}

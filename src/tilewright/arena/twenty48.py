"""A game of 2048 for the arena."""

import time

from tilewright.arena.games import Fixture, Outcome
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import parse_player, prepare, searcher_of
from tilewright.twenty48.rules import goal_of


def play_fixture(fixture: Fixture) -> Outcome:
    """Plays on one thread, with a new player, so that no other game can affect this one."""
    rules, seed, limit = fixture.rules, fixture.seed, fixture.limit
    game = Game(rules, seed)
    spec = parse_player(fixture.player).with_weights(fixture.weights)
    player = spec.build({"seed": seed, "jobs": 1})
    prepare(player, game.board, rules)
    if whole_game := getattr(searcher_of(player, game.board, rules), "whole_game", None):
        whole_game(rules, seed, limit, 0)
        start = time.perf_counter()
        if ending := whole_game(rules, seed, limit, fixture.max_moves):
            score, tile, moves, is_over, *work = ending
            seconds = time.perf_counter() - start
            return Outcome(score, tile, moves, tile >= goal_of(rules), not is_over, seconds, *work)
    nodes = total_depth = 0
    start = time.perf_counter()
    for analysis in autoplay(game, player, limit, fixture.max_moves):
        nodes += analysis.nodes
        total_depth += analysis.depth
    seconds = time.perf_counter() - start
    tile, moves = game.board.max_tile, game.move_count
    return Outcome(game.score, tile, moves, game.won, not game.over, seconds, nodes, total_depth)

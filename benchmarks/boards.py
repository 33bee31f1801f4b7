"""Boards from the games of weak, middling and strong players, and the default player's playouts."""

import functools
import random

from tilewright import Limit
from tilewright.twenty48 import Board, Game, Move, Rules, make_player
from tilewright.twenty48.board import spawn_cells, with_tile

RULES = Rules()
# A player, how often it makes a random move instead, and the most moves of a game.
STYLES = {
    "random": ("random", 0, 300),
    "corner by rote": (None, 0.02, 600),
    "greedy": ("greedy", 0, 2000),
    "minimax": ("minimax:depth=2", 0, 2000),
    "careless expectimax": ("expectimax:depth=2", 0.01, 2000),
    "expectimax": ("expectimax:depth=3", 0, 1000),
    "ntuple": ("ntuple:depth=1", 0, 1000),
    "careless hybrid": ("hybrid:depth=2", 0.01, 600),
    "hybrid": ("hybrid:depth=2", 0, 600),
}
BY_ROTE = Move.LEFT, Move.UP, Move.RIGHT, Move.DOWN
# The cells that large tiles take, from the largest: each with its second row either way round.
SNAKES = (0, 1, 2, 3, 7, 6), (0, 1, 2, 3, 4, 5)
BLOCKS = (0, 1, 2, 4, 5, 6), (0, 1, 2, 4, 5, 6), (0, 1, 2, 6, 5, 4)
LAST_MOVES = 40


@functools.cache
def player_for(spec):
    return make_player(spec, jobs=1)


def with_random_tile(board, chance, rules=RULES):
    cell = chance.choice(spawn_cells(board, rules.spawn))
    return with_tile(board, cell, 2 if chance.random() < 0.1 else 1)


def late_start(chance, path):
    """Large tiles in order, as they stand at the start of some stretch."""
    top = chance.choice((10, 11, 12, 13, 13, 14, 14, 14, 15))
    density = chance.choice((0.5, 0.8, 0.95))
    large = [top, *(rank for rank in range(top - 1, 7, -1) if chance.random() < density)]
    cells = dict(zip(path, large, strict=False))
    board = Board(4, 4, tuple(cells.get(cell, 0) for cell in range(16)))
    for _ in range(5):
        board = with_random_tile(board, chance)
    return board


def boards_of_a_game(seed, count):
    """Half are from anywhere in it, and half from its last moves."""
    chance, style = random.Random(seed), list(STYLES)[seed % len(STYLES)]
    spec, slips, most_moves = STYLES[style]
    start = None
    if "hybrid" in style or style in ("expectimax", "ntuple"):
        is_block = "hybrid" in style and chance.random() < 0.7
        start = late_start(chance, chance.choice(BLOCKS if is_block else SNAKES))
    game, boards = Game(RULES, seed, start=start), []
    while not game.over and game.move_count < most_moves:
        boards.append(game.board)
        legal = game.board.legal_moves(RULES)
        if chance.random() < slips or spec == "random":
            game.play(chance.choice(legal))
        elif spec is None:
            game.play(next(move for move in BY_ROTE if move in legal))
        else:
            game.play(player_for(spec).analyse(game.board, RULES, Limit()).best)
    pools = boards, boards[-LAST_MOVES:] if game.over else boards
    return style, [chance.choice(pools[n % 2]) for n in range(count)]


def playout(board, move, seed, is_done, rules=RULES):
    """Each position of the default player's game, from that move until it is lost or done."""
    first = with_random_tile(board.slide(move, rules)[0], random.Random(seed), rules)
    game, player = Game(rules, seed, start=first), player_for("auto")
    yield game.board
    while not game.over and not is_done(game):
        game.play(player.analyse(game.board, rules, Limit()).best)
        yield game.board

"""Boards from the games of weak, middling and strong players, and from people's replays."""

import functools
import random

from tilewright import Limit
from tilewright.formats import read_games
from tilewright.twenty48 import Board, Game, Move, Rules, make_player
from tilewright.twenty48.board import spawn_cells, with_tile

# The cells that large tiles take, from the largest: each with its second row either way round.
SNAKES = (0, 1, 2, 3, 7, 6), (0, 1, 2, 3, 7, 6), (0, 1, 2, 3, 4, 5)
BLOCKS = (0, 1, 2, 4, 5, 6), (0, 1, 2, 4, 5, 6), (0, 1, 2, 6, 5, 4)
# A player, how often it makes a random move instead, the most moves, and how a game may begin.
STYLES = {
    "random": ("random", 0, 300, None),
    "corner by rote": (None, 0.02, 600, None),
    "greedy": ("greedy", 0, 2000, None),
    "careless expectimax": ("expectimax:depth=2", 0.01, 2000, None),
    "expectimax in a snake": ("expectimax:depth=3", 0, 600, SNAKES),
    "careless hybrid in a snake": ("hybrid:depth=1", 0.01, 400, SNAKES),
    "careless hybrid in a block": ("hybrid:depth=1", 0.01, 400, BLOCKS),
}
BY_ROTE = Move.LEFT, Move.UP, Move.RIGHT, Move.DOWN
LAST_MOVES = 40


@functools.cache
def player_for(spec):
    return make_player(spec, jobs=1)


def with_random_tile(board, chance):
    cell = chance.choice(spawn_cells(board, Rules().spawn))
    return with_tile(board, cell, 2 if chance.random() < 0.1 else 1)


def late_start(chance, path, rules):
    """Lays out large tiles in order, as they stand at the start of some stretch."""
    top = chance.choice((10, 11, 12, 13, 13, 14, 14, 14, 15)) - 3 * (4 - rules.height)
    density = chance.choice((0.5, 0.8, 0.95))
    large = [top, *(rank for rank in range(top - 1, 7, -1) if chance.random() < density)]
    cells = dict(zip(path, large, strict=False))
    board = Board(4, rules.height, tuple(cells.get(cell, 0) for cell in range(4 * rules.height)))
    for _ in range(5):
        board = with_random_tile(board, chance)
    return board


def boards_of_a_game(seed, count, rules):
    """Gives a style and boards. Half are from anywhere in the game, and half from its end."""
    chance, style = random.Random(seed), list(STYLES)[seed % len(STYLES)]
    spec, slips, most_moves, paths = STYLES[style]
    start = paths and late_start(chance, chance.choice(paths), rules)
    game, boards = Game(rules, seed, start=start), []
    while not game.over and game.move_count < most_moves:
        boards.append(game.board)
        legal = game.board.legal_moves(rules)
        if chance.random() < slips or spec == "random":
            game.play(chance.choice(legal))
        elif spec is None:
            game.play(next(move for move in BY_ROTE if move in legal))
        else:
            game.play(player_for(spec).analyse(game.board, rules, Limit()).best)
    pools = boards, boards[-LAST_MOVES:] if game.over else boards
    return style, [chance.choice(pools[n % 2]) for n in range(count)]


def boards_of_replays(paths, rules):
    """Gives every board of those games in the files that are of this size, either way up."""
    boards = []
    for game in (game for path in paths for game in read_games(path)):
        if sorted((game.rules.width, game.rules.height)) == [rules.height, rules.width]:
            boards += [moment.board for moment in game.moments()][:-1]
    return boards

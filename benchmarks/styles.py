"""Scripted players of classic 4x4: styles of play, and sound players with one planted habit."""

import functools
import random

from boards import player_for

from tests.twenty48.coach import plain_reasons as plain
from tilewright import Limit
from tilewright.twenty48 import Game, Move, Rules, coach
from tilewright.twenty48.coach.advice import Coach
from tilewright.twenty48.coach.reasons import Habit

RULES = Rules()
MOST_MOVES = 6000
# How often a planted habit is followed, where there is a move for it.
HABIT_RATE = 0.5
# These flaws are mild or seldom on offer.
ALWAYS_FOLLOWED = Habit.FORCED, Habit.CROWDING, Habit.MERGES
adviser = functools.cache(lambda: Coach(jobs=1))


def advised(board, level=coach.Level.MAKES_2048):
    return adviser().advise(board, RULES, Limit(), level=level).best


def by_rote(*order):
    return lambda board, _: next(move for move in order if move in board.legal_moves(RULES))


def by_player(spec):
    return lambda board, _: player_for(spec).analyse(board, RULES, Limit()).best


def at_random(board, chance):
    return chance.choice(board.legal_moves(RULES))


def circling(board, chance):
    """Goes round the four moves, since the tiles' sum grows by about 2 a move."""
    return by_rote(*(Move((board.tile_sum // 2 + n) % 4) for n in range(4)))(board, chance)


def merging_in_corner(board, _):
    """Takes the most points of left, up and right, and right only under a locked top row."""
    legal = board.legal_moves(RULES)
    liked = [Move.LEFT, Move.UP, *[Move.RIGHT] * plain.is_locked(board.rows, "top")]
    moves = [m for m in liked if m in legal] or [m for m in (Move.RIGHT, Move.DOWN) if m in legal][
        :1
    ]
    return max(moves, key=lambda move: board.slide(move, RULES)[1])


def careless(style, slips):
    return lambda board, chance: (at_random if chance.random() < slips else style)(board, chance)


STYLES = {
    "random": at_random,
    "circling": circling,
    "corner by rote": by_rote(Move.LEFT, Move.UP, Move.RIGHT, Move.DOWN),
    "most points": lambda board, _: max(
        board.legal_moves(RULES), key=lambda move: board.slide(move, RULES)[1]
    ),
    "merging in a corner": merging_in_corner,
    "expectimax at depth 1, 1 slip in 10": careless(by_player("expectimax:depth=1"), 0.1),
    "expectimax at depth 1": by_player("expectimax:depth=1"),
    "expectimax at depth 2": by_player("expectimax:depth=2"),
    "expectimax at depth 3": by_player("expectimax:depth=3"),
    "ntuple at depth 1": by_player("ntuple:depth=1"),
}


def home_of(rows):
    edges = "top", "bottom", "left", "right"
    tiles = {name: [rows[r][c] for r, c in plain.edge(rows, name)] for name in edges}
    return max(edges, key=lambda name: (max(tiles[name]), sum(tiles[name])))


def walls_of_top(rows):
    return plain.walls(rows, plain.top(rows))


def buried_count(rows):
    """Counts the 2s and 4s that have only larger tiles around them, one of them 32 or more."""
    neighbours = ((t, plain.around(rows, *cell)) for t in (2, 4) for cell in plain.cells(rows, t))
    return sum(min(others) > tile and max(others) >= 32 for tile, others in neighbours)


def forced_risk(rows):
    # A move is forced only by a block of full lines, which one new tile must complete.
    if (len(plain.cells(rows, 0)) - 1) % len(rows):
        return 0
    away = {"top": "down", "bottom": "up", "left": "right", "right": "left"}[home_of(rows)]
    return plain.forced(rows, lambda found: [*found] == [away])


def largest_merge(rows, move):
    return max(plain.slide(rows, move)[2], default=0)


def flaw_tests(rows, move, sound):
    """Gives a test for each thing that a move can do worse than the sound one."""
    own, other, home = plain.slide(rows, move)[0], plain.slide(rows, sound)[0], home_of(rows)
    merged = largest_merge(rows, sound), largest_merge(rows, move)
    return {
        Habit.CORNER: lambda: walls_of_top(own) < walls_of_top(other),
        Habit.ROW: lambda: plain.is_locked(other, home) and not plain.is_locked(own, home),
        Habit.BURYING: lambda: buried_count(own) > buried_count(other),
        Habit.MERGES: lambda: merged[0] >= max(8, 2 * merged[1]),
        Habit.FORCED: lambda: (risk := forced_risk(own)) and risk > forced_risk(other),
        Habit.CROWDING: lambda: plain.jam(own, 2) > plain.jam(other, 2),
    }


def has_only(habit, rows, move, sound):
    tests = flaw_tests(rows, move, sound)
    if habit is Habit.CORNER:
        # A tile cannot leave its corner under a locked row.
        del tests[Habit.ROW]
    return move != sound and tests.pop(habit)() and not any(test() for test in tests.values())


def with_habit(habit, sound_style):
    """Plays soundly, but often makes a move with this flaw and no other, where there is one."""

    def style(board, chance):
        sound = sound_style(board, chance)
        if habit in ALWAYS_FOLLOWED or chance.random() < HABIT_RATE:
            for move in chance.sample(legal := board.legal_moves(RULES), len(legal)):
                if has_only(habit, board.rows, move.name.lower(), sound.name.lower()):
                    return move
        return sound

    return style


def game_of(style, seed, most_moves=MOST_MOVES):
    game, chance = Game(RULES, seed), random.Random(seed)
    while not game.over and game.move_count < most_moves:
        game.play(style(game.board, chance))
    return game

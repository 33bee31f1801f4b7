"""Positions and rule sets for tests."""

import random

from hypothesis import strategies as st

from tests import reference
from tilewright.twenty48 import Board, Game, Movement, Rules, Spawn

SAMPLE = Board.from_rows([[2, 2, 0, 0], [4, 0, 0, 0], [16, 2, 2, 0], [2, 8, 16, 2]])
MIDDLE = Board.from_rows([[0, 0, 2, 4], [0, 4, 8, 16], [2, 16, 32, 64], [128, 256, 512, 1024]])
DEAD = Board.from_rows([[2, 4, 2, 4], [4, 2, 4, 2], [2, 4, 2, 4], [4, 2, 4, 2]])
# Left loses whatever tile comes. Down is safe.
TRAP = Board.from_rows([[8, 16, 8, 16], [16, 8, 16, 32], [2, 64, 128, 256], [0, 32, 8, 512]])

RULE_SETS = [
    Rules(),
    Rules.named("lab"),
    Rules(spawn=Spawn.CLOSEST),
    Rules.named("lab", spawn=Spawn.FURTHEST),
    Rules(movement=Movement.STEP),
    Rules(idle_moves=True),
    Rules(width=2, height=2),
    Rules(width=3, height=3),
    Rules.named("lab", width=3, height=4, spawn=Spawn.CLOSEST),
    Rules(width=5, height=2, spawn=Spawn.FURTHEST),
    Rules.named("lab", width=2, height=8),
    Rules(width=8, height=8),
]

any_rules = st.builds(
    Rules,
    width=st.integers(2, 8),
    height=st.integers(2, 8),
    start_tiles=st.integers(1, 4),
    movement=st.sampled_from(Movement),
    idle_moves=st.booleans(),
    spawn=st.sampled_from(Spawn),
    stop_at=st.sampled_from([None, 16, 2048]),
)


def crowded_boards(rules, count, seed=0):
    """Boards with a legal move and at most three empty cells, where searches meet lost games."""
    chance, cells = random.Random(seed), rules.width * rules.height
    while count:
        tiles = [2 ** chance.randint(1, 6) for _ in range(cells)]
        for cell in chance.sample(range(cells), chance.randint(0, 3)):
            tiles[cell] = 0
        rows = [tiles[start : start + rules.width] for start in range(0, cells, rules.width)]
        if reference.legal_results(rows, rules):
            count -= 1
            yield Board.from_rows(rows)


def random_game(rules, seed, most_moves=60):
    game, chance = Game(rules, seed), random.Random(seed)
    while not game.over and game.move_count < most_moves:
        game.play(chance.choice(game.board.legal_moves(rules)))
    return game

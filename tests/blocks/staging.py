"""Games of Blocks in the positions that tests need."""

import random
from dataclasses import replace

from tilewright import Limit
from tilewright.blocks import Field, Game, Input, Piece, Rules, make_player
from tilewright.blocks.autoplay import plan_for
from tilewright.blocks.stack import Stack

MODERN, LAB, RESEARCH = map(Rules.named, ("modern", "lab", "research"))


def field_of(cells, width=10, height=40):
    return Field(height, tuple(sum(1 << y for at, y in cells if at == x) for x in range(width)))


def filled_in(field):
    return {
        (x, y) for x in range(field.width) for y in range(field.height) if field.is_filled(x, y)
    }


def stage(game, picture, name):
    """Gives the game these rows, the top one first, and that piece."""
    rows = [row.replace("#", "Z") for row in reversed(picture.split())]
    cells = {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "."}
    field = field_of(cells, game.field.width, game.field.height)
    game.state = replace(game.state, field=field, queue=(Piece[name], *game.next))
    game.rows = (*rows, *["." * game.field.width] * (game.field.height - len(rows)))
    game._spawn()
    return game


def staged(picture, name, rules=MODERN):
    return stage(Game(rules, 1), picture, name)


def dealt(rules, seed, count):
    game, pieces = Stack(rules, seed), []
    while len(pieces) < count:
        pieces += game.state.queue
        game.state = replace(game.state, queue=()).dealt(game._dealer)
    return pieces[:count]


def play(game, letters):
    """A dot is a tick, and an underscore soft drops until the piece lands."""
    for letter in letters:
        while letter == "_" and game.press(Input.SOFT_DROP):
            pass
        if letter != "_":
            game.follow([None if letter == "." else Input(letter)])
    return game


def mixed_steps(game, seed, most_pieces=40):
    """Steps for the caller to take: an AI's, which clear lines, with spells of random ones."""
    chance, player = random.Random(seed), make_player("bcts")
    while not game.over and game.pieces < most_pieces:
        if chance.random() < (0.6, 0.95)[seed % 2]:
            steps = plan_for(game, player, Limit())[1]
        else:
            steps = chance.choices([*Input, None], [8, 8, 20, 0.5, 8, 8, 1, 4, 60], k=150)
        for step in steps:
            if not game.over:
                yield step


def mixed_game(rules, seed, most_pieces=40):
    game = Game(rules, seed)
    game.follow(mixed_steps(game, seed, most_pieces))
    return game

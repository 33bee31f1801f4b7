import itertools

import pygame
import pytest

from tests.boards import RULE_SETS, random_game
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.text import compact
from tilewright.render.tiles import draw_board, tile_label
from tilewright.render.transition import Transition
from tilewright.twenty48 import Board, Move, Movement
from tilewright.twenty48.game import NewTile


def test_tiles_grow_lighter_up_to_2048():
    lightness = [palette.luminance(palette.tile_colour(exponent)) for exponent in range(12)]
    assert all(a < b for a, b in itertools.pairwise(lightness))


@pytest.mark.parametrize("exponent", range(1, 20))
def test_every_number_has_the_contrast_that_wcag_asks_of_large_text(exponent):
    colour = palette.tile_colour(exponent)
    dark, light = sorted(map(palette.luminance, (colour, palette.ink_on(colour))))
    assert (light + 0.05) / (dark + 0.05) >= 3


@pytest.mark.parametrize("rules", RULE_SETS)
def test_tiles_travel_to_where_the_move_puts_them(rules):
    board = random_game(rules, 3, 15).board
    for move in Move:
        arrived = [0] * len(board.exponents)
        for source, target in Transition(board, move, rules.movement, None).journeys().items():
            arrived[target] += 1 << board.exponents[source]
        assert arrived == list(itertools.chain(*board.slide(move, rules)[0].rows))


def test_a_sliding_tile_is_drawn_on_its_way():
    before, after = Board.from_rows([[0, 0, 8], [0, 0, 0]]), Board.from_rows([[8, 0, 0], [0, 0, 2]])
    transition = Transition(before, Move.LEFT, Movement.SLIDE, NewTile(1, 2, 2))
    places = []
    for progress in (0, 0.1, 0.3, 1):
        surface = pygame.Surface((300, 200))
        draw_board(Canvas(surface, (300, 200)), Box(0, 0, 300, 200), after, transition, progress)
        places.append(
            pygame.mask.from_threshold(surface, palette.tile_colour(3), (1,) * 3).centroid()[0]
        )
    assert 240 < places[0] < 260
    assert all(a > b for a, b in itertools.pairwise(places))
    assert 40 < places[-1] < 65


def test_labels_and_figures():
    assert [tile_label(e) for e in (1, 17, 29, 30)] == ["2", "131072", "536870912", "2^30"]
    assert [compact(n) for n in (0, 12.34, 999.6, -12_345, 1e15)] == [
        "0.00",
        "12.3",
        "1k",
        "-12.3k",
        "1.00e+15",
    ]


def test_no_pair_of_letters_is_set_apart():
    def inked_width(text):
        surface = pygame.Surface((400, 100), pygame.SRCALPHA)
        Canvas(surface, surface.get_size()).text(text, (10, 50), 80, (255, 255, 255))
        return surface.get_bounding_rect().width

    assert inked_width("|wr40|") == pytest.approx(inked_width("|rw04|"), abs=1)

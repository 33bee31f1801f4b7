import pytest

from tests.blocks.staging import MODERN, staged
from tilewright.blocks import Game, Input, Piece, Rules
from tilewright.blocks.finesse import Touch, shortest_ways, strokes_text
from tilewright.blocks.game import press_key
from tilewright.blocks.record import from_document, to_document

# The fewest presses for each rotation and leftmost column, as players' charts count them.
CHART = {
    "I": "1210121 2222112222",
    "O": "122101221",
    "SZ": "12101221 222112322",
    "JLT": "12101221 223212332 34323443 232123322",
}


def typed(game, letters):
    """A capital is a press, and a small letter a repeat of a held key."""
    for letter in letters:
        press_key(game, Input(letter.upper()), Touch.PRESS if letter.isupper() else Touch.REPEAT)
    return game


def test_the_shortest_ways_are_those_of_the_chart():
    for names, chart in CHART.items():
        expected = {
            (rotation, column): int(digit)
            for rotation, digits in enumerate(chart.split())
            for column, digit in enumerate(digits)
        }
        for name in names:
            ways = shortest_ways(MODERN, Piece[name], half_turns=False)
            assert {place: len(way) for place, way in ways.items()} == expected


@pytest.mark.parametrize(
    ("name", "letters", "shorter"),
    [
        ("T", "LLLX", "long-press left"),
        ("T", "LllX", None),
        ("T", "lllX", None),
        ("T", "LLX", None),
        ("T", "LRX", "no key"),
        ("T", "CCCX", "anticlockwise"),
        ("T", "CCX", None),
        ("T", "FCX", "anticlockwise"),
        ("T", "CFAX", "half turn"),
        ("T", "LlCllX", None),
        ("O", "CX", "no key"),
        ("S", "CCX", "no key"),
        ("T", "LLLHX", None),
    ],
)
def test_a_fault_comes_with_the_shorter_keys(name, letters, shorter):
    game = typed(staged("", name), letters)
    fault = game.last_lock.fault
    assert (fault and strokes_text(fault.shorter), game.faults) == (shorter, shorter is not None)


def test_a_tuck_is_not_judged():
    game = typed(staged("##........ .......... ..........", "O"), "LLD" + "d" * 25 + "LLX")
    assert (game.last_lock.placement[2:4], game.faults) == ((0, 0), 0)


def test_no_way_is_asked_for_that_gravity_would_spoil():
    slow, fast = (typed(staged("", "T", Rules(start_level=level)), "LLLX") for level in (1, 20))
    walled = typed(staged(" ".join(["..#......."] * 8), "T", Rules(start_level=20)), "LLLX")
    assert (slow.faults, fast.faults, walled.faults) == (1, 1, 0)


def test_every_press_counts_and_no_repeat_does_also_in_the_record():
    game = typed(Game(MODERN, 1), "LllllLLDddX" + "HHRX")
    again = from_document(to_document(game))
    assert (game.locked_keys, again.locked_keys, again.keystrokes.is_inferred) == (9, 9, False)

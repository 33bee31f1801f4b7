import base64
import functools
import itertools
import json

import pytest

from tilewright import InputError, Limit
from tilewright.blocks import Game, Input, Rules, make_player
from tilewright.blocks.autoplay import plan_for
from tilewright.blocks.jstris.actions import Kind, actions_in
from tilewright.blocks.jstris.chance import _fractions, pieces_for
from tilewright.blocks.jstris.lz_string import unpacked
from tilewright.blocks.start import Start
from tilewright.formats import read_games

CHEESE_OF_10, SPRINT_OF_20 = 3 << 16 | 1, 2
CODE = "N4IgxiBcoG5SBDJykAICXrA1BCAvroA"
HOLES = [0, 3, 7, 2, 9, 5, 1, 8, 4, 6]


def packed(actions):
    bits = "".join(f"{ms % 4094:012b}{kind:04b}{more}" for ms, kind, more in actions) + "1" * 12
    bits += "0" * (-len(bits) % 32)
    return int(bits, 2).to_bytes(len(bits) // 8)


@functools.cache
def race(mode):
    """Our own game is played, and its keys are written as Jstris writes them."""
    is_sprint, holes = mode == SPRINT_OF_20, HOLES * (mode == CHEESE_OF_10)
    rows = tuple(("G" * hole + ".").ljust(10, "G") for hole in reversed(holes))
    queue = pieces_for("abc", 150, is_sprint=is_sprint, version=3.3)
    game, bot = Game(Rules(), 0, start=Start(rows, tuple(queue))), make_player("bcts")
    kinds = [(Kind.GARBAGE, f"00001{hole:04b}") for hole in holes]
    while game.lines < 20 if is_sprint else "G" in "".join(game.rows):
        game.follow(plan := [*filter(None, plan_for(game, bot, Limit())[1])])
        for key, run in itertools.groupby(plan):
            if key is Input.SOFT_DROP:
                kinds += [(Kind.SOFT_DROP, ""), (Kind.FALL, ""), (Kind.SOFT_DROP, "")]
            else:
                kinds += [(Kind[key.name], "") for _ in run]
    data = packed((100 * number, *each) for number, each in enumerate(kinds))
    settings = {"v": 3.3, "softDropId": 4, "seed": "abc", "m": mode}
    return game, {"c": settings, "d": base64.b64encode(data).decode()}


def test_alea_gives_its_published_numbers():
    assert [*itertools.islice(_fractions("hello."), 1)] == [0.4783254903741181]


def test_lz_string_unpacks_what_its_own_library_packed():
    assert unpacked(CODE, 100) == '{"c":{"v":"aaaaaaaa é €"}}'
    for code, most, message in ((CODE, 20, "limit"), ("N4Ig", 99, "short"), ("N4!", 9, "'!'")):
        with pytest.raises(InputError, match=message):
            unpacked(code, most)


def test_the_clock_wraps_and_a_long_pause_is_added():
    pause = (4100, Kind.SPECIAL, f"0000{9000:016b}")
    data = packed([(4000, Kind.LEFT, ""), pause, (13_200, Kind.REPEAT, "1")])
    assert [*actions_in(data)] == [(4000, Kind.LEFT, ()), (13_200, Kind.REPEAT, (1,))]


@pytest.mark.parametrize("mode", [SPRINT_OF_20, CHEESE_OF_10])
def test_a_race_comes_out_as_it_was_played(mode):
    played, document = race(mode)
    (game,) = read_games(text=json.dumps(document))
    assert (game.won, game.pieces, game.rows) == (True, played.pieces, played.rows)
    assert max(game.moments[0].field.heights) == 10 * (mode == CHEESE_OF_10)
    assert game.practice_from(0).rows == game.moments[0].rows


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": "other"}, "do not win the race"),
        ({"m": 5 << 16}, "not its ultra"),
        ({"r": 1}, "its ruleset"),
        ({"v": 2}, "from version 3"),
        ({"softDropId": 9}, "softDropId"),
    ],
)
def test_what_cannot_be_confirmed_is_refused(change, message):
    document = race(SPRINT_OF_20)[1]
    with pytest.raises(InputError, match=message):
        next(read_games(text=json.dumps(document | {"c": document["c"] | change})))

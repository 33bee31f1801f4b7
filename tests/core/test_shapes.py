from dataclasses import dataclass
from typing import Annotated

import msgspec
import pytest

from tilewright.core.errors import InputError
from tilewright.core.shapes import shaped


@dataclass
class Move:
    column: Annotated[int, msgspec.Meta(ge=0)]
    held: bool = False


class Game(msgspec.Struct, forbid_unknown_fields=True):
    moves: list[Move]
    title: str | None = None
    bests: dict[str, int] = {}


def test_good_data_becomes_the_type():
    assert shaped({"moves": [{"column": 3}]}, Game) == Game([Move(3, False)])


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([], "game must be a table, not []"),
        ({}, "the field 'moves' is missing from game"),
        ({"moves": [{}]}, "the field 'column' is missing from game.moves[0]"),
        ({"moves": [], "a\nb": 1}, r"game has no field 'a\nb'; it may have moves, title or bests"),
        ({"moves": [], "title": 5}, "game.title must be a text in quotes or null, not 5"),
        ({"moves": [{"column": True}]}, "game.moves[0].column must be a whole number, not True"),
        ({"moves": [{"column": -1}]}, "game.moves[0].column must be a whole number >= 0, not -1"),
        ({"moves": [], "bests": {"a": ""}}, "game.bests[...] must be a whole number"),
    ],
)
def test_an_error_names_the_field_and_the_value(value, message):
    with pytest.raises(InputError) as caught:
        shaped(value, Game, "game")
    assert str(caught.value) == message


@pytest.mark.parametrize("key", ["\ud800", "x - at `$.y", "x` - at `$.y"])
def test_any_key_gives_an_input_error(key):
    with pytest.raises(InputError):
        shaped({"moves": [], key: 1}, Game)

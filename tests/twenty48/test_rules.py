import dataclasses
import itertools

from tilewright.twenty48 import Rules
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.rules import VARIANTS, Movement, Spawn

# What is known of a board does not depend on these, or names them by itself.
SETTING = {"width", "height", "start_tiles", "stop_at"}


def test_every_other_field_of_the_rules_makes_a_variant():
    fields = {field.name for field in dataclasses.fields(Rules)}
    assert {name for name, _ in VARIANTS.values()} == fields - SETTING


def test_a_table_holds_only_where_tiles_move_and_appear_as_in_it():
    games = [
        Rules(width=2, height=2, movement=movement, idle_moves=idle_moves, spawn=spawn)
        for movement, idle_moves, spawn in itertools.product(Movement, (False, True), Spawn)
    ]
    for own, other in itertools.product(games, repeat=2):
        elsewhere = dataclasses.replace(other, width=3, start_tiles=1, stop_at=64)
        assert Problem.of(own).applies_to(elsewhere) == (own == other)
    names = {Problem.of(rules).name for rules in games}
    assert len(names) == len(games)
    assert {"2x2-score", "2x2-step-idle-furthest-score"} <= names

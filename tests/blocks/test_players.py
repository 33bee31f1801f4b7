import copy
import itertools
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from tests.blocks import reference
from tests.blocks.staging import LAB, MODERN, RESEARCH, field_of, filled_in, mixed_game, staged
from tilewright import Cancellation, InputError, Limit
from tilewright.blocks import (
    Field,
    Game,
    Piece,
    Placement,
    Position,
    Rules,
    choices_in,
    make_player,
)
from tilewright.blocks.autoplay import autoplay
from tilewright.blocks.features import FEATURES
from tilewright.blocks.players import BUILT_IN, parse_player
from tilewright.blocks.players.linear import LinearPlayer
from tilewright.blocks.research import ResearchGame
from tilewright.blocks.rules import ceiling_of
from tilewright.blocks.search.research import run_research
from tilewright.blocks.search.tree import BREADTH


def rough_positions(rules, seed):
    """Half of the pieces drop at random, so that there are holes and wells as well as clears."""
    chance, game, player = random.Random(seed), ResearchGame(rules, seed), make_player("bcts")
    while not game.over and game.pieces < 25:
        yield game.position
        best = player.analyse(game.position, rules).best
        game.place(chance.choice([best, best, chance.choice(game.position.placements)]))


@pytest.mark.parametrize("size", [(10, 10), (4, 6), (7, 24), (16, 8)])
def test_placements_and_each_feature_equal_the_reference(size):
    rules = replace(RESEARCH, width=size[0], height=size[1])
    players = {name: LinearPlayer([name == each for each in FEATURES]) for name in FEATURES}
    varied = set()
    for position in itertools.chain(*(rough_positions(rules, seed) for seed in range(2))):
        filled = filled_in(position.field)
        covered = [frozenset(placement.cells) for placement in position.placements]
        assert len(covered) == len(set(covered))
        assert set(covered) == reference.drops(filled, position.piece.name, *size)
        measured = {name: player.analyse(position, rules) for name, player in players.items()}
        for placement, cells in zip(position.placements[::3], covered[::3], strict=True):
            expected = reference.placing_features(filled, cells, size[0])
            expected |= reference.field_features(
                reference.cleared(filled | cells, size[0])[0], *size
            )
            assert {name: values[placement] for name, values in measured.items()} == expected
            varied |= {name for name, value in expected.items() if value}
    assert size != (10, 10) or varied == set(FEATURES)


# Whole numbers, which the compiled search does not round.
WEIGHTS = [-8, 4, -6, -12, -9, -7, -1, -15, 1]


class PlainSearch:
    def __init__(self, rules):
        self.size = rules.width, ceiling_of(rules)

    def weigh(self, features):
        return sum(w * features.get(name, 0) for name, w in zip(FEATURES, WEIGHTS, strict=False))

    def value(self, filled, cells, depth, shown, held):
        width = self.size[0]
        earned = self.weigh(reference.placing_features(filled, cells, width))
        after = reference.cleared(filled | cells, width)[0]
        if depth == 1:
            return earned + self.weigh(reference.field_features(after, *self.size))
        names = shown[:1] or reference.NAMES
        return earned + sum(self.best(after, n, depth - 1, shown[1:], held) for n in names) / len(
            names
        )

    def promising(self, filled, options, shown):
        values = {cells: self.value(filled, cells, 1, "", None) for cells in options}
        bar = sorted(set(values.values()))[-BREADTH:][0]
        return [cells for cells in options if shown or values[cells] >= bar]

    def best(self, filled, name, depth, shown, held):
        return max(
            self.value(filled, cells, depth, shown, kept)
            for placed, kept in ({(name, held), (held, name)} if held else {(name, None)})
            for cells in self.promising(filled, reference.drops(filled, placed, *self.size), shown)
        )


@pytest.mark.parametrize(
    ("depth", "shown", "held", "width"),
    [(2, "", None, 6), (2, "S", None, 6), (2, "ZI", "L", 6), (3, "TO", "I", 4), (3, "J", None, 4)],
)
def test_looking_ahead_equals_a_plain_search(depth, shown, held, width):
    rules = replace(RESEARCH, width=width, height=14)
    *_, position = itertools.islice(rough_positions(rules, 3), 4)
    position = replace(position, next=tuple(Piece[n] for n in shown), held=held and Piece[held])
    plain, filled = PlainSearch(rules), filled_in(position.field)
    player = LinearPlayer(WEIGHTS)
    analysis = player.analyse(position, rules, Limit(depth=depth))
    values = {frozenset(placement.cells): value for placement, value in analysis.items()}
    for cells in (searched := plain.promising(filled, values, shown)):
        assert values[cells] == pytest.approx(plain.value(filled, cells, depth, shown, held))
    ranked = sorted(values, key=values.get, reverse=True)
    assert (set(ranked[: len(searched)]), analysis.depth) == (set(searched), depth)


@pytest.mark.parametrize("held", [None, "O"])
def test_a_placement_by_hold_leaves_the_right_pieces_to_come(held):
    rules = Rules(width=5, height=10)
    game = staged("##.#. ####.", "T", rules)
    game.state = replace(game.state, held=held and Piece[held])
    position, plain = choices_in(game)[0], PlainSearch(rules)
    analysis = LinearPlayer(WEIGHTS).analyse(position, rules, Limit(depth=2))
    shown = "".join(piece.name for piece in game.next[held is None :])
    by_hold = [placement for placement in analysis if placement.uses_hold]
    assert by_hold
    for placement in by_hold:
        expected = plain.value(filled_in(game.field), frozenset(placement.cells), 2, shown, "T")
        assert analysis[placement] == expected


@pytest.mark.parametrize(
    ("name", "depth", "height"),
    [("dellacherie", 1, 7), ("bcts", 1, 7), ("tuned", 1, 6), ("tuned", 2, 5), ("bcts", 3, 4)],
)
def test_the_compiled_research_game_equals_the_plain_one(name, depth, height):
    rules, player = replace(RESEARCH, height=height), make_player(name)
    for seed in range(4):
        game = ResearchGame(rules, seed)
        list(autoplay(game, player, Limit(depth=depth), 10**6))
        run = run_research(player.weights, (10, height), seed, depth=depth, most_pieces=10**6)
        assert (run.lines, run.pieces, run.losses) == (game.lines, game.pieces + 1, 1)


@pytest.mark.parametrize("rules", [MODERN, LAB, Rules(start_level=15), Rules(start_level=20)])
def test_every_plan_locks_its_piece_where_it_says(rules):
    checked = 0
    for seed in range(6):
        game = mixed_game(rules, 2 * seed, 3 + seed)
        game.follow([None] * seed)
        for placement, plan in ({} if game.over else choices_in(game)[1]).items():
            twin = copy.copy(game)
            twin.follow(plan[:-1])
            assert twin.pieces == game.pieces
            twin.follow(plan[-1:])
            assert (twin.pieces, twin.last_lock.placement.cells) == (
                game.pieces + 1,
                placement.cells,
            )
            assert twin.last_lock.placement.spin == placement.spin
            assert (twin.held != game.held) <= placement.uses_hold
            checked += 1
    assert checked > 100


def reachable(game):
    return {frozenset(each.cells) for each in choices_in(game)[1] if not each.uses_hold}


def test_tucks_and_spins_are_found_and_closed_caves_are_not():
    assert {(0, 0), (1, 0), (0, 1), (1, 1)} in reachable(
        staged("###....... " + ".......... " * 2, "O")
    )
    slot = {(2, 1), (3, 1), (4, 1), (3, 0)}
    assert slot in reachable(staged("..#....... ##...##### ###.######", "T"))
    assert slot not in reachable(staged("..#.#..... ##...##### ###.######", "T"))


def test_fast_gravity_puts_the_far_side_of_a_tower_out_of_reach():
    for level, can_cross in ((1, True), (20, False)):
        game = staged("..#....... " * 10, "O", Rules(start_level=level))
        assert ({(0, 0), (1, 0), (0, 1), (1, 1)} in reachable(game)) == can_cross


@pytest.mark.parametrize("rules", [Rules(start_level=15), LAB])
def test_the_ai_survives_and_holds(rules):
    game = Game(rules, 0)
    analyses = list(autoplay(game, make_player(), Limit(), 100))
    assert (game.over, game.pieces, game.ai_used) == (False, 100, True)
    assert game.lines > 30
    assert any(analysis.best.uses_hold for analysis in analyses)


def test_limits():
    position, player = choices_in(Game(MODERN, 1))[0], make_player("tuned")
    stop = Cancellation()
    stop.cancel()
    limits = [Limit(), Limit(nodes=1), Limit(nodes=10_000), Limit(nodes=10**9), Limit(depth=3)]
    limits.append(Limit(depth=3, cancellation=stop))
    assert [player.analyse(position, MODERN, limit).depth for limit in limits] == [1, 1, 2, 3, 3, 1]
    assert make_player("bcts:depth=2").analyse(position, MODERN, Limit(depth=1)).depth == 2
    with pytest.raises(InputError, match="depth must be"):
        player.analyse(position, MODERN, Limit(depth=4))
    lost = Position(field_of(set()), Piece.T, (), None, ())
    assert player.analyse(lost, MODERN, Limit(depth=2)).best is None


@pytest.mark.parametrize("name", sorted(set(BUILT_IN) - {"bot"}))
def test_a_player_copies_pickles_and_serves_several_threads(name):
    positions = list(rough_positions(RESEARCH, 1))
    player = make_player(f"{name}:depth=2")
    expected = [player.analyse(position, RESEARCH) for position in positions]
    for twin in (copy.copy(player), copy.deepcopy(player), pickle.loads(pickle.dumps(player))):
        assert [twin.analyse(position, RESEARCH) for position in positions] == expected
    with ThreadPoolExecutor(4) as threads:
        shared = threads.map(lambda position: player.analyse(position, RESEARCH), positions * 8)
        assert list(shared) == expected * 8


FLAT_T = Placement(Piece.T, 0, 3, 0)
OUT_OF_RANGE = [
    *(
        ({"placements": (FLAT_T, FLAT_T._replace(**{name: value}))}, f"{name} must be")
        for name, values in {
            "piece": (-1, 7, "T"),
            "rotation": (-1, 4, 270, 1.0),
            "column": (-1, 8, 10**7, None),
            "row": (-1, 39, 10**30),
        }.items()
        for value in values
    ),
    ({"placements": (tuple(FLAT_T),)}, "must be a Placement"),
    ({"field": field_of({(4, 0)})}, "overlaps"),
    ({"field": Field.empty(17, 20)}, "width must be"),
    ({"field": Field(20, ())}, "width must be"),
    ({"field": Field.empty(10, 10**9)}, "height must be"),
    ({"field": Field(20, (-1,) * 10)}, "bit mask must be"),
    ({"field": Field(20, (1 << 20,) * 10)}, "bit mask must be"),
    ({"field": None}, "with a Field"),
    ({"piece": 99}, "piece must be"),
    ({"next": (Piece.I, 10**6)}, "piece must be"),
    ({"next": Piece.I}, "next must be a tuple"),
    ({"placements": iter([FLAT_T])}, "placements must be a tuple"),
    ({"held": -2}, "piece must be"),
]


@pytest.mark.parametrize(("changes", "cause"), OUT_OF_RANGE)
def test_a_hand_built_position_that_is_out_of_range_is_refused(changes, cause):
    position = Position(field_of(set()), Piece.T, (Piece.I,), None, (FLAT_T,))
    assert make_player().analyse(position, MODERN).best == FLAT_T
    with pytest.raises(InputError, match=cause):
        make_player().analyse(replace(position, **changes), MODERN, Limit(depth=3))


@pytest.mark.parametrize(
    "changes",
    [{"rotation": 270}, {"piece": -1}, {"row": 10**12}, {"column": 10**7}, {"column": 1.5}],
)
def test_a_field_refuses_a_placement_that_is_out_of_range(changes):
    with pytest.raises(InputError):
        field_of(set()).place(FLAT_T._replace(**changes))


def test_a_field_refuses_columns_that_are_not_whole_numbers():
    with pytest.raises(InputError, match="bit masks"):
        Field(20, (0.5,) * 10)


def test_numpy_integers_mean_what_pythons_do():
    plain, narrow = Field(40, (7,) * 9 + (0,)), Field(40, np.array([7] * 9 + [0], np.int8))
    high = Placement(Piece.T, 0, 2, 17)
    narrow_high = Placement(*np.array(high[:4], np.int8))
    assert narrow.place(narrow_high) == plain.place(high)
    values = [
        make_player().analyse(Position(field, Piece.T, (), None, (placement,)), MODERN)[placement]
        for field, placement in ((plain, high), (narrow, narrow_high))
    ]
    assert values[0] == values[1]


@pytest.mark.parametrize(
    ("text", "name", "settings"),
    [
        ("mine:Bot:book=openings.json", "mine:Bot", {"book": "openings.json"}),
        ("a.b:C: n=2, net=a.safetensors", "a.b:C", {"n": 2, "net": "a.safetensors"}),
        ("auto: weights = a.json", "auto", {"weights": "a.json"}),
        ("runs/weights=2.json", "tuned", {"weights": "runs/weights=2.json"}),
        ("C:/runs/alpha=1.safetensors", "bot", {"weights": "C:/runs/alpha=1.safetensors"}),
    ],
)
def test_a_file_of_weights_is_told_from_a_setting_that_names_a_file(text, name, settings):
    spec = parse_player(text)
    assert (spec.name, spec.settings) == (name, settings)

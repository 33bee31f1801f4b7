"""The compiled move generator and planner, against plain searches over `Motion`."""

import copy
import random
from dataclasses import replace

import pytest

from benchmarks.perft import perft
from tests.blocks.staging import LAB, MODERN, field_of, staged
from tilewright import InputError
from tilewright.blocks import Field, Game, Input, Piece, Rules, Spin, State, choices_in
from tilewright.blocks.game import in_flight
from tilewright.blocks.motion import Falling, Motion
from tilewright.blocks.movegen import find_placements

STEERING = (Input.LEFT, Input.RIGHT, Input.CLOCKWISE, Input.ANTICLOCKWISE)
TETRIO, SEASON_1 = map(Rules.named, ("tetrio", "tetrio-s1"))


def fewest_presses(motion, falls_at_once=False):
    """With no clock. A soft drop of any length is one press, and so is a slide to an obstacle."""

    def bare(falling):
        falling = motion.lowered(falling, falling.row * falls_at_once)
        return Falling(*falling[:3], 0, kick=falling.kick)

    def slid(falling, key):
        further = motion.steered(falling, key)
        return slid(further, key) if further else falling

    start, keys = motion.spawned(), STEERING + (Input.HALF_TURN,) * (motion.rules.turning == "srs+")
    presses, found = {} if start is None else {bare(start): 0}, {}
    for falling in (queue := list(presses)):
        found.setdefault(motion.landing(falling).canonical, presses[falling])
        drops = [motion.lowered(falling, rows) for rows in range(1, falling.row + 1)]
        taps = [motion.steered(falling, key) for key in keys]
        slides = [] if falls_at_once else [slid(falling, key) for key in STEERING[:2]]
        for after in filter(None, [*taps, *drops, *slides]):
            if bare(after) not in presses:
                presses[bare(after)] = presses[falling] + 1
                queue.append(bare(after))
    return found


def cave(rules, seed):
    """Loose cells, to any height, so that there are tucks, kicks and spins of every kind."""
    chance = random.Random(seed)
    top, density = chance.randint(2, rules.height + 1), chance.choice([0.15, 0.3, 0.5])
    rows = min(top, rules.height + rules.hidden_rows)
    cells = {(x, y) for x in range(rules.width) for y in range(rows) if chance.random() < density}
    cells -= {(y % rules.width, y) for y in range(rows)}
    return field_of(cells, rules.width, rules.height + rules.hidden_rows)


def in_cave(rules, seed, piece):
    game = Game(replace(rules, can_hold=False), seed)
    game.state = replace(game.state, field=cave(rules, seed), queue=(piece, *game.next))
    game.rows = tuple(
        "".join(".G"[game.field.is_filled(x, y)] for x in range(rules.width))
        for y in range(game.field.height)
    )
    game._spawn()
    return game


SIZES = [MODERN, LAB, TETRIO, SEASON_1, Rules(width=4, height=6), Rules(width=16, height=24)]


@pytest.mark.parametrize("falls_at_once", [False, True])
@pytest.mark.parametrize("rules", SIZES)
def test_the_generator_equals_a_plain_search(rules, falls_at_once):
    spins = set()
    for seed in range(36 if rules in (MODERN, TETRIO) else 12):
        piece = Piece.T if seed % 2 else Piece(seed // 2 % 7)
        state = State(replace(rules, can_hold=False), cave(rules, seed), (piece,))
        found = find_placements(state.field, rules, [piece], falls_at_once=falls_at_once)
        assert sorted(found) == sorted(
            fewest_presses(Motion(state.field, piece, rules, 1), falls_at_once)
        )
        spins |= {each.spin for each in found}
    assert rules != MODERN or spins == set(Spin)


def presses_in(game, plan):
    twin = copy.copy(game)
    twin.follow(plan[:-1])
    return twin.keystrokes.presses


@pytest.mark.parametrize("rules", SIZES)
def test_with_no_pause_a_plan_has_the_fewest_presses(rules):
    rules = replace(rules, lock_resets=1000)
    for seed in range(100, 110):
        game = in_cave(rules, seed, Piece.T if seed % 2 else Piece(seed % 7))
        if not game.over:
            plans = choices_in(game, pause=0)[1]
            presses = {placement: presses_in(game, plan) for placement, plan in plans.items()}
            assert presses == fewest_presses(in_flight(game)[0])


@pytest.mark.parametrize("level", [1, 10, 14, 20])
def test_under_gravity_every_plan_locks_with_its_spin(level):
    spins = set()
    for seed in range(30):
        game = in_cave(Rules(start_level=level), seed, Piece.T if seed % 3 else Piece(seed % 7))
        plans = {} if game.over else choices_in(game)[1]
        assert set(plans) <= set(game.state.placements())
        for placement, plan in plans.items():
            twin = copy.copy(game)
            twin.follow(plan)
            assert (twin.pieces, twin.last_lock.placement.canonical) == (1, placement)
            spins.add(placement.spin)
    assert spins == set(Spin)


def test_a_gap_halfway_down_a_wall_is_reached():
    game = staged("##........ " + ".......... " * 2 + "##........ " * 5, "O")
    assert {(0, 5), (1, 5), (0, 6), (1, 6)} in [set(each.cells) for each in choices_in(game)[1]]


def test_the_same_cells_are_offered_with_a_spin_and_without():
    game = staged(".......... .#########", "T")
    spins = {each.spin for each in choices_in(game)[1] if each[:4] == (Piece.T, 1, 0, 0)}
    assert spins == {Spin.NONE, Spin.MINI}


# From Kixenon's cobra-movegen.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("queue", "count"),
    {"I": 17, "IO": 153, "IOL": 5266, "TIOL": 201_082, "III": 5069, "IOLJS": 3_497_187}.items(),
)
def test_perft(queue, count):
    assert perft(MODERN, [Piece[letter] for letter in queue]) == count


# From Kixenon's cobra-tetrio-movegen, as MochBot's Fusion lists its counts.
@pytest.mark.slow
@pytest.mark.parametrize(("queue", "count"), {"IOLJ": 188_561, "IOLJS": 3_500_883}.items())
def test_perft_with_half_turns(queue, count):
    assert perft(SEASON_1, [Piece[letter] for letter in queue]) == count


def test_a_lost_state_has_no_moves_and_a_bad_one_is_refused():
    state = Game(MODERN, 1).state
    assert len(state.placements()) > 17
    assert replace(state, is_locked_out=True).placements() == []
    assert replace(state, field=field_of({(4, 20)})).placements() == []
    for change in ({"queue": (9,)}, {"field": Field.empty(12, 40)}, {"rules": None}):
        with pytest.raises(InputError):
            replace(state, **change).placements()

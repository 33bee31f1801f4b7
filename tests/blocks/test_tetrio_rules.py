"""TETR.IO's rules. The tables' values are those of halp1's triangle."""

from dataclasses import replace
from pathlib import Path

import pytest

from tests.blocks.staging import MODERN, play, staged
from tilewright import Limit
from tilewright.blocks import Game, Piece, Placement, Rules, Spin, make_player, read_record
from tilewright.blocks.autoplay import autoplay
from tilewright.blocks.diagram import diagram_of
from tilewright.blocks.fumen import fumen_of_diagram, read_fumen
from tilewright.blocks.record import from_document, to_document
from tilewright.blocks.scoring import Clear, attacks_for
from tilewright.core.generator import Generator

SEASON_2, SEASON_1 = map(Rules.named, ("tetrio", "tetrio-s1"))
WELL = "#......... " + "#########. " * 4
QUAD = Placement(Piece.I, 1, 9, 0)


@pytest.mark.parametrize(
    ("lines", "spin", "combo", "chain", "first", "second"),
    [
        (1, Spin.NONE, 1, 0, 0, 0),
        (1, Spin.NONE, 2, 0, 1, 1),
        (1, Spin.NONE, 6, 0, 2, 2),
        (4, Spin.NONE, 1, 0, 5, 5),
        (4, Spin.NONE, 0, 3, 6, 5),
        (2, Spin.FULL, 2, 8, 11, 7),
        (3, Spin.FULL, 0, 24, 10, 7),
        (1, Spin.MINI, 4, 1, 2, 2),
    ],
)
def test_attack_in_both_seasons(lines, spin, combo, chain, first, second):
    clear = Clear(lines, spin, combo, chain > 0, chain=chain)
    assert [sum(attacks_for(clear, rules)) for rules in (SEASON_1, SEASON_2)] == [first, second]


@pytest.mark.parametrize(("chain", "parts"), [(3, ()), (4, (1, 1, 2)), (8, (3, 3, 2))])
def test_a_broken_chain_surges_in_three_parts(chain, parts):
    state = staged("#......... ######....", "I", SEASON_2).state
    state = replace(state, back_to_back=True, chain=chain).locked(Placement(Piece.I, 0, 6, 0))
    assert (state.last_clear.attacks, state.chain, state.back_to_back) == (parts, 0, False)


@pytest.mark.parametrize(("opener_left", "waiting"), [(1, 2), (0, 6)])
def test_the_opener_cancels_twice_as_much(opener_left, waiting):
    state = replace(staged(WELL, "I", SEASON_2).state, opener_left=opener_left)
    assert state.attacked(10).locked(QUAD).garbage == waiting


def test_each_attack_keeps_its_hole_and_digging_it_earns_a_line():
    state, chance = staged("", "O", SEASON_2).state.attacked(3).attacked(9), Generator(5)
    first = replace(state, queue=(Piece.O,) * 2).advance(Placement(Piece.O, 0, 0, 0), chance)
    second = first.advance(Placement(Piece.O, 0, 0, 10), chance)
    holes = first.last_clear.holes + second.last_clear.holes
    assert (len(first.last_clear.holes), holes) == (8, holes[:1] * 3 + holes[-1:] * 9)
    dug = replace(staged(WELL, "I", SEASON_2).state, garbage_rows=1).locked(QUAD)
    assert (dug.last_clear.attack, dug.garbage_rows) == (5, 0)


@pytest.mark.parametrize(("rules", "kind"), [(SEASON_2, "spin_double"), (SEASON_1, "double")])
def test_in_season_2_any_piece_spins(rules, kind):
    game = play(staged("#......... ####..#### ###..#####", "S", rules), "CL_CX")
    assert (+game.clears, game.state.back_to_back) == ({kind: 1}, rules == SEASON_2)


def test_garbage_travels_before_it_rises():
    game = Game(SEASON_2, 1)
    game.receive(2)
    assert play(game, "." * 19 + "X").state.garbage == 2
    assert play(game, ".X").state.garbage == 0


def test_the_half_turn_of_the_i_has_one_kick():
    tries = [staged("", "I", each)._motion.turns_of(0, "F") for each in (SEASON_2, MODERN)]
    assert [len([*each]) for each in tries] == [2, 6]


@pytest.mark.parametrize("rules", [SEASON_1, SEASON_2])
def test_records_and_fumens_keep_the_chain_and_the_attacks(rules):
    game = Game(rules, 2)
    for _ in autoplay(game, make_player("bot:aim=stacking"), Limit(nodes=2000), 40):
        game.receive(2 * (game.pieces % 8 == 0))
        game.receive(1 * (game.pieces % 8 == 0))
    assert from_document(to_document(game)).state == game.state
    shared = read_fumen(fumen_of_diagram(diagram_of(game))).start.state_under(rules)
    assert (shared.chain, shared.garbage_rows) == (game.state.chain, game.state.garbage_rows)


def test_the_frozen_record_opens():
    game = read_record(Path(__file__).parents[1] / "samples" / "blocks-game-tetrio-v3.json")
    assert (game.pieces, game.lines, game.attack, game.state.attacks) == (60, 27, 65, (2, 1))

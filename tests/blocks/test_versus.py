"""The game as a value, attack, garbage and matches."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.blocks.staging import MODERN, filled_in, staged
from tilewright import IllegalMoveError, InputError, Limit
from tilewright.blocks import (
    Game,
    Input,
    Match,
    Piece,
    Placement,
    Rules,
    Spin,
    make_player,
    read_match,
    read_record,
    write_match,
    write_record,
)
from tilewright.blocks.autoplay import play_round
from tilewright.blocks.timeline import Timeline
from tilewright.core.generator import Generator

SAMPLES = Path(__file__).parents[1] / "samples"
UPRIGHT_I = Placement(Piece.I, 1, 0, 0)


def well(lines, rules=MODERN, **changes):
    """An upright I clears so many lines, and leaves something."""
    picture = "........#. " + ".######### " * lines
    return replace(staged(picture, "I", rules).state, **changes)


@pytest.mark.parametrize(
    ("picture", "where", "spin", "attack"),
    [
        (".#########", (1, 0, 0), Spin.MINI, 0),
        ("#..####### #.########", (1, 1, 0), Spin.MINI, 1),
        ("##...####. ###.######", (2, 2, 0), Spin.FULL, 2),
        ("..#....... ##...##### ###.######", (2, 2, 0), Spin.FULL, 4),
        ("#......... #.######## #..####### #.########", (1, 1, 0), Spin.FULL, 6),
    ],
)
def test_the_attack_of_spins(picture, where, spin, attack):
    state, placement = staged(picture, "T").state, Placement(Piece.T, *where, spin=spin)
    for chained in (False, True):
        after = replace(state, back_to_back=chained).advance(placement)
        assert (after.last_clear.attack, after.back_to_back) == (attack + chained, True)


def test_the_attack_of_plain_clears_and_what_breaks_a_chain():
    after = [well(lines, back_to_back=True).advance(UPRIGHT_I) for lines in range(5)]
    assert [each.last_clear.attack for each in after] == [0, 0, 1, 2, 5]
    assert [each.back_to_back for each in after] == [True, False, False, False, True]
    assert well(4).advance(UPRIGHT_I).last_clear.attack == 4


def test_combos():
    attacks = [well(1, combo=combo).advance(UPRIGHT_I).last_clear.attack for combo in range(14)]
    assert attacks == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5]
    assert [well(lines, combo=3).advance(UPRIGHT_I).combo for lines in (0, 1)] == [0, 4]


def test_a_perfect_clear_takes_the_place_of_the_rest():
    state = replace(staged(".######### " * 4, "I").state, combo=5, back_to_back=True)
    assert state.advance(UPRIGHT_I).last_clear.attack == 10


@pytest.mark.parametrize(
    ("blocking", "lines", "waiting", "sent", "risen", "left"),
    [
        ("limited", 4, 3, 1, 0, 0),
        ("limited", 4, 6, 0, 2, 0),
        ("limited", 0, 13, 0, 10, 3),
        ("full", 4, 6, 0, 0, 2),
        ("full", 0, 6, 0, 6, 0),
    ],
)
def test_cancelling_and_rising(blocking, lines, waiting, sent, risen, left):
    state = well(lines, Rules(blocking=blocking), garbage=waiting)
    after, calm = state.advance(UPRIGHT_I, Generator(1)), state.advance(UPRIGHT_I)
    holes = after.last_clear.holes
    assert (after.last_clear.sent, len(holes), after.garbage) == (sent, risen, left)
    rows = {(x, y) for y, hole in enumerate(reversed(holes)) for x in range(10) if x != hole}
    assert filled_in(after.field) == rows | {(x, y + risen) for x, y in filled_in(calm.field)}
    assert calm.garbage == risen + left


@pytest.mark.parametrize("messiness", [0, 30, 100])
def test_a_hole_is_drawn_anew_as_often_as_the_rules_say(messiness):
    state, generator = well(0, Rules(messiness=messiness), garbage=10), Generator(2)
    rises = [state.advance(UPRIGHT_I, generator).last_clear.holes for _ in range(400)]
    moved = sum(holes[row] != holes[row + 1] for holes in rises for row in range(9))
    assert moved / 3600 == pytest.approx(0.009 * messiness, abs=0.025)
    assert {holes[0] for holes in rises} == set(range(10))


def test_a_state_is_a_value_and_refuses_what_cannot_be():
    state = well(1)
    by_hold = next(each for each in state.placements() if each.uses_hold)
    after = state.advance(by_hold)
    assert (after.held, after.queue, state) == (Piece.I, state.queue[2:], well(1))
    assert len({after, state.advance(by_hold), state}) == 2
    wrong = {"row": 3}, {"column": 1}, {"piece": Piece.O, "row": 1}, {"spin": Spin.FULL}
    for change in wrong:
        with pytest.raises(IllegalMoveError):
            state.advance(UPRIGHT_I._replace(**change))
    with pytest.raises(IllegalMoveError, match="hold"):
        state.hold().advance(by_hold)


@pytest.mark.parametrize(
    "change",
    [
        {"line_attack": (1, 2)},
        {"combo_attack": ()},
        {"spin_attack": (1, 2, -1)},
        {"blocking": "no"},
    ],
)
def test_bad_rules_of_attack_are_refused(change):
    with pytest.raises(InputError, match=next(iter(change))):
        Rules(**change)


def test_garbage_changes_no_piece_and_its_record_replays(tmp_path):
    rules = Rules.named("versus", combo_attack=[1, 2])
    game, calm = Game(rules, 4), Game(rules, 4)
    game.receive(3)
    for each in (game, calm):
        each.follow([None, Input.HARD_DROP] * 3)
    assert [row.count("G") for row in game.rows[:4]] == [9, 9, 9, 0]
    assert (game.rows[3:], game.next) == (calm.rows[:-3], calm.next)
    for each in (game, calm):
        write_record(each, path := tmp_path / "game.json")
        assert read_record(path).state == each.state
    assert Timeline(game).at(3).rows == game.rows


def test_a_timeline_has_the_garbage_that_waited_when_a_piece_appeared():
    match, waiting = Match(seed=3), [0]
    players = [make_player("dellacherie"), make_player("bot")]
    while not match.over:
        play_round(match, players, Limit(nodes=2000))
        waiting.append(match.games[0].state.garbage)
    timeline = Timeline(match.games[0])
    assert [timeline.at(pieces).state.garbage for pieces in range(len(waiting))] == waiting
    assert any(waiting)


def played(seed, specs=("bot", "dellacherie")):
    match, players = Match(seed=seed), [make_player(spec) for spec in specs]
    while not match.over:
        play_round(match, players, Limit(nodes=2000))
    return match


def test_a_match_replays_from_its_record(tmp_path):
    match = played(3)
    write_match(match, tmp_path / "match.json")
    again = read_match(tmp_path / "match.json")
    assert [game.rows for game in again.games] == [game.rows for game in match.games]
    assert (again.winner, again.games[0].sent > 20) == (0, True)
    assert [game.rows for game in played(3).games] == [game.rows for game in match.games]


def test_the_frozen_samples():
    match, game = (
        read_match(SAMPLES / "blocks-match-v1.json"),
        read_record(SAMPLES / "blocks-game-v2.json"),
    )
    assert (match.winner, match.players, game.rows) == (0, ["auto", "bcts"], match.games[1].rows)
    assert any("G" in row for row in game.rows)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda match: {"winner": 1}, "winner"),
        (lambda match: {"games": match["games"][:1]}, "games must"),
        (lambda match: {"games": [match["games"][0]] * 2}, "seeds"),
        (lambda match: {"players": [1, 2]}, r"players\[0\] must"),
        (lambda match: {"games": [match["games"][0] | {"lines": 999}, {}]}, "game 1: .* lines"),
    ],
)
def test_a_match_that_does_not_add_up_is_refused(tmp_path, change, cause):
    document = json.loads((SAMPLES / "blocks-match-v1.json").read_text())
    (tmp_path / "match.json").write_text(json.dumps(document | change(document)))
    with pytest.raises(InputError, match=cause):
        read_match(tmp_path / "match.json")


def test_garbage_that_nobody_sent_is_refused(tmp_path):
    match = Match(seed=1)
    match.games[0].receive(1)
    write_match(match, tmp_path / "match.json")
    with pytest.raises(InputError, match="more garbage"):
        read_match(tmp_path / "match.json")

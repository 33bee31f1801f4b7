"""No inputs keep a piece in play for ever, though a record of the first release may have."""

import graphlib
from pathlib import Path

import pytest

from tests.blocks.staging import MODERN, play, staged
from tilewright.blocks import Game, Input, Piece, Rules, read_record, write_record
from tilewright.blocks.game import in_flight, log_of
from tilewright.blocks.record import events_of
from tilewright.blocks.timeline import Timeline

STALLED = Path(__file__).parents[1] / "samples" / "blocks-game-stalled-v1.json"
TWO_TURNS_A_LANDING = "AC" + "." * 60
STEERING = (Input.LEFT, Input.RIGHT, Input.CLOCKWISE, Input.ANTICLOCKWISE, Input.HALF_TURN)


def test_the_keys_of_the_stall_now_lock_the_piece():
    game = Game(MODERN, 1)
    for event in events_of(read_record(STALLED)):
        if not game.pieces:
            game.follow([event and event[0]])
    assert game.pieces == 1
    assert game.ticks <= 60 * (MODERN.lock_resets + 1)


def test_the_stalled_record_replays_exactly_and_goes_on_under_the_limit(tmp_path):
    game = read_record(STALLED)
    assert (game.ticks, game.pieces, game.score) == (3600, 0, 20)
    write_record(game, tmp_path / "again.json")
    as_newest = STALLED.read_text().replace('"version": 1', '"version": 3')
    assert (tmp_path / "again.json").read_text() == as_newest
    assert play(game, "." + TWO_TURNS_A_LANDING).pieces == 1
    write_record(game, tmp_path / "on.json")
    assert log_of(read_record(tmp_path / "on.json")) == log_of(game)
    timeline = Timeline(game)
    assert timeline.at(1).rows == timeline.game_from(1).rows == game.rows
    assert timeline.at(1).ticks > 3600


def test_a_piece_with_no_resets_left_still_has_its_first_lift():
    game = play(staged("", "T"), "_" + "LR" * 8)
    assert game.press(Input.CLOCKWISE)


def can_stall(motion, start, *, limits_lifts):
    """Whether the states that any inputs and ticks lead to hold a loop with a tick in it."""

    def before_next_tick(falling):
        found = [falling]
        for state in found:
            steered = (motion.steered(state, key, limits_lifts=limits_lifts) for key in STEERING)
            for after in filter(None, (*steered, motion.lowered(state, 1))):
                # A count that nothing reads would only multiply the states.
                after = after._replace(kick=-1, lifts=after.lifts if limits_lifts else 0)
                if after not in found:
                    found.append(after)
        return found

    graph, waiting = {}, [start]
    while waiting:
        if (state := waiting.pop()) not in graph:
            graph[state] = set(filter(None, map(motion.ticked, before_next_tick(state))))
            waiting += graph[state]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError:
        return True
    return False


@pytest.mark.slow
@pytest.mark.parametrize(("lock_ticks", "lock_resets"), [(2, 2), (0, 0)])
@pytest.mark.parametrize("picture", ["", "#... ##.#"])
def test_no_inputs_at_all_can_stall_a_piece(picture, lock_ticks, lock_resets):
    small = {"width": 4, "height": 4, "hidden_rows": 2, "gravity": "linear", "start_level": 14}
    rules = Rules(**small, lock_ticks=lock_ticks, lock_resets=lock_resets)
    flights = [in_flight(staged(picture, piece.name, rules)) for piece in Piece]
    assert not any(can_stall(*flight, limits_lifts=True) for flight in flights)
    assert any(can_stall(*flight, limits_lifts=False) for flight in flights)

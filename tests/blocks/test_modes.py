import json
import re
from pathlib import Path

import pytest

from tests.blocks.staging import LAB, MODERN, RESEARCH, play, stage, staged
from tilewright import InputError, Limit
from tilewright.blocks import Game, Input, make_player, read_record, write_record
from tilewright.blocks.autoplay import autoplay, new_game, plan_for, rival_plan, rival_player
from tilewright.blocks.figures import figure_texts, figures_of
from tilewright.blocks.game import log_of, touches_of
from tilewright.blocks.modes import Mode, mode_of, with_mode
from tilewright.blocks.record import from_document, to_document
from tilewright.blocks.storage import result_of
from tilewright.blocks.timeline import Timeline, rewound
from tilewright.blocks.versus import STRENGTHS, VersusGame

SAMPLES = Path(__file__).parents[1] / "samples"


def played(mode, pace=None, player="bot:nodes=500", base=MODERN, most=1000, **changes):
    game = new_game(with_mode(base, mode, **changes), 3)
    list(autoplay(game, make_player(player, jobs=1), Limit(), most, pace))
    return game


@pytest.mark.parametrize("base", [MODERN, LAB])
@pytest.mark.parametrize("mode", Mode)
def test_a_mode_is_told_from_its_rules_and_leaves_no_trace(mode, base):
    rules = with_mode(base, mode)
    assert (mode_of(rules), with_mode(rules, Mode.MARATHON)) == (mode, base)


def test_the_research_game_has_no_modes():
    with pytest.raises(InputError, match="no clock"):
        with_mode(RESEARCH, Mode.SPRINT)


def test_a_sprint_ends_with_the_piece_that_makes_its_lines():
    game = played(Mode.SPRINT, goal_lines=12)
    assert Timeline(game).at(game.pieces - 1).lines < 12 <= game.lines
    assert (game.won, game.over, game.level) == (True, True, 1)
    assert (result_of(game).value, result_of(game).is_time) == (game.ticks, True)


@pytest.mark.parametrize("mode", [Mode.SPRINT, Mode.MARATHON])
def test_practice_sets_no_best(mode):
    rules = with_mode(MODERN, mode, goal_lines=1)
    timed, practice = (
        play(stage(game, "###....###", "I"), "..X")
        for game in (Game(rules, 1), rewound(Game(rules, 1), 0, is_practice=True))
    )
    assert timed.won == practice.won == (mode is Mode.SPRINT)
    assert (result_of(timed).value, result_of(practice).value) == (
        2 if timed.won else timed.score,
        0,
    )


def test_a_lost_race_has_no_time():
    game = play(Game(with_mode(MODERN, Mode.SPRINT), 1), ".X" * 30)
    assert (game.over, game.won, result_of(game).value) == (True, False, 0)


@pytest.mark.parametrize("base", [MODERN, LAB])
def test_ultra_lasts_two_minutes_at_the_pace_that_is_asked(base):
    game = played(Mode.ULTRA, 0.5 if base is MODERN else 1.5, "bcts", base)
    assert (game.won, figure_texts(game)["time"]) == (True, "2:00.00")
    pace = figures_of(game)["pieces_per_second"]
    assert pace == pytest.approx(0.5 if base is MODERN else 1.5, abs=0.02)
    assert not game.press(Input.HARD_DROP)


def test_dig_shows_ten_rows_at_most_and_ends_with_the_last():
    game = played(Mode.DIG, player="bot:nodes=3000", goal_garbage=18)
    timeline = Timeline(game)
    holes = [row.index(".") for row in timeline.at(0).rows if "G" in row]
    assert (len(holes), any(map(int.__eq__, holes, holes[1:]))) == (10, False)
    moments = [timeline.at(pieces) for pieces in range(game.pieces + 1)]
    standing = [sum("G" in row for row in each.rows) for each in moments]
    cleared = sum("G" in row for each in moments[1:] for row in each.last_lock.cleared.values())
    assert (max(standing), min(standing[:-1]) > 0, standing[-1]) == (10, True, 0)
    assert (cleared, game.won) == (18, True)


@pytest.mark.parametrize("mode", [Mode.MARATHON, Mode.ULTRA])
@pytest.mark.parametrize(
    ("picture", "piece", "keys", "points", "bonus"),
    [
        ("###....###", "I", "X", 100, 800),
        ("####..#### " * 2, "O", "X", 300, 1200),
        ("####..#### " + "#####.#### " * 2, "L", "CCCRX", 500, 1800),
        ("#####.#### " * 4, "I", "CX", 800, 2000),
    ],
)
def test_a_perfect_clear_scores_only_in_the_new_modes(mode, picture, piece, keys, points, bonus):
    game = play(staged(picture, piece, with_mode(MODERN, mode)), keys)
    expected = points + bonus * (mode is Mode.ULTRA)
    assert (game.last_lock.points, game.clears["perfect_clear"]) == (expected, 1)


def test_the_strong_side_of_a_versus_game_wins_and_garbage_crosses():
    won = played(Mode.VERSUS, 3, opponent="beginner")
    lost = played(Mode.VERSUS, 0.3, "bcts", opponent="hard")
    assert (won.won, won.rival.over, lost.over, lost.won) == (True, True, True, False)
    assert 0 < won.rival.received <= won.sent
    assert 0 < lost.received <= lost.rival.sent
    assert figures_of(lost.rival)["pieces_per_second"] == pytest.approx(1.5, abs=0.15)


@pytest.mark.parametrize("base", [MODERN, LAB])
@pytest.mark.parametrize("opponent", STRENGTHS)
def test_every_opponent_plays_under_either_preset(opponent, base):
    assert played(Mode.VERSUS, 0.4, "bcts", base, 2, opponent=opponent).rival.pieces


@pytest.mark.parametrize("mode", Mode)
def test_a_record_of_any_mode_replays_exactly(mode, tmp_path):
    game = played(mode, 2, most=45)
    write_record(game, tmp_path / "game.json")
    again = read_record(tmp_path / "game.json")
    assert (to_document(again), again.state) == (to_document(game), game.state)


def test_a_versus_game_can_be_taken_over_at_any_piece():
    game = played(Mode.VERSUS, 1, opponent="hard", most=25)
    assert game.received
    for pieces in range(game.pieces):
        earlier = rewound(game, pieces, is_practice=False)
        assert log_of(game.rival).startswith(log_of(earlier.rival).rstrip("0123456789"))
        assert from_document(to_document(earlier)).rows == Timeline(game).at(pieces).rows


@pytest.mark.parametrize("name", ["versus-v2", "versus-v3", "practice-v2", "practice-v3"])
def test_the_frozen_samples_open_and_are_written_back_the_same(name, tmp_path):
    path = SAMPLES / f"blocks-game-{name}.json"
    game = read_record(path)
    write_record(game, tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == re.sub(
        r'"version": \d', '"version": 3', path.read_text()
    )
    assert game.is_practice == ("p" in touches_of(game)) == name.startswith("practice")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda game: game["rival"].update(seed=1), "rival"),
        (lambda game: game.update(rival=[]), "rival must be"),
        (lambda game: game.update(inputs="(5)"), "character 1 of inputs"),
        (lambda game: game["rival"].update(inputs="(5"), "character 1 of inputs"),
        (lambda game: game["rival"].update(inputs="(5000001)"), "limit of 5,000,000 ticks"),
        (lambda game: game.update(keys="p"), "a mark for each input"),
        (lambda game: game.update(keys="?"), "keys must have only"),
        (lambda game: game.update(start={"field": ["G" * 10], "queue": "", "hold": ""}), "full"),
    ],
)
def test_a_record_that_is_not_true_is_refused(change, cause, tmp_path):
    change(document := json.loads((SAMPLES / "blocks-game-versus-v2.json").read_text()))
    (tmp_path / "game.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=cause):
        read_record(tmp_path / "game.json")


def test_figures_are_by_the_clock_and_have_no_value_before_it_runs():
    game = staged("#########. #########. #########. #########. #........#", "I")
    assert set(figure_texts(game).values()) == {"0:00.00", "-", "0"}
    play(game, "CRRRR" + "." * 30 + "X")
    assert [*figures_of(game).values()] == [0.5, 2, 480, 3]
    assert figures_of(rewound(Game(), 0, is_practice=True))["time"] is None


def against_a_slow_opponent(seconds_a_plan, pieces):
    """As the window plays it: each of the opponent's plans arrives late."""
    game = VersusGame(with_mode(MODERN, Mode.VERSUS, opponent="bcts", opponent_pace=2), 1)
    player, opponent, locks = make_player("bcts"), rival_player(game), []
    due = wait = round(60 * seconds_a_plan)
    while game.pieces < pieces:
        for step in plan_for(game, player, Limit(), 1.5)[1]:
            if game.wants_plan and game.ticks >= due:
                game.take_plan(rival_plan(game.rival, opponent)[1])
            game.follow([step])
            if game.rival.pieces > len(locks):
                locks.append(game.ticks)
                due = game.ticks + wait
    return game, locks


@pytest.mark.parametrize(("seconds_a_plan", "pace"), [(0.2, 2), (1.5, 1 / 1.5), (4, 1 / 4)])
def test_a_slow_opponent_plays_slowly_and_its_record_says_so(seconds_a_plan, pace):
    game, locks = against_a_slow_opponent(seconds_a_plan, 30)
    assert locks == pytest.approx([60 * n / pace for n in range(1, len(locks) + 1)], rel=0.04)
    again = from_document(document := to_document(game))
    assert (to_document(again), again.rival.state) == (document, game.rival.state)
    assert ("(" in document["rival"]["inputs"]) == (pace != 2)
    rival = Timeline(again).rival
    assert [rival.at_tick(tick).pieces for tick in locks] == [*range(1, len(locks) + 1)]
    assert figures_of(rival.at(len(locks)))["pieces_per_second"] == pytest.approx(pace, rel=0.04)
    for pieces in range(0, game.pieces, 3):
        earlier = from_document(to_document(rewound(game, pieces, is_practice=False)))
        assert earlier.rival.pieces == pytest.approx(earlier.ticks / 60 * pace, abs=1.2)

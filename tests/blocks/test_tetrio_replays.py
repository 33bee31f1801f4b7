"""The sample has our bot's keys, under season 2 and then 1, with the totals that triangle gave."""

import json
from pathlib import Path

import pytest

from tilewright import InputError
from tilewright.blocks import Rules
from tilewright.blocks.tetrio import read_replay
from tilewright.blocks.tetrio.chance import pieces_for
from tilewright.blocks.timeline import Timeline, rewound
from tilewright.formats import read_games
from tilewright.render.reels import BlocksReel

SAMPLE = Path(__file__).parents[2] / "examples" / "match.ttrm"


def side_of(document):
    return document["replay"]["rounds"][0][0]["replay"]


def solo(keys, frames=200, **handling):
    """Plays (key, frame down, frame up). The seed deals L, O, S, T."""
    events = sorted(
        (frame, kind, key)
        for key, *both in keys
        for frame, kind in zip(both, ("keydown", "keyup"), strict=True)
    )
    log = {
        "frames": frames,
        "options": {"seed": 12345, "handling": {"das": 10, "arr": 2, "sdf": 41} | handling},
        "events": [
            {"frame": int(at), "type": kind, "data": {"key": key, "subframe": at % 1}}
            for at, kind, key in events
        ],
    }
    return read_replay(json.dumps({"replay": log})).game(0, 0)


def test_the_pieces_of_a_seed():
    pieces = pieces_for(12345, 10, avoids_awkward_first=False)
    assert "".join(piece.name for piece in pieces).startswith("LOSTIJZLOZ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_side_comes_to_its_totals(tmp_path, encoding):
    (path := tmp_path / "renamed.txt").write_text(SAMPLE.read_text(), encoding)
    games = [*read_games(path)]
    assert [(game.lines, game.attack) for game in games] == [(13, 22), (18, 39), (22, 41), (18, 25)]
    assert [game.source[1:] for game in games[1:3]] == [("Right", 1), ("Left", 2)]
    assert [game.rules.spins for game in games[1:3]] == ["all-mini+", "t"]


def test_the_old_format_reads_alike():
    new = side_of(json.loads(SAMPLE.read_text()))
    first = {"frame": 0, "type": "full", "data": {"options": new["options"]}}
    last = {"frame": new["frames"], "type": "end", "data": {"export": new["results"]}}
    log = {"frames": new["frames"], "events": [first, *new["events"], last]}
    old = {"ismulti": True, "ts": "2026", "data": [{"board": [], "replays": [log, log]}]}
    assert [game.attack for game in read_games(text=json.dumps(old))] == [22, 22]


@pytest.mark.parametrize(("up", "column"), [(10.4, 4), (10.6, 5), (12.4, 5), (12.6, 6)])
def test_a_held_key_repeats_to_the_subframe(up, column):
    game = solo([("moveRight", 0.5, up), ("hardDrop", 20, 21)])
    assert game.last_lock.placement.column == column


@pytest.mark.parametrize(
    ("frame", "safelock", "pieces"), [(34, True, 1), (34, False, 2), (45, True, 2)]
)
def test_safe_lock_ignores_a_drop_just_after_a_lock(frame, safelock, pieces):
    assert solo([("softDrop", 0, 2), ("hardDrop", frame, 50)], safelock=safelock).pieces == pieces


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda side: side["results"]["stats"].update(lines=12), "round 1, game 1: .* 13, not 12"),
        (lambda side: side["options"].update(seed=5, novel=1), "totals.* settings 'novel'"),
        (lambda side: side["options"].update(bagtype="classic"), "bagtype is 'classic'"),
        (lambda side: side["options"].update(g="fast"), "options.g"),
    ],
)
def test_a_wrong_game_is_not_given_but_the_others_are(change, message):
    change(side_of(document := json.loads(SAMPLE.read_text())))
    errors = []
    assert len([*read_games(text=json.dumps(document), on_error=errors.append)]) == 3
    with pytest.raises(InputError, match=message):
        raise errors[0]


def test_a_file_that_is_cut_short_is_refused():
    with pytest.raises(InputError, match="not whole JSON"):
        next(read_games(text=SAMPLE.read_text()[:5000]))


def test_practice_goes_on_from_any_moment_with_the_same_pieces():
    game = next(read_games(SAMPLE))
    moment, practice = Timeline(game).at(20), rewound(game, 20, is_practice=True)
    assert (practice.rows, practice.state.queue) == (moment.rows, moment.state.queue)
    assert practice.rules.turning == Rules.named("tetrio").turning


def test_its_pictures_name_its_source_and_no_seed():
    assert BlocksReel(Timeline(next(read_games(SAMPLE)))).settings == "TETR.IO, round 1, Left"

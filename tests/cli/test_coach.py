"""`hint` on games, `hint --follow`, `review`, and `replay --gif`."""

import os
from pathlib import Path

import pytest
from PIL import Image

from tests.boards import SAMPLE, random_game
from tilewright.twenty48 import Game, Rules, write_record

SAMPLES = Path(__file__).parents[1] / "samples"
NEW, OLD = SAMPLES / "replay-new.txt", SAMPLES / "replay-old.txt"
QUICK = "--depth", 1, "--json"


@pytest.mark.slow
@pytest.mark.parametrize("path", [NEW, OLD, SAMPLES / "browser-state.json"])
def test_a_file_an_argument_and_standard_input_agree(tilewright, path):
    text = path.read_text("utf-8")
    runs = tilewright("hint", path, *QUICK), tilewright("hint", text, *QUICK)
    for run in (*runs, tilewright("hint", *QUICK, stdin=text)):
        assert run.objects[0]["board"] == SAMPLE.rows


def test_exponents_and_columns(tilewright):
    row = ",".join(map(str, [7, *SAMPLE.exponents, 3]))
    run = tilewright("hint", "--exponents", "--columns", "2-17", *QUICK, stdin=row)
    assert run.objects[0]["board"] == SAMPLE.rows
    typed = "1 1 0 0\n2 0 0 0\n0 3 0 0\n0 0 0 0\n5 0 0 0 / 0 1 0 0 / 0 0 0 0 / 0 0 0 0"
    first, second = tilewright("hint", "--follow", "--exponents", *QUICK, stdin=typed).objects
    assert (first["board"][2], second["board"][0]) == ([0, 8, 0, 0], [32, 0, 0, 0])


@pytest.mark.slow
def test_review_and_replay_take_what_2048verse_writes(tilewright, tmp_path):
    (path := tmp_path / "game.txt").write_bytes("replay_2x4!-%!èIëèDa!`)d".encode("latin-1"))
    rows = [[2, 2, 4, 8], [4, 4, 2, 2]]
    text = tilewright("review", path, "--depth", 1).out
    assert "12 moves, score 28" in text
    run = tilewright("hint", *QUICK, stdin=text)
    assert (run.code, run.objects[0]["board"]) == (0, rows)
    assert tilewright("replay", path, "--gif", tmp_path / "a.gif", "--end", 1).code == 0
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 5


@pytest.mark.parametrize(("command", "name"), [("review", "a.png"), ("replay", "a.gif")])
@pytest.mark.parametrize("victim", [OLD, SAMPLES / "weights-v1.safetensors"])
def test_a_picture_replaces_no_input_and_no_network(tilewright, tmp_path, command, name, victim):
    (out := tmp_path / name).write_bytes(victim.read_bytes())
    flag = "--plot" if command == "review" else "--gif"
    run = tilewright(command, out if victim == OLD else OLD, flag, out)
    assert (run.code, "cannot write" in run.err) == (2, True)
    assert out.read_bytes() == victim.read_bytes()


@pytest.mark.slow
def test_our_own_output_reads_back(tilewright):
    for command in (["hint", NEW], ["review", NEW], ["hint", "--follow", NEW]):
        run = tilewright("hint", *QUICK, stdin=tilewright(*command, "--depth", 1).out)
        assert (run.code, run.objects[0]["board"]) == (0, SAMPLE.rows)
    solved = tilewright("solve", "--player", "greedy", "--seed", 1).out
    assert tilewright("hint", *QUICK, stdin=solved).code == 0


def test_the_order_of_a_bitboard_is_said_once(tilewright):
    run = tilewright("hint", *QUICK, stdin="0x1431011400020011\n" * 2)
    assert (run.objects[1]["board"], run.err.count("--nibbles high")) == (SAMPLE.rows, 1)
    run = tilewright("hint", "0x1100200041101341", "--nibbles", "high", *QUICK)
    assert run.objects[0]["board"] == SAMPLE.rows


def test_following_a_game_from_its_tiles_alone(tilewright):
    game, boards = random_game(Rules(), 5, 12), []
    lines = ["Score: 0"] + [" ".join(map(str, row)) for row in game.start.rows]
    for move, tile in zip(game.moves, game.spawns, strict=True):
        lines.append(f"{move.name} {'abcd'[tile.column]}{tile.row + 1} {tile.value}")
        boards.append(random_game(Rules(), 5, len(boards) + 1).board.rows)
    run = tilewright("hint", "--follow", *QUICK, stdin="\n".join([*lines, "z9", "back"]))
    assert [each["board"] for each in run.objects] == [game.start.rows, *boards, boards[-2]]
    assert (run.code, "step 13: " in run.err) == (2, True)


@pytest.mark.slow
def test_review_of_several_games_and_a_bad_one(tilewright, tmp_path):
    write_record(lost := random_game(Rules(), 0, 1000), tmp_path / "lost")
    run = tilewright(
        "review", NEW, "README.md", tmp_path / "lost", "-", "--json", stdin=OLD.read_text("utf-8")
    )
    new, own, old = run.objects
    for each in (new, old):
        assert (each["board"], each["score"], each["moves"]) == (SAMPLE.rows, 108, 24)
    assert (own["score"], new["lost_at"]) == (lost.score, None)
    assert own["lost_at"]["move"] <= lost.move_count
    costs = [mistake["cost"] for mistake in own["mistakes"]]
    assert costs == sorted(costs, reverse=True) != []
    assert (run.code, "README.md is not a Tilewright record" in run.err) == (2, True)


@pytest.mark.slow
def test_review_finds_the_last_game_that_was_begun(tilewright, home, tmp_path):
    assert "no game has been played" in tilewright("review").err
    (home / "2048" / "games").mkdir(parents=True)
    games = {"games/a.json": random_game(Rules(), 1), "games/b.json": random_game(Rules(), 0, 1000)}
    for age, (name, game) in enumerate([*games.items(), ("current.json", Game())]):
        write_record(game, home / "2048" / name)
        os.utime(home / "2048" / name, (age, age))
    run = tilewright("review", "--plot", tmp_path / "course.svg")
    assert f"score {games['games/b.json'].score:,}" in run.out
    assert all(words in run.out for words in ("Accuracy", "was better", "was lost at move"))
    assert "lost here" in (tmp_path / "course.svg").read_text()


@pytest.mark.parametrize(
    ("path", "span", "frames"),
    [
        (OLD, [], 24 * 4 + 1),
        (OLD, ["--start", 3, "--end", 4], 9),
        (SAMPLES / "blocks-game-lab-v1.json", ["--end", 5], 6),
    ],
)
def test_a_gif(tilewright, tmp_path, path, span, frames):
    assert tilewright("replay", path, "--gif", tmp_path / "a.gif", *span).code == 0
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == frames


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["review", "missing.json"], "cannot read missing.json"),
        (["review", '{"a":' * 20_000], "nested too deeply"),
        (["replay", OLD, "--gif", "a.png"], "must end in .gif"),
        (["replay", OLD, "--start", 25], "start must be"),
        (["play", "--from", "2 4 / 4 2"], "is over"),
        (["play", "blocks", "--from", "2 4 / 4 0"], "is not a cell"),
    ],
)
def test_bad_input(tilewright, arguments, message):
    run = tilewright(*arguments)
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_a_review_says_its_level_and_takes_another(tilewright, tmp_path):
    write_record(random_game(Rules(), 0, 1000), path := tmp_path / "game.json")
    usual, chosen = (
        tilewright("review", path, "--json", *flags).objects[0] for flags in ([], ["--level", 1024])
    )
    assert (usual["level"], chosen["level"], chosen["goals"][0]["goal"]) == ("512", "1024", 1024)
    text = " ".join(tilewright("review", path).out.split())
    assert text.index("cost you most") < text.index("Accuracy") < text.index("for level 512")
    refused = tilewright("review", path, "--level", 100)
    assert (refused.code, "best" in refused.err) == (2, True)

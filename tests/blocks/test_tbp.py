import collections
import io
import itertools
import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest

from tests.blocks import plain_bot
from tests.blocks.staging import LAB, MODERN, staged
from tilewright import InputError, Limit, PlayerError
from tilewright.blocks import Game, Piece, Placement, Rules, Spin, make_player
from tilewright.blocks.autoplay import autoplay
from tilewright.blocks.coach.advice import position_at
from tilewright.blocks.players import closing
from tilewright.blocks.tbp import player as tbp
from tilewright.blocks.tbp.messages import move_for, placement_from
from tilewright.blocks.tbp.server import serve
from tilewright.core.command_lines import line_of

QUICK = Limit(time=0.001)
EMPTY_BOARD = [[None] * 10] * 40
START = {"type": "start", "board": EMPTY_BOARD, "queue": [*"TIO"], "hold": None, "combo": 0}
SUGGEST = {"type": "suggest"}


def plain(fault, log):
    return f"tbp:{line_of(sys.executable, plain_bot.__file__, fault, log)}"


def processes_naming(path):
    return [
        each
        for each in psutil.process_iter(["cmdline"])
        if str(path) in (each.info["cmdline"] or ())
    ]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_locations_are_those_of_the_specification():
    for piece, rotation in itertools.product(Piece, range(4)):
        placement = Placement(piece, rotation, 3, 5)
        move = move_for(placement)
        assert plain_bot.cells_of(move["location"]) == set(placement.cells)
        assert placement_from(move, piece).cells == placement.cells


def test_a_bot_plays_at_any_gravity_and_starts_again_only_after_garbage(tmp_path):
    game, log = Game(Rules(start_level=20), 1), tmp_path / "log"
    with closing(make_player(plain("none", log))) as player:
        for analysis in autoplay(game, player, QUICK, 15):
            assert analysis.nodes > 8
            game.receive(2 * (game.pieces == 5))
    told = collections.Counter(log.read_text().split())
    assert (game.pieces, game.lines > 0) == (15, True)
    once = dict.fromkeys(("rules", "quit"), 1)
    assert told == {"start": 2, "stop": 2, "suggest": 15, "play": 13, "new_piece": 13} | once
    wait_until(lambda: not processes_naming(log))


@pytest.mark.parametrize("rules", [MODERN, Rules.named("tetrio")])
def test_a_bot_that_asks_is_told_of_waiting_garbage(tmp_path, rules):
    game, log = Game(rules, 1), tmp_path / "log"
    with closing(make_player(plain("listens", log))) as player:
        for _ in autoplay(game, player, QUICK, 2):
            game.receive(3)
    told = [each for each in log.read_text().split() if each.startswith(("waiting", "suggest"))]
    assert told == ["waiting_garbage0", "suggest", "waiting_garbage3", "suggest"]


def test_our_bot_cancels_the_garbage_that_it_is_told_of():
    board = [[*"GGGGGGGG", None, None]] * 12 + EMPTY_BOARD[12:]
    start, waiting = START | {"board": board, "queue": [*"JL"]}, {"type": "waiting_garbage"}
    (calm, pressed, refused), complaints = served(
        start, SUGGEST, waiting | {"rows": 9}, SUGGEST, waiting | {"rows": -1}, SUGGEST
    )
    assert calm["moves"] != pressed["moves"]
    assert (refused["moves"], "rows must be" in complaints[0]) == ([], True)


def test_rules_and_start_name_the_same_randomizer(tmp_path):
    """The bot ends if they do not."""
    bag, uniform = Game(MODERN, 1).state, Game(Rules(dealing="uniform"), 1).state
    with closing(make_player(plain("none", log := tmp_path / "log"))) as player:
        for state in bag, replace(bag, bag=None), uniform, uniform:
            assert player.analyse(position_at(state, None), state.rules, QUICK).nodes
    assert log.read_text().split().count("rules") == 3


@pytest.mark.parametrize("claimed", ["none", "mini", "full"])
def test_a_spin_counts_whatever_the_bot_calls_it(monkeypatch, claimed):
    state = staged("..#....... ...####### #.########", "T").state
    double = Placement(Piece.T, 2, 0, 0, spin=Spin.FULL)
    offer = [move_for(double) | {"spin": claimed}], None
    monkeypatch.setattr(tbp.TbpPlayer, "_suggestion", lambda *_: offer)
    monkeypatch.setattr(tbp, "warn", (warnings := []).append)
    with closing(make_player(plain("none", os.devnull))) as player:
        bests = [player.analyse(position_at(state, None), MODERN, QUICK).best for _ in range(2)]
    assert (bests, len(warnings)) == ([double] * 2, claimed != "full")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("dies", "ended, with status 1: out of cheese"),
        ("hangs", "sent no suggestion in"),
        ("floods", "sent no suggestion in"),
        ("babbles", "wrote nonsense"),
        ("garbles", "wrote nonsense: a move must have a location"),
        ("floats", r"only illegal moves, the first being \w \w+ \d 17 none"),
        ("gives_up", "offered no move"),
        ("refuses", "refused: 'unsupported_rules'"),
    ],
)
def test_a_bad_bot_is_explained_and_leaves_no_process(tmp_path, monkeypatch, fault, cause):
    if "no suggestion" in cause:
        monkeypatch.setattr(tbp, "SECONDS_TO_ANSWER", 0.5)
    player = make_player(plain(fault, tmp_path / "log"))
    with pytest.raises(PlayerError, match=cause):
        next(autoplay(Game(MODERN, 1), player, QUICK, 1))
    wait_until(lambda: not processes_naming(tmp_path / "log"))


def test_a_bot_runs_from_a_path_with_spaces(tmp_path):
    bot, log = shutil.copy(plain_bot.__file__, tmp_path / "my bot.py"), tmp_path / "its log"
    spec = f"""tbp:"{sys.executable}" '{bot}' none "{log}" """
    with closing(make_player(spec)) as player:
        next(autoplay(Game(MODERN, 1), player, QUICK, 1))
    assert "suggest" in log.read_text()


def test_a_lone_path_needs_no_quotes(tmp_path):
    (path := tmp_path / "my bot.exe").touch()
    with pytest.raises(InputError, match=r"cannot start .*: (Permission|.*Win32|Bad EXE)"):
        next(autoplay(Game(MODERN, 1), make_player(f"tbp:{path}"), QUICK, 1))


def test_a_killed_host_leaves_no_process(tmp_path):
    player = plain("hangs", log := tmp_path / "log")
    with subprocess.Popen(
        [sys.executable, "-m", "tilewright", "solve", "blocks", "--player", player]
    ) as host:
        wait_until(lambda: log.exists() and "suggest" in log.read_text())
        assert len(processes_naming(log)) >= 2
        host.kill()
    wait_until(lambda: not processes_naming(log))


@pytest.mark.parametrize(
    ("spec", "rules", "cause"),
    [
        ("tbp:", MODERN, "name the bot's program"),
        ("tbp:no-such-bot --fast", MODERN, "cannot start 'no-such-bot'"),
        ("tbp:bot 'open", MODERN, "cannot be read"),
        ("tbp:bot", LAB, "not lab"),
    ],
)
def test_a_bot_that_cannot_start_is_refused(spec, rules, cause):
    with pytest.raises(InputError, match=cause):
        next(autoplay(Game(rules, 1), make_player(spec), QUICK, 1))


def served(*messages, limit=Limit(nodes=3000)):  # noqa: B008
    lines = [each if isinstance(each, bytes) else json.dumps(each).encode() for each in messages]
    sink, complaints = io.StringIO(), []
    is_clean = serve(io.BytesIO(b"\r\n".join(lines)), sink, make_player(), limit, complaints.append)
    info, *answers = map(json.loads, sink.getvalue().splitlines())
    assert (info["type"], is_clean) == ("info", not complaints)
    return answers, complaints


@pytest.mark.parametrize("limit", [Limit(), Limit(nodes=3000)])
def test_our_bot_spins_follows_the_hold_and_skips_what_it_does_not_know(limit):
    rows = ["GGG GGGGGG", "GG   GGGGG", "  G       "]
    board = [[cell.strip() or None for cell in row] for row in rows] + EMPTY_BOARD[3:]
    spin = {"location": {"type": "T", "orientation": "south", "x": 3, "y": 1}, "spin": "full"}
    answers, _ = served(
        {"type": "rules", "novel": 1},
        {"type": "novel"},
        START | {"board": board, "queue": ["O"], "back_to_back": True},
        {"type": "new_piece", "piece": "T"},
        SUGGEST,
        {"type": "play", "move": spin},
        {"type": "new_piece", "piece": "I"},
        SUGGEST,
        {"type": "quit"},
        SUGGEST,
        limit=limit,
    )
    ready, first, second = answers
    assert (ready, spin in first["moves"]) == ({"type": "ready"}, True)
    board = plain_bot.after(board, spin)
    for move in second["moves"]:
        at = move["location"]
        assert (at["type"] in "IO", plain_bot.fits(board, at)) == (True, True)
        assert not plain_bot.fits(board, at | {"y": at["y"] - 1})


@pytest.mark.parametrize(
    ("message", "cause", "goes_on"),
    [
        (b"\xff{", "JSON object", True),
        (b"[" * 100_000, "JSON object", True),
        (b" " * 3_000_000 + b"{}", "longer than", True),
        (START | {"board": [[None] * 9]}, "10 cells", False),
        (START | {"board": [["G"] * 10]}, "full row", False),
        (START | {"queue": ["X"]}, "a piece must be", False),
        (START | {"combo": -1}, "combo must be", False),
        ({"type": "new_piece", "piece": []}, "a piece must be", False),
        ({"type": "play", "move": move_for(Placement(Piece.T, 0, 0, 9))}, "rests on", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_our_bot_names_a_bad_line_and_lives_on(message, cause, goes_on):
    (during, after), (complaint,) = served(START, message, SUGGEST, START, SUGGEST)
    assert (bool(during["moves"]), bool(after["moves"])) == (goes_on, True)
    assert complaint.startswith("line 2: ")
    assert cause in complaint


def test_through_the_protocol_our_bot_attacks_too():
    command = line_of(sys.executable, "-m", "tilewright", "tbp", "--nodes", 3000)
    game = Game(Rules.named("versus"), 3)
    with closing(make_player(f"tbp:{command}")) as player:
        list(autoplay(game, player, QUICK, 150))
    assert (game.pieces, game.attack > 90) == (150, True)

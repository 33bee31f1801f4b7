import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pygame
import pyte
import pytest
from vcd.reader import TokenKind, tokenize

from tilewright.twenty48 import Game, Move, Rules, read_record

COMMAND = [sys.executable, "-m", "tilewright", "fpga", "sim"]
ROOT = Path(__file__).parents[2]
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="there are no pseudo-terminals")


def played(rules, seed, moves):
    game = Game(rules, seed)
    for name in moves.split():
        if Move[name] in game.board.legal_moves(rules):
            game.play(Move[name])
    return game


def test_keys_give_the_software_game_a_picture_and_waveforms(tilewright, tmp_path):
    picture, waves = tmp_path / "board.png", tmp_path / "pins.vcd"
    arguments = "fpga sim 2048 --seed 7 --rules lab --spawn furthest --json --probe engine.step"
    run = tilewright(
        *arguments.split(),
        *("--keys", " Left, up;left\nDOWN,", "--screenshot", picture, "--vcd", waves),
    )
    (result,) = run.objects
    game = played(Rules.named("lab", spawn="furthest"), 7, "LEFT UP LEFT DOWN")
    assert (result["board"], result["display"]) == (game.board.rows, str(game.board.max_tile))
    assert f"Sum: {game.board.tile_sum}  Seed: 7\nRules: lab  Difficulty: furth" in result["screen"]
    assert (result["seed"], result["status"], result["leds"]) == (7, "playing", 0b110)
    assert pygame.image.load(picture).size == (1180, 640)

    with waves.open("rb") as file:
        tokens = list(tokenize(file))
    names = {
        token.var.id_code: token.var.reference for token in tokens if token.kind is TokenKind.VAR
    }
    changes = [token.scalar_change for token in tokens if token.kind is TokenKind.CHANGE_SCALAR]
    left = [change.value for change in changes if names[change.id_code] == "btn_left"]
    assert {"tx", "seg_n", "step"} <= set(names.values())
    assert left[0] == left[-1] == "0"
    assert left.count("1") > 2, "two presses, and their bounces"
    assert tokens[-1].time_change == result["cycles"] * 10**9 // 1_843_200


def test_with_no_seed_the_game_is_the_one_whose_seed_is_shown(tilewright):
    (result,) = tilewright("fpga", "sim", "--keys", "down,left", "--json").objects
    assert result["board"] == played(Rules(), result["seed"], "DOWN LEFT").board.rows


@pytest.mark.slow
@needs_posix
def test_a_long_file_of_keys_is_played_whole(tilewright):
    arguments = ("fpga", "sim", "--terminal", "--json", "--clock-hz", 460_800)
    (result,) = tilewright(*arguments, stdin="\f" * 400 + "#77\na").objects
    assert result["board"] == played(Rules(), 77, "LEFT").board.rows


@needs_posix
@pytest.mark.parametrize("name", ["Echo", "FixedClock"])
def test_a_students_design_on_the_serial_line(tilewright, name):
    design = f"tests.own_designs:{name}"
    run = tilewright("fpga", "sim", "--design", design, "--terminal", "--rules", "lab", stdin="[b]")
    assert (run.code, run.out) == (0, "[b]\nLEDs: 00001000\n")


def test_a_design_with_few_ports_feels_the_bounces(tilewright):
    arguments = "fpga sim --design tests.own_designs:Undebounced --keys up,up,up --json"
    (result,) = tilewright(*arguments.split()).objects
    assert (result["board"], result["screen"], result["display"]) == (None, "", "7")
    assert result["leds"] > 3


def test_a_wrong_baud_is_pointed_out(tilewright):
    run = tilewright("fpga", "sim", "--design", "tests.own_designs:TooSlow", "--json")
    assert "had no stop bit" in run.err


def test_without_a_display_it_names_the_other_ways(tilewright, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SSH_CONNECTION", "remote")
    run = tilewright("fpga", "sim", "--design", "tests.own_designs:Echo")
    assert (run.code, "--terminal and --keys" in run.err) == (2, True)


@contextlib.contextmanager
def running(*arguments, **streams):
    with subprocess.Popen([*COMMAND, *arguments], cwd=ROOT, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.slow
@needs_posix
def test_in_a_real_terminal_which_is_left_as_it_was():
    import termios

    near, far = os.openpty()
    before, screen = termios.tcgetattr(far), pyte.Screen(80, 24)
    terminal = pyte.ByteStream(screen)

    def wait_for(*texts):
        while not all(text in "\n".join(screen.display) for text in texts):
            terminal.feed(os.read(near, 4096))

    with running("--terminal", "--seed", "3", "--rules", "lab", stdin=far, stdout=far) as board:
        wait_for("Seed: 3", "Ctrl-C leaves")
        os.write(near, b"\x1b[Dw")
        game = played(Rules.named("lab"), 3, "LEFT UP")
        wait_for(f"Sum: {game.board.tile_sum} ", f"Display [{game.board.max_tile:4}]")
        board.send_signal(signal.SIGINT)
        wait_for("LEDs: 00000100")
        assert board.wait(60) == 130
    assert termios.tcgetattr(far) == before


@pytest.mark.slow
@needs_posix
def test_an_ai_plays_the_virtual_board_over_its_serial_port(tilewright, tmp_path):
    fast = ("--baud", "921600", "--clock-hz", "3686400")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with running("--pty", "--rules", "lab", "--json", *fast, **pipes) as board:
        port = board.stderr.readline().split()[-1]
        connect = ("fpga", "connect", "2048", "--port", port, "--player", "random", "--json")
        (first,) = tilewright(*connect, "--max-moves", 3, "--out", tmp_path / "game.json").objects
        (second,) = tilewright(*connect, "--seed", 5, "--rules", "classic").objects
        board.terminate()
        at_the_pins = json.loads(board.communicate(timeout=60)[0])
    assert (first["capped"], read_record(tmp_path / "game.json").rules) == (
        True,
        Rules.named("lab"),
    )
    assert (at_the_pins["board"], at_the_pins["seed"]) == (second["board"], 5)
    assert (at_the_pins["status"], at_the_pins["display"]) == ("lost", "LoSt")

import re
import shutil
from pathlib import Path

import pygame
import pytest

from tests.blocks.staging import LAB, play
from tilewright.blocks import Game
from tilewright.gateware.blocks.picture import FACES


@pytest.mark.slow
def test_keys_play_the_softwares_game(tilewright, tmp_path):
    keys = "left,LEFT,drop,hold,rotate,right,drop,pause"
    files = "--screenshot", tmp_path / "frame.png", "--vcd", tmp_path / "pins.vcd"
    run = tilewright("fpga", "sim", "blocks", "--seed", 7, "--keys", keys, *files, "--json")
    (result,), game = run.objects, play(Game(LAB, 7), "LLXHARX")
    assert tuple(re.sub("[a-z]", ".", row) for row in result["field"])[::-1] == game.rows
    assert (result["held"], result["next"]) == (game.held.name, game.next[0].name)
    assert (result["status"], result["seed"], run.err) == ("paused", 7, "")
    frame = pygame.image.load(tmp_path / "frame.png")
    face = FACES[".IJLOSTZ".index(game.rows[0][2])]
    assert frame.get_size() == (640, 480)
    assert frame.get_at((262, 442))[:3] == tuple(17 * (face >> at & 15) for at in (8, 4, 0))
    assert "sram_we_n" in (tmp_path / "pins.vcd").read_text()


@pytest.mark.slow
def test_an_ai_presses_the_keys_for_so_many_frames(tilewright):
    command = "fpga", "sim", "blocks", "--seed", 1, "--player", "bcts", "--block-ram"
    (result,) = tilewright(*command, "--frames", 240, "--json").objects
    assert (result["frames"], result["status"]) == (240, "playing")
    assert result["lines"] >= 4
    assert result["display"] == str(result["score"])


@pytest.mark.slow
def test_a_player_needs_no_display(tilewright, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SSH_CONNECTION", "remote")
    assert "Frames: 600" in tilewright("fpga", "sim", "blocks", "--player", "auto").out


def test_a_students_design_is_told_of_its_faults(tilewright, tmp_path):
    source = "from own_designs import Bars\nclass Mine(Bars):\n def __init__(self):"
    (tmp_path / "mine.py").write_text(f"{source} super().__init__(fights=True, front_porch=13)")
    shutil.copy(Path(__file__).parents[1] / "own_designs.py", tmp_path)
    command = "fpga", "sim", "blocks", "--design", "mine:Mine", "--frames", 1, "--json"
    run = tilewright(*command, cwd=tmp_path)
    assert "the data bus at once (first in cycle 5;" in run.err
    assert "colour is not 0 in 1,440 cycles" in run.err
    assert (run.objects[0]["frames"], run.objects[0]["field"]) == (1, None)


def test_a_long_reset_is_waited_for_and_an_endless_one_is_explained(tilewright):
    command = "fpga", "sim", "blocks", "--frames", 5, "--design"
    slow = tilewright(*command, "tests.own_designs:slow_to_start")
    assert (slow.code, "Frames: 5" in slow.out) == (0, True)
    never = tilewright(*command, "tests.own_designs:never_starts")
    assert (never.code, "no picture in 3" in never.err, "in reset" in never.err) == (1, True, True)


@pytest.mark.parametrize(
    ("board", "file", "wanted"),
    [
        ("de2", "top.qsf", ['[15]" PIN_AC10', '"vga_0__hs__io" PIN_A7']),
        ("de2", "top.sdc", ["-period 20.0", "-period 40.0"]),
        ("nexys3", "top.ucf", ['"vga_0__hs__io" LOC=N6', "40.0 ns"]),
        ("nexys4ddr", "top.xdc", ["B11", "-period 40.0"]),
    ],
)
def test_projects(tilewright, tmp_path, board, file, wanted):
    run = tilewright("fpga", "build", "blocks", "--board", board, "--out", tmp_path, "--json")
    text, verilog = (tmp_path / file).read_text(), (tmp_path / "top.v").read_text()
    assert run.objects[0]["clock_hz"] == 25_000_000
    assert [each for each in wanted if each not in text] == []
    assert ("16'bz" in verilog, "altiobuf" in verilog) == (board == "de2", False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sim blocks --keys left,jump", "key 2 must be"),
        ("sim blocks --frames 0", "frames must be"),
        ("sim blocks --rules modern", "has the lab rules"),
        ("sim blocks --spawn closest", "--spawn is for the other game"),
        ("sim blocks --frames 1 --player nobody", "player must be"),
        ("sim blocks --debounce-ms 70", "at most 30"),
        ("sim 2048 --frames 1", "--frames is for the other game"),
        ("verilog blocks --clock-hz 50000000", "24.5 to 25.5 MHz"),
        ("prove blocks --plant-bug merge", "mid-air, stray or bus"),
        ("connect blocks --port nowhere", "sends no screens"),
    ],
)
def test_bad_input(tilewright, arguments, cause):
    run = tilewright("fpga", *arguments.split())
    assert (run.code, run.out) == (2, "")
    assert cause in run.err

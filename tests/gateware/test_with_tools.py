"""What needs Yosys, nextpnr, Icarus Verilog or Verilator."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import gateware_blocks
from benchmarks.gateware_games import SCALED
from benchmarks.gateware_size import size
from tests.boards import random_game
from tests.systems import needs_batch_files, require_simulator
from tilewright.fpga.parts.lib.terminal import Terminal
from tilewright.fpga.virtual.game_board import GameBoard
from tilewright.gateware.designs import GAMES
from tilewright.gateware.flow.verilog import verilog_of
from tilewright.gateware.host import referee
from tilewright.gateware.host.picture import read_picture
from tilewright.gateware.host.screen import board_rules, read_screen
from tilewright.gateware.twenty48.ports import switches_for
from tilewright.twenty48 import Game

pytestmark = pytest.mark.tools

BENCH = Path(__file__).with_name("game_bench.v")


def run(folder, *command):
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def fpga(*arguments):
    command = [sys.executable, "-m", "tilewright", "fpga", *map(str, arguments), "--json"]
    finished = subprocess.run(command, capture_output=True, text=True)
    return finished.returncode, [json.loads(line) for line in finished.stdout.splitlines()]


@pytest.mark.parametrize("game", GAMES)
def test_the_proofs(game):
    code, verdicts = fpga("prove", game)
    assert (code, [verdict["proved"] for verdict in verdicts]) == (0, [True] * 3)


@pytest.mark.parametrize(
    ("game", "bug", "fact"),
    [
        ("2048", "merge", "the sum that it had"),
        ("2048", "spawn", "empty"),
        ("2048", "ending", "ended"),
        ("blocks", "mid-air", "a lock begins only"),
        ("blocks", "stray", "within the field"),
        ("blocks", "bus", "never drive at once"),
    ],
)
def test_a_planted_bug_fails_its_proof(game, bug, fact):
    code, (verdict,) = fpga("prove", game, "--plant-bug", bug)
    assert (code, verdict["proved"]) == (1, False)
    assert fact in verdict["broken"][0]


@needs_batch_files
@pytest.mark.parametrize(("game", "clock_hz"), [("2048", 12_000_000), ("blocks", 25_125_000)])
def test_the_bitstream(tmp_path, game, clock_hz):
    code, (result,) = fpga("build", game, "--board", "icebreaker", "--out", tmp_path / "a folder")
    assert code == 0
    assert b"\x7e\xaa\x99\x7e" in Path(result["bitstream"]).read_bytes()[:32], "the sync word"
    assert 1000 < result["fit"]["logic_cells"] < result["fit"]["logic_cells_available"]
    assert result["fit"]["max_clock_hz"] > result["clock_hz"] == clock_hz


@pytest.mark.parametrize("game", GAMES)
def test_the_size_on_a_spartan_6(game):
    assert 500 < size(game)["LUTs"] <= 1200


@pytest.mark.parametrize("game", GAMES)
def test_verilator_finds_no_latch_and_no_loop(tmp_path, game):
    require_simulator("verilator")

    def lint(text):
        (tmp_path / "game.v").write_text(text)
        run(tmp_path, "verilator", "--lint-only", "-Wwarn-LATCH", "-Wwarn-UNOPTFLAT", "game.v")

    lint(text := verilog_of(GAMES[game], SCALED))
    faults = {
        "LATCH": "reg held; always @* if (rx) held = rst;",
        "UNOPTFLAT": "wire ring = ~ring & rx; always @(posedge clk) $display(ring);",
    }
    for warning, fault in faults.items():
        with pytest.raises(AssertionError, match=warning):
            lint(text.replace("endmodule", f"{fault}\nendmodule", 1))


def in_icarus(folder, parameters, bench=BENCH, standard="-g2001"):
    require_simulator("iverilog")
    options = [f"-Pbench.{each}" for each in parameters]
    run(folder, "iverilog", standard, *options, "-o", "bench", "game.v", bench)
    return run(folder, "vvp", "-n", "bench")


def in_icarus_as_systemverilog_with_no_reset(folder, parameters):
    return in_icarus(folder, [*parameters, "RESET_CYCLES=0"], standard="-g2012")


def in_verilator(folder, parameters, bench=BENCH):
    require_simulator("verilator")
    options = [f"-G{each}" for each in parameters]
    run(folder, "verilator", "--binary", "-Wno-lint", "--top", "bench", *options, "game.v", bench)
    return run(folder, folder / "obj_dir/Vbench")


@pytest.mark.parametrize(
    ("simulator", "rules", "most_moves"),
    [
        (in_icarus, board_rules("lab", "closest"), 10),
        (in_icarus_as_systemverilog_with_no_reset, board_rules("classic", "random"), 2),
        (in_verilator, board_rules("classic", "furthest"), 999),
    ],
)
def test_the_exported_verilog_plays_a_game(tmp_path, simulator, rules, most_moves):
    typed, moves = referee.keys_to_start(8), random_game(rules, 8, most_moves).moves
    (tmp_path / "game.v").write_text(verilog_of(GAMES["2048"], SCALED))
    for name, numbers in (("typed.hex", typed), ("keys.hex", moves)):
        (tmp_path / name).write_text("".join(f"{number:x}\n" for number in numbers))
    parameters = [f"TYPED={len(typed)}", f"KEYS={len(moves)}", f"SWITCHES={switches_for(rules)}"]
    printed = simulator(tmp_path, parameters)

    sent = bytes(map(int, re.findall(r"^tx (\d+)", printed, re.M)))
    screens = re.findall(rb".*?\x1b\[\?25h", sent, re.S)[len(typed) :]
    game, terminal = Game(rules, 8), Terminal()
    for move, screen in zip([None, *moves], screens, strict=True):
        if move is not None:
            game.play(move)
        terminal.feed(screen)
        referee.check(read_screen(terminal.text), game)
    assert game.over or game.move_count == most_moves
    assert f"led {switches_for(rules) | game.over << 4}\n" in printed


@pytest.mark.parametrize("simulator", [in_icarus, in_verilator])
def test_the_exported_verilog_draws_the_same_frame(tmp_path, simulator):
    design, timing = GAMES["blocks"], gateware_blocks.SCALED
    typed = b"2\raaa wddddd ca cdd "
    board = GameBoard(design.build(timing), timing)
    board.uart.send(typed)
    board.run_frames(1)
    assert read_picture(board.monitor.picture).score == 100

    (tmp_path / "game.v").write_text(verilog_of(design, timing))
    (tmp_path / "typed.hex").write_text("".join(f"{number:x}\n" for number in typed))
    printed = simulator(tmp_path, [f"TYPED={len(typed)}"], BENCH.with_name("blocks_bench.v"))
    pixels = [int(digits, 16) for digits in re.findall(r"^pixel (.*)", printed, re.M)]
    assert pixels == board.monitor.picture.ravel().tolist()

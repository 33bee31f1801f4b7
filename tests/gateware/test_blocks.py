"""The whole game at its pins."""

import dataclasses

import numpy as np
import pytest

from benchmarks.gateware_blocks import SCALED, Rig, play_game, shown_for
from tilewright.blocks import Game
from tilewright.fpga.virtual.game_board import FRAME_CYCLES, GameBoard
from tilewright.gateware.blocks import top
from tilewright.gateware.blocks.claims import HastyEngine
from tilewright.gateware.blocks.payloads import FIGURES, RULES, Status
from tilewright.gateware.blocks.picture import BACKGROUND, FACES
from tilewright.gateware.designs import GAMES
from tilewright.gateware.host.picture import read_picture
from tilewright.gateware.timing import PIXEL_CLOCK_HZ, Timing

TRUE = Timing(clock_hz=PIXEL_CLOCK_HZ)


def powered_up(design=GAMES["blocks"], timing=TRUE, probes=()):
    return GameBoard(design.build(timing), timing, probes)


@pytest.fixture(scope="module")
def board():
    return powered_up(probes=["engine.figures", "vga_hs_n", "vga_vs_n", "vga_blank_n"])


def shown(board, typed=b""):
    board.uart.send(typed)
    board.settle()
    return read_picture(board.monitor.picture)


def test_a_game_matches_the_software_after_every_action():
    rig = Rig()
    play_game(rig, 1, 60)
    wanted = ["clears of 1", "holds", "locks by gravity", "presses in the cycle of a tick"]
    assert [name for name in (*wanted, "games lost") if not rig.seen[name]] == []
    assert rig.seen["cycles of the longest action"] < 3000


@pytest.mark.slow
def test_the_comparison_catches_a_piece_that_locks_in_mid_air(monkeypatch):
    monkeypatch.setattr(top, "Engine", HastyEngine)
    rig = Rig()

    def play():
        for seed in range(5):
            play_game(rig, seed, 0)

    with pytest.raises(AssertionError, match="seed"):
        play()


@pytest.mark.slow
def test_block_ram_shows_the_same_frames_as_the_sram():
    pictures = []
    for has_sram in (True, False):
        board = powered_up(dataclasses.replace(GAMES["blocks"], has_sram=has_sram), SCALED)
        assert shown(board).rows == ("." * 10,) * 22, "what the memory held at power-up is gone"
        assert shown(board, b"#3\raaaa dddd c w ").rows[0].strip(".")
        pictures.append(board.monitor.picture)
    assert np.array_equal(*pictures)


def test_the_sync_timing_to_the_pixel(board):
    log = []
    names = ("board.vga_hs_n", "board.vga_vs_n", "board.vga_blank_n")
    board.on_changes.append(
        lambda changes: log.append(np.stack([changes.times, *map(changes.of, names)]))
    )
    board.run(3 * FRAME_CYCLES)
    board.on_changes.pop()
    cycles, *levels = np.concatenate(log, axis=1)
    hs, vs, visible = (np.repeat(each[:-1], np.diff(cycles)) for each in levels)
    sync = np.flatnonzero(np.diff(vs) < 0)[0] + 1
    start = sync + visible[sync:].argmax()
    hs, vs, visible = (each[start:][:FRAME_CYCLES].reshape(525, 800) for each in (hs, vs, visible))
    y, x = np.indices((525, 800))
    assert np.array_equal(visible, (x < 640) & (y < 480))
    assert np.array_equal(hs, ~((x >= 640 + 16) & (x < 640 + 16 + 96)))
    assert np.array_equal(vs, ~((y >= 480 + 10) & (y < 480 + 10 + 2)))


def test_cells_are_20_pixels_from_220_20(board):
    game = Game(RULES, 5)
    assert shown(board, b"#5\r") == shown_for(game)
    picture = board.monitor.picture
    colours = {FACES[1 + game.piece.piece], 0xFFF}
    lit = {(x, y) for y, x in np.argwhere(np.isin(picture[:, 200:440], list(colours))).tolist()}
    assert lit == {
        (20 + 20 * column + x, 20 + 20 * (21 - row) + y)
        for column, row in game.piece.cells
        for x in range(1, 20)
        for y in range(1, 20)
    }
    assert (picture[:, [199, 440]] == BACKGROUND).all()
    assert len({(face >> 9, face >> 5 & 7, face >> 2 & 3) for face in FACES}) == len(FACES)


def lowest_row(board):
    return min(row for _, row in shown(board).cells)


def test_gravity_and_pause_in_true_time(board):
    shown(board, b"#5\r")
    board.run(board.ticks_in(1000))
    assert lowest_row(board) == 20 - 3
    board.switches.flip(2)
    assert (shown(board, b"").status, board.leds.levels) == (Status.PAUSED, 0b010)
    paused = shown(board, b"aw c")
    board.run(board.ticks_in(500))
    assert (shown(board), lowest_row(board)) == (paused, 20 - 3)
    assert shown(board, b"p").status is Status.PLAYING


def test_a_bouncing_button_is_one_step_and_a_held_one_repeats(board):
    def column():
        return min(column for column, _ in shown(board).cells)

    start = min(column for column, _ in shown(board, b"#5\r").cells)
    board.buttons.press("btn_right")
    board.run(board.ticks_in(150))
    board.buttons.release("btn_right")
    assert column() == start + 1
    board.buttons.press("btn_left")
    board.run(board.ticks_in(400))
    board.buttons.release("btn_left")
    assert column() == 0


def test_game_over_stays_until_reset(board):
    over = shown(board, b"#5\r" + b" " * 30)
    assert (over.status, over.piece, board.leds.levels) == (Status.OVER, None, 0b100)
    assert shown(board, b"wasd cp\r") == over
    board.switches.flip(3)
    waiting = shown(board)
    assert (waiting.status, waiting.rows[0], waiting.next) == (Status.WAITING, "." * 10, None)


def test_the_seed_is_typed_or_else_the_moment(board):
    assert shown(board, b"r99\x7f42949672969").seed == 429496729
    assert shown(board, b"5\r\n") == shown_for(Game(RULES, 2**32 - 1))
    seeds = set()
    for _ in range(3):
        shown(board, b"r")
        board.switches.flip(0)
        assert shown(board).status is Status.WAITING, "a switch that is up at power-up starts none"
        board.buttons.tap("btn_up")
        game = shown(board)
        assert game == shown_for(Game(RULES, game.seed))
        seeds.add(game.seed)
    assert len(seeds) == 3


@pytest.mark.parametrize(
    ("score", "display"),
    [(99_999_999, "99999999"), (10**8, "-" * 8), (2**36 - 1, "-" * 8), (7, "7")],
)
def test_large_scores_are_never_shown_wrong(board, score, display):
    shown(board, b"r#5\r")
    figures = {"score": score, "lines": 131_071, "level": 13_108}
    board.simulation["engine.figures"] = FIGURES.const(figures).as_bits()
    game = shown(board, b"x")
    assert (game.score, game.lines, game.level) == tuple(figures.values())
    assert board.digits.text == display

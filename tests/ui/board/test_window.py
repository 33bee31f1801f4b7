"""The virtual board's window, on SDL's dummy screen."""

import time

import pygame
import pytest

from benchmarks.gateware_games import Rig
from tests.blocks.staging import play
from tests.ui.driver import PATIENCE_SECONDS
from tilewright import blocks
from tilewright.app.board.desk import Desk
from tilewright.app.board.legend import Legend
from tilewright.fpga.virtual.game_board import GameBoard
from tilewright.gateware.blocks.picture import FACES
from tilewright.gateware.designs import GAMES
from tilewright.gateware.host.picture import read_picture
from tilewright.gateware.timing import Timing
from tilewright.twenty48 import Game, Move, Rules
from tilewright.ui.board import layout
from tilewright.ui.board.window import board_window

LAB = Rules.named("lab")


class Driver:
    def __init__(self, screen, frames):
        self.screen, self.board, self.frames = screen, screen.desk.board, frames

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline
            next(self.frames)

    def with_board(self, action):
        """The board has a thread of its own."""
        results = []
        self.screen.desk.pacer.ask(lambda: results.append(action()))
        self.wait_until(lambda: results)
        return results[0]

    def command(self, key):
        self.post((pygame.KEYDOWN, {"key": key, "mod": pygame.KMOD_LCTRL, "unicode": "\x10"}))

    def post(self, *events):
        for kind, details in events:
            pygame.event.post(pygame.Event(kind, details))
        next(self.frames, None)

    def tap(self, *keys):
        kinds = (pygame.KEYDOWN, pygame.KEYUP)
        self.post(*((kind, {"key": key}) for key in keys for kind in kinds))

    def type(self, text):
        self.post(*((pygame.KEYDOWN, {"key": ord(each), "unicode": each}) for each in text))

    def pixel_of(self, point):
        window = self.frames.gi_frame.f_locals["window"]
        design = self.frames.gi_frame.f_locals["design"]
        return [round(part * window.size[0] / design[0]) for part in point]

    def click(self, box):
        details = {"button": 1, "pos": self.pixel_of(box.center)}
        self.post((pygame.MOUSEBUTTONDOWN, details), (pygame.MOUSEBUTTONUP, details))

    def colour_at(self, point):
        next(self.frames)
        return self.frames.gi_frame.f_locals["window"].get_surface().get_at(self.pixel_of(point))


@pytest.fixture(scope="module")
def rig():
    return Rig()


@pytest.fixture
def driver(rig):
    rig.board.power_cycle()
    rig.board.switches.set_all(0)
    rig.board.settle()
    with board_window(Desk(rig.board, Legend("2048"))) as window:
        yield Driver(*window)


def test_keys_and_clicks_reach_the_pins_in_order_even_within_one_frame(driver, rig):
    driver.tap(pygame.K_F1, pygame.K_F3)
    driver.click(layout.switches(rig.board)[0])
    driver.type("#12\r")
    driver.tap(pygame.K_LEFT, pygame.K_UP, pygame.K_UP, pygame.K_RIGHT)
    driver.type("a")
    driver.click(layout.buttons(rig.board)[Move.DOWN])
    game = Game(LAB, 12)
    for move in (Move.LEFT, Move.UP, Move.UP, Move.RIGHT, Move.LEFT, Move.DOWN):
        game.play(move)
    driver.with_board(lambda: rig.check(game))
    assert not rig.board.buttons.held
    driver.tap(pygame.K_HOME)
    assert driver.with_board(rig.shown).seed != 12
    driver.tap(pygame.K_ESCAPE)
    assert list(driver.frames) == []


def test_the_display_and_the_leds_are_drawn_from_the_pins(driver, rig):
    top_of_p, led = layout.digit(0).move(0, 4).midtop, layout.leds(rig.board)[2].center
    assert (driver.colour_at(top_of_p).r > 230, driver.colour_at(led).g < 100) == (True, True)
    driver.with_board(lambda: rig.start(LAB, 1))
    driver.wait_until(lambda: driver.colour_at(led).g == 255)
    assert driver.colour_at(top_of_p).r < 100


def test_the_uart_can_have_every_key(driver, rig):
    driver.with_board(lambda: rig.start(LAB, 3))
    driver.tap(pygame.K_F12, pygame.K_HOME, pygame.K_LEFT, pygame.K_ESCAPE)
    (game := Game(LAB, 3)).play(Move.LEFT)
    driver.with_board(lambda: rig.check(game))
    assert driver.screen.is_open


def test_pause_step_and_power(driver, rig):
    driver.with_board(lambda: rig.start(LAB, 3))
    driver.command(pygame.K_p)
    paused_at = driver.with_board(lambda: rig.board.now)
    for _ in range(5):
        next(driver.frames)
    assert rig.board.now == paused_at
    driver.click(layout.command(1))
    assert driver.with_board(lambda: rig.board.now) - paused_at == rig.board.ticks_in(1000 / 60)
    driver.command(pygame.K_r)
    assert driver.with_board(rig.shown).status == "waiting"


def test_blocks_is_played_on_the_monitor_and_its_faults_are_drawn():
    timing = Timing(clock_hz=25_000_000)
    board = GameBoard(GAMES["blocks"].build(timing), timing)
    board.uart.send(b"#7\r")
    with board_window(Desk(board, Legend("blocks"))) as window:
        driver = Driver(*window)
        driver.tap(pygame.K_LEFT, pygame.K_F1, pygame.K_SPACE)
        game = play(blocks.Game(blocks.Rules.named("lab"), 7), "LHX")
        column, row = game.last_lock.placement.cells[0]
        point = layout.MONITOR_SCREEN.move(224 + 20 * column, 444 - 20 * row).topleft
        red = 17 * (FACES[1 + game.last_lock.placement.piece] >> 8)
        driver.wait_until(lambda: abs(driver.colour_at(point).r - red) <= 20)

        driver.command(pygame.K_n)
        frames = driver.with_board(lambda: board.monitor.frames)
        driver.command(pygame.K_n)
        assert driver.with_board(lambda: board.monitor.frames) == frames + 1
        driver.wait_until(lambda: not driver.screen.update(time.perf_counter()))
        board.sram.counts["sram_contention"] += 1
        assert driver.screen.update(0)
    board.settle()
    assert read_picture(board.monitor.picture).rows == game.rows

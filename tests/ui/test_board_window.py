"""The virtual board's window, on SDL's dummy screen."""

import time
from unittest import mock

import pygame
import pytest

from benchmarks.gateware_games import Rig
from tests.blocks.staging import play
from tests.ui.driver import PATIENCE_SECONDS
from tilewright import blocks
from tilewright.gateware.blocks.picture import FACES
from tilewright.gateware.designs import GAMES
from tilewright.gateware.timing import Timing
from tilewright.link.picture import read_picture
from tilewright.twenty48 import Game, Move, Rules
from tilewright.ui.board import layout
from tilewright.ui.board.window import VideoBoardScreen, board_window
from tilewright.virtual.video_board import VideoBoard

LAB = Rules.named("lab")


class Driver:
    def __init__(self, rig, frames):
        self.rig, self.frames = rig, frames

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


@pytest.fixture
def driver():
    rig = Rig()
    with board_window(rig.board, GAMES["2048"]) as frames:
        yield Driver(rig, frames)


def test_keys_and_clicks_reach_the_pins_in_order_even_within_one_frame(driver):
    driver.tap(pygame.K_F1, pygame.K_F3)
    driver.click(layout.switch(0))
    driver.type("#12\r")
    driver.tap(pygame.K_LEFT, pygame.K_UP, pygame.K_UP, pygame.K_RIGHT)
    driver.type("a")
    driver.click(layout.BUTTONS["btn_down"].box)
    game = Game(LAB, 12)
    for move in (Move.LEFT, Move.UP, Move.UP, Move.RIGHT, Move.LEFT, Move.DOWN):
        game.play(move)
    driver.rig.check(game)
    assert not driver.rig.board.held
    driver.tap(pygame.K_HOME)
    assert driver.rig.shown().seed != 12
    driver.tap(pygame.K_ESCAPE)
    assert list(driver.frames) == []


def test_the_display_and_the_leds_are_drawn_from_the_pins(driver):
    top_of_p = layout.digit(0).move(0, 4).midtop
    assert driver.colour_at(top_of_p).r > 230
    assert driver.colour_at(layout.led(2).center).g < 100
    driver.rig.start(LAB, 1)
    assert driver.colour_at(top_of_p).r < 100
    assert driver.colour_at(layout.led(2).center).g == 255


def test_blocks_is_played_on_the_monitor():
    timing = Timing(clock_hz=25_000_000)
    board = VideoBoard(GAMES["blocks"].build(timing), timing)
    board.send(b"#7\r")
    with board_window(board, GAMES["blocks"]) as frames:
        driver = Driver(None, frames)
        driver.tap(pygame.K_LEFT, pygame.K_F1)
        driver.type(" ")
        driver.post((pygame.KEYUP, {"key": pygame.K_SPACE}))
        game = play(blocks.Game(blocks.Rules.named("lab"), 7), "LHX")
        column, row = game.last_lock.placement.cells[0]
        point = layout.MONITOR_SCREEN.move(224 + 20 * column, 444 - 20 * row).topleft
        red = 17 * (FACES[1 + game.last_lock.placement.piece] >> 8)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while abs(driver.colour_at(point).r - red) > 20:
            assert time.monotonic() < deadline
    board.settle()
    assert read_picture(board.monitor.picture).rows == game.rows


def test_a_new_sram_fault_is_drawn():
    timing, design = Timing(clock_hz=25_000_000), GAMES["blocks"]
    board = VideoBoard(design.build(timing), timing)
    board.run_frames(1)
    screen = VideoBoardScreen(board, design, mock.Mock(speed=1), None)
    assert [screen.update(0), screen.update(0)] == [True, False]
    board.sram.counts["contention"] += 1
    assert screen.update(0)

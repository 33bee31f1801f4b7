"""From a key's event to the frame that shows its whole screen, in the virtual board's window.

It needs a display: use `xvfb-run` where there is none.
"""

import itertools
import random
import statistics
import time

import pygame

from tilewright.app.board.desk import Desk
from tilewright.app.board.legend import Legend
from tilewright.fpga.virtual.game_board import GameBoard
from tilewright.gateware.designs import GAMES
from tilewright.gateware.timing import DEFAULT_BAUD, Timing
from tilewright.ui.board.window import board_window

PRESSES = 200
KEYS = (pygame.K_LEFT, pygame.K_DOWN, pygame.K_RIGHT, pygame.K_DOWN)


def main():
    timing = Timing(clock_hz=16 * DEFAULT_BAUD)
    start = time.perf_counter()
    board = GameBoard(GAMES["2048"].build(timing), timing)
    print(f"Compiled in {time.perf_counter() - start:.1f} s")
    start = time.perf_counter()
    for _ in range(PRESSES):
        board.buttons.tap("btn_reset")
        board.settle()
    print(f"{board.cycle / (time.perf_counter() - start) / 1e6:.1f} million cycles a second")

    received = bytearray()
    board.uart.on_bytes.append(received.extend)
    delays = []
    with board_window(Desk(board, Legend("2048"))) as (_, frames):
        for key in itertools.islice(itertools.cycle(KEYS), PRESSES):
            for _ in range(4):
                next(frames)
            # A person presses at any point between two frames.
            time.sleep(random.uniform(0, 0.012))
            received.clear()
            pressed = time.perf_counter()
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))
            while not received.endswith(b"\x1b[?25h"):
                next(frames)
            delays.append(1000 * (time.perf_counter() - pressed))
            pygame.event.post(pygame.Event(pygame.KEYUP, key=key))
    print(f"A press shows in {statistics.median(delays):.0f} ms, at most {max(delays):.0f}")


if __name__ == "__main__":
    main()

"""How fast the gateware of Blocks runs on the virtual board, alone and in its window.

It needs a display, such as Xvfb. An AI plays, so that the picture has something in it.
"""

import time
from unittest import mock

from tilewright.blocks import make_player
from tilewright.gateware.designs import GAMES
from tilewright.gateware.timing import PIXEL_CLOCK_HZ, Timing
from tilewright.link.pilot import Pilot
from tilewright.ui.board import window
from tilewright.virtual.video_board import VideoBoard

SECONDS = 30


def main():
    design, timing, start = GAMES["blocks"], Timing(clock_hz=PIXEL_CLOCK_HZ), time.perf_counter()
    board = VideoBoard(design.build(timing), timing)
    print(f"Compiled in {time.perf_counter() - start:.1f} s")
    board.monitor.on_frame.append(Pilot(board, make_player()).look)
    start = time.perf_counter()
    board.run_frames(600)
    print(f"No window: {board.cycle / (time.perf_counter() - start) / 1e6:.1f} million cycles/s")

    draw, drawn, last = window.draw_monitor, 0, None

    def count(canvas, board, picture):
        nonlocal drawn, last
        drawn, last = drawn + (picture is not last), picture
        draw(canvas, board, picture)

    with (
        mock.patch.object(window, "draw_monitor", count),
        window.board_window(board, design) as frames,
    ):
        # The first frames load fonts.
        for _ in zip(range(120), frames, strict=False):
            pass
        start, cycle, made, drawn = time.perf_counter(), board.cycle, board.monitor.frames, 0
        while (seconds := time.perf_counter() - start) < SECONDS:
            next(frames)
        rate, made = (board.cycle - cycle) / seconds, board.monitor.frames - made
    print(f"In the window: {rate / 1e6:.2f} million cycles/s; {drawn} of {made} frames drawn")


if __name__ == "__main__":
    main()

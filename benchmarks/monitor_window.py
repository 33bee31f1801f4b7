"""How fast the gateware of Blocks runs on the virtual board, alone and in its window.

It needs a display, such as Xvfb. An AI plays, so that the picture has something in it.
"""

import time
from unittest import mock

from tilewright.app.board.desk import Desk
from tilewright.app.board.legend import Legend
from tilewright.app.board.pilot import Pilot
from tilewright.blocks import make_player
from tilewright.fpga.virtual.game_board import GameBoard
from tilewright.gateware.designs import GAMES
from tilewright.gateware.timing import PIXEL_CLOCK_HZ, Timing
from tilewright.ui.board import monitor_view
from tilewright.ui.board.window import board_window

SECONDS = 30


def main():
    design, timing, start = GAMES["blocks"], Timing(clock_hz=PIXEL_CLOCK_HZ), time.perf_counter()
    board = GameBoard(design.build(timing), timing)
    print(f"Compiled in {time.perf_counter() - start:.1f} s")
    pilot = Pilot(board, make_player())
    board.monitor.on_frame.append(lambda frame: pilot.look(frame.picture))
    start = time.perf_counter()
    board.run_frames(600)
    print(f"No window: {board.cycle / (time.perf_counter() - start) / 1e6:.1f} million cycles/s")

    draw, drawn, shown = monitor_view.surface_of, set(), set()
    board.monitor.on_frame.append(shown.add)

    def count(frame):
        drawn.add(frame)
        return draw(frame)

    with (
        mock.patch.object(monitor_view, "surface_of", count),
        board_window(Desk(board, Legend("blocks"))) as (_, frames),
    ):
        # The first frames load fonts.
        for _ in zip(range(120), frames, strict=False):
            pass
        start, cycle = time.perf_counter(), board.cycle
        shown.clear()
        while (seconds := time.perf_counter() - start) < SECONDS:
            next(frames)
        rate, made = (board.cycle - cycle) / seconds, shown.copy()
    print(f"In the window: {rate / 1e6:.2f} million cycles/s")
    print(f"{len(made & drawn)} of {len(made)} different frames drawn")


if __name__ == "__main__":
    main()

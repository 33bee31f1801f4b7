"""A run on the board of Blocks."""

import time
from typing import Any

from tilewright.blocks.players import make_player
from tilewright.blocks.stack import EMPTY
from tilewright.cli import output
from tilewright.cli.fpga.pilot import Pilot, work
from tilewright.cli.fpga.request import Request, Run
from tilewright.core.errors import InputError
from tilewright.core.machine import available_cores
from tilewright.gateware.designs import Design
from tilewright.gateware.timing import PIXEL_CLOCK_HZ
from tilewright.link.picture import Shown, read_picture
from tilewright.link.referee import keys_to_start
from tilewright.virtual.video_board import FRAME_CYCLES, VideoBoard

_FRAMES_FOR_A_PILOT = 600
# A tap lasts three times this, and must end before the button repeats.
_LONGEST_DEBOUNCE_MS = 30
_TRIAL_FRAMES = 6
# Of the best speed in the trial. On one core the window needs its share.
_SAFE_SHARE, _SAFE_SHARE_ON_ONE_CORE = 0.85, 0.55
_SLOWEST_BITS = 32


def _cycles_a_second(board: VideoBoard) -> float:
    seconds = []
    for _ in range(_TRIAL_FRAMES):
        start = time.perf_counter()
        board.run(FRAME_CYCLES)
        seconds.append(time.perf_counter() - start)
    return FRAME_CYCLES / min(seconds)


def _rows_of(shown: Shown) -> list[str]:
    """The top one first, with the falling piece in small letters."""
    letter = "" if shown.piece is None else shown.piece.name.lower()
    return [
        "".join(letter if (x, y) in shown.cells else mark for x, mark in enumerate(row))
        for y, row in reversed(list(enumerate(shown.rows)))
    ]


class BlocksRun(Run):
    board: VideoBoard

    def __init__(self, design: Design, request: Request) -> None:
        self._design, self._request = design, request
        if design.is_game and request.debounce_ms > _LONGEST_DEBOUNCE_MS:
            raise InputError(f"here the debounce time must be at most {_LONGEST_DEBOUNCE_MS} ms")
        player = (
            None if request.player is None else make_player(request.player, seed=request.seed or 0)
        )
        self._power_up(PIXEL_CLOCK_HZ if request.clock_hz is None else request.clock_hz)
        if request.is_live and request.clock_hz is None and design.takes("clock_hz"):
            self._slow_down_if_need_be()
        self._pilot = None if player is None else Pilot(self.board, player)

    def _power_up(self, clock_hz: int) -> None:
        timing = self._request.timing_at(clock_hz)
        with self._design.blamed():
            self.board = VideoBoard(self._design.build(timing), timing, self._request.probes)

    def _slow_down_if_need_be(self) -> None:
        """Built for a slower clock, the game draws fewer frames, but its ticks keep true time."""
        share = _SAFE_SHARE if available_cores() > 1 else _SAFE_SHARE_ON_ONE_CORE
        baud, rate = self._request.baud, share * _cycles_a_second(self.board)
        if (clock_hz := baud * max(_SLOWEST_BITS, int(rate / baud))) < PIXEL_CLOCK_HZ:
            output.note(
                f"This computer is too slow for 25 MHz. To keep the game's pace, the board runs at "
                f"{clock_hz / 1e6:.1f} MHz, and {clock_hz / FRAME_CYCLES:.0f} frames a second."
            )
            self._power_up(clock_hz)

    def play_opening(self) -> None:
        board, request = self.board, self._request
        if request.seed is not None:
            board.send(keys_to_start(request.seed))
        elif (request.keys or self._pilot) and self._design.is_game:
            self.hesitate()
            work(board, "down")
        for key in request.keys or ():
            work(board, key)
        if self._pilot:
            self._pilot.wait()

    def play_unwatched(self) -> None:
        board = self.board
        frames = self._request.frames or _FRAMES_FOR_A_PILOT * bool(self._pilot)
        board.run_frames(frames - board.monitor.frames)
        if self._pilot:
            # It never finishes, so there is nothing to wait for.
            board.unanswered = 0

    def warnings(self) -> list[str]:
        monitor = self.board.monitor
        warnings = [f"SRAM: {message}." for message in self.board.sram.messages]
        if monitor.signal is None:
            warnings.append(f"Monitor: {monitor.trouble}.")
        elif stray := monitor.signal.stray_cycles:
            warnings.append(f"Monitor: colour is not 0 in {stray:,} cycles outside the picture.")
        return warnings

    def result(self) -> dict[str, Any]:
        monitor = self.board.monitor
        shown = read_picture(monitor.picture)
        result = {
            "frames": monitor.frames,
            "field": shown and _rows_of(shown),
            "status": shown and shown.status.name.lower(),
        }
        for name in ("next", "held"):
            result[name] = getattr(getattr(shown, name, None), "name", None)
        for name in ("score", "lines", "level", "seed"):
            result[name] = getattr(shown, name, None)
        signal = monitor.signal and monitor.signal._asdict()
        return result | {"signal": signal, "sram_faults": dict(self.board.sram.counts)}

    def lines(self) -> list[str]:
        result = self.result()
        names = ("status", "score", "lines", "level", "next", "held", "seed", "frames")
        figures = (f"{name.title()}: {result[name]}" for name in names if result[name] is not None)
        rows = [row for row in result["field"] or () if row.strip(EMPTY)]
        return [*rows, "  ".join(figures)]

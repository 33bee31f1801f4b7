"""A session on the board of Blocks."""

import time
from typing import Any

from tilewright.app.board.game_session import GameSession, GameSetup
from tilewright.app.board.legend import Legend
from tilewright.app.board.pilot import Pilot, tap_key
from tilewright.app.board.session import ShowProgress
from tilewright.blocks.players import make_player
from tilewright.blocks.start import EMPTY
from tilewright.core.errors import InputError
from tilewright.core.machine import available_cores
from tilewright.fpga.virtual.build import Report
from tilewright.fpga.virtual.game_board import FRAME_CYCLES, GameBoard
from tilewright.gateware.blocks.ports import SWITCH_NAMES
from tilewright.gateware.designs import Design
from tilewright.gateware.host.picture import Shown, read_picture
from tilewright.gateware.host.referee import keys_to_start
from tilewright.gateware.timing import PIXEL_CLOCK_HZ

_FRAMES_FOR_A_PILOT = 600
# A tap lasts three times this, and must end before the button repeats.
_LONGEST_DEBOUNCE_MS = 30
_TRIAL_FRAMES = 6
# The share of the trial's best speed to count on. On one core the window needs some.
_SAFE_SHARE, _SAFE_SHARE_ON_ONE_CORE = 0.85, 0.55
_FEWEST_CYCLES_A_BIT = 32
_CAPTIONS = {
    "btn_up": "rotate",
    **{f"sw{number}": name for number, name in enumerate(SWITCH_NAMES)},
    **{f"led{number}": name for number, name in enumerate(("playing", "paused", "over"))},
}


def _cycles_a_second(board: GameBoard) -> float:
    seconds = []
    for _ in range(_TRIAL_FRAMES):
        start = time.perf_counter()
        board.run(FRAME_CYCLES)
        seconds.append(time.perf_counter() - start)
    return FRAME_CYCLES / min(seconds)


def _sustainable_clock_hz(board: GameBoard) -> int:
    """Finds a multiple of the baud rate at which this computer can run the board in true time."""
    share = _SAFE_SHARE if available_cores() > 1 else _SAFE_SHARE_ON_ONE_CORE
    baud = board.timing.baud
    return baud * max(_FEWEST_CYCLES_A_BIT, int(share * _cycles_a_second(board) / baud))


def _rows_of(shown: Shown) -> list[str]:
    """Returns the field's rows, the top one first, with the falling piece in small letters."""
    letter = "" if shown.piece is None else shown.piece.name.lower()
    return [
        "".join(letter if (x, y) in shown.cells else mark for x, mark in enumerate(row))
        for y, row in reversed(list(enumerate(shown.rows)))
    ]


class BlocksSession(GameSession):
    """Blocks, whose state is read off the monitor. An AI may press its keys."""

    key_names = ("left", "right", "rotate", "up", "down", "drop", "hold", "pause", "reset")
    readings = ("frames", "sram_faults", *GameSession.readings)
    game_legend = Legend("blocks", _CAPTIONS, "C holds, P pauses, R resets.")
    terminal_hint = "Keys: arrows, Space, C, P, R  "
    serial_program = "picocom"
    windowless_flags = "--terminal, --frames and --keys"

    def __init__(self, design: Design, setup: GameSetup, report: Report) -> None:
        super().__init__(design, setup, report)
        if design.is_game and setup.debounce_ms > _LONGEST_DEBOUNCE_MS:
            raise InputError(f"here the debounce time must be at most {_LONGEST_DEBOUNCE_MS} ms")
        player = None if setup.player is None else make_player(setup.player, seed=setup.seed or 0)
        self._power_up(PIXEL_CLOCK_HZ if setup.clock_hz is None else setup.clock_hz)
        if setup.is_live and setup.clock_hz is None and design.takes("clock_hz"):
            self._slow_down_if_need_be()
        self._pilot = None if player is None else Pilot(self.board, player)
        if pilot := self._pilot:
            self.board.monitor.on_frame.append(lambda frame: pilot.look(frame.picture))

    def _slow_down_if_need_be(self) -> None:
        """Rebuilds the game for a slower clock, with fewer frames but its ticks in true time."""
        if (clock_hz := _sustainable_clock_hz(self.board)) < PIXEL_CLOCK_HZ:
            self.report(
                f"This computer is too slow for 25 MHz. To keep the game's pace, the board runs at "
                f"{clock_hz / 1e6:.1f} MHz, and {clock_hz / FRAME_CYCLES:.0f} frames a second."
            )
            self._power_up(clock_hz)

    def begin(self) -> None:
        """Types the setup's seed, and presses its keys."""
        super().begin()
        board, setup = self.board, self.setup
        if setup.seed is not None:
            board.uart.send(keys_to_start(setup.seed))
        elif (setup.keys or self._pilot) and self.design.is_game:
            self._wait_a_random_time()
            tap_key(board, "down")
        for key in self._keys:
            tap_key(board, key)
        if self._pilot:
            self._pilot.wait()

    def play_unwatched(self, show_progress: ShowProgress = lambda share: None) -> None:
        frames = self.setup.frames or (_FRAMES_FOR_A_PILOT if self._pilot else 0)
        self._run_to_frame(frames, show_progress)
        if self._pilot:
            # It never finishes, so there is nothing to wait for.
            self.board.hand.unanswered = 0

    def _result(self, readings: dict[str, object]) -> dict[str, Any]:
        monitor = self.board.monitor
        shown = read_picture(monitor.picture)
        result: dict[str, Any] = {
            "field": shown and _rows_of(shown),
            "status": shown and shown.status.name.lower(),
        }
        for name in ("next", "held"):
            result[name] = getattr(getattr(shown, name, None), "name", None)
        for name in ("score", "lines", "level", "seed"):
            result[name] = getattr(shown, name, None)
        signal = monitor.frame and monitor.frame.signal._asdict()
        return result | {"signal": signal} | super()._result(readings)

    def _picture_lines(self, result: dict[str, Any]) -> list[str]:
        names = ("status", "score", "lines", "level", "next", "held", "seed", "frames")
        figures = (f"{name.title()}: {result[name]}" for name in names if result[name] is not None)
        rows = [row for row in result["field"] or () if row.strip(EMPTY)]
        return [*rows, "  ".join(figures)]

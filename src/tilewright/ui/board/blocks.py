"""A session on the board of Blocks."""

from typing import Any, ClassVar

from tilewright.blocks.players import make_player
from tilewright.blocks.start import EMPTY
from tilewright.core.errors import InputError
from tilewright.fpga.virtual.calibration import sustainable_clock_hz
from tilewright.fpga.virtual.game_board import FRAME_CYCLES
from tilewright.gateware.blocks.ports import SWITCH_NAMES
from tilewright.gateware.designs import Design
from tilewright.gateware.host.picture import Shown, read_picture
from tilewright.gateware.host.pilot import Pilot
from tilewright.gateware.host.referee import keys_to_start
from tilewright.gateware.timing import PIXEL_CLOCK_HZ
from tilewright.ui.board.session import BoardSession, Setup

_FRAMES_FOR_A_PILOT = 600
# A tap lasts three times this, and must end before the button repeats.
_LONGEST_DEBOUNCE_MS = 30


def _rows_of(shown: Shown) -> list[str]:
    """The top one first, with the falling piece in small letters."""
    letter = "" if shown.piece is None else shown.piece.name.lower()
    return [
        "".join(letter if (x, y) in shown.cells else mark for x, mark in enumerate(row))
        for y, row in reversed(list(enumerate(shown.rows)))
    ]


class BlocksSession(BoardSession):
    key_names = ("left", "right", "rotate", "up", "down", "drop", "hold", "pause", "reset")
    captions: ClassVar = {
        "btn_up": "rotate",
        **{f"sw{number}": name for number, name in enumerate(SWITCH_NAMES)},
        **{f"led{number}": name for number, name in enumerate(("playing", "paused", "over"))},
    }
    window_hint = "C holds, P pauses, R resets."
    terminal_hint = "Keys: arrows, Space, C, P, R  "
    serial_program = "picocom"
    windowless_flags = "--terminal, --frames and --keys"

    def __init__(self, design: Design, setup: Setup) -> None:
        super().__init__(design, setup)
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
        """Built for a slower clock, the game draws fewer frames, but its ticks keep true time."""
        if (clock_hz := sustainable_clock_hz(self.board)) < PIXEL_CLOCK_HZ:
            self.notices.append(
                f"This computer is too slow for 25 MHz. To keep the game's pace, the board runs at "
                f"{clock_hz / 1e6:.1f} MHz, and {clock_hz / FRAME_CYCLES:.0f} frames a second."
            )
            self._power_up(clock_hz)

    def play_opening(self) -> None:
        board, setup = self.board, self.setup
        if setup.seed is not None:
            board.send(keys_to_start(setup.seed))
        elif (setup.keys or self._pilot) and self.design.is_game:
            self._wait_a_random_time()
            board.tap_key("down")
        for key in self._keys:
            board.tap_key(key)
        if self._pilot:
            self._pilot.wait()

    def play_unwatched(self) -> bool:
        board = self.board
        frames = self.setup.frames or (_FRAMES_FOR_A_PILOT if self._pilot else 0)
        has_frames = board.run_frames(frames - board.monitor.frames)
        if self._pilot:
            # It never finishes, so there is nothing to wait for.
            board.unanswered = 0
        return has_frames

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
        faults = dict(self.board.sram.counts)
        return result | {"signal": signal, "sram_faults": faults} | super().result()

    def picture_lines(self) -> list[str]:
        result = self.result()
        names = ("status", "score", "lines", "level", "next", "held", "seed", "frames")
        figures = (f"{name.title()}: {result[name]}" for name in names if result[name] is not None)
        rows = [row for row in result["field"] or () if row.strip(EMPTY)]
        return [*rows, "  ".join(figures)]

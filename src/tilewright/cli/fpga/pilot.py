"""Hands for the board of Blocks: a key by its name, and an AI that plays from the monitor."""

import math

from tilewright.blocks.motion import Input
from tilewright.blocks.players import prepare
from tilewright.core.limit import Limit
from tilewright.core.player import Player
from tilewright.gateware.blocks.payloads import RULES, Status
from tilewright.gateware.blocks.ports import BUTTONS, SWITCH_NAMES
from tilewright.link.picture import Picture, read_picture
from tilewright.link.pilot import presses_for
from tilewright.virtual.video_board import FRAME_CYCLES, VideoBoard

_KEY_FOR = {
    Input.LEFT: "left",
    Input.RIGHT: "right",
    Input.ANTICLOCKWISE: "up",
    Input.HOLD: "hold",
    Input.HARD_DROP: "drop",
}


def work(board: VideoBoard, key: str) -> None:
    """What has no button is the flip of a switch."""
    if (button := "btn_up" if key == "rotate" else f"btn_{key}") in BUTTONS:
        board.tap(button)
    else:
        board.flip(SWITCH_NAMES.index(key))


class Pilot:
    """Plays each piece once the monitor has shown all that it did with the last."""

    def __init__(self, board: VideoBoard, player: Player) -> None:
        self._board, self._player = board, player
        self._ticks_a_press = math.ceil(board.tap_ms / board.timing.tick_ms)
        self._ready_at = 0
        prepare(player, RULES, Limit())
        board.monitor.on_frame.append(self._look)
        self.wait()

    def wait(self) -> None:
        board = self._board
        self._ready_at = board.cycle + board.backlog + 5 * FRAME_CYCLES // 2

    def _look(self, picture: Picture) -> None:
        board = self._board
        if board.cycle < self._ready_at or board.backlog or not (shown := read_picture(picture)):
            return
        if shown.status is Status.WAITING:
            work(board, "down")
        elif shown.status is Status.PLAYING and shown.piece is not None and shown.next is not None:
            for press in presses_for(shown, self._player, Limit(), self._ticks_a_press):
                work(board, _KEY_FOR[press])
        self.wait()

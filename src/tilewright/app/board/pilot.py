"""An AI that sees the gateware's picture, and answers with key presses."""

import math

from tilewright.blocks.field import Field
from tilewright.blocks.motion import Falling, Input, Motion
from tilewright.blocks.players import consult, prepare
from tilewright.blocks.position import position_of
from tilewright.blocks.reach import plans_in
from tilewright.blocks.start import EMPTY
from tilewright.blocks.state import State
from tilewright.core.limit import Limit
from tilewright.core.player import Player
from tilewright.fpga.virtual.game_board import FRAME_CYCLES, GameBoard
from tilewright.gateware.blocks.payloads import RULES, Status
from tilewright.gateware.blocks.ports import SWITCH_NAMES
from tilewright.gateware.host.picture import Picture, Shown, read_picture

Presses = tuple[Input, ...]

_KEY_FOR = {
    Input.LEFT: "left",
    Input.RIGHT: "right",
    Input.ANTICLOCKWISE: "rotate",
    Input.HOLD: "hold",
    Input.HARD_DROP: "drop",
}
# A press takes effect between two frames, and the monitor shows the next once it has ended.
_CYCLES_UNTIL_SHOWN = 5 * FRAME_CYCLES // 2


def tap_key(board: GameBoard, key: str) -> None:
    """Taps a key of Blocks, such as `rotate`. One that has no button flips a switch."""
    if (button := "btn_up" if key == "rotate" else f"btn_{key}") in board.buttons.labels:
        board.buttons.tap(button)
    else:
        board.switches.flip(SWITCH_NAMES.index(key))


def presses_for(shown: Shown, player: Player, limit: Limit, ticks_a_press: int) -> Presses:
    """Plans the presses for a piece that has not been held or turned, at their slowest pace."""
    assert shown.piece is not None
    assert shown.next is not None
    columns = zip(*shown.rows, strict=True)
    masks = (sum(1 << y for y, mark in enumerate(column) if mark != EMPTY) for column in columns)
    field = Field(RULES.height, tuple(masks))
    column, row = map(min, zip(*shown.cells, strict=True))
    state = State(RULES, field, (shown.piece, shown.next), shown.held)
    motion, start = Motion(field, shown.piece, RULES, shown.level), Falling(0, column, row, row)
    plans = plans_in(state, motion, start, ticks_a_press, may_hold_keys=False)
    heights = field.heights
    # The moment of a press is unsure, so there are no tucks.
    drops = [each for each in plans if all(y >= heights[x] for x, y in each.cells)]
    position = position_of(state, drops, shown.level)
    best = consult(player, position, RULES, limit).best if drops else None
    return (Input.HARD_DROP,) if best is None else tuple(filter(None, plans[best]))


class Pilot:
    """Plays a board of Blocks. Give each of the monitor's frames to `look`."""

    def __init__(self, board: GameBoard, player: Player) -> None:
        self._board, self._player = board, player
        tap_ms = board.settings.press_ms + board.settings.rest_ms
        self._ticks_a_press = math.ceil(tap_ms / board.timing.tick_ms)
        self._ready_at = 0
        prepare(player, RULES, Limit())
        self.wait()

    def wait(self) -> None:
        """Ignores the frames that may not yet show all the presses so far."""
        self._ready_at = self._board.cycle + self._board.hand.backlog + _CYCLES_UNTIL_SHOWN

    def look(self, picture: Picture) -> None:
        board = self._board
        if (
            board.cycle < self._ready_at
            or board.hand.backlog
            or not (shown := read_picture(picture))
        ):
            return
        if shown.status is Status.WAITING:
            tap_key(board, "down")
        elif shown.status is Status.PLAYING and shown.piece is not None and shown.next is not None:
            for press in presses_for(shown, self._player, Limit(), self._ticks_a_press):
                tap_key(board, _KEY_FOR[press])
        self.wait()

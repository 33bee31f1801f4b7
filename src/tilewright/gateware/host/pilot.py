"""An AI that sees the gateware's picture, and answers with key presses."""

import math
from typing import Protocol

from tilewright.blocks.field import Field
from tilewright.blocks.motion import Falling, Input, Motion
from tilewright.blocks.players import consult, prepare
from tilewright.blocks.position import position_of
from tilewright.blocks.reach import plans_in
from tilewright.blocks.start import EMPTY
from tilewright.blocks.state import State
from tilewright.core.limit import Limit
from tilewright.core.player import Player
from tilewright.gateware.blocks.payloads import RULES, Status
from tilewright.gateware.host.picture import Picture, Shown, read_picture
from tilewright.gateware.lib.vga import FRAME, LINE
from tilewright.gateware.timing import Timing

Presses = tuple[Input, ...]

_KEY_FOR = {
    Input.LEFT: "left",
    Input.RIGHT: "right",
    Input.ANTICLOCKWISE: "rotate",
    Input.HOLD: "hold",
    Input.HARD_DROP: "drop",
}
# A press takes effect between two frames, and the monitor shows the next once it has ended.
_CYCLES_UNTIL_SHOWN = 5 * sum(LINE) * sum(FRAME) // 2


class Controls(Protocol):
    """What a pilot needs of a board. `GameBoard` has and explains these."""

    timing: Timing

    @property
    def cycle(self) -> int: ...

    @property
    def backlog(self) -> int: ...

    @property
    def tap_ms(self) -> float: ...

    def tap_key(self, key: str) -> None: ...


def presses_for(shown: Shown, player: Player, limit: Limit, ticks_a_press: int) -> Presses:
    """For a piece that has not been held or turned. It assumes the slowest that presses can be."""
    assert shown.piece is not None
    assert shown.next is not None
    columns = zip(*shown.rows, strict=True)
    masks = (sum(1 << y for y, mark in enumerate(column) if mark != EMPTY) for column in columns)
    field = Field(RULES.height, tuple(masks))
    column, row = map(min, zip(*shown.cells, strict=True))
    state = State(RULES, field, (shown.piece, shown.next), shown.held)
    motion, start = Motion(field, shown.piece, RULES, shown.level), Falling(0, column, row, row)
    plans, heights = (
        plans_in(state, motion, start, ticks_a_press, may_hold_keys=False),
        field.heights,
    )
    # The moment of a press is unsure, so there are no tucks.
    drops = [each for each in plans if all(y >= heights[x] for x, y in each.cells)]
    position = position_of(state, drops, shown.level)
    best = consult(player, position, RULES, limit).best if drops else None
    return (Input.HARD_DROP,) if best is None else tuple(filter(None, plans[best]))


class Pilot:
    """Plays a board of Blocks. Give each of the monitor's frames to `look`."""

    def __init__(self, board: Controls, player: Player) -> None:
        self._board, self._player = board, player
        self._ticks_a_press = math.ceil(board.tap_ms / board.timing.tick_ms)
        self._ready_at = 0
        prepare(player, RULES, Limit())
        self.wait()

    def wait(self) -> None:
        """Ignores the frames that may not yet show all the presses so far."""
        self._ready_at = self._board.cycle + self._board.backlog + _CYCLES_UNTIL_SHOWN

    def look(self, picture: Picture) -> None:
        board = self._board
        if board.cycle < self._ready_at or board.backlog or not (shown := read_picture(picture)):
            return
        if shown.status is Status.WAITING:
            board.tap_key("down")
        elif shown.status is Status.PLAYING and shown.piece is not None and shown.next is not None:
            for press in presses_for(shown, self._player, Limit(), self._ticks_a_press):
                board.tap_key(_KEY_FOR[press])
        self.wait()

"""An AI that sees the gateware's picture, and answers with key presses."""

import itertools
import math
from collections.abc import Iterator
from typing import Protocol

from tilewright.blocks.field import Field, Placement
from tilewright.blocks.motion import Falling, Input, Motion
from tilewright.blocks.pieces import FIRST_ALIKE, ROTATIONS
from tilewright.blocks.players import consult, prepare
from tilewright.blocks.position import Position
from tilewright.blocks.stack import EMPTY
from tilewright.core.limit import Limit
from tilewright.core.player import Player
from tilewright.gateware.blocks.payloads import RULES, Status
from tilewright.gateware.lib.vga import FRAME, LINE
from tilewright.gateware.timing import Timing
from tilewright.link.picture import Picture, Shown, read_picture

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
    """What a pilot needs of a board. `virtual.video_board.VideoBoard` has and explains these."""

    timing: Timing

    @property
    def cycle(self) -> int: ...

    @property
    def backlog(self) -> int: ...

    @property
    def tap_ms(self) -> float: ...

    def tap_key(self, key: str) -> None: ...


def _steerings(
    motion: Motion, start: Falling | None, opening: Presses, ticks_a_press: int
) -> Iterator[tuple[Placement, Presses]]:
    """Turns, steps and a hard drop. The moment of a press is unsure, so there are no tucks."""

    def after(falling: Falling | None, action: Input | None) -> Falling | None:
        for _ in range(ticks_a_press):
            falling = falling and motion.ticked(falling)
        return falling and (motion.steered(falling, action) if action else falling)

    turned, turns = after(start, None), opening
    for _ in range(ROTATIONS):
        for step in (Input.LEFT, Input.RIGHT):
            falling, presses = turned, turns
            while falling is not None and after(falling, None) is not None:
                place = FIRST_ALIKE[motion.piece][falling.rotation], falling.column
                placement = Placement(
                    motion.piece, *place, motion.landing_row(falling), bool(opening)
                )
                yield placement, (*presses, Input.HARD_DROP)
                falling, presses = after(falling, step), (*presses, step)
        turned, turns = after(turned, Input.ANTICLOCKWISE), (*turns, Input.ANTICLOCKWISE)


def presses_for(shown: Shown, player: Player, limit: Limit, ticks_a_press: int) -> Presses:
    """For a piece that has not been held or turned. It assumes the slowest that presses can be."""
    assert shown.piece is not None
    assert shown.next is not None
    columns = zip(*shown.rows, strict=True)
    masks = (sum(1 << y for y, mark in enumerate(column) if mark != EMPTY) for column in columns)
    field = Field(RULES.height, tuple(masks))
    column, row = map(min, zip(*shown.cells, strict=True))
    own = Motion(field, shown.piece, RULES, shown.level)
    other = Motion(field, shown.next if shown.held is None else shown.held, RULES, shown.level)
    plans: dict[Placement, Presses] = {}
    for placement, presses in itertools.chain(
        _steerings(own, Falling(0, column, row, row), (), ticks_a_press),
        _steerings(other, other.spawned(), (Input.HOLD,), ticks_a_press),
    ):
        plans.setdefault(placement, presses)
    position = Position(field, shown.piece, (shown.next,), shown.held, tuple(plans))
    best = consult(player, position, RULES, limit).best if plans else None
    return (Input.HARD_DROP,) if best is None else plans[best]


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

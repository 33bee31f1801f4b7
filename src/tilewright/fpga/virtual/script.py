"""Carries out steps on a board, each at its time."""

import functools
from collections.abc import Sequence

from tilewright.fpga.parts.lib.part import Action, Step
from tilewright.fpga.virtual.board import VirtualBoard


class Script:
    """Some steps on a board's timeline. Making one has each step checked by its part."""

    def __init__(self, steps: Sequence[Step], board: VirtualBoard) -> None:
        self._board = board
        self.pending = list(steps)
        """The steps whose time has not come."""
        self._by_frame: dict[int, list[tuple[Step, Action]]] = {}
        takers = {kind: part for part in board.parts for kind in part.steps}
        for step in steps:
            if step.frame:
                step.require_port(board.monitor.is_wired, "VGA, so there are no frames to count")
            action = takers[step.kind].prepare(step)
            self._by_frame.setdefault(step.frame, []).append((step, action))
        self._schedule()
        board.monitor.on_frame.append(lambda frame: self._schedule())

    @property
    def waits_for_frame(self) -> bool:
        return bool(self._by_frame)

    def _schedule(self) -> None:
        for step, action in self._by_frame.pop(self._board.monitor.frames, ()):
            self._board.after(step.at_ms, functools.partial(self.pending.remove, step))
            self._board.after(step.at_ms, action)

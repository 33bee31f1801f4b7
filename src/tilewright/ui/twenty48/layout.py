"""Where everything is, in the units of the design. Drawing and the mouse both read it."""

from typing import NamedTuple

from tilewright.render.canvas import Box
from tilewright.ui.widgets import cells_of


class Layout(NamedTuple):
    board: Box
    figures: list[Box]
    status: Box
    coach: Box
    coach_keys: list[Box]
    bars: list[Box]


WIDE = Layout(
    board=Box(24, 72, 576, 576),
    figures=cells_of(Box(624, 72, 352, 148), 2, 2),
    status=Box(624, 228, 352, 100),
    coach=Box(624, 336, 352, 186),
    coach_keys=cells_of(Box(624, 530, 352, 118), 2, 3),
    bars=[Box(24, 664, 952, 34)],
)
TALL = Layout(
    board=Box(24, 150, 576, 576),
    figures=cells_of(Box(24, 72, 576, 70), 4, 1),
    status=Box(24, 944, 576, 100),
    coach=Box(24, 734, 392, 202),
    coach_keys=cells_of(Box(424, 734, 176, 202), 1, 6, gap=4),
    bars=cells_of(Box(24, 1052, 576, 76), 1, 2),
)

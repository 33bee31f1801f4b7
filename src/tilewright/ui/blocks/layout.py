"""Where everything is, in the units of the design. Drawing and the mouse both read it."""

from tilewright.app.play.blocks.settings import ACTIONS
from tilewright.render.canvas import Box
from tilewright.ui.widgets import cells_of

FIELD = Box(208, 62, 304, 636)
PLAY_AREA = Box(24, 110, 656, 580)
HOLD = Box(24, 116, 160, 110)
FIGURES = [Box(24, 394 + 78 * row, 160, 70) for row in range(4)]
FEAT_TOP = 250
NEXT = Box(528, 116, 152, 96)
NEXT_PITCH = 64
RATES = Box(528, 476, 152, 222)
PLAYER = Box(700, 116, 276, 72)
CLEARS = Box(700, 196, 276, 134)
RIVAL = Box(700, 96, 276, 384)
CLEARS_UNDER_RIVAL = Box(700, 494, 276, 96)

_BUTTONS = cells_of(Box(700, 338, 276, 360), 2, (len(ACTIONS) + 1) // 2, gap=4)
ACTION_BUTTONS = dict(zip(ACTIONS, _BUTTONS, strict=False))
BUTTONS_UNDER_RIVAL = {
    action: box for action, box in ACTION_BUTTONS.items() if box.top > CLEARS_UNDER_RIVAL.bottom
}

"""Which sound goes with which event."""

from tilewright.blocks import Input
from tilewright.blocks.scoring import is_difficult
from tilewright.blocks.stack import Lock

SOUNDS_OF_INPUTS = {
    **dict.fromkeys((Input.LEFT, Input.RIGHT), "step"),
    **dict.fromkeys((Input.CLOCKWISE, Input.ANTICLOCKWISE, Input.HALF_TURN), "turn"),
    Input.HOLD: "hold",
}


def sound_of(lock: Lock) -> str:
    clear = lock.clear
    if not clear.lines:
        return "garbage" if clear.holes else "lock"
    if clear.is_perfect:
        return "perfect"
    return "feat" if is_difficult(clear.lines, clear.spin) else "clear"

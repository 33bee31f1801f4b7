"""Tells a user how the ports were wired, where no pin file said."""

import itertools

from tilewright.core.errors import first_of
from tilewright.fpga.boards.rewiring import PLAIN
from tilewright.fpga.boards.wires import Wire
from tilewright.fpga.virtual.notes import Notes

_GROUPS = {
    "clock": ("clock",),
    "buttons": ("button",),
    "switches": ("switch",),
    "LEDs": ("led",),
    "digits": ("segments", "anodes", "digit"),
    "monitor": ("hsync", "vsync", "red", "green", "blue", "rgb", "bgr", "blank"),
    "others": ("",),
}
_MOST_NAMED = 8


def _group_of(wire: Wire) -> int:
    return [wire.part.startswith(parts) for parts in _GROUPS.values()].index(True)


def wiring_lines(notes: Notes) -> list[str]:
    if notes.board.name == PLAIN.name and not notes.wires and not notes.unwired:
        return ["No output of the top can ever change, so the board has no parts."]
    if not notes.guessed:
        return notes.remarks
    is_plain = notes.board.name == PLAIN.name
    cause = "No pin file fits a board that we have" if is_plain else "Some ports are on no part"
    lines = [f"{cause}, so this wiring is a guess. --wire corrects it, and --save-wiring keeps it."]
    for group, wires in itertools.groupby(sorted(notes.guessed, key=_group_of), _group_of):
        lines.append(f"  {list(_GROUPS)[group]}: {' '.join(map(str, wires))}")
    lines += [f"  not connected: {first_of(notes.unwired, _MOST_NAMED)}"] * bool(notes.unwired)
    return [*lines, *notes.remarks]

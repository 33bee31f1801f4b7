"""What advice depends on and a fumen has no place for. It goes in the comment: `TW:combo=2,b2b=1`.

Other programs show that as any comment.
"""

import re
from dataclasses import replace
from typing import Any

from tilewright.blocks.diagram import Diagram, Origin
from tilewright.blocks.modes import Mode
from tilewright.blocks.rules import PRESETS
from tilewright.blocks.start import COUNTS, MOST_COUNTED, letters_of, pieces_in
from tilewright.core.errors import InputError, one_of, quoted, require_int, require_member
from tilewright.core.files import prefixing_errors

_EXTRAS = re.compile(r"\bTW:(\w+=\w+(?:,\w+=\w+)*)", re.ASCII)
_MOST_DIGITS = len(str(MOST_COUNTED))


def extras_of(diagram: Diagram) -> str:
    """Writes a diagram's extras. What is as usual is left out, so the text may be empty."""
    start, origin = diagram.start, diagram.origin
    extras = {
        "combo": start.combo,
        "b2b": int(start.back_to_back),
        **{name: getattr(start, name) for name in COUNTS},
        "bag": letters_of(*start.bag),
        "held": int(start.has_held),
        "level": origin.level,
        "rules": origin.preset,
        "height": origin.height,
        "mode": origin.mode,
    }
    pairs = ",".join(f"{name}={value}" for name, value in extras.items() if value)
    return f"TW:{pairs}" if pairs else ""


def without_extras(comment: str) -> str:
    return _EXTRAS.sub("", comment)


def with_extras(diagram: Diagram) -> Diagram:
    """Takes the extras out of a diagram's comment. Names that it does not know are skipped."""
    if not (found := _EXTRAS.search(diagram.comment)):
        return diagram
    extras = dict(pair.split("=") for pair in found[1].split(","))

    def number(name: str, most: int = MOST_COUNTED) -> int:
        text = extras.get(name, "0")
        is_number = text.isdigit() and len(text) <= _MOST_DIGITS
        return require_int(name, int(text) if is_number else text, 0, most)

    with prefixing_errors("the fumen's comment"):
        counts: dict[str, Any] = {name: number(name) for name in COUNTS}
        start = replace(
            diagram.start,
            **counts,
            back_to_back=bool(number("b2b", 1)),
            bag=pieces_in("bag", extras.get("bag", "")),
            has_held=bool(number("held", 1)),
        )
        if (preset := extras.get("rules")) not in (None, *PRESETS):
            raise InputError(f"rules must be {one_of(PRESETS)}, not {quoted(preset)}")
        mode = require_member("mode", extras["mode"], Mode) if "mode" in extras else None
        origin = Origin(preset, number("height") or None, mode, number("level") or None)
    return diagram._replace(start=start, origin=origin, comment=without_extras(diagram.comment))

"""A position of Blocks, from the command line, a file or standard input."""

import os.path
import re
import sys
from dataclasses import replace
from typing import NamedTuple

from tilewright import formats
from tilewright.blocks.diagram import Diagram, diagram_of
from tilewright.blocks.fumen.pasted import holds_fumen
from tilewright.blocks.game import Game
from tilewright.blocks.notation import read_diagram
from tilewright.blocks.start import Start, held_in, pieces_in
from tilewright.cli import inputs
from tilewright.core.errors import InputError

_LIKE_A_FILE = re.compile(r".*[^\W_]\.(txt|json|fumen)", re.IGNORECASE)


class PositionOptions(NamedTuple):
    queue: str | None = None
    hold: str | None = None
    page: int | None = None
    combo: int | None = None
    back_to_back: bool | None = None
    garbage: int | None = None

    def applied_to(self, start: Start) -> Start:
        """Each option that was given replaces what the position says."""
        if self.queue is not None:
            start = replace(start, queue=pieces_in("queue", self.queue), bag=(), has_held=False)
        if self.hold is not None:
            start = replace(start, held=held_in(self.hold), has_held=False)
        counts = {name: getattr(self, name) for name in ("combo", "back_to_back", "garbage")}
        return replace(start, **{name: each for name, each in counts.items() if each is not None})


def _is_read(word: str) -> bool:
    return word == inputs.STANDARD_INPUT or os.path.exists(word)  # noqa: PTH110


def is_for_blocks(words: list[str]) -> bool:
    """Whether they are, or name, a fumen or a record of Blocks. Nothing is taken from a pipe."""
    if len(words) == 1 and os.path.isfile(words[0]):  # noqa: PTH113
        with inputs.opened(words[0]) as (stream, _):
            return formats.holds_blocks(stream)
    if words in ([], [inputs.STANDARD_INPUT]) and sys.stdin and not sys.stdin.isatty():
        with inputs.opened(inputs.STANDARD_INPUT) as (stream, _):
            return formats.holds_blocks(stream)
    return any(map(holds_fumen, words))


def position_in(
    words: list[str], width: int, asked: PositionOptions
) -> tuple[Diagram, Game | None]:
    """Returns it with the recorded game that it ends, if any. With no words, the field is empty."""
    inputs.refuse_options([word for word in words if len(word) != width])
    text: str | Game = "\n".join(words)
    if len(words) == 1 and (_is_read(words[0]) or _LIKE_A_FILE.fullmatch(words[0])):
        with inputs.opened(words[0]) as (stream, name):
            text = formats.blocks_in(stream, name)
        # A script may give only a queue, and nothing on standard input.
        if isinstance(text, str) and not text.strip() and words != [inputs.STANDARD_INPUT]:
            raise InputError(f"{name} holds no position")
    game = text if isinstance(text, Game) else None
    diagram = diagram_of(text) if isinstance(text, Game) else read_diagram(text, width, asked.page)
    return diagram._replace(start=asked.applied_to(diagram.start)), game

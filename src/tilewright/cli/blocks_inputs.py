"""A position of Blocks, from the command line, a file or standard input."""

import os.path
import re
import sys
from typing import NamedTuple

from tilewright import formats
from tilewright.blocks.fumen import holds_fumen, start_of
from tilewright.blocks.game import Game
from tilewright.blocks.notation import read_start, with_pieces
from tilewright.blocks.start import Start
from tilewright.cli import inputs
from tilewright.core.errors import InputError

_LIKE_A_FILE = re.compile(r".*[^\W_]\.(txt|json|fumen)", re.IGNORECASE)


class PositionOptions(NamedTuple):
    queue: str | None = None
    hold: str | None = None
    page: int | None = None


class Found(NamedTuple):
    start: Start
    comment: str = ""
    game: Game | None = None
    """The recorded game whose last position it is."""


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


def position_in(words: list[str], width: int, asked: PositionOptions) -> Found:
    """With no words, the field is empty."""
    inputs.refuse_options([word for word in words if len(word) != width])
    text: str | Game = "\n".join(words)
    if len(words) == 1 and (_is_read(words[0]) or _LIKE_A_FILE.fullmatch(words[0])):
        with inputs.opened(words[0]) as (stream, name):
            text = formats.blocks_in(stream, name)
        # A script may give only a queue, and nothing on standard input.
        if isinstance(text, str) and not text.strip() and words != [inputs.STANDARD_INPUT]:
            raise InputError(f"{name} holds no position")
    if isinstance(text, Game):
        found = Found(start_of(text), game=text)
    else:
        found = Found(*read_start(text, width, asked.page))
    return found._replace(start=with_pieces(found.start, asked.queue, asked.hold))

"""A game in colour, as only a terminal can show it."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TextIO

from rich.console import Console, Group
from rich.live import Live
from rich.style import Style
from rich.text import Text

from tilewright.blocks.autoplay import AnyGame
from tilewright.render.blocks_text import visible_rows
from tilewright.render.palette import EMPTY_CELL, PIECE_COLOURS, Colour, ink_on, mixed, tile_colour
from tilewright.twenty48.game import Game

_LINES_AROUND_GAME = 7


def _rgb(colour: Colour) -> str:
    return "rgb({},{},{})".format(*colour)


def coloured_board(game: Game, most_lines: int) -> Text:
    """Draws tiles three lines high where that fits. Copied as text, `hint` reads it back."""
    board = game.board
    is_tall = 3 * board.height <= most_lines
    width = max(6, len(str(board.max_tile)) + 2) + (1 if is_tall else 0)
    lines = []
    for row in board.rows:
        face, padding = Text(), Text()
        for tile in row:
            colour = tile_colour(max(tile.bit_length() - 1, 0))
            style = Style(color=_rgb(ink_on(colour)), bgcolor=_rgb(colour), bold=bool(tile))
            face.append(str(tile or ".").center(width), style)
            padding.append(" " * width, style)
        lines += [padding, face, padding] if is_tall else [face]
    return Text("\n", no_wrap=True).join(lines)


def coloured_field(game: AnyGame, most_lines: int) -> Text:
    """Draws the field, or its lowest rows if they do not all fit."""
    lines = []
    for row in visible_rows(game)[-max(1, most_lines) :]:
        lines.append(line := Text())
        for letter in row:
            colour = PIECE_COLOURS.get(letter, EMPTY_CELL)
            style = Style(color=_rgb(mixed(colour, ink_on(colour), 0.25)), bgcolor=_rgb(colour))
            line.append("[]" if letter in PIECE_COLOURS else " .", style)
    return Text("\n", no_wrap=True).join(lines)


@contextlib.contextmanager
def live_view(stream: TextIO, draw: Callable[[int], Text]) -> Iterator[Callable[[str], None]]:
    """Gives a function that shows the position and a status in the place of the last."""
    console = Console(file=stream)
    with Live(console=console, auto_refresh=False) as live:

        def show(status: str) -> None:
            picture = draw(console.height - _LINES_AROUND_GAME)
            live.update(Group(picture, Text(status)), refresh=True)

        yield show

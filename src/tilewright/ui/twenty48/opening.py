"""Reads what is dropped on the window, or pasted into it."""

import io
from pathlib import Path

from tilewright import formats
from tilewright.core.errors import InputError
from tilewright.core.files import explaining_os_errors
from tilewright.twenty48.board import Board
from tilewright.twenty48.transcript import Transcript


def _first_in(stream: io.BufferedReader, name: str) -> Transcript | Board:
    found = next(formats.games_or_boards_in(stream, name), None)
    if isinstance(found, InputError):
        raise found
    if found is None:
        raise InputError(f"{name} has no board and no game")
    if not isinstance(found, Transcript | Board):
        raise InputError(f"{name} is a game of Blocks, which tilewright replay shows")
    return found


def in_file(path: Path) -> Transcript | Board:
    with explaining_os_errors(path, "read"), path.open("rb") as file:
        return _first_in(file, path.name)


def in_text(text: str) -> Transcript | Board:
    return _first_in(io.BufferedReader(io.BytesIO(text.encode(errors="replace"))), "the clipboard")

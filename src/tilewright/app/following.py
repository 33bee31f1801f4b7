"""Where a game that is followed begins, and the file that it is kept in."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from tilewright.app import inputs
from tilewright.core.outputs import Costly, check_outputs, holds, sole_writer
from tilewright.twenty48.board import Board
from tilewright.twenty48.followed_games import read_followed_games
from tilewright.twenty48.notation import BoardFormat
from tilewright.twenty48.transcript import Transcript


def first_board(words: list[str], board_format: BoardFormat) -> Board:
    """Reads the only board that the words give, or else the latest in a file of followed games."""
    path = inputs.file_behind(words[0]) if len(words) == 1 else None
    if path is not None and holds(path, Costly.FOLLOWED_GAMES):
        return read_followed_games(path)[-1].last.board
    return inputs.one_board(words, board_format)


@contextlib.contextmanager
def claimed(out: Path | None, sources: Iterable[Path | None]) -> Iterator[list[Transcript]]:
    """Checks and locks the file to save in, and gives the games that it already holds."""
    if out is None:
        yield []
        return
    # Such a file is only added to, so it may also be the input.
    is_continued = holds(out, Costly.FOLLOWED_GAMES)
    check_outputs(out, inputs=() if is_continued else sources, may_replace=Costly.FOLLOWED_GAMES)
    with sole_writer(out):
        yield read_followed_games(out) if holds(out, Costly.FOLLOWED_GAMES) else []

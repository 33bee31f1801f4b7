"""Games that are written as their boards, each of which follows from the last."""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator

from tilewright.core.errors import InputError
from tilewright.core.text import decode, lines_of
from tilewright.twenty48.board import MOVES, Board
from tilewright.twenty48.notation.board_format import BoardFormat
from tilewright.twenty48.notation.columns import BOARD_NAME
from tilewright.twenty48.notation.reader import Found, read_boards
from tilewright.twenty48.rules import Rules
from tilewright.twenty48.steps import require_move_count, step_between
from tilewright.twenty48.transcript import MOST_MOVES, Transcript

_MOST_LINES = MOST_MOVES
_SAMPLED_BYTES = 1 << 18
_SAMPLED_LINES = 500
_SAMPLED_BOARDS = 24
_LEAST_SHARE = 0.4
# Some logs begin after the first move.
_MOST_OPENING_TILES = 3
_HIGHEST_OPENING_SUM = 12
_MOST_COLUMNS_BEFORE = 5
_COLUMNS = (None, *(f"{skipped + 1}-{skipped + 16}" for skipped in range(_MOST_COLUMNS_BEFORE + 1)))
_KEYED_BOARD = re.compile(
    rf'"(?P<key>{BOARD_NAME.pattern})"\s*:\s*(?P<board>"[^"]{{9,}}"|\[[0-9\s,.\[\]]{{16,}}\])',
    re.IGNORECASE,
)
# One board cannot tell these apart, but only the right one makes boards follow from each other.
_FORMATS = [
    BoardFormat(columns=columns, exponents=exponents)
    for columns, exponents in itertools.product(_COLUMNS, (False, True))
]


def _rules_for(board: Board) -> Rules:
    return Rules(width=board.width, height=board.height)


def _is_opening(board: Board) -> bool:
    tiles = len(board.exponents) - board.exponents.count(0)
    return tiles <= _MOST_OPENING_TILES and board.tile_sum <= _HIGHEST_OPENING_SUM


def _has_only_slid(before: Board, after: Board) -> bool:
    """Tells whether a log shows the same board again, or a move without its new tile yet."""
    rules = _rules_for(before)
    return after == before or any(before.slide(move, rules)[0] == after for move in MOVES)


def _steps_at_start(lines: Iterable[str], board_format: BoardFormat) -> int:
    """Counts the first boards that follow from one of the two before them, if enough of them do."""
    entries = read_boards(itertools.islice(lines, _SAMPLED_LINES), board_format)
    distinct = (found for found, _ in itertools.groupby(entries))
    try:
        sample = list(itertools.islice(distinct, _SAMPLED_BOARDS))
    except InputError:
        return 0
    boards = [found for found in sample if isinstance(found, Board)]
    steps = sum(
        any(step_between(before, board, Rules()) for before in boards[max(at - 2, 0) : at])
        for at, board in enumerate(boards)
    )
    return steps if steps >= _LEAST_SHARE * (len(boards) - 1) else 0


def _format_of(lines: Callable[[], Iterable[str]]) -> BoardFormat | None:
    """Finds the way to read the lines in which their first boards are a game, if there is one."""
    steps = {each: _steps_at_start(lines(), each) for each in _FORMATS}
    best = max(steps, key=steps.__getitem__)
    return best if steps[best] else None


def _boards_in_json(content: bytes) -> Iterator[str]:
    """Yields as a line each value, at any depth, of the first key that names a board."""
    key = None
    for match in _KEYED_BOARD.finditer(decode(content)):
        if match["key"] == (key := key or match["key"]):
            yield " ".join(match["board"].strip('"').split())


def _if_played(game: Transcript | None) -> list[Transcript]:
    return [game] if game is not None and len(game) > 0 else []


def _is_taken_by(game: Transcript, board: Board) -> bool:
    """Adds the step that leads to the board, and tells whether the board belongs to the game."""
    if step := step_between(game.last.board, board, game.rules):
        require_move_count(len(game) + 1)
        game.add(*step)
        return True
    return _has_only_slid(game.last.board, board)


def _games_of(entries: Iterable[Found]) -> Iterator[Transcript | InputError]:
    """Yields each game, or its error. An opening board that does not follow begins another."""
    game: Transcript | None = None
    # A line that is no board may be a remark. It is blamed only if it leaves a gap.
    unread: InputError | None = None
    number = 0
    for found in entries:
        if isinstance(found, InputError):
            unread = unread or found
            continue
        number += 1
        if game is None or not _is_taken_by(game, found):
            if number == 1 or _is_opening(found):
                yield from _if_played(game)
                game = Transcript(_rules_for(found), found)
            elif game is not None:
                cause = unread or f"board {number:,} does not follow from the one before it"
                yield InputError(f"move {len(game) + 1:,}: {cause}")
                game = None
        unread = None
    yield from _if_played(game)


def read_log(content: bytes) -> Iterator[Transcript | InputError] | None:
    """Gives the games, or None if the first boards do not follow from each other."""
    start = content[:_SAMPLED_BYTES]
    for split in (_boards_in_json, lines_of):
        if board_format := _format_of(functools.partial(split, start)):
            if max(content.count(b"\n"), content.count(b"\r")) > _MOST_LINES:
                raise InputError(f"it has more than the limit of {_MOST_LINES:,} lines")
            return _games_of(read_boards(split(content), board_format))
    return None

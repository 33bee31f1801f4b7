"""A whole board as one word: a digit for each cell, a link that holds them, or a bitboard."""

import math
import re

from tilewright.core.errors import InputError, quoted
from tilewright.twenty48.notation.board_format import Size
from tilewright.twenty48.notation.cells import FaceValues, Grid

_LINK = re.compile(r"(?:https?://)?(?:www\.)?2048verse\.com/p/([^/?#]*)\S*", re.IGNORECASE)
_BITBOARD = re.compile(
    r"0x([0-9a-z_]*?|[0-9a-f]{4,8}(?: [0-9a-f]{4,8})+)(?:ull|ul|u64|n)?|\[\s*([0-9a-z]{16})\s*\]",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"[0-9a-z]+", re.IGNORECASE)
_MISTYPED_DIGITS = re.compile(r"[^\s,;|/:.\[\]-]{16}")
_SIZED = re.compile(r"([0-9])x([0-9])-(.*)", re.IGNORECASE)
_BITBOARD_CELLS = 16
# Shorter runs are tiles or scores, unless a size says otherwise.
_FEWEST_DIGITS = 9


def is_bitboard(word: str) -> bool:
    return _BITBOARD.fullmatch(word) is not None


def is_link(word: str) -> bool:
    return _LINK.fullmatch(word) is not None


def is_code(word: str, size: Size | None = None) -> bool:
    if is_bitboard(word) or is_link(word):
        return True
    if _MISTYPED_DIGITS.fullmatch(word) and sum(map(str.isdigit, word)) > 3 * len(word) // 4:
        return True
    fewest = _FEWEST_DIGITS if size is None else min(_FEWEST_DIGITS, size.width * size.height)
    if len(word) < fewest or not _DIGITS.fullmatch(word):
        return False
    # A title is mostly letters, and some of them would be tiles beyond any game.
    return 2 * sum(map(str.isdigit, word)) > len(word) or max(word.lower()) <= "h"


def _tiles(digits: str) -> list[str]:
    return [str(1 << int(digit, 36) & ~1) for digit in digits]


def grid_of_digits(digits: str, size: Size | None) -> Grid:
    if not _DIGITS.fullmatch(digits):
        raise InputError(f"{quoted(digits)} is not a digit or a letter for each cell")
    side = math.isqrt(len(digits))
    width, height = size or (side, side)
    if width * height != len(digits):
        raise InputError(
            f"{len(digits)} digits cannot make a board: {width}x{height} takes {width * height}"
            if size
            else f"{len(digits)} digits cannot make a board: give 16 for 4x4, or give the size"
        )
    return FaceValues(_tiles(digits[at : at + width]) for at in range(0, len(digits), width))


def grid_of_code(word: str, size: Size | None, is_top_left_high: bool) -> Grid:
    if bitboard := _BITBOARD.fullmatch(word):
        digits = re.sub("[_ ]", "", bitboard[1] or bitboard[2] or "")
        if not re.fullmatch(f"[0-9a-fA-F]{{1,{_BITBOARD_CELLS}}}", digits):
            raise InputError(f"a bitboard is 16 hexadecimal digits at most, not {quoted(word)}")
        digits = digits.zfill(_BITBOARD_CELLS)
        return grid_of_digits(digits if is_top_left_high else digits[::-1], None)
    if link := _LINK.fullmatch(word):
        word = link[1]
        if sized := _SIZED.fullmatch(word):
            word, size = sized[3], Size(int(sized[2]), int(sized[1]))
    return grid_of_digits(word, size)

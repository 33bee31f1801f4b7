"""Jstris's pieces: bags that are drawn with Johannes Baagøe's generator, Alea."""

import collections
from collections.abc import Iterator

from tilewright.blocks.pieces import Piece

_BAG = [Piece[letter] for letter in "IOTLJSZ"]
_AWKWARD = (Piece.S, Piece.Z)
_WORD = 2**32
_MASH_START, _MASH_FACTOR, _MULTIPLIER = 0xEFC8249D, 0.02519603282416938, 2091639


def _mashed(texts: list[str]) -> Iterator[float]:
    """Hashes each text in turn, into one running state."""
    state: float = _MASH_START
    for text in texts:
        for character in text:
            whole, part = divmod(_MASH_FACTOR * (state + ord(character)), 1)
            whole, part = divmod(part * whole, 1)
            state = whole + part * _WORD
        yield int(state) % _WORD / _WORD


def _fractions(seed: str) -> Iterator[float]:
    hashes = [*_mashed([" "] * 3 + [seed] * 3)]
    lagged = collections.deque((a - b) % 1 for a, b in zip(hashes[:3], hashes[3:], strict=True))
    carry = 1.0
    while True:
        carry, fraction = divmod(_MULTIPLIER * lagged.popleft() + carry / _WORD, 1)
        lagged.append(fraction)
        yield fraction


def pieces_for(seed: str, count: int, *, is_sprint: bool, version: float) -> list[Piece]:
    pieces, bag, fractions = list[Piece](), list[Piece](), _fractions(seed)
    while len(pieces) < count:
        bag = bag or _BAG.copy()
        pieces.append(bag.pop(int(next(fractions) * len(bag))))
    # A sprint never begins with S or Z. Before version 3.3, no game began with both.
    other = next(place for place, piece in enumerate(pieces) if piece not in _AWKWARD)
    if is_sprint or (other == len(_AWKWARD) and version < 3.3):
        pieces[0], pieces[other] = pieces[other], pieces[0]
    return pieces

"""Sets of queues in solution-finder's notation, such as `T,*p4` or `[IJL]p2`."""

import functools
import itertools
import math
import re

import numpy as np
from numpy.typing import NDArray

from tilewright.blocks.pieces import Piece
from tilewright.core.errors import InputError, quoted

Queues = NDArray[np.int8]
"""A row of pieces for each queue."""

MOST_QUEUES = 30_000_000
_LONGEST_TEXT = 10_000
_ALL = "".join(Piece.__members__)
_PART = re.compile(rf",*(?:([{_ALL}])|(\*|\[\^?[{_ALL}]+\])(?:P(\d{{1,9}})|(!))?),*")
_EXAMPLES = "a queue is like TIO, and a pattern like T,*p4 or [IJL]p2"

_Part = tuple[list[int], int]
"""Some pieces, and how many of them are drawn."""


def _parts_of(text: str) -> list[_Part]:
    parts, done = list[_Part](), 0
    while done < len(text):
        if not (found := _PART.match(text, done)):
            raise InputError(f"{quoted(text[done:])} is not a piece or a pattern: {_EXAMPLES}")
        letters, done = (found[1] or found[2]).strip("[]").replace("*", _ALL), found.end()
        pieces = [int(p) for p in Piece if (p.name in letters) != letters.startswith("^")]
        count = len(pieces) if found[4] else int(found[3] or 1)
        if not 1 <= count <= len(pieces):
            raise InputError(f"{quoted(found[0].strip(','))} draws {count} of {len(pieces)} pieces")
        parts.append((pieces, count))
    return parts


def _joined(heads: Queues, tails: Queues) -> Queues:
    return np.hstack([heads.repeat(len(tails), axis=0), np.tile(tails, (len(heads), 1))])


class Pattern:
    """Several may be given, with semicolons between them. They must be equally long."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str) or len(text) > _LONGEST_TEXT:
            raise InputError(f"a pattern must be text of up to {_LONGEST_TEXT:,} characters")
        texts = "".join(text.upper().split()).strip("'\"").split(";")
        self._alternatives = [_parts_of(each) for each in texts if each]
        lengths = {sum(count for _, count in parts) for parts in self._alternatives}
        if len(lengths) != 1:
            raise InputError("the patterns must be equally long" if lengths else _EXAMPLES)
        self.length = lengths.pop()

    @property
    def only_queue(self) -> tuple[Piece, ...] | None:
        """The queue, if the pattern stands for just one."""
        first, *others = self._alternatives
        is_one = not others and all(len(pieces) == 1 for pieces, _ in first)
        return tuple(Piece(pieces[0]) for pieces, _ in first) if is_one else None

    def queues(self, length: int) -> Queues:
        """Lists the different ways in which the queues begin, up to that length."""
        cut = []
        for parts in self._alternatives:
            starts = itertools.accumulate((count for _, count in parts), initial=0)
            pairs = zip(parts, starts, strict=False)
            cut.append([(pieces, min(n, length - at)) for (pieces, n), at in pairs if at < length])
        if sum(math.prod(math.perm(len(p), n) for p, n in parts) for parts in cut) > MOST_QUEUES:
            raise InputError(f"the pattern has more than the limit of {MOST_QUEUES:,} queues")
        draws = ((np.array([*itertools.permutations(*p)], np.int8) for p in parts) for parts in cut)
        found = [functools.reduce(_joined, each, np.zeros((1, 0), np.int8)) for each in draws]
        return np.unique(np.vstack(found), axis=0) if found[1:] else found[0]

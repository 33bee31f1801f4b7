"""Finds a fumen in what a person pasted: a link, a sentence, or lines that an editor broke."""

import contextlib
import itertools
import re
import urllib.parse

from tilewright.blocks.fumen.codec import HEIGHTS, DamageError, Page, decode
from tilewright.core.errors import InputError, one_of

MOST_CHARACTERS = 250_000

_PREFIX = re.compile(r"[vmdVMD]([01]\d\d)(?:@|%40)")
_FUMEN = re.compile(rf"{_PREFIX.pattern}([A-Za-z0-9+/?]*)")
_WORDS = re.compile(r"[A-Za-z0-9+/?\s]*")
_LONGEST_PLAIN_WORD = 20


def holds_fumen(text: str) -> bool:
    return _PREFIX.search(urllib.parse.unquote(text)) is not None


def _pages_of(words: list[str], version: str) -> list[Page]:
    """Decodes pages up to the last word at whose end a page ends too. The rest is prose."""
    words_by_end = {
        end: count for count, end in enumerate(itertools.accumulate(map(len, words)), 1)
    }
    pages: list[Page] = []
    page_count = word_count = 0
    with contextlib.suppress(DamageError):
        for page, end in decode("".join(words), version):
            pages.append(page)
            if end in words_by_end:
                page_count, word_count = len(pages), words_by_end[end]
    if not page_count or len("".join(words[word_count : word_count + 1])) > _LONGEST_PLAIN_WORD:
        raise InputError("the fumen is cut short or damaged")
    return pages[:page_count]


def pages_in(text: str) -> list[Page]:
    found, *others = _FUMEN.finditer(text := urllib.parse.unquote(text))
    # A link may have its fumen as its label too.
    if any(other[2] != found[2] for other in others):
        raise InputError("more than one fumen was found, and one is needed")
    if (version := found[1]) not in HEIGHTS:
        raise InputError(f"a fumen must be of version {one_of(HEIGHTS)}, not {version}")
    following = _WORDS.match(text, found.start(2))
    assert following is not None
    words = following[0].replace("?", "").split()
    if sum(map(len, words)) > MOST_CHARACTERS:
        raise InputError(f"the fumen is longer than the limit of {MOST_CHARACTERS:,} characters")
    return _pages_of(words, version)

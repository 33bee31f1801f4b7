"""Unpacks the form of Pieroxy's LZ-String that is made for addresses, as replay codes are."""

import string
from collections.abc import Iterator

from tilewright.core.errors import InputError

_DIGITS = f"{string.ascii_uppercase}{string.ascii_lowercase}{string.digits}+-"
_BITS_OF_A_DIGIT = {digit: f"{value:06b}" for value, digit in enumerate(_DIGITS)}
# The codes below these bring a new character of so many bits. The next ends the text.
_LITERAL_BITS = (8, 16)
_END = len(_LITERAL_BITS)


def _phrases(bits: str) -> Iterator[str]:
    done, phrases, last = 0, [""] * (_END + 1), ""

    def take(count: int) -> int:
        nonlocal done
        if (done := done + count) > len(bits):
            raise InputError("the code is cut short")
        return int(bits[done - count : done][::-1], 2)

    while (code := take((len(phrases) - (not last)).bit_length())) != _END:
        if code < _END:
            phrases.append(chr(take(_LITERAL_BITS[code])))
            code = len(phrases) - 1
        elif code > len(phrases) - (not last):
            raise InputError("the code is damaged")
        phrase = phrases[code] if code < len(phrases) else last + last[0]
        phrases += [last + phrase[0]] if last else []
        yield (last := phrase)


def unpacked(code: str, most_characters: int) -> str:
    """White space is ignored, since a pasted code may have been wrapped."""
    try:
        bits = "".join(_BITS_OF_A_DIGIT[digit] for digit in "".join(code.split()))
    except KeyError as error:
        raise InputError(f"a code cannot have the character {error}") from None
    phrases, length = [], 0
    for phrase in _phrases(bits):
        if (length := length + len(phrase)) > most_characters:
            raise InputError(f"it unpacks to more than the limit of {most_characters:,} characters")
        phrases.append(phrase)
    return "".join(phrases)

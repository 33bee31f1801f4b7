"""`Generator` for compiled code. Its state is an array of the same four words."""

from tilewright.core.generator import OTHER_WORDS, WARM_UP_STEPS
from tilewright.native.jit import Array, inline

_MASK = 2**32 - 1


@inline
def _next_word(state: Array) -> int:
    a, b, c, d = state[0], state[1], state[2], state[3]
    total = (a + d) & _MASK
    output: int = ((total << 7 | total >> 25) + a) & _MASK
    c ^= a
    d ^= b
    state[0], state[1] = a ^ d, b ^ c
    state[2], state[3] = (c ^ b << 9) & _MASK, (d << 11 | d >> 21) & _MASK
    return output


@inline
def start(state: Array, seed: int) -> None:
    state[0] = seed
    state[1], state[2], state[3] = OTHER_WORDS
    for _ in range(WARM_UP_STEPS):
        output = _next_word(state)
        state[0] ^= output


@inline
def pick(state: Array, count: int) -> int:
    """Draws a number below `count`, which is at most 256."""
    mask = count - 1
    mask |= mask >> 1
    mask |= mask >> 2
    mask |= mask >> 4
    choice = count
    while choice >= count:
        choice = _next_word(state) & mask
    return choice

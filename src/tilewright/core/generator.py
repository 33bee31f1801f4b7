"""The generator behind every game: Blackman and Vigna's xoshiro128++, which needs no multiplier."""

import os

from tilewright.core.errors import require_int

MAX_SEED = 2**32 - 1
_MASK = 2**32 - 1
WARM_UP_STEPS = 16
OTHER_WORDS = (0x9E3779B9, 0x243F6A88, 0xB7E15162)


def require_seed(seed: object) -> int:
    return require_int("seed", seed, 0, MAX_SEED)


def seed_or_random(seed: int | None) -> int:
    return int.from_bytes(os.urandom(4)) if seed is None else require_seed(seed)


class Generator:
    """A stream of 32-bit words. Assigning an earlier `state` rewinds it."""

    def __init__(self, seed: int) -> None:
        self.state = (require_seed(seed), *OTHER_WORDS)
        # Feeding outputs back makes neighbouring seeds give unrelated games.
        for _ in range(WARM_UP_STEPS):
            output = self.next_word()
            first, second, third, fourth = self.state
            self.state = (first ^ output, second, third, fourth)

    def next_word(self) -> int:
        a, b, c, d = self.state
        total = (a + d) & _MASK
        output = ((total << 7 | total >> 25) + a) & _MASK
        c ^= a
        d ^= b
        self.state = (a ^ d, b ^ c, (c ^ b << 9) & _MASK, (d << 11 | d >> 21) & _MASK)
        return output

    def pick(self, count: int) -> int:
        """Draws a number below `count`, without bias. It always uses at least one word."""
        mask = (1 << (count - 1).bit_length()) - 1
        while (choice := self.next_word() & mask) >= count:
            pass
        return choice

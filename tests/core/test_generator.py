import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reference import Xoshiro
from tilewright import InputError
from tilewright.core.generator import Generator


def test_seed_zero_gives_the_documented_words():
    generator = Generator(0)
    assert [generator.next_word() for _ in range(3)] == [0xDC92415F, 0x15375309, 0xAD2C35C3]


@given(st.integers(0, 2**32 - 1), st.lists(st.integers(1, 64), max_size=30))
def test_picks_match_the_reference(seed, counts):
    ours, theirs = Generator(seed), Xoshiro(seed)
    assert [ours.pick(n) for n in counts] == [theirs.pick(n) for n in counts]
    assert ours.next_word() == theirs.next()


@pytest.mark.parametrize("seed", [-1, 2**32, 1.0, "1", True])
def test_a_seed_out_of_range_is_refused(seed):
    with pytest.raises(InputError, match="seed must be"):
        Generator(seed)

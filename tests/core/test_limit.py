import pytest

from tilewright.core.limit import Cancellation, Limit, effective_limit


@pytest.mark.parametrize(
    ("given", "own", "depth"),
    [(None, None, 3), (1, None, 1), (None, Limit(2), 2), (1, Limit(2), 2)],
)
def test_whichever_limit_applies_the_caller_can_still_cancel(given, own, depth):
    cancellation = Cancellation()
    limit = effective_limit(Limit(given, cancellation=cancellation), own, default=Limit(3))
    assert (limit.depth, limit.cancellation) == (depth, cancellation)
